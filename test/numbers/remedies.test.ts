// Each test pastes what a FAIL prints into a shell, in the scene that caused it.

import { expect, test } from "vitest";
import { THROUGH, write } from "../agents/clients.ts";
import { commandsIn, pasted, remedyOf, textsKeptBy } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { decisions, filesIn, startOn, withOneDecision } from "./support.ts";

async function follows(repo, check, then = "true") {
  await pasted(repo, `${commandsIn(await remedyOf(repo, check)).at(-1)}\n${then}`);
  expect(await repo.json(check)).toMatchObject({ exit: 0 });
}

const WIRE = "majordomus wire; test -x .git/hooks/pre-commit";

const kept = async (repo) => (await textsKeptBy(repo)).join();

test.each([
  ["a branch", "true"],
  ["the base", "git branch -f main theirs"],
  ["a tag", "git tag v1 theirs; git branch -qD theirs"],
])("a number that %s had first is given up", async (_name, script) => {
  const repo = await withOneDecision();
  await startOn(repo, "theirs", "01", decisions("0002-theirs"));
  await startOn(repo, "mine", "02", decisions("0002-mine"));
  await repo.sh(script);
  await follows(repo, "adr check");
  expect(repo.read("docs/adr/0003-mine.md")).toContain("mine");
});

test("so is one that another checkout has only written or reserved, and one that this branch has twice", async () => {
  const repo = await withOneDecision();
  const theirs = await repo.worktree("theirs");
  theirs.write(decisions("0002-theirs"));
  await theirs.run("adr next --reserve --offline");
  await repo.start("mine");
  for (const name of ["0002-a", "0003-b", "0004-c"]) {
    repo.write(decisions(name));
    await follows(repo, "adr check");
  }
  expect((await repo.git("ls-files --others")).match(/\d+-\w/g)).toEqual(["0004-a", "0005-b", "0006-c"]);
});

test("the remedy's comment does no harm in a shell that has none", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "theirs", "01", decisions("0002-theirs"));
  await startOn(repo, "mine", "02", decisions("0002-mine"));
  const [, ...args] = (await remedyOf(repo, "adr check")).split(/ +/);
  expect([args.includes("#"), (await repo.run(args)).exit, (await repo.run("adr check")).exit]).toEqual([true, 0, 0]);
});

test("one name that was written twice gives way through the commit hook", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "theirs", "01", { "docs/adr/0002-queues.md": "their reasons" });
  await pasted(repo, `git switch -qc mine main; printf 'my reasons' > docs/adr/0002-queues.md; ${WIRE}`);
  await pasted(repo, commandsIn(await remedyOf(repo, "collision-check"))[1]);
  expect((await repo.run("gate")).exit).toBe(0);
  expect(await kept(repo)).toMatch(/their reasons.*my reasons/s);
});

test("where this one came first, the command moves the other", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "mine", "01", decisions("0002-mine"));
  const theirs = await repo.worktree("theirs");
  await theirs.commit(decisions("0002-theirs"));
  await follows(repo, "adr check", "cd ../theirs; git add -A; git commit -qm renumber");
  expect([repo.exists("docs/adr/0002-mine.md"), theirs.exists("docs/adr/0003-theirs.md")]).toEqual([true, true]);
});

test("a folder whose number the base has doubled since is rebased", async () => {
  const repo = await repository(filesIn("specs", "001-a/spec.md"));
  await repo.start("mine", filesIn("specs", "001-a/plan.md"));
  await repo.commitOn("main", filesIn("specs", "001-late/spec.md"));
  await follows(repo, "number check");
  expect(repo.exists("specs/001-a/plan.md")).toBe(true);
});

test.each([
  ["at the base's number", "0002_theirs.sql", "git add -A; git commit -qm mine"],
  ["of the base's very name", "0002_mine.sql", "git add -A; git commit -qm mine"],
  ["before the base's last", "0003_theirs.sql", "git add -A; git commit -qm mine"],
  ["that is not committed", "0002_theirs.sql", "true"],
  ["that is staged", "0002_mine.sql", "git add -A"],
])("a migration %s is dropped, to be generated again", async (_name, theirs, script) => {
  const repo = await repository({ "migrations/0001_start.sql": "start" });
  await repo.start("mine", { "model.ts": "my model" });
  await repo.commitOn("main", { [`migrations/${theirs}`]: "their change" });
  repo.write({ "migrations/0002_mine.sql": "my change" });
  await pasted(repo, `${script}; ${WIRE}`);
  await follows(repo, "number check", "echo again > migrations/0004_mine.sql");
  expect([repo.read("model.ts"), repo.read(`migrations/${theirs}`)]).toEqual(["my model", "their change"]);
  expect(await kept(repo)).toContain("my change");
});

test("an announced number that is taken gives way to the next, and the hook names a file that it lets through", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "theirs", "01", decisions("0002-theirs"));
  await repo.git("switch -qc mine main");
  await pasted(repo, await remedyOf(repo, "announce queues --number adr:2 --offline"));
  expect((await repo.json("announce queues --number adr:3 --offline")).exit).toBe(0);
  const [, path] = /write this as (\S+),/.exec((await write("claude", repo, "docs/adr/0002-mine.md")).blocked);
  expect(await write("claude", repo, path)).toMatchObject(THROUGH);
});

test("a stacked branch follows the parent that has renumbered", async () => {
  const repo = await withOneDecision();
  await repo.start("parent", decisions("0002-parent"));
  await repo.start("child", { "child.ts": "mine" });
  await repo.commitOn("main", decisions("0002-first"));
  await pasted(
    repo,
    "git switch -q parent; majordomus adr renumber docs/adr/0002-parent.md; git add -A; git commit -qm move; git switch -q child",
  );
  await follows(repo, "adr check");
  expect(await repo.git("ls-files docs")).toMatch(/0001-start.md\n\S+0003-parent.md$/);
});

test("a release moves the decision whose number a hotfix has taken", async () => {
  const repo = await withOneDecision({ ".ai/repo/policy.yaml": "base: dev" });
  await repo.start("dev", decisions("0002-feature"));
  await repo.commitOn("main", decisions("0002-hotfix"));
  await follows(repo, "adr check --base main");
  expect(repo.exists("docs/adr/0003-feature.md")).toBe(true);
});

test("a migration's branch keeps what it wrote in a merge commit", async () => {
  const repo = await repository({ "migrations/0001_start.sql": "start" });
  await repo.start("mine", { "migrations/0002_mine.sql": "my change" });
  await repo.commitOn("main", { "README.md": "news" });
  await repo.git("merge -q --no-commit main");
  await repo.commit({ "fix.ts": "my fix" });
  await repo.commitOn("main", { "migrations/0002_theirs.sql": "their change" });
  await follows(repo, "number check");
  expect(repo.read("fix.ts")).toBe("my fix");
});
