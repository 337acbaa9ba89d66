import { readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CacheTable } from "../../src/system/cache.ts";
import { on } from "../paths/support.ts";
import { CACHE, cacheFiles, forgetCache } from "../support/cache.ts";
import { READ_ONLY } from "../support/preloading.ts";
import { answersTo, askingIn, busyRepository, ignoring } from "./support.ts";

const edit = fc.record({
  branch: fc.constantFrom("mine", "b", "c", "d"),
  path: fc.constantFrom("lib/a.ts", "lib/b.ts", "lib/old.ts", "docs/adr/0002-other.md", "docs/adr/0003-next.md"),
  text: fc.constantFrom("1", "2", "3"),
});

// A branch that was deleted starts again from the base.
const visit = (branch) => `git checkout -qf --ignore-other-worktrees ${branch} -- || git checkout -qfb ${branch} main`;
const save = (flags = "") => `git add -A; git commit -q --allow-empty -m moved ${flags}`;
const merge = (what) => `git merge -q --no-edit ${what} || true; ${save()}`;
const rewind = "if git rev-parse -q --verify HEAD~2; then git reset -q --hard HEAD~; fi";
const ROOT = "$(git --no-replace-objects rev-list --max-parents=0 main)";

/** Shell scripts. A graft changes what a commit's id stands for, and moves no ref. */
const MOVES = {
  commit: ({ branch, path, text }) => `${visit(branch)}; echo ${text} > ${path}; ${save()}`,
  amend: ({ branch, path, text }) => `${visit(branch)}; echo ${text} > ${path}; ${save("--amend")}`,
  reset: ({ branch }) => `${visit(branch)}; ${rewind}`,
  delete: ({ text }) => `git update-ref -d refs/heads/${text === "1" ? "c" : "d"}`,
  "merge the base": ({ branch }) => `${visit(branch)}; ${merge("main")}`,
  "commit on the base": ({ path, text }) => `${visit("main")}; echo ${text} > ${path}; ${save()}`,
  "squash into the base": ({ branch }) => `${visit("main")}; ${merge(`--squash ${branch}`)}`,
  "merge into the base": ({ branch }) => `${visit("main")}; ${merge(`--no-ff ${branch}`)}`,
  "rewind the base": () => `${visit("main")}; ${rewind}`,
  "graft a branch": ({ branch }) =>
    `${visit(branch)}; git merge-base --is-ancestor HEAD main || git replace -f --graft HEAD main || true`,
  "graft the base": () => `git replace -f --graft main ${ROOT} || true`,
  "drop the grafts": () => "git replace -l | xargs -r git replace -d",
};

const KINDS = Object.keys(MOVES);
const MOVES_IN_A_ROUND = 4;

const history = fc.record({
  edits: fc.array(edit, { minLength: 4, maxLength: 8 }),
  kinds: fc.shuffledSubarray(KINDS, { minLength: KINDS.length }),
  details: fc.array(edit, { minLength: KINDS.length, maxLength: KINDS.length }),
  ignored: fc.shuffledSubarray(["x*", "c*", "d*"], { minLength: 3 }),
});

const contentOf = (repo) =>
  Object.fromEntries(cacheFiles(repo).map((file) => [relative(repo.root, file), readFileSync(file)]));

/** Puts the cache back, so that no question finds it mended by the one before. */
const restoring =
  (repo, content, damage = (bytes) => bytes) =>
  () => {
    forgetCache(repo);
    repo.write(Object.fromEntries(Object.entries(content).map(([path, bytes]) => [path, damage(bytes)])));
  };

const DAMAGE = {
  warm: (bytes) => bytes,
  truncated: (bytes) => bytes.subarray(0, bytes.length >> 1),
  "with a bit changed": (bytes) => bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 1 : byte)),
  // This leaves any text format well formed.
  "with names changed": (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("lib/", "lid/"), "latin1"),
};

test("on random histories with random moves of refs, no state of the cache changes an answer", {
  timeout: 300_000,
}, async () => {
  const [exits, sizes] = [new Set(), []];
  const property = fc.asyncProperty(history, async ({ edits, kinds, details, ignored }) => {
    const repo = await busyRepository(...edits.map(({ branch, path, text }) => on(branch, { [path]: `${text}\n` })));
    const asking = askingIn(repo);
    const moves = kinds.map((kind, index) => MOVES[kind](details[index]));
    await answersTo(asking());
    let [earlier, warm, expected] = [{}, contentOf(repo), {}];

    for (const branches of ignored) {
      const script = [...moves.splice(0, MOVES_IN_A_ROUND), visit("mine"), "git -C ../sibling reset -q --hard"];
      expect(await repo.sh(script.join("\n"))).toMatchObject({ exit: 0 });
      repo.write(ignoring(branches));
      expected = await answersTo(asking(), () => forgetCache(repo));
      restoring(repo, warm)();
      expect(await answersTo(asking()), "left from before the moves").toEqual(expected);
      [earlier, warm] = [warm, contentOf(repo)];
      for (const { exit } of Object.values(expected)) exits.add(exit);
    }

    for (const [state, damage] of Object.entries(DAMAGE)) {
      expect(await answersTo(asking(), restoring(repo, warm, damage)), state).toEqual(expected);
    }
    // The earlier cache lacks something, so the commands have reason to write.
    restoring(repo, earlier)();
    expect(await answersTo(asking(READ_ONLY)), "read-only").toEqual(expected);
    expect(contentOf(repo)).toEqual(earlier);
    sizes.push(Object.keys(warm).length);
  });
  await fc.assert(property, { seed: 12, numRuns: 2, unbiased: true, endOnFailure: true });
  expect([...exits].sort((one, other) => one - other)).toEqual([0, 2, 10, 11]);
  expect(Math.min(...sizes), "files in the cache").toBeGreaterThan(0);
});

test("a graft that hides a squash from the base's history is seen at once, and so is its removal", async () => {
  const repo = await busyRepository(on("main", { "lib/new.ts": "b\n" }), on("main", { "lib/new.ts": null }));
  const ask = askingIn(repo)();
  const before = await answersTo(ask);
  await repo.git("replace --graft main main~2");
  const grafted = await answersTo(ask);
  expect(grafted["hook lib/new.ts"]).not.toEqual(before["hook lib/new.ts"]);
  await repo.git("replace -d main");
  expect(await answersTo(ask)).toEqual(before);
  await repo.git("replace --graft main main~2");
  expect(await answersTo(ask, () => forgetCache(repo))).toEqual(grafted);
});

test("questions that are asked side by side compute each value once", async () => {
  const table = new CacheTable({ commonDir: "unused" }, "lengths", { isOff: true });
  const computed = [];
  const ask = async (...keys) => {
    const values = await table.rememberAll(keys, async (missing) => {
      computed.push(missing);
      await setImmediate();
      return missing.map((key) => [key, key.length]);
    });
    return keys.map((key) => values.get(key));
  };
  expect(await Promise.all([ask("a", "bb"), ask("bb"), ask("bb", "ccc")])).toEqual([[1, 2], [2], [2, 3]]);
  expect(computed).toEqual([["a", "bb"], ["ccc"]]);
});

test("a thousand old files in the cache are cut to at most 64 by the next write", async () => {
  const repo = await busyRepository();
  forgetCache(repo);
  repo.write(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`${CACHE}/stray-${index}`, "old"])));
  for (const file of cacheFiles(repo)) utimesSync(file, 1_000_000, 1_000_000);
  expect(await repo.run("collision-check --all")).toMatchObject({ exit: 11 });
  expect(cacheFiles(repo).length).toBeLessThanOrEqual(64);
  expect(cacheFiles(repo).filter((file) => !file.includes("stray-"))).not.toEqual([]);
});

test("a file in the place of the cache's folder changes no answer", async () => {
  const repo = await busyRepository();
  const ask = askingIn(repo)();
  const expected = await answersTo(ask, () => forgetCache(repo));
  forgetCache(repo);
  repo.write({ [CACHE]: "not a folder\n" });
  expect(await answersTo(ask)).toEqual(expected);
});

test("a link in the place of the cache's folder costs nobody a file", async () => {
  const repo = await busyRepository();
  forgetCache(repo);
  repo.write(Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`../kept/${index}`, "theirs"])));
  symlinkSync(repo.path("../kept"), repo.path(CACHE));
  expect(await repo.run("collision-check --all")).toMatchObject({ exit: 11 });
  expect(readdirSync(repo.path("../kept"))).toHaveLength(100);
});
