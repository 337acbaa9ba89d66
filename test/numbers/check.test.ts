import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { decisions, filesIn, next, startOn, withOneDecision } from "./support.ts";

const MINE = "docs/adr/0002-mine.md";
const verdict = async (repo, flags = "") => (await repo.json(`adr check ${flags}`)).findings[0];

test("a number that another branch holds is refused, and the one that adr next offers passes", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "other", 10, decisions("0002-theirs"));
  await startOn(repo, "mine", 11, decisions("0003-mine"));
  expect((await repo.run("adr check")).exit).toBe(0);

  await repo.sh(`git mv docs/adr/0003-mine.md ${MINE}; git commit -qm move`);
  const { exit, stdout } = await repo.run("adr check");
  expect(exit).toBe(10);
  expect(stdout).toMatch(
    /^FAIL adr {2}docs\/adr\/0002-mine.md — in mine, .*0002-theirs.md in other.*majordomus adr next/,
  );

  await repo.sh(`git mv ${MINE} docs/adr/${await next(repo)}-mine.md; git commit -qm move`);
  expect((await repo.run("adr check")).exit).toBe(0);
  expect((await repo.run("adr check --head other")).exit).toBe(0);
});

test.each([
  ["the earlier commit stays", 11, "0002-b"],
  ["within one second", 10, "0002-b"],
  ["within one second and under one name", 10, "0002-z"],
])("both sides are refused, and exactly one is told to move: %s", async (_, day, name) => {
  const repo = await withOneDecision();
  await startOn(repo, "first", 10, { "docs/adr/0002-z.md": "# First\n" });
  await startOn(repo, "second", day, { [`docs/adr/${name}.md`]: "# Second\n" });
  const findings = [await verdict(repo, "--head first"), await verdict(repo)];
  expect(findings.map(({ level }) => level)).toEqual(["FAIL", "FAIL"]);
  const moves = findings.map(({ message }) => message.endsWith("this one moves"));
  expect(day > 10 ? moves : moves.sort()).toEqual([false, true]);
});

test("the base and a tag never move, even for a document that is older", async () => {
  const repo = await withOneDecision();
  await startOn(repo, "other", 20, decisions("0002-theirs"));
  await startOn(repo, "mine", 10, decisions("0002-mine"));
  await repo.sh("git tag v1 other; git branch -qD other");
  expect(await verdict(repo)).toMatchObject({
    level: "FAIL",
    message: expect.stringMatching(/tag v1.*this one moves/),
  });
  await repo.git("branch -f main v1");
  expect(await verdict(repo)).toMatchObject({ message: expect.stringMatching(/the base main.*this one moves/) });
  await repo.git("merge -q main");
  expect(await repo.json("adr check")).toMatchObject({ exit: 10, failing: [MINE] });
});

test("an edit, a new title, a stacked branch and a squashed copy are the same document", async () => {
  const repo = await withOneDecision();
  await repo.branch("editor", { "docs/adr/0001-start.md": "# Edited\n" });
  await repo.start("parent", decisions("0002-draft"));
  await repo.start("mine", { "docs/adr/0002-draft.md": "# Better\n" });
  expect((await repo.run("adr check")).exit).toBe(0);
  await repo.sh(`git mv docs/adr/0002-draft.md ${MINE}; git mv docs/adr/0001-start.md docs/adr/0001-begin.md`);
  await repo.commit();
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, data: { added: [MINE] } });
  await repo.git("switch -q main");
  await repo.squash("parent");
  for (const head of ["parent", "mine"]) expect((await repo.run(`adr check --head ${head}`)).exit).toBe(0);
});

test("an uncommitted rival refuses an uncommitted document, and only warns a committed one", async () => {
  const repo = await withOneDecision();
  const [mine, other] = [await repo.worktree("mine"), await repo.worktree("other")];
  other.write(decisions("0002-theirs"));
  mine.write(decisions("0002-mine"));
  expect(await mine.json("adr check")).toMatchObject({ exit: 10, failing: [MINE] });
  await mine.commit();
  expect(await mine.json("adr check")).toMatchObject({ exit: 0, warning: [MINE] });
  expect((await other.run("adr check")).exit).toBe(10);
});

test("a reservation covers any title on its branch, refuses others, and yields to a commit", async () => {
  const repo = await withOneDecision();
  const [mine, other] = [await repo.worktree("mine"), await repo.worktree("other")];
  await next(mine, "adr next --reserve");
  other.write(decisions("0002-theirs"));
  expect(await verdict(other)).toMatchObject({
    level: "FAIL",
    message: expect.stringContaining("reservation by mine"),
  });
  mine.write(decisions("0002-mine"));
  expect(await mine.json("adr check")).toMatchObject({ exit: 0, warning: [MINE] });
  await other.commit();
  expect((await other.run("adr check")).exit).toBe(0);
  expect((await mine.run("adr check")).exit).toBe(10);
});

test("a reservation whose document has landed is not named beside it", async () => {
  const repo = await withOneDecision();
  await repo.start("other");
  await repo.run("adr new Theirs --offline");
  await repo.commit();
  await repo.git("switch -q main");
  await repo.start("mine", decisions("0002-mine"));
  await repo.git("branch -f main other");
  expect((await verdict(repo)).message).toBe(
    "in mine, it shares 0002 with docs/adr/0002-theirs.md in the base main; the other came first, so this one moves",
  );
});

test("a detached checkout holds its own reservation", async () => {
  const repo = await withOneDecision();
  const other = await repo.worktree("other");
  for (const checkout of [repo, other]) await checkout.git("switch -q --detach");
  await next(repo, "adr next --reserve");
  for (const checkout of [repo, other]) checkout.write({ [MINE]: checkout.root });
  expect([(await repo.run("adr check")).exit, (await other.run("adr check")).exit]).toEqual([0, 10]);
});

test("of two new documents at one number on one branch, one is refused; placeholders are not", async () => {
  const repo = await withOneDecision();
  await repo.branch("other", decisions("0000-theirs", "9999-theirs"));
  await repo.start("mine", decisions("0002-z", "0000-mine", "9999-mine"));
  repo.write(decisions("0002-mine"));
  expect(await repo.json("adr check")).toMatchObject({ exit: 10, failing: [MINE] });
});

test("the base's old duplicates warn in order, and do not fail new work", async () => {
  const repo = await repository(decisions("0010-a", "0010-b", "0009-a", "0009-b"));
  await repo.start("mine", decisions("0011-mine", "0009-a.fr"));
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, data: { duplicates: ["0009", "0010"] } });
});

test("adding to a numbered folder is refused only when its number was taken again since the fork", async () => {
  const repo = await repository(filesIn("specs", "001-a/spec.md", "002-b/spec.md", "002-c/spec.md"));
  await repo.start("mine", filesIn("specs", "001-a/plan.md", "002-b/plan.md"));
  expect((await repo.run("number check")).exit).toBe(0);
  await repo.commitOn("main", filesIn("specs", "001-late/spec.md"));
  expect(await repo.json("number check")).toMatchObject({ exit: 10, failing: ["specs/001-a"] });
  await repo.git("rebase -q main");
  expect((await repo.run("number check")).exit).toBe(0);
});

test("finding nothing in a single-branch clone is not clear", async () => {
  const clone = await (await withOneDecision()).clone("narrow", "--single-branch");
  await clone.start("mine", decisions("0002-mine"));
  expect((await clone.run("adr check")).exit).toBe(12);
});

const migrations = (number, word) => ({
  ...filesIn("db/flyway", `V${number}__${word}.sql`),
  ...filesIn("db/golang", `00000${number}_${word}.up.sql`, `00000${number}_${word}.down.sql`),
  ...filesIn("drizzle", `000${number}_${word}.sql`),
  [`drizzle/meta/000${number}_snapshot.json`]: `{"by":"${word}"}`,
  ...filesIn("shop/migrations", `000${number}_${word}.py`),
});
const MIGRATIONS = [
  "db/flyway/V2__mine.sql",
  "db/golang/000002_mine.up.sql",
  "drizzle/0002_mine.sql",
  "shop/migrations/0002_mine.py",
];

test("a migration of any framework is warned of an unmerged rival, and refused only by the base", async () => {
  const repo = await repository(migrations(1, "init"));
  await repo.branch("other", migrations(2, "theirs"));
  await repo.start("mine", migrations(2, "mine"));
  expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: MIGRATIONS });
  expect(await repo.json("collision-check")).toMatchObject({ exit: 0, warning: ["drizzle/meta/0002_snapshot.json"] });
  await repo.git("branch -f main other");
  const { exit, failing, findings } = await repo.json("number check");
  expect({ exit, failing }).toEqual({ exit: 10, failing: MIGRATIONS });
  expect(findings[0]).toMatchObject({ category: "number", remedy: expect.stringMatching(/drop.*rebase main.*again/) });
});

test("a migration must follow the base's last, and is never reserved or renumbered", async () => {
  const repo = await repository(migrations(1, "init"));
  await repo.start("mine", migrations(2, "mine"));
  await repo.commitOn("main", migrations(3, "later"));
  expect(await repo.json("number check")).toMatchObject({ exit: 10, failing: MIGRATIONS });
  expect((await repo.json("number next drizzle --reserve --offline")).data.reserved).toBe(false);
  expect((await repo.run("number renumber drizzle/0002_mine.sql --offline")).exit).toBe(2);
});

test("the adr-collision gate judges every sequence", async () => {
  const everywhere = (number, word) => ({
    ...decisions(`000${number}-${word}`),
    ...filesIn("specs", `00${number}-${word}/spec.md`),
    ...filesIn("svc/decisions", `ADR-00${number}-${word}.md`),
  });
  const repo = await repository(everywhere(1, "start"));
  await repo.start("mine", everywhere(2, "mine"));
  expect((await repo.run("gate adr-collision")).exit).toBe(0);
  await startOn(repo, "other", 10, everywhere(2, "theirs"));
  const { exit, findings } = await repo.json("gate adr-collision --head mine");
  expect(exit).toBe(10);
  expect(findings.filter(({ level }) => level === "FAIL")).toMatchObject([
    { category: "adr", subject: MINE },
    { category: "number", subject: "specs/002-mine", remedy: expect.stringContaining("number next specs") },
    { subject: "svc/decisions/ADR-002-mine.md", remedy: expect.stringContaining("adr next") },
  ]);
});

test("a sequence of any one kind of file has its duplicates refused, also beside each other", async () => {
  const repo = await repository({
    ".ai/repo/policy.yaml": "sequences: [{ dir: db, kind: migrations }]\n",
    ...filesIn("db", "001-start.xml", "002-orders.xml"),
  });
  await repo.start("mine", filesIn("db", "002-users.xml"));
  expect(await repo.json("number check")).toMatchObject({ exit: 10, failing: ["db/002-users.xml"] });
});

test("a migration that is out of order still warns after a rebase", async () => {
  const repo = await repository(filesIn("db", "V1__start.sql", "V3__orders.sql"));
  await repo.start("mine", filesIn("db", "V2__users.sql"));
  expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: ["db/V2__users.sql"] });
});

test("a folder is found in any letter case, and one that is nowhere is named", async () => {
  const repo = await withOneDecision();
  await repo.branch("rival", decisions("0002-theirs"));
  await repo.start("mine", decisions("0002-mine"));
  const declare = (dir) => repo.write({ ".ai/repo/policy.yaml": `sequences: [{ dir: ${dir}, kind: adr }]\n` });
  expect(await repo.json("adr check --dir docs/Adr")).toMatchObject({ exit: 10, failing: [MINE] });
  expect(await next(repo, "adr next --dir docs/Adr")).toBe("0003");
  declare("docs/ADR");
  expect(await repo.json("adr check")).toMatchObject({ exit: 10, failing: [MINE] });
  declare("docs/ard");
  expect((await repo.json("adr check")).warning).toEqual(["docs/ard"]);
  expect((await repo.run("doctor")).stdout).toContain("names the sequence docs/ard, which is no folder here");
});

test.each([
  ["is renamed", "git switch -qc wip && majordomus adr next --reserve --offline && git branch -m real", 0],
  ["is made afterwards", "majordomus adr next --reserve --offline && git switch -qc real", 0],
  ["is left for another", "git switch -qc wip && majordomus adr next --reserve --offline && git switch -qc real", 10],
])("a reservation, when its checkout's branch %s", async (_what, script, exit) => {
  const repo = await withOneDecision();
  await repo.sh(script);
  repo.write(decisions("0002-mine"));
  expect(await repo.run("adr check")).toMatchObject({ exit });
});

test("the remedy can be pasted, in any folder", async () => {
  const repo = await withOneDecision({ "src/app.ts": "app\n" });
  await repo.branch("rival", decisions("0002-theirs"));
  await repo.start("mine");
  repo.write(decisions("0002-mine"));
  const { remedy } = (await repo.json("adr check", { cwd: "src" })).findings[0];
  expect(await repo.sh(remedy, { cwd: "src" })).toMatchObject({ exit: 0 });
  expect(repo.exists("docs/adr/0003-mine.md")).toBe(true);
});

test("a decision that a branch has renamed is its own claim only once the base has given the number up", async () => {
  const repo = await withOneDecision(decisions("0002-old"));
  await repo.branch("renamer", { "docs/adr/0002-old.md": null, ...decisions("0002-new") });
  const holders = async () =>
    (await repo.json("adr list")).data.decisions.map(({ number, holder }) => `${number} ${holder}`);
  expect(await holders()).toEqual(["0001 main", "0002 main"]);
  await repo.commit({ "docs/adr/0002-old.md": null });
  expect(await holders()).toEqual(["0001 main", "0002 renamer"]);
});
