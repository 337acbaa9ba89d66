// What each door says of migrations that name their parents.

import fc from "fast-check";
import { expect, test } from "vitest";
import { assigned, statementsIn } from "../../src/numbers/migrations/python.ts";
import { THROUGH } from "../agents/clients.ts";
import { repository } from "../support/repository.ts";
import { aboutToWrite, alembic, diverged, django, refusalOf } from "./support.ts";

const at = (name) => `shop/migrations/${name}.py`;
const START = { [at("0001_a")]: django([]) };
const THEIRS = { [at("0002_theirs")]: django(["0001_a"]) };

test("an agent is stopped before it writes a second head, and not before a merge migration", async () => {
  const repo = await diverged(START, THEIRS, {});
  const { blocked } = await aboutToWrite(repo, at("0003_mine"), django(["0001_a"]));
  expect(blocked).toMatch(/2 heads.*git rebase main.*child of 0002_theirs.py/);
  expect((await aboutToWrite(repo, at("0003_mine"), "to do")).blocked).toContain("0002_theirs");
  await repo.commit({ [at("0002_mine")]: django(["0001_a"]) });
  await repo.git("merge -q main");
  expect(await aboutToWrite(repo, at("0003_merge"), django(["0002_mine", "0002_theirs"]))).toMatchObject(THROUGH);
});

test("an unmerged rival warns, committed or not, and one that follows this branch does not", async () => {
  const path = (id) => `db/versions/${id.repeat(12)}_x.py`;
  const repo = await diverged({ [path("a")]: alembic("a", []) }, {}, { [path("b")]: alembic("b", ["a"]) });
  await repo.branch("stacked", { [path("c")]: alembic("c", ["b"]) });
  expect((await repo.json("number check")).warning).toEqual([]);
  const rival = await repo.worktree("rival");
  rival.write({ [path("d")]: alembic("d", ["a"]) });
  for (const step of [() => {}, () => rival.commit()]) {
    await step();
    const { exit, findings } = await repo.json("number check");
    expect([exit, findings[0].message]).toEqual([0, expect.stringMatching(/dddd_x.py in rival.*merge migration/)]);
  }
  expect((await repo.json("status")).data.concerns).toMatchObject([
    { kind: "number", urgent: false, holders: ["mine", "rival"] },
  ]);
});

test("the commit hook, the push and status refuse two heads too", async () => {
  const repo = await diverged({ ...START, "site/manage.py": "" }, THEIRS, {});
  repo.write({ [at("0003_mine")]: django(["0001_a"]) });
  await repo.git("add -A");
  expect((await repo.json("doctor --staged")).failing).toEqual([at("0003_mine")]);
  await repo.commit();
  const { concerns } = (await repo.json("status")).data;
  expect(concerns).toMatchObject([
    { urgent: true, remedy: expect.stringContaining("cd site && python3 manage.py makemigrations --merge") },
  ]);
  expect((await repo.run("finish --check --committed")).exit).toBe(0);
  await repo.git("rebase -q main");
  expect((await repo.run("finish --check --committed")).exit).toBe(10);
});

test("two heads that the base already has only warn, with the command that joins them", async () => {
  const repo = await repository(START);
  await repo.commit({ ...THEIRS, [at("0003_other")]: django(["0001_a"]) });
  const { exit, findings } = await repo.json("gate adr-collision");
  expect([exit, findings[0]]).toMatchObject([
    0,
    { level: "WARN", remedy: expect.stringContaining("makemigrations --merge") },
  ]);
  const screen = (await repo.run("status")).stdout;
  expect(screen).toMatch(/makemigrations \\\n +--merge --noinput\)\n/);
  await repo.start("mine", { [at("0004_mine")]: django(["0003_other"]) });
  expect(await repo.json("gate adr-collision")).toMatchObject({ exit: 0, warning: ["shop/migrations"] });
});

test("an app's label is its own, whatever its folder is called", async () => {
  const first = { "apps/auth/migrations/0001_initial.py": django([["auth", "0012_names"]]) };
  expect((await (await diverged(START, {}, first)).run("number check")).exit).toBe(0);
  const labelled = {
    ...START,
    "shop/apps.py": "class Config:\n    label = 'store'\n",
    [at("0002_b")]: django([["store", "0001_a"]]),
  };
  const repo = await diverged(labelled, { [at("0002_b")]: null }, { [at("0003_c")]: django([["store", "0002_b"]]) });
  expect((await refusalOf(repo)).message).toContain("a parent that is not there (0002_b)");
});

test("a migration of the base that was renamed is to be brought back, not dropped", async () => {
  const renamed = { [at("0001_a")]: null, [at("0001_nice")]: django([]) };
  expect((await refusalOf(await diverged(START, THEIRS, renamed))).remedy).toMatch(
    /^bring back shop.migrations.0001_a.py/,
  );
});

test("Flask-Migrate has a command of its own", async () => {
  const path = (id) => ({ [`api/migrations/versions/${id}.py`]: alembic(id, id === "a" ? [] : ["a"]) });
  const repo = await diverged({ ...path("a"), "api/migrations/alembic.ini": "" }, path("t"), path("m"));
  expect((await refusalOf(repo)).remedy).toContain("(cd api && flask db merge heads");
});

const UNCLEAR = {
  computed: django([]).replace("[]", "find()"),
  "added to": django(["0001_a"], 'dependencies += [("shop", "x")]'),
  "appended to": django(["0001_a"], 'if X: dependencies.append(("shop", "x"))'),
  "in a condition": django(["0001_a"], "if X:\n        dependencies = []"),
  "named by a setting": django([]).replace("[]", '[(settings.APP, "0001_a")]'),
  "changed afterwards": `${django(["0001_a"])}Migration.dependencies = []\n`,
  "in conflict": `${django(["0001_a"])}<<<<<<< HEAD\n=======\n>>>>>>> main\n`,
  "cut short": django(["0001_a"]).slice(0, -3),
  "no migration": "import os\n",
  binary: "\0",
};

test.each(Object.entries(UNCLEAR))("a migration that is %s is a named gap, on either side", async (_name, text) => {
  const [unclear, clear] = [{ [at("0003_x")]: text }, { [at("0002_y")]: django(["0001_a"]) }];
  for (const repo of [await diverged(START, {}, unclear), await diverged(START, unclear, clear)])
    expect(await repo.json("gate adr-collision")).toMatchObject({ exit: 12, failing: [at("0003_x")] });
});

test("such a gap stops no write and no commit, and an old one that is followed hides nothing", async () => {
  const repo = await diverged(START, {}, {});
  expect(await aboutToWrite(repo, at("0002_x"), UNCLEAR.computed)).toMatchObject({
    blocked: null,
    told: expect.stringContaining("cannot be understood"),
  });
  repo.write({ [at("0002_x")]: UNCLEAR.computed });
  await repo.git("add -A");
  expect(await repo.json("doctor --staged")).toMatchObject({
    exit: 0,
    warning: expect.arrayContaining([at("0002_x")]),
  });
  await repo.sh("git commit -qm x; git branch -f main");
  await repo.commit({ [at("0003_mine")]: django(["0002_x"]) });
  expect(await repo.json("gate adr-collision")).toMatchObject({ exit: 0, warning: [at("0002_x")] });
  await repo.commitOn("main", { [at("0003_theirs")]: django(["0002_x"]) });
  expect((await refusalOf(repo)).message).toContain("0003_theirs");
});

test("a partial clone that lacks the base's migration says so", async () => {
  const origin = await diverged(START, THEIRS, { [at("0003_mine")]: django(["0001_a"], "# mine") });
  await origin.git("config uploadpack.allowFilter true");
  const repo = await origin.clone("partial", "--filter=blob:none");
  const { exit, findings } = await repo.json("gate adr-collision --base origin/main");
  expect([exit, findings[0].message]).toEqual([12, expect.stringContaining("partial clone")]);
  await repo.sh(findings[0].remedy);
  expect((await repo.run("gate adr-collision --base origin/main")).exit).toBe(10);
});

test("modules that only live in a folder of that name are no migrations", async () => {
  const modules = (name) => ({ [`api/versions/${name}.py`]: "x = 1", [`lib/migrations/${name}.py`]: "x = 1" });
  const repo = await diverged(modules("v1"), modules("v2"), modules("beta"));
  expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: [], data: { sequences: [] } });
});

test("no string or comment changes what a module assigns", () => {
  const noise = fc
    .array(fc.constantFrom("revision", " = ", "'", "[", ")", "#", "x", ";", "\n", "\\\\"), { maxLength: 12 })
    .map((parts) => parts.join(""));
  const property = fc.property(noise, noise, (doc, comment) => {
    const text = `"""${doc}"""\nrevision = ("a",  # ${comment.replaceAll("\n", "")}\n None)\nsql = r"""${doc}"""\n`;
    expect(assigned(statementsIn(text), "revision")).toEqual(["a", null]);
  });
  fc.assert(property, { seed: 44 });
});
