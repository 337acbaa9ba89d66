import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { agent, concernsOf, lines } from "./fleet.ts";

const FILES = { "src/a.ts": lines("a"), "src/b.ts": lines("b"), "lib/c.ts": lines("c"), "lib/d.ts": lines("d") };

async function reallyConflicts(checkout, other) {
  const { exit } = await checkout.exec("git", ["merge", "--no-commit", "--no-ff", other]);
  await checkout.git("reset -q --hard");
  return exit !== 0;
}

const forecastConflicts = async (repo) =>
  (await repo.json("status")).data.pairs
    .filter(({ forecast }) => forecast === "conflict")
    .map(({ holders }) => holders.toSorted().join());

const MOVES = {
  "edits the top": { "src/a.ts": lines("a", { 0: "top" }) },
  "edits the top otherwise": { "src/a.ts": lines("a", { 0: "TOP" }) },
  "edits the bottom": { "src/a.ts": lines("a", { 29: "bottom" }) },
  deletes: { "src/a.ts": null },
  renames: { "src/a.ts": null, "src/x.ts": lines("a") },
  "renames otherwise": { "src/a.ts": null, "src/y.ts": lines("a") },
  "adds the new name": { "src/x.ts": "another\n" },
  "adds a file": { "src/tool": "a file\n" },
  "adds a folder": { "src/tool/main.ts": "a folder\n" },
  "moves a folder": { lib: null, "pkg/c.ts": lines("c"), "pkg/d.ts": lines("d") },
  "adds to that folder": { "lib/e.ts": "new\n" },
  "edits elsewhere": { "src/b.ts": lines("b", { 3: "b" }) },
};

test("a conflict is forecast for exactly the pairs that a real merge finds one in", async () => {
  const repo = await repository(FILES);
  const moves = Object.entries(MOVES).map(([name, files]) => [name.replaceAll(" ", "-"), files]);
  const mixes = fc.sample(fc.shuffledSubarray(Object.values(MOVES).slice(-3), { minLength: 2 }), {
    seed: 7,
    numRuns: 2,
  });
  const checkouts = new Map();
  for (const [name, files] of moves) checkouts.set(name, await agent(repo, name, files));
  for (const [index, mix] of mixes.entries()) checkouts.set(`mix-${index}`, await agent(repo, `mix-${index}`, ...mix));
  const forecast = await forecastConflicts(repo);

  const real = [];
  for (const [one, checkout] of checkouts) {
    for (const other of checkouts.keys())
      if (one < other && (await reallyConflicts(checkout, other))) real.push(`${one},${other}`);
  }
  expect(real).toEqual(expect.arrayContaining(["adds-to-that-folder,moves-a-folder", "adds-a-file,adds-a-folder"]));
  expect(forecast.sort()).toEqual(real.sort());
});

test("a file that the base renamed between two forks is still one file", async () => {
  const repo = await repository(FILES);
  const early = await agent(repo, "early", { "src/a.ts": lines("a", { 0: "early" }) });
  await repo.commit({ "src/a.ts": null, "core/a.ts": lines("a") });
  await agent(repo, "late", { "core/a.ts": lines("a", { 0: "late" }) });
  expect(await forecastConflicts(repo)).toEqual(["early,late"]);
  expect(await reallyConflicts(early, "late")).toBe(true);
});

test("a checkout that would not merge into the base is named once, however many have that base", async () => {
  const repo = await repository(FILES);
  await agent(repo, "early", MOVES["edits the top"]);
  await repo.commit(MOVES["edits the top otherwise"]);
  await agent(repo, "late", MOVES["edits elsewhere"]);
  expect(await forecastConflicts(repo)).toEqual(["early,the base main"]);
});

test("a shared file says whether it merges, and is not forecast while it is uncommitted", async () => {
  const repo = await repository(FILES);
  await agent(repo, "one", MOVES["edits the top"]);
  const two = await repo.worktree("two");
  two.write(MOVES["edits the bottom"]);
  expect(await concernsOf(repo, "shared")).toMatchObject([
    { subject: "src/a.ts", message: expect.stringContaining("not committed, so not forecast") },
  ]);
  await two.commit();
  expect((await concernsOf(repo, "shared"))[0].message).toBe("changed by one and two; merges cleanly");
});

test("a stacked checkout shares nothing with its parent by inheriting its work", async () => {
  const repo = await repository(FILES);
  await agent(repo, "parent", { ...MOVES["edits the top"], "src/new.ts": "new\n" });
  await (await repo.worktree("child", { from: "parent" })).commit(MOVES["edits elsewhere"]);
  expect((await repo.json("status")).data.concerns).toEqual([]);
});

test("a derived file conflicts only while its merge driver is not set, as in a real merge", async () => {
  const repo = await repository(FILES);
  const attributes = { ".gitattributes": "gen.json merge=derived\n" };
  const one = await agent(repo, "one", { ...attributes, "gen.json": "1\n" });
  await agent(repo, "two", { ...attributes, "gen.json": "2\n" });
  expect([await forecastConflicts(repo), await reallyConflicts(one, "two")]).toEqual([["one,two"], true]);
  await repo.git("config merge.derived.driver true");
  expect([await forecastConflicts(repo), await reallyConflicts(one, "two")]).toEqual([[], false]);
});

test("a merge driver of the user's never runs, and its files are said to be not forecast", async () => {
  const repo = await repository({ ...FILES, ".gitattributes": "src/a.ts merge=mine\n" });
  const witness = join(repo.box.folder, "ran");
  await repo.git(["config", "merge.mine.driver", `touch '${witness}'`]);
  await agent(repo, "one", MOVES["edits the top"]);
  await agent(repo, "two", MOVES["edits the bottom"]);
  const { data } = await repo.json("status");
  expect(data.pairs).toMatchObject([{ forecast: "unknown", reason: "a merge driver or a submodule decides" }]);
  expect(data.unmeasured).toMatchObject([{ category: "forecast" }]);
  expect(existsSync(witness)).toBe(false);
});

test("a partial clone fetches no blob, and says which pair it could not forecast", async () => {
  const origin = await repository(FILES);
  await origin.git("config uploadpack.allowFilter true");
  await origin.branch("one", MOVES["edits the top"]);
  await origin.branch("two", MOVES["edits the top otherwise"]);
  const clone = await origin.clone("clone", "--filter=blob:none");
  for (const name of ["one", "two"]) await clone.git(`worktree add -q --no-checkout ../${name} ${name}`);
  const before = await clone.git("count-objects -v");
  const { exit, data } = await clone.json("status");
  expect([exit, data.pairs.map(({ forecast }) => forecast)]).toEqual([0, ["unknown"]]);
  expect(await clone.git("count-objects -v")).toBe(before);
});

test("SHA-256 repositories and names in any script are forecast too", async () => {
  const repo = await repository({ "文書/a b.md": lines("a") }, "--object-format=sha256");
  await agent(repo, "one", { "文書/a b.md": lines("a", { 0: "1" }) });
  await agent(repo, "two", { "文書/a b.md": lines("a", { 0: "2" }) });
  expect((await repo.json("status")).data.pairs).toMatchObject([{ forecast: "conflict", conflicts: ["文書/a b.md"] }]);
});

test("many pairs that conflict in one file are one concern, until --verbose", async () => {
  const repo = await repository({ "version.txt": "0\n" });
  for (const name of ["a", "b", "c", "d"]) await agent(repo, name, { "version.txt": `${name}\n` });
  expect(await concernsOf(repo, "conflict")).toMatchObject([
    { subject: "version.txt", message: expect.stringMatching(/^a, b, c and d would conflict at line 1/) },
  ]);
  expect((await repo.run("status --verbose")).stdout.match(/[a-d] and [a-d] would conflict/g)).toHaveLength(6);
});

test("checkouts that share no file are never merged with each other", async () => {
  const repo = await repository(FILES);
  for (const name of ["a", "b", "c", "d"]) await agent(repo, name, { [`src/new-${name}.ts`]: name });
  const trace = join(repo.box.folder, "trace");
  expect((await repo.json("status", { env: { GIT_TRACE: trace } })).data.pairs).toEqual([]);
  expect(readFileSync(trace, "utf8")).not.toContain("merge-tree");
});

test("a checkout that was squashed into the base needs no attention, though merging it again would conflict", async () => {
  const repo = await repository(FILES);
  await agent(repo, "done", { "src/new.ts": "first\n" });
  await repo.squash("done");
  await agent(repo, "next", { "src/new.ts": "second\n" });
  const landed = { kind: "landed", urgent: false, subject: "done" };
  expect((await repo.json("status")).data.concerns).toMatchObject([landed]);
  await repo.git("merge -q next");
  expect((await repo.json("status")).data.concerns).toMatchObject([landed, { ...landed, subject: "next" }]);
});

test("generated files are forecast through the driver that wire sets", async () => {
  const repo = await repository({ ".gitattributes": "list merge=derived\n", list: "base\n" });
  await repo.run("wire");
  await agent(repo, "one", { list: "one\n" });
  await agent(repo, "two", { list: "two\n" });
  expect((await repo.json("status")).data.pairs).toMatchObject([{ forecast: "clean" }]);
});
