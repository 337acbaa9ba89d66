import { describe, expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { repository } from "../support/repository.ts";
import { decisions, filesIn, next, withOneDecision } from "./support.ts";

const NAMINGS = {
  "docs/adr": [["0007-a.md", "0008-b.md", "0008-b.zh-CN.md", "0008-plan.png", "0000-template.md"], "0009"],
  "a/adrs": [["ADR-043-a.md", "ADR-044-b.md", "ADR-044-evidence/log.txt"], "045"],
  "b/decisions": [["adr044-x.rst", "oauth2-notes.md"], "045"],
  "c/records": [["ODH-ADR-Operator-0012-x.md"], "0013"],
  "d/architecture-decisions": [["002-a.md", "002a-b.md"], "003"],
  "db/golang": [["000005_x.up.sql", "000005_x.down.sql"], "000006"],
  "db/flyway": [["V1_1__a.sql", "V1_2__b.sql", "V9__x.sql"], "10"],
  drizzle: [["0000_first.sql", "meta/0000_snapshot.json"], "0001"],
  "shop/migrations": [["__init__.py", "0229_x.py", "0001_a.py", "0001_squashed_0229_x.py"], "0230"],
  specs: [["598-x/spec.md", "598-x/001-notes.md"], "599"],
};

test("every naming is found without configuration, and continued with its own padding", async () => {
  const entries = Object.entries(NAMINGS);
  const repo = await repository(Object.assign({}, ...entries.map(([dir, [names]]) => filesIn(dir, ...names))));
  const { exit, data } = await repo.json("number check");
  expect({ exit, ...data }).toMatchObject({ exit: 0, sequences: Object.keys(NAMINGS).sort(), duplicates: [] });
  for (const [dir, [, expected]] of entries)
    expect([dir, await next(repo, `number next ${dir}`)]).toEqual([dir, expected]);
});

test("chapters, status pages, fixtures, dates and timestamps are no sequences", async () => {
  const lookAlikes = (word) => ({
    ...filesIn("book", `01-${word}.md`, `02-${word}.md`),
    ...filesIn("errors", `404-${word}.md`, `500-${word}.html`),
    ...filesIn("test/fixtures/adr", `0001-${word}.md`),
    ...filesIn("blog", `2024-01-05-${word}.md`),
    ...filesIn("db/migrations", `20240105120000_${word}.ts`, `20240105120000_${word}/migration.sql`),
    ...filesIn("icons", `001-${word}.png`),
  });
  const repo = await repository(lookAlikes("old"));
  await repo.branch("other", lookAlikes("theirs"));
  await repo.start("mine", lookAlikes("ours"));
  expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: [], data: { sequences: [] } });
});

test("a folder that went over to dates has no next number", async () => {
  const repo = await repository(decisions("0001-a", "2024-01-05-b", "20240207-c"));
  for (const command of ["adr next --offline", "adr check", "adr new x --offline"]) {
    expect(await repo.run(command)).toMatchObject({ exit: 12, stdout: expect.stringContaining("by date") });
  }
});

test("with no decisions yet, the first is 0001 in docs/adr, even before the first commit", async () => {
  const repo = await repository(null);
  expect((await repo.json("adr next --offline")).data).toMatchObject({ next: "0001", dir: "docs/adr", base: null });
  expect((await repo.json("adr new Begin --offline")).data.path).toBe("docs/adr/0001-begin.md");
});

test("a branch that moves the ADR folder is no tie with the base", async () => {
  const repo = await withOneDecision();
  await repo.start("move", { "docs/adr": null, ...filesIn("docs/decisions", "0001-start.md") });
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, data: { sequences: ["docs/decisions"] } });
});

test(".adr-dir is read as people save it, and the policy comes before it", async () => {
  const repo = await withOneDecision({ ...filesIn("doc/log", "0005-a.md"), ...filesIn("notes", "0008-a.md") });
  for (const text of ["doc/log", "\uFEFF./doc/log/\r\n", "# here\n\n  doc\\log  \n", "Doc/LOG\n"]) {
    repo.write({ ".adr-dir": text });
    expect([text, await next(repo)]).toEqual([text, "0006"]);
  }
  for (const text of ["../elsewhere", Buffer.from("\uFEFFdoc/log", "utf16le")]) {
    repo.write({ ".adr-dir": text });
    expect(await repo.json("adr next --offline")).toMatchObject({ exit: 10, failing: [".adr-dir"] });
  }
  repo.write({ ".ai/repo/policy.yaml": "sequences: [{ dir: notes, kind: adr }]\n" });
  expect(await next(repo)).toBe("0009");
});

test("a mistyped folder is refused, not started at 1", async () => {
  const repo = await withOneDecision();
  expect(await repo.json("number next spces --offline")).toMatchObject({ exit: 12, failing: ["spces"] });
  expect(await repo.json("number check spces")).toMatchObject({ exit: 12, failing: ["spces"] });
  expect((await repo.json("number next docs/adr/0001-start.md")).exit).toBe(2);
});

describe("a folder in which the base doubles its numbers", () => {
  const BY_ISSUE = ["004-plan", "004-results", "031-plan", "031-results", "077-plan"];
  async function reporting(dir, names, more = {}) {
    const repo = await repository({ ...filesIn(dir, ...names.map((name) => `${name}.md`)), ...more });
    await repo.branch("theirs", filesIn(dir, "215-plan.md"));
    await repo.start("mine");
    const { blocked } = await write("claude", repo, `${dir}/215-results.md`);
    await repo.commit(filesIn(dir, "215-results.md"));
    return { repo, exits: [blocked ? 2 : 0, (await repo.run("number check")).exit, (await repo.run("gate")).exit] };
  }

  test.each(["qa", "specs"])(
    "%s is numbered by issue, for every guard and for init, until it is named",
    async (dir) => {
      const { repo, exits } = await reporting(dir, BY_ISSUE);
      expect([exits, (await repo.run(`number check ${dir}`)).exit]).toEqual([[0, 0, 0], 10]);
      await repo.run("init");
      expect((await repo.run("number check")).exit).toBe(0);
    },
  );

  test.each([
    ["once", "qa", BY_ISSUE.slice(1), {}],
    ["less than a quarter of the time", "qa", [...BY_ISSUE, ...[1, 2, 3, 4, 5, 6].map((n) => `10${n}-plan`)], {}],
    ["among decisions", "docs/adr", BY_ISSUE, {}],
    ["against the policy", "qa", BY_ISSUE, { ".ai/repo/policy.yaml": "sequences: [{ dir: qa }]" }],
  ])("%s is a sequence still", async (_name, dir, names, more) => {
    expect((await reporting(dir, names, more)).exits).toEqual([2, 10, 10]);
  });
});
