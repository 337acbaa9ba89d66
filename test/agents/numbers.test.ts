import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { mockGitHub } from "../support/forge.ts";
import { policy } from "../support/policy.ts";
import { findProgram, testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { USUAL_TIMEOUTS } from "../support/sandbox.ts";
import {
  CLIENTS,
  call,
  DECISIONS,
  eventFrom,
  patchOf,
  SILENT,
  send,
  THROUGH,
  throughUnchecked,
  write,
  writeFrom,
} from "./clients.ts";

const NEW = "docs/adr/0063-x.md";

async function onBranch(files = {}) {
  const repo = await repository({ ...DECISIONS, ...files });
  await repo.start("mine");
  return repo;
}

/** Each in a session of its own, since a session hears of a gap only once. */
const inEveryDialect = (repo, path) =>
  Promise.all(
    CLIENTS.map((client) => {
      const session = { session_id: client, conversation_id: client, sessionId: client };
      return call(client, repo, { ...writeFrom(client, repo, path), ...session });
    }),
  );

const patch = (repo, ...lines) =>
  call(
    "codex",
    repo,
    eventFrom("codex", repo, "before", { tool_name: "apply_patch", tool_input: { command: patchOf(...lines) } }),
  );

testWith("gh")("a number in a pull request's title, branch name or files blocks, in any spelling", async () => {
  const repo = await onBranch();
  const forge = await mockGitHub(repo);
  for (const claim of [
    { title: "ADR 0063: caching" },
    { title: "Add ADR-63" },
    { title: "docs: adr#063" },
    { branch: "x-adr-0063-y" },
    { files: ["docs/adr/0063-caching.md"] },
  ]) {
    forge.pullRequests = [{ number: 412, ...claim }];
    const { exit, stderr } = await write("claude", repo, NEW);
    expect(exit).toBe(2);
    expect(stderr).toMatch(/pull request #412.*next free number is 0064.*docs\/adr\/0064-x\.md/);
  }
});

testWith("gh")(
  "a number in a body, in a longer number or in this branch's own pull request does not block",
  async () => {
    const repo = await onBranch();
    await mockGitHub(repo, [
      { number: 1, body: "Follows ADR 0063" },
      { number: 2, title: "ADR 630" },
      { number: 3, title: "ADR 0063", branch: "mine" },
    ]);
    expect(await write("claude", repo, NEW)).toMatchObject(SILENT);
  },
);

for (const how of [500, "garbage", "hang"]) {
  testWith("gh")(`a forge that answers with ${how} lets the write through, and its number is reserved`, async () => {
    const repo = await onBranch();
    const forge = await mockGitHub(repo, [{ number: 412, title: "ADR 63" }]);
    forge.fail(how);
    if (how === "hang") Object.assign(repo.env, USUAL_TIMEOUTS);
    for (const outcome of await inEveryDialect(repo, NEW))
      expect(outcome).toMatchObject(throughUnchecked("pull requests"));
    expect(forge.requests.length).toBeGreaterThan(0);
    expect((await repo.json("adr next --offline")).data.next).toBe("0064");
  });
}

testWith("gh")("an empty list, a dropped connection and a missing token let the write through", async () => {
  const repo = await onBranch();
  const forge = await mockGitHub(repo);
  for (const outcome of await inEveryDialect(repo, NEW)) expect(outcome).toMatchObject(SILENT);
  // The mock refuses every HTTPS connection.
  Object.assign(repo.env, { GH_HOST: "forge.invalid", GH_ENTERPRISE_TOKEN: "dummy" });
  for (const outcome of await inEveryDialect(repo, NEW))
    expect(outcome).toMatchObject(throughUnchecked("pull requests"));
  expect(forge.strays).toContain("forge.invalid:443");
  for (const name of ["GH_HOST", "GH_TOKEN", "GH_ENTERPRISE_TOKEN"]) delete repo.env[name];
  for (const outcome of await inEveryDialect(repo, NEW)) expect(outcome).toMatchObject(SILENT);
});

test("without gh the write goes through, and a branch's number still blocks", async () => {
  const repo = await onBranch();
  await repo.branch("theirs", { "docs/adr/0064-y.md": "# Y\n" });
  await mockGitHub(repo, [{ number: 412, title: "ADR 63" }]);
  repo.write({ "../only-git/git": `#!/bin/sh\nexec "${findProgram("git")}" "$@"\n` });
  chmodSync(repo.path("../only-git/git"), 0o755);
  repo.env.PATH = repo.path("../only-git");
  for (const outcome of await inEveryDialect(repo, NEW)) expect(outcome).toMatchObject(SILENT);
  for (const { blocked } of await inEveryDialect(repo, "docs/adr/0064-x.md"))
    expect(blocked).toMatch(/0064-y\.md.*theirs.*0065/);
});

testWith("gh")("another tool, another file name, a template and an existing file never reach gh", async () => {
  const repo = await onBranch();
  const forge = await mockGitHub(repo, [{ number: 412, title: "ADR 63" }]);
  const read = eventFrom("claude", repo, "before", { tool_name: "Read", tool_input: { file_path: repo.path(NEW) } });
  expect(await send("claude", repo, read)).toMatchObject(SILENT);
  const names = ["README.md", "template.md", "0000-template.md", "0062-queues.md", "0062-diagram.png"];
  for (const path of [...names.map((name) => `docs/adr/${name}`), "src/sha256.ts", "test/0063-x.md"]) {
    expect(await write("claude", repo, path)).toMatchObject(SILENT);
  }
  expect(forge.requests).toEqual([]);
  expect((await write("claude", repo, NEW)).exit).toBe(2);
});

test("of two agents that write one number in the same instant, one is let through and the other is given a free one", async () => {
  const repo = await repository(DECISIONS);
  const checkouts = [await repo.worktree("one"), await repo.worktree("other")];
  for (const number of [63, 65, 67]) {
    const outcomes = await Promise.all(
      checkouts.map((checkout, index) => write("claude", checkout, `docs/adr/00${number}-idea-${index}.md`)),
    );
    expect(outcomes.map(({ exit }) => exit).sort()).toEqual([0, 2]);
    const loser = outcomes.findIndex(({ exit }) => exit === 2);
    const [, offered] = /write this as (\S+),/.exec(outcomes[loser].stderr);
    expect(offered).toBe(`docs/adr/00${number + 1}-idea-${loser}.md`);
    expect(await write("claude", checkouts[loser], offered)).toMatchObject(SILENT);
  }
});

test("the base since the fork and a sibling's uncommitted file each hold their number", async () => {
  const repo = await onBranch();
  await repo.commitOn("main", { "docs/adr/0063-landed.md": "# Landed\n" });
  (await repo.worktree("sibling")).write({ "docs/adr/0064-draft.md": "# Draft\n" });
  expect((await write("claude", repo, NEW)).blocked).toMatch(/0063-landed\.md in .*main.*0065/);
  expect((await write("claude", repo, "docs/adr/0064-x.md")).blocked).toMatch(/0064-draft\.md in .*sibling/);
});

test("a number that this branch reserved, or already has, goes through", async () => {
  const repo = await onBranch();
  await repo.run("adr next --reserve");
  expect(await write("claude", repo, NEW)).toMatchObject(SILENT);
  expect(await write("claude", repo, "docs/adr/0062-twice.md")).toMatchObject(SILENT);
});

test("a merged decision can be deleted and written again, though its author's reservation stays", async () => {
  const repo = await onBranch();
  await write("claude", repo, NEW);
  await repo.commit({ [NEW]: "# X\n" });
  await repo.git("switch -q main");
  await repo.git("merge -q mine");
  await repo.start("later");
  repo.write({ [NEW]: null });
  expect(await write("claude", repo, NEW)).toMatchObject(SILENT);
  await repo.git("add -A");
  expect(await write("claude", repo, NEW)).toMatchObject(SILENT);
});

test("a refused patch reserves nothing, and each of its taken numbers is offered another", async () => {
  const repo = await onBranch();
  await repo.branch("theirs", { "docs/adr/0063-a.md": "# A\n", "docs/adr/0064-b.md": "# B\n" });
  const { blocked } = await patch(
    repo,
    ...[63, 64, 65].flatMap((n) => [`*** Add File: docs/adr/00${n}-n${n}.md`, "+x"]),
  );
  expect(blocked).toMatch(/0066-n63\.md[\s\S]*0067-n64\.md/);
  expect((await repo.json("adr next --offline")).data.next).toBe("0065");
});

test("only the base refuses a migration", async () => {
  const repo = await onBranch({ "db/migrations/0001_init.sql": "a\n" });
  await repo.branch("theirs", { "db/migrations/0002_b.sql": "b\n" });
  const path = "db/migrations/0002_c.sql";
  expect(await write("claude", repo, path)).toMatchObject({ ...THROUGH, told: expect.stringContaining("theirs") });
  await repo.commitOn("main", { "db/migrations/0002_d.sql": "d\n" });
  expect((await write("claude", repo, path)).blocked).toContain("generate it again");
});

test("guard.numbers can warn, or be off", async () => {
  const repo = await onBranch();
  await repo.branch("theirs", { "docs/adr/0063-y.md": "# Y\n" });
  repo.write(policy("guard: { numbers: warn }"));
  expect(await write("claude", repo, NEW)).toMatchObject({ ...THROUGH, told: expect.stringContaining("0064") });
  repo.write(policy("guard: { numbers: off }"));
  expect(await write("claude", repo, NEW)).toMatchObject(SILENT);
});

test("one patch cannot write two documents at one number", async () => {
  const repo = await onBranch();
  const command = patchOf("*** Add File: docs/adr/0063-a.md", "+a", "*** Add File: docs/adr/0063-b.md", "+b");
  const event = eventFrom("codex", repo, "before", { tool_name: "apply_patch", tool_input: { command } });
  expect((await send("codex", repo, event)).blocked).toMatch(/0063-b.md — 0063 is taken by docs\/adr\/0063-a.md/);
});
