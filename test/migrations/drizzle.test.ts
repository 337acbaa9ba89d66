// The real drizzle-kit is the judge.

import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram, testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { followRemedy, passesMerged, refusalOf } from "./support.ts";

const test = testWith("drizzle-kit");
const CHECK = "cd db; drizzle-kit check";
const JOURNAL = "db/drizzle/meta/_journal.json";

async function generate(repo, table, save = "git add -A; git commit -qm table") {
  const schema = `import { integer, sqliteTable } from "drizzle-orm/sqlite-core";\nexport const ${table} = sqliteTable("${table}", { id: integer() });\n`;
  repo.write({ [`db/schema/${table}.ts`]: schema });
  expect(await repo.sh(`(cd db; drizzle-kit generate --name ${table}); ${save}`)).toMatchObject({ exit: 0 });
}

/** The base has gained a table, and `mine` is where it was before. */
async function project(prefix = "index") {
  const config = { dialect: "sqlite", schema: "./schema/*.ts", out: "./drizzle", migrations: { prefix } };
  const repo = await repository({
    ".gitignore": "node_modules\n",
    "db/drizzle.config.ts": `export default ${JSON.stringify(config)};\n`,
  });
  symlinkSync(join(realpathSync(findProgram("drizzle-kit")), "../.."), repo.path("node_modules"));
  repo.env.npm_config_offline = "true";
  await generate(repo, "orders");
  await repo.git("branch mine");
  await generate(repo, "tags");
  await repo.git("switch -q mine");
  return repo;
}

async function expectMended(repo) {
  expect([await passesMerged(repo, CHECK), (await repo.run("gate adr-collision collision-check")).exit]).toEqual([
    true,
    0,
  ]);
  const { entries } = JSON.parse(repo.read(JOURNAL));
  expect(entries.map(({ idx }) => idx)).toEqual([0, 1, 2]);
  expect(repo.read(`db/drizzle/${entries[2].tag}.sql`)).toContain("prices");
}

for (const [name, prefix, save] of [
  ["counted", "index", undefined],
  ["named by the time", "timestamp", undefined],
  ["not committed", "index", "true"],
]) {
  test(`after the remedy for a migration that is ${name}, the journal and the snapshots are sound`, async () => {
    const repo = await project(prefix);
    await generate(repo, "prices", save);
    if (!save) expect(await passesMerged(repo, CHECK)).toBe(false);
    await followRemedy(repo);
    await expectMended(repo);
  });
}

test("a rename by hand still leaves two snapshots of one parent, and the remedy mends that too", async () => {
  const repo = await project();
  await generate(repo, "prices");
  const [, own] = JSON.parse(repo.read(JOURNAL)).entries;
  await repo.sh(`cd db/drizzle; git mv 0001_prices.sql 0002_prices.sql; git mv meta/0001_snapshot.json meta/0002_snapshot.json
    git commit -qm rename; git merge -qX theirs -X no-renames main`);
  const journal = JSON.parse(repo.read(JOURNAL));
  await repo.commit({
    [JOURNAL]: JSON.stringify({ ...journal, entries: [...journal.entries, { ...own, idx: 2, tag: "0002_prices" }] }),
  });
  expect([await passesMerged(repo, CHECK), (await refusalOf(repo)).message]).toEqual([
    false,
    expect.stringContaining("two snapshots"),
  ]);
  await followRemedy(repo);
  await expectMended(repo);
});

test("one that follows the base's passes, and a journal that is not JSON is a gap", async () => {
  const repo = await project();
  await repo.git("merge -q main");
  await generate(repo, "prices");
  await expectMended(repo);
  repo.write({ [JOURNAL]: "<<<<<<< HEAD\n" });
  expect(await repo.json("gate adr-collision")).toMatchObject({ exit: 12, failing: [JOURNAL] });
});

test("in status, two migrations of one number are one concern, with their journal and snapshots", async () => {
  const repo = await project();
  await generate(repo, "prices");
  expect((await repo.json("status")).data.concerns).toMatchObject([{ kind: "number", urgent: true }]);
});
