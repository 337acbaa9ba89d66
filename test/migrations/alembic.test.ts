// The real Alembic is the judge.

import { expect } from "vitest";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { alembic, followRemedy, passesMerged, withPythonOf } from "./support.ts";

const test = testWith("alembic");
const UPGRADE = "cd api; alembic upgrade head";
const versions = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`api/alembic/versions/${name}.py`, text]));

async function project() {
  const repo = withPythonOf(await repository(), "alembic");
  await repo.sh("mkdir api; cd api; alembic init alembic");
  await repo.commit({
    "api/alembic.ini": repo.read("api/alembic.ini").replace(/^sqlalchemy.url.*/m, "sqlalchemy.url = sqlite://"),
  });
  return repo;
}

const THEIRS = { "0002_theirs": alembic("t", ["a"]) };
const CASES = {
  "one number twice": [THEIRS, { "0002_mine": alembic("m", ["a"]) }, false],
  "a rename to a free number": [THEIRS, { "0003_mine": alembic("m", ["a"]) }, false],
  "any names": [{ tags: alembic("t", ["a"]) }, { "2024_01_05_1200-m_prices": alembic("m", ["a"]) }, false],
  "one number twice, in a line": [THEIRS, { "0002_mine": alembic("m", ["t"]) }, true],
  "a merge revision": [THEIRS, { "0002_mine": alembic("m", ["a"]), join: alembic("j", ["m", "t"]) }, true],
  "one revision twice": [THEIRS, { "0002_mine": alembic("t", ["a"]), "0003_next": alembic("n", ["t"]) }, false],
  "a parent that is not there": [{}, { "0002_mine": alembic("m", ["gone"]) }, false],
  "a second root": [{}, { "0002_mine": alembic("m", []) }, false],
  depends_on: [THEIRS, { "0003_mine": alembic("m", ["a"], 'depends_on = "t"') }, false],
  annotations: [
    THEIRS,
    {
      mine: "# down_revision = 'a'\nrevision: str = 'm'\ndown_revision: str | None = (\n  't'\n)\ndef upgrade():\n  revision = 1\n",
    },
    true,
  ],
};

for (const [name, [theirs, mine, isSound]] of Object.entries(CASES)) {
  test(`the gate and Alembic agree on ${name}`, async () => {
    const repo = await project();
    await repo.commit(versions({ "0001_a": alembic("a", []) }));
    await repo.start("mine", versions(mine));
    await repo.commitOn("main", versions(theirs));
    expect([await passesMerged(repo, UPGRADE), (await repo.run("gate adr-collision")).exit]).toEqual([
      isSound,
      isSound ? 0 : 10,
    ]);
  });
}

for (const [name, flags] of [
  ["named by Alembic", ""],
  ["of one revision id", "--rev-id 0002"],
]) {
  test(`after the remedy for two migrations ${name}, both pass`, async () => {
    const repo = await project();
    const generate = (message, more = "") =>
      `(cd api; alembic revision -m ${message} ${more}); git add -A; git commit -qm ${message}`;
    await repo.sh(
      `${generate("start")}; git branch mine; ${generate("theirs", flags)}; git switch -q mine; ${generate("prices", flags)}`,
    );
    expect(await followRemedy(repo)).toContain(flags ? "alembic revision -m prices" : "alembic merge heads");
    expect([await passesMerged(repo, UPGRADE), (await repo.run("gate adr-collision")).exit]).toEqual([true, 0]);
  });
}

test("a labelled branch is meant to have a head, and the remedy joins only the two of one line", async () => {
  const repo = await project();
  await repo.commit(versions({ a: alembic("a", [], 'branch_labels = ("core",)') }));
  await repo.start("mine", versions({ r: alembic("r", [], 'branch_labels = "reports"') }));
  expect((await repo.run("gate adr-collision")).exit).toBe(0);
  await repo.commit(versions({ m: alembic("m", ["a"]) }));
  await repo.commitOn("main", versions({ t: alembic("t", ["a"]) }));
  await followRemedy(repo);
  expect((await repo.sh("cd api; alembic upgrade core@head; alembic heads")).stdout.match(/\(head\)/g)).toHaveLength(2);
  expect((await repo.run("gate adr-collision")).exit).toBe(0);
});

for (const [setting, parent, exit] of [
  ["true", "a", 10],
  ["true", "t", 0],
  ["false", "a", 0],
]) {
  test(`with recursive_version_locations = ${setting}, they agree on a child of ${parent} in a subfolder`, async () => {
    const repo = await project();
    const ini = repo
      .read("api/alembic.ini")
      .replace("[alembic]", `[alembic]\nrecursive_version_locations = ${setting}`);
    await repo.commit({ "api/alembic.ini": ini, ...versions({ a: alembic("a", []) }) });
    await repo.start("mine", versions({ "2026/m": alembic("m", [parent]) }));
    await repo.commitOn("main", versions({ t: alembic("t", ["a"]) }));
    expect([await passesMerged(repo, UPGRADE), (await repo.run("gate adr-collision")).exit]).toEqual([
      exit === 0,
      exit,
    ]);
    if (exit === 0) return;
    await followRemedy(repo);
    expect([await passesMerged(repo, UPGRADE), (await repo.run("gate adr-collision")).exit]).toEqual([true, 0]);
  });
}
