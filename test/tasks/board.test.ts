import { readdirSync, rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { preloading, READ_ONLY } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";
import { as, done, NOTES, POLICY, RECORD } from "./support.ts";

const ENTRIES = ".git/majordomus/entries";
const ADR = { "docs/adr/0001-first.md": "# 1. First\n" };
const intents = async (checkout) => (await done(checkout, "peers")).peers.map(({ intent }) => intent);

async function two(files = ADR) {
  const repo = await repository(files);
  return { repo, other: await repo.worktree("other") };
}

test("paths overlap by whole components, and an overlap only informs", async () => {
  const { repo, other } = await two();
  await done(repo, "announce exports --scope src/export");
  expect((await done(other, "announce near --scope src/exporter")).overlaps).toEqual([]);
  expect(await other.json("announce inside --scope src/export/csv.ts")).toMatchObject({
    exit: 0,
    warning: ["src/export/csv.ts"],
    data: { overlaps: [{ intent: "exports", branch: "main", checkout: repo.root }] },
  });
  expect((await done(repo, "peers")).overlaps).toHaveLength(1);
  expect((await repo.run("peers")).stdout).toMatch(/other at .*"inside"\n.*csv.ts; announced \w+ ago; lapses in [34]h/);
  expect(await other.json("collision-check --new src/export/a.ts")).toMatchObject({
    exit: 0,
    warning: ["src/export/a.ts"],
  });
});

test("announce and start say what git already holds there, and still succeed", async () => {
  const repo = await repository();
  await repo.branch("rival", { "src/release.ts": "text" });
  for (const command of ["announce", "start"]) {
    const { exit, findings } = await repo.json(`${command} release --scope src/release.ts`);
    expect([exit, findings[0].level, findings[0].message]).toEqual([0, "WARN", expect.stringContaining("rival")]);
  }
});

test("agents that share a checkout keep their own entries", async () => {
  const repo = await repository();
  await done(repo, "announce first --scope src", as("a"));
  expect((await done(repo, "announce second --scope src", as("b"))).overlaps).toHaveLength(1);
  await done(repo, "announce third --name review", as("b"));
  await done(repo, "withdraw", as("b"));
  expect(await intents(repo)).toEqual(["first", "third"]);
  expect(await done(repo, "withdraw")).toEqual({ withdrawn: 0 });
  await done(repo, "withdraw --name review");
  expect(await intents(repo)).toEqual(["first"]);
});

test("of two simultaneous announcements at least one sees the other", async () => {
  const { repo, other } = await two();
  const both = await Promise.all([repo, other].map((checkout) => done(checkout, "announce work --scope src")));
  expect(both.flatMap(({ overlaps }) => overlaps).length).toBeGreaterThan(0);
});

test("a number is reserved by flag or in the intent, and a taken one is 10 with the next", async () => {
  const { repo, other } = await two();
  await done(repo, "announce queues --number adr:2 --offline");
  await done(repo, ["announce", "write ADR 0003, after ADR 1", "--name", "b", "--offline"]);
  expect((await done(other, "adr next --offline")).next).toBe("0004");
  for (const claim of [["caches", "--number", "adr:0002"], ["write adr-3"], ["x", "--number", "adr:1"]])
    expect(await other.json(["announce", ...claim, "--offline"])).toMatchObject({ exit: 10, data: { next: "0004" } });
  await done(repo, "announce again --number adr:2 --offline");
  expect((await repo.run("announce x --number soon")).exit).toBe(2);
});

test("an entry lapses without activity, is shown for a day, and activity revives it", async () => {
  const { repo, other } = await two({ [POLICY]: "board: { expires_after: 2h }" });
  await done(repo, "announce work --scope src");
  const [entry] = readdirSync(repo.path(ENTRIES));
  const idleFor = (hours) => {
    const then = new Date(Date.now() - hours * 3_600_000);
    for (const file of [`${ENTRIES}/${entry}`, ".git/logs/HEAD"]) utimesSync(repo.path(file), then, then);
  };
  idleFor(3);
  expect((await done(other, "announce mine --scope src")).overlaps).toEqual([]);
  expect((await done(other, "peers")).peers[0]).toMatchObject({ lapsed: true });
  await done(repo, "checkpoint");
  expect((await done(other, "peers")).peers[0]).toMatchObject({ lapsed: false });
  idleFor(27);
  expect(await intents(other)).toEqual(["mine"]);
});

test("an entry lapses with its checkout, and its number stays spent", async () => {
  const { repo, other } = await two();
  await done(other, "announce work --number adr:2 --offline");
  rmSync(other.root, { recursive: true });
  expect((await done(repo, "peers")).peers).toMatchObject([{ lapsed: true }]);
  expect((await done(repo, "adr next --offline")).next).toBe("0003");
});

test("with a read-only git directory the rest is done, and the warning names the MCP tool", async () => {
  const repo = await repository(ADR);
  const sandboxed = { ...preloading(repo, READ_ONLY), input: NOTES };
  for (const command of ["announce work --number adr:2 --offline", "start work --scope src", "handover --share"]) {
    const output = expect.stringMatching(/WARN board .*read-only.*majordomus_/);
    expect(await repo.run(command, sandboxed), command).toMatchObject({ exit: 0, output });
  }
  expect([repo.exists(RECORD), await intents(repo)]).toEqual([true, []]);
  await done(repo, "finish --outcome partial", sandboxed);
});

test("what others wrote stays one line of data, and a damaged entry hides no other", async () => {
  const repo = await repository();
  await done(repo, ["announce", 'a"\nFAIL \x1b[31mforged']);
  repo.write({ [`${ENTRIES}/torn.json`]: "{" });
  const { stdout } = await repo.run("peers");
  expect(stdout).toContain('"a\\" FAIL  [31mforged"');
  expect(stdout).toMatch(/WARN record .*torn.json/);
  expect((await repo.run(["announce", "x".repeat(5000)])).stderr).toContain("4 KiB");
});

test("a task takes over from its agent's announcement, and outlasts a later one", async () => {
  const repo = await repository();
  await repo.sh("majordomus announce prelude && majordomus start task --scope docs");
  expect(await intents(repo)).toEqual(["task"]);
  await repo.sh("majordomus announce aside && majordomus withdraw");
  expect(await intents(repo)).toEqual(["task"]);
});

test("a number that is written here is still refused when a branch has it", async () => {
  const repo = await repository(ADR);
  await repo.branch("rival", { "docs/adr/0002-theirs.md": "# 2\n" });
  repo.write({ "docs/adr/0002-mine.md": "# 2\n" });
  expect(await repo.json("announce mine --number adr:2 --offline")).toMatchObject({ exit: 10, data: { next: "0003" } });
});

test("a choice of folders in braces overlaps each of them", async () => {
  const repo = await repository();
  await done(repo, "announce one --name one --scope {src/a,lib/b}");
  expect((await done(repo, "announce two --name two --scope src")).overlaps).toHaveLength(1);
  expect((await done(repo, "announce two --name two --scope src/b")).overlaps).toHaveLength(0);
});
