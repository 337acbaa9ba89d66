// One cause is one concern, and each says how to resolve it.

import fc from "fast-check";
import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { agent, apart, concernsOf, fiveInTwoPlaces, lines } from "./fleet.ts";

const concernsIn = async (repo) => (await repo.json("status")).data.concerns;

test("a file that two sides committed is built twice, and no conflict besides", async () => {
  const repo = await apart({ "a.ts": lines("a") });
  const one = await agent(repo, "one", { "new.ts": "1\n", tool: "a file\n" });
  const two = await agent(repo, "two", { "new.ts": "2\n", "tool/main.ts": "a folder\n" });
  const [concern, ...others] = await concernsIn(repo);
  expect([concern.kind, others]).toEqual(["collision", []]);
  const check = await repo.sh(concern.remedy.replace(/.*: /, ""));
  expect(check).toMatchObject({ exit: 11, stdout: expect.stringContaining("merge") });

  await one.commit({ "a.ts": lines("a", { 0: "1" }) });
  await two.commit({ "a.ts": lines("a", { 0: "2" }) });
  expect(await concernsIn(repo)).toMatchObject([{ kind: "collision" }, { kind: "conflict", subject: "a.ts" }]);
});

test("so is one that the base has gained", async () => {
  const repo = await apart({});
  await agent(repo, "one", { "new.ts": "1\n" });
  await repo.commit({ "new.ts": "2\n" });
  expect(await concernsIn(repo)).toMatchObject([{ kind: "collision", holders: ["one", "the base main"] }]);
});

test("two who mend one thing in one place are one concern, and programs still get both findings", async () => {
  const repo = await repository({ "src/retry.ts": lines("retry") });
  for (const name of ["one", "two"]) {
    const edit = { "src/retry.ts": lines("retry", { 4: `const backoffLimit = ${name};` }) };
    await (await repo.worktree(name)).commit(edit, `Cap the retry backoff at ${name}\n\nFixes #12`);
  }
  const { data, findings } = await repo.json("status");
  expect(data.concerns).toMatchObject([
    {
      message: expect.stringMatching(/^one and two would conflict at line 5, and are likely the same work/),
      remedy: expect.stringMatching(/agree who goes on: git diff main...(one|two); git diff main...(one|two)$/),
    },
  ]);
  expect(findings.map(({ category }) => category)).toEqual(["similar", "conflict"]);
});

test("five who edit one file in two places have two conflicts, each with its lines", async () => {
  expect((await concernsIn(await fiveInTwoPlaces())).map(({ message }) => message)).toEqual([
    "a, b and c would conflict at line 3",
    "d and e would conflict at line 28",
  ]);
});

test("where only some of them conflict, the pairs are named", async () => {
  const repo = await apart({ "a.ts": lines("a") });
  for (const [name, edits] of Object.entries({ both: { 2: "x", 20: "x" }, low: { 20: "y" }, top: { 2: "z" } }))
    await agent(repo, name, { "a.ts": lines("a", edits) });
  const [{ message, files }] = await concernsOf(repo, "conflict");
  expect(message).toBe("both would conflict with low and top at lines 3, 21");
  expect(files[0].pairs.map(({ holders, lines }) => `${holders} ${lines[0]}`)).toEqual([
    "both,low 21,21",
    "both,top 3,3",
  ]);
});

test("the lines that are named are those between the markers of a real merge", async () => {
  const repo = await apart({ "a.ts": lines("a") });
  const edits = fc.uniqueArray(fc.tuple(fc.nat(29), fc.integer({ min: 1, max: 3 })), { minLength: 5, maxLength: 8 });
  const checkouts = {};
  for (const [index, each] of fc.sample(edits, { seed: 7, numRuns: 5 }).entries()) {
    const texts = each.map(([line, size]) => [
      line,
      Array.from({ length: size }, (_, n) => `by ${index} ${line} ${n}`).join("\n"),
    ]);
    checkouts[`w${index}`] = await agent(repo, `w${index}`, { "a.ts": lines("a", Object.fromEntries(texts)) });
  }
  const pairs = (await concernsOf(repo, "conflict")).flatMap(({ files }) => files[0].pairs);
  expect(pairs.length).toBeGreaterThan(5);
  for (const { holders, lines: ranges } of pairs) {
    const ours = checkouts[holders[0]];
    const own = ours.read("a.ts").split("\n");
    await ours.exec("git", ["-c", "merge.conflictStyle=diff3", "merge", holders[1]]);
    const marked = ours
      .read("a.ts")
      .match(/^<{7}[^|]*/gm)
      .join("")
      .match(/^by .*/gm);
    await ours.git("merge --abort");
    expect(ranges[0].flatMap(([first, last]) => own.slice(first - 1, last))).toEqual(marked);
  }
});

const RENAMED = {
  "by the base": [
    { "old.ts": lines("a", { 0: "1" }) },
    { "old.ts": null, "new.ts": lines("a", { 0: "2" }) },
    "old.ts,new.ts",
  ],
  "by both": [{ "old.ts": null, "x.ts": lines("a", { 0: "1" }) }, { "old.ts": null, "y.ts": lines("a") }, "x.ts,y.ts"],
};

test.for(Object.keys(RENAMED))("a file that was renamed %s is given under each side's own name", async (name) => {
  const [ours, theirs, paths] = RENAMED[name];
  const repo = await apart({ "old.ts": lines("a") });
  await agent(repo, "one", ours);
  await (name === "by both" ? agent(repo, "two", theirs) : repo.commit(theirs));
  const [{ files }] = await concernsOf(repo, "conflict");
  for (const { sides } of files) {
    expect(sides.map(({ path }) => path).join()).toBe(paths);
    for (const { object } of sides) await repo.git(["cat-file", "-e", object]);
  }
});

test("an open question needs attention until its command has answered it", async () => {
  const repo = await repository();
  await (await repo.worktree("one")).run("question add 'May exports be retried?'");
  const { stdout } = await repo.run("status");
  expect(stdout).toMatch(/NEEDS ATTENTION\n +question +one — asks "May exports be retried\?"/);
  expect(await repo.sh(/Next: (.*)/.exec(stdout)[1])).toMatchObject({ exit: 0 });
  expect(await concernsIn(repo)).toEqual([]);
});

test("new files that differ only in Latin-1 letters are not the same file", async () => {
  const repo = await apart({});
  for (const name of ["café", "cafè"]) await agent(repo, name, { "menu.txt": Buffer.from(name, "latin1") });
  expect(await concernsIn(repo)).toMatchObject([{ kind: "collision" }]);
});

test("a stack whose first commit conflicts with the base is one concern, whose command works over an edit", async () => {
  const repo = await apart({ "a.ts": lines("a") });
  const first = await agent(repo, "first", { "a.ts": lines("a", { 0: "1" }) });
  await repo.commit({ "a.ts": lines("a", { 0: "2" }) });
  first.write({ "a.ts": lines("a", { 0: "1", 20: "not committed" }) });
  expect((await repo.sh((await concernsOf(repo, "conflict"))[0].remedy)).stdout).toContain("CONFLICT");
  expect((await concernsOf(repo, "conflict"))[0].remedy).toMatch(/^finish the merge/);
  await first.git("merge --abort");
  await (await repo.worktree("second", { from: "first" })).commit({ "b.ts": "b" });
  expect(await concernsOf(repo, "conflict")).toMatchObject([{ holders: ["first", "the base main", "second"] }]);
});

test("three who edit one line are one concern, though one of them renamed the file", async () => {
  const repo = await apart({ "old.ts": lines("a") });
  await agent(repo, "a", { "old.ts": null, "new.ts": lines("a", { 0: "a" }) });
  for (const name of ["b", "c"]) await agent(repo, name, { "old.ts": lines("a", { 0: name }) });
  expect(await concernsIn(repo)).toMatchObject([{ message: "a, b and c would conflict at line 1" }]);
});
