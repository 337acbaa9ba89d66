import { expect, test } from "vitest";
import { eventFrom, send } from "../agents/clients.ts";
import { tools } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";
import { asReleased } from "./released.ts";
import { warnings } from "./support.ts";

const subjects = async (repo) => (await warnings(repo)).map(({ subject }) => subject);

async function released(...agents) {
  const repo = await repository(tools("claude", ...agents));
  await done(repo, "wire");
  await asReleased(repo);
  return repo;
}

test("doctor names what an earlier release wired, and wire renews it", async () => {
  const repo = await released();
  expect(await warnings(repo)).toMatchObject([
    { level: "WARN", subject: ".claude/settings.json", message: expect.stringContaining("UserPromptSubmit") },
    { level: "WARN", subject: "merge.derived", remedy: "majordomus wire" },
    { level: "WARN", subject: ".git/hooks/pre-commit", message: expect.stringContaining("pre-push and 1 more") },
  ]);
  await done(repo, "wire");
  expect(await warnings(repo)).toEqual([]);
});

test.each([
  ["a commit, which goes through,", (repo) => repo.commit({ a: "a" })],
  ["an agent's start", (repo) => send("claude", repo, eventFrom("claude", repo, "start"))],
])("%s replaces the earlier merge driver", async (_, event) => {
  const repo = await released();
  await event(repo);
  expect(await subjects(repo)).toEqual([".claude/settings.json", ".git/hooks/pre-commit"]);
});

test("a merge driver that someone has edited is neither replaced nor removed", async () => {
  const repo = await released();
  const edited = `${await repo.git("config merge.derived.driver")}; true`;
  await repo.git(["config", "merge.derived.driver", edited]);
  await repo.commit();
  await repo.sh("majordomus wire && majordomus unwire");
  expect(await repo.git("config merge.derived.driver")).toBe(edited);
});

test("unwire takes back what an earlier release wired", async () => {
  const repo = await released();
  await done(repo, "unwire");
  expect(repo.read(".git/config")).not.toContain("derived");
});

test("Codex's hooks stay byte for byte and in their places, since the user has approved them so", async () => {
  const repo = await released("codex");
  const FILE = ".codex/hooks.json";
  const command = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0].command.replace(
    "claude",
    "codex",
  );
  const hooks = [{ type: "command", command, timeout: 15 }];
  const onWrites = [{ matcher: "apply_patch|Edit|Write", hooks }];
  const approved = { PreToolUse: onWrites, PostToolUse: onWrites, SessionStart: [{ hooks }], SessionEnd: [{ hooks }] };
  repo.write({ [FILE]: JSON.stringify({ hooks: approved }, null, 2) });
  await done(repo, "wire");
  const now = JSON.parse(repo.read(FILE)).hooks;
  for (const [event, [entry]] of Object.entries(approved)) expect(now[event][0]).toEqual(entry);
  expect(now.PostToolUse.map(({ matcher }) => matcher)).toEqual(["apply_patch|Edit|Write", "Bash"]);
  expect(await warnings(repo)).toEqual([]);
  expect((await repo.json("wire")).data.changed).toEqual([]);
});
