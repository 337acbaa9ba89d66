// The frameworks that tell migrations apart by a version in their names.

import { expect, test } from "vitest";
import { THROUGH } from "../agents/clients.ts";
import { commandsIn, pasted, textsKeptBy } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { aboutToWrite, diverged, refusalOf } from "./support.ts";

const [OLD, NOON, LATER] = ["20240101090000", "20240618120000", "20240619120000"];
const [GOOSE, DBMATE] = ["-- +goose Up\n", "-- migrate:up\n"];

/** Three migrations named by `pathOf`: the first, the base's and the head's. */
const meeting = (pathOf, versions, text = "") =>
  diverged(
    ...["start", "tags", "prices"].map((name, index) => ({ [pathOf(versions[index], name)]: `${text}${name}\n` })),
  );

test.each([
  ["Rails", (v, n) => `api/db/migrate/${v}_${n}.rb`, "", "(bin/rails generate migration prices)"],
  ["Ecto", (v, n) => `priv/repo/migrations/${v}_${n}.exs`, "", "(mix ecto.gen.migration prices)"],
  ["Supabase", (v, n) => `web/supabase/migrations/${v}_${n}.sql`, "", "(cd web && supabase migration new prices)"],
  ["dbmate", (v, n) => `db/migrations/${v}_${n}.sql`, DBMATE, "(dbmate --migrations-dir db/migrations new prices)"],
  ["goose", (v, n) => `migrations/${v}_${n}.sql`, GOOSE, "(goose -dir migrations create prices sql)"],
  ["goose in Go", (v, n) => `migrations/${v}_${n}.go`, "goose.AddMigrationContext(", "create prices go)"],
  ["Flyway", (v, n) => `db/V${v}__${n}.sql`, "", "generate it again;"],
  ["a folder", (v, n) => `db/${v}_${n}/up.sql`, "", "generate it again;"],
  ["an unknown runner", (v, n) => `migrations/${v}_${n}.sql`, "", "generate it again;"],
])("one timestamp twice is refused: %s", async (_name, pathOf, text, command) => {
  const repo = await meeting(pathOf, [OLD, NOON, NOON], text);
  expect(await refusalOf(repo)).toMatchObject({
    message: expect.stringContaining("tags"),
    remedy: expect.stringContaining(command),
  });
  await repo.git("rebase -q main");
  expect((await repo.run("number check")).exit).toBe(10);
});

test.each([
  ["Go", (v, n) => `internal/migrations/00${v}_${n}.go`, [1, 2, 2]],
  ["TypeScript", (v, n) => `src/migrations/00${v}-${n}.ts`, [1, 2, 2]],
  ["a folder", (v, n) => `db/00${v}_${n}/up.sql`, [1, 2, 2]],
  ["a folder of any files", (v, n) => `migrations/00${v}_${n}/index.ts`, [1, 2, 2]],
  ["Flyway's V2 and V2.0", (v, n) => `db/V${v}__${n}.sql`, ["1", "2", "2.0"]],
  ["Flyway's V1.1 and V01_1_0", (v, n) => `db/V${v}__${n}.sql`, ["1", "1.1", "01_1_0"]],
])("one number twice is refused as a migration, and never renumbered: %s", async (_name, pathOf, versions) => {
  const repo = await meeting(pathOf, versions);
  const { subject, remedy } = await refusalOf(repo);
  expect((await repo.run(["number", "renumber", subject])).exit).toBe(2);
  await pasted(repo, commandsIn(remedy)[0]);
  expect((await repo.run("number check")).exit).toBe(0);
});

test.each([
  ["Rails runs an earlier timestamp", (v, n) => `db/migrate/${v}_${n}.rb`, [OLD, LATER, NOON], "", 0, 0],
  ["dbmate too", (v, n) => `db/migrations/${v}_${n}.sql`, [OLD, LATER, NOON], DBMATE, 0, 0],
  ["Supabase objects to one", (v, n) => `supabase/migrations/${v}_${n}.sql`, [OLD, LATER, NOON], "", 0, 1],
  ["goose refuses one", (v, n) => `db/migrations/${v}_${n}.sql`, [OLD, LATER, NOON], GOOSE, 10, 0],
  ["goose runs a later one", (v, n) => `db/migrations/${v}_${n}.sql`, [OLD, NOON, LATER], GOOSE, 0, 0],
  ["Knex goes by whole names", (v, n) => `migrations/${v}_${n}.js`, [OLD, NOON, NOON], "", 0, 0],
  ["Prisma too, after its 0_init", (v, n) => `prisma/migrations/${v}_${n}/migration.sql`, ["0", NOON, NOON], "", 0, 0],
  [
    "an unknown runner may have one day twice",
    (v, n) => `migrations/${v}_${n}.sql`,
    ["20240101", "20240618", "20240618"],
    "",
    0,
    0,
  ],
  ["releases name no version", (v, n) => `migrations/${v}-${n}.sql`, ["1.0", "1.2.0", "1.2.0"], "", 0, 0],
  ["samples are none", (v, n) => `migration/samples/${v}-${n}.ts`, ["1", "2", "2"], "", 0, 0],
  ["V2 and V2.1 differ", (v, n) => `db/V${v}__${n}.sql`, ["1", "2", "2.1"], "", 0, 0],
])("%s", async (_name, pathOf, versions, text, exit, warnings) => {
  const result = await (await meeting(pathOf, versions, text)).json("gate adr-collision");
  expect([result.exit, result.warning.length]).toEqual([exit, warnings]);
});

test("Rails refuses one name twice", async () => {
  const repo = await meeting(
    (version, name) => `db/migrate/${version}_${name === "start" ? name : "add_tags"}.rb`,
    [OLD, NOON, LATER],
  );
  expect((await refusalOf(repo)).message).toContain("the name add_tags twice");
});

test("a migration's test and its undoing are no rivals of it", async () => {
  const names = ["002_a.go", "002_a_test.go", "003_b.ts", "003_b.test.ts", "004_c.sql", "004_c_rollback.sql"];
  const repo = await diverged(
    { "migrations/001_x.go": "" },
    {},
    Object.fromEntries(names.map((name) => [`migrations/${name}`, name])),
  );
  expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: [] });
});

test.each([
  [
    ["db/migrations/002_mine.up.sql", "db/migrations/002_mine.down.sql", "db/migrations/003_next.up.sql"],
    "002_theirs.up.sql",
  ],
  [["db/migrations/002_mine/up.sql", "db/migrations/002_mine/down.sql"], "002_theirs/up.sql"],
])("what is not committed leaves the folder, with what follows it: %s", async (mine, theirs) => {
  const repo = await diverged({}, { [`db/migrations/${theirs}`]: "theirs" }, {});
  repo.write(Object.fromEntries(mine.map((path) => [path, `text of ${path}`])));
  await pasted(repo, commandsIn((await refusalOf(repo)).remedy)[0]);
  expect((await repo.sh("ls db/migrations")).stdout).toBe(`${theirs.split("/")[0]}\n`);
  expect(await textsKeptBy(repo)).toEqual(expect.arrayContaining(mine.map((path) => `text of ${path}`)));
  expect((await repo.run("number check")).exit).toBe(0);
});

test("an agent is told before it writes a timestamp that is taken, and a branch's only warns", async () => {
  const repo = await diverged(
    { [`db/migrate/${OLD}_start.rb`]: "" },
    { [`db/migrate/${NOON}_tags.rb`]: "" },
    { "db/migrate/20240701120000_own.rb": "" },
  );
  await repo.branch("other", { [`db/migrate/${LATER}_other.rb`]: "other" });
  await repo.git("rebase -q --onto main mine other");
  await repo.git("switch -q mine");
  const writing = (version) => aboutToWrite(repo, `db/migrate/${version}_prices.rb`, "prices");
  for (const [version, rival] of [
    [OLD, "start"],
    [NOON, "tags"],
    ["20240701120000", "own"],
  ])
    expect((await writing(version)).blocked).toContain(`${version}_${rival}.rb`);
  expect(await writing(LATER)).toMatchObject({ ...THROUGH, told: expect.stringContaining("_other.rb") });
  expect(await writing("20240801120000")).toMatchObject(THROUGH);
});

test("the next timestamp is the time now, or follows a later one", async () => {
  const repo = await repository({ [`db/migrate/${OLD}_start.rb`]: "", "alembic/versions/0123456789ab_x.py": "" });
  const next = async () => (await repo.json("number next db/migrate --offline")).data.next;
  expect(Number(await next())).toBeGreaterThan(20250101000000);
  await repo.branch("ahead", { "db/migrate/29990101120000_x.rb": "" });
  expect([await next(), (await repo.run("number next alembic/versions --offline")).exit]).toEqual([
    "29990101120001",
    12,
  ]);
});

const inMigrations = (names) => Object.fromEntries(names.map((name) => [`migrations/${name}`, name]));

test.each([
  [["1_0_0.sql", "1_1_0.sql"], ["1_2_0.sql"]],
  [["16-0-0/a.ts", "16-1-0/a.ts"], ["16-2-0/a.ts"]],
  [["01-02-2024-a.sql", "15-03-2024-b.sql"], ["01-04-2024-c.sql"]],
  [
    ["001_a.up.sql", "001_a.down.sql"],
    ["002_create.up.sql", "002_drop.down.sql"],
  ],
  [
    [`${OLD}_a.mysql.up.sql`, `${OLD}_a.sqlite.up.sql`],
    [`${NOON}_b.mysql.up.sql`, `${NOON}_b.sqlite.up.sql`],
  ],
  [
    ["001_a_mysql.sql", "001_a_sqlite.sql"],
    ["002_b_mysql.sql", "002_b_sqlite.sql"],
  ],
  [["001_01_a.sql", "001_02_b.sql"], ["001_03_c.sql"]],
])("a folder that goes on as it began is no clash: %j, then %j", async (start, mine) => {
  const repo = await diverged(inMigrations(start), {}, inMigrations(mine));
  expect(await repo.json("gate adr-collision")).toMatchObject({ exit: 0, warning: [] });
});

test("there, a number that both sides have taken anew still is", async () => {
  const pair = (name) => inMigrations([`${name}_mysql.sql`, `${name}_sqlite.sql`]);
  expect((await refusalOf(await diverged(pair("001_a"), pair("002_tags"), pair("002_mine")))).message).toContain(
    "002_tags",
  );
});

test("a stray file goes alone, and past a copy that was set aside before", async () => {
  const repo = await diverged({ "migrations/001_a.sql": "a" }, {}, inMigrations(["002_b.sql", "003_c.sql"]));
  for (const text of ["first", "second"]) {
    repo.write({ "migrations/002_stray.sql": text });
    await pasted(repo, commandsIn((await refusalOf(repo)).remedy)[0]);
  }
  expect((await repo.sh("ls migrations; cat *.orig")).stdout).toBe("001_a.sql\n002_b.sql\n003_c.sql\nfirstsecond");
});

test("Rails' dump of the schema goes back with the migration", async () => {
  const side = (version, name) => ({ [`db/migrate/${version}_${name}.rb`]: name, "db/schema.rb": name });
  const repo = await diverged(side(OLD, "start"), side(NOON, "tags"), side(NOON, "prices"));
  await pasted(repo, commandsIn((await refusalOf(repo)).remedy)[0]);
  expect([repo.read("db/schema.rb"), (await repo.run("number check")).exit]).toEqual(["tags", 0]);
});
