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
  expect(await subjects(repo)).toEqual([".git/hooks/pre-commit"]);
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

test("Codex's hooks keep their commands, which the user has approved", async () => {
  const repo = await released("codex");
  const approved = repo.read(".codex/hooks.json").replace(/; command -v node .*?; test -z/g, "; test -z");
  expect(approved).not.toBe(repo.read(".codex/hooks.json"));
  repo.write({ ".codex/hooks.json": approved });
  await done(repo, "wire");
  expect(repo.read(".codex/hooks.json")).toBe(approved);
  expect(await warnings(repo)).toEqual([]);
});
