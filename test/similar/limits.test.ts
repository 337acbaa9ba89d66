import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { load, on, snapshotOf } from "../paths/support.ts";
import { forgetCache } from "../support/cache.ts";
import { repository } from "../support/repository.ts";
import { BUCKET, LIMITER, likely, says, shop, THROTTLE } from "./support.ts";

const MINE = says("mine", "Add a limiter", { "lib/limiter.ts": LIMITER });
const leftOut = async (repo) => (await repo.json("similar --offline")).data.left_out;

test.each([
  [[""], /text — is empty/],
  [[" \t"], /text — is empty/],
  [["x".repeat(5000)], /longer than the limit of 4 KiB/],
  [["--all", "words"], /--all — takes no text/],
  [["--all", "--head", "mine"], /--all — takes no --head/],
])("similar %j is refused", async (words, output) => {
  expect(await (await shop()).run(["similar", ...words])).toMatchObject({
    exit: 2,
    output: expect.stringMatching(output),
  });
});

test("with no work, or no telling word, it says so and calls nothing clear", async () => {
  const repo = await shop();
  await repo.git("switch -q main");
  expect(await repo.run("similar")).toMatchObject({ exit: 0, output: expect.stringMatching(/^INFO .*has no work/) });
  expect(await repo.run(["similar", "fix it"])).toMatchObject({
    exit: 0,
    output: expect.stringMatching(/^INFO .*has no word/),
  });
});

test("where nothing can be compared it exits 12", async () => {
  const repo = await shop(THROTTLE);
  expect(await (await repository()).json("similar words")).toMatchObject({ exit: 12, failing: ["main"] });
  expect(await repo.json("similar --base nowhere")).toMatchObject({ exit: 12, failing: ["nowhere"] });
  await repo.git("switch -q main");
  expect(await (await repo.clone("shallow", "--depth 1")).json("similar words")).toMatchObject({
    exit: 12,
    failing: ["shallow clone"],
  });
  expect(await (await repo.clone("single", "--single-branch")).json("similar words")).toMatchObject({
    exit: 12,
    failing: ["single-branch clone"],
  });
});

test("a message and a path stay text, whatever they hold", async () => {
  const subject = 'Rate limit\x1b[2J the API\x07"\u202e :100644 \r::error::';
  const message = `${subject}\n\n\x01${"f".repeat(40)} 1 1\n:100644 100644 x y M\n${"long ".repeat(400_000)}`;
  const repo = await shop(says("theirs", message, { ":odd\nname.ts": BUCKET }), MINE);
  const { exit, stdout } = await repo.run("similar --offline");
  expect({ exit, stdout }).toEqual({
    exit: 0,
    stdout: expect.stringMatching(/^WARN similar {2}theirs — "Rate limit.*TokenBucket.*\nINFO.*\n$/),
  });
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("a binary and a 50 MB file count by name alone, committed or not, and that is said", async () => {
  const bulk = { "logo.png": "\0\x01PNG", "dump.sql": "insert 1;\n".repeat(5_000_000) };
  const repo = await shop({ ...THROTTLE, files: { ...THROTTLE.files, ...bulk } }, MINE);
  repo.write(bulk);
  expect(Object.keys(await likely(repo))).toEqual(["throttle"]);
  expect(await leftOut(repo)).toEqual(
    expect.arrayContaining([
      { what: "the content of binary files", holders: ["mine", "throttle"] },
      { what: "the text of files over 512 KiB", holders: ["mine", "throttle"] },
    ]),
  );
  expect((await repo.run("similar --offline")).stdout).toContain(
    "INFO compared  mine, throttle — left out: the text of files over",
  );
});

test("of 5,000 commits the newest are read, and of 5,000 files the first", async () => {
  const chores = Array.from({ length: 5000 }, (_, index) => index);
  const repo = await shop(
    ...chores.map((index) => says("throttle", "wip", { counter: `${index}` })),
    THROTTLE,
    says(
      "wide",
      "Import the catalogue",
      Object.fromEntries(chores.map((index) => [`data/${index}.txt`, `item ${index}\n`])),
    ),
    MINE,
  );
  expect(Object.keys(await likely(repo))).toEqual(["throttle"]);
  expect(await leftOut(repo)).toEqual([
    { what: "all but the newest 50 commits", holders: ["throttle"] },
    { what: "some of their many changed files", holders: ["wide"] },
  ]);
});

test("a partial clone fetches nothing: a missing blob weakens the evidence until it is there", async () => {
  const repo = await shop(THROTTLE, { ...MINE, message: "Rate limit the API" });
  await repo.git("config uploadpack.allowFilter true");
  const partial = await repo.clone("partial", "--filter=blob:none");
  const ask = async () => (await partial.json("similar --offline --base origin/main")).data;
  const objects = snapshotOf(partial.path(".git/objects"));
  const weak = await ask();
  expect(snapshotOf(partial.path(".git/objects"))).toEqual(objects);
  expect(weak.similar[0]).toMatchObject({ holder: "origin/throttle", evidence: [expect.stringContaining('"rate"')] });
  expect(weak.left_out).toEqual([
    { what: expect.stringContaining("missing"), holders: expect.arrayContaining(["origin/throttle"]) },
  ]);
  await partial.git("show origin/throttle");
  expect((await ask()).similar[0].evidence[0]).toContain("TokenBucket");
});

test("a link is not followed, and what only a file's text has is not printed", async () => {
  const repo = await shop();
  const other = await repo.worktree("other");
  for (const each of [repo, other]) each.write({ "keys.ini": `PAYMENT_SECRET=hunter2swordfish\nhome=${each.root}\n` });
  repo.write({ "../outside.ts": BUCKET });
  symlinkSync(repo.path("../outside.ts"), other.path("link.ts"));
  repo.write({ "lib/limiter.ts": LIMITER });
  const { stdout } = await repo.run("similar --offline --json");
  expect(stdout).toContain("keys.ini");
  expect(stdout).not.toMatch(/hunter|swordfish|TokenBucket/);
});

test("it writes nothing but the cache, which changes no answer, and more branches start no more processes", async () => {
  const repo = await shop(THROTTLE, MINE);
  (await repo.worktree("dirty")).write({ "src/total.js": "changed\n" });
  const GIT_TRACE = repo.path("../trace");
  const cold = async () => {
    forgetCache(repo);
    const { data } = await repo.json("similar --offline", { env: { GIT_TRACE } });
    const processes = readFileSync(GIT_TRACE, "utf8").match(/built-in: git/g).length;
    rmSync(GIT_TRACE);
    return { data, processes };
  };
  const before = snapshotOf(repo.root);
  const few = await cold();
  expect(snapshotOf(repo.root)).toEqual(before);
  expect((await repo.json("similar --offline")).data).toEqual(few.data);

  await load(
    repo,
    Array.from({ length: 80 }, (_, index) => on(`b${index}`, { [`f${index}`]: `${index}` })),
  );
  const warm = (await repo.json("similar --offline")).data;
  expect(await cold()).toEqual({ data: warm, processes: few.processes });
});

test("whether a branch has landed in a wide commit does not depend on which others were read with it", async () => {
  const files = (length, folder) =>
    Object.fromEntries(Array.from({ length }, (_, index) => [`${folder}/${index}`, `${index}`]));
  const repo = await shop(THROTTLE, on("main", { ...files(310, "a"), ...THROTTLE.files }), MINE);
  const holders = async () => (await repo.json("similar --offline")).data.similar.map(({ holder }) => holder);
  expect(await holders()).toEqual([]);
  await load(repo, [on("wide", files(50, "b"))]);
  forgetCache(repo);
  expect(await holders()).toEqual([]);
});

test("git's settings, a mailmap that a partial clone lacks, and a submodule change nothing", async () => {
  const repo = await shop(on("main", { ".mailmap": "A <a@example.invalid>\n" }), THROTTLE, {
    ...MINE,
    message: THROTTLE.message,
  });
  await repo.git(["update-index", "--add", "--cacheinfo", `160000,${"a".repeat(40)},vendored`]);
  await repo.git("commit -qm Vendor");
  const { data } = await repo.json("similar --offline --head mine");
  expect(data).toMatchObject({ similar: [{ holder: "throttle", likely: true }], left_out: [] });
  const settings = [
    "diff.orderFile nowhere",
    "log.showSignature true",
    "grep.patternType perl",
    "i18n.logOutputEncoding UTF-16",
    "uploadpack.allowFilter true",
  ];
  for (const setting of settings) await repo.git(`config ${setting}`);
  forgetCache(repo);
  expect((await repo.json("similar --offline --head mine")).data).toEqual(data);
  const bare = await repo.clone("bare", "--bare --filter=blob:none");
  expect(Object.keys(await likely(bare, ["--base", "main"]))).toEqual(["throttle"]);
});

test("--all finds every pair among hundreds, and names those that it had no room for", async () => {
  const repo = await shop(
    ...Array.from({ length: 700 }, (_, index) =>
      says(`b${index}`, index < 400 ? `Fix #${1000 + (index % 200)}` : "wip", { [`f${index}`]: "" }),
    ),
  );
  const { data } = await repo.json("similar --all --offline");
  expect(new Set(data.pairs.map(({ evidence }) => evidence[0])).size).toBe(200);
  expect(data.left_out).toEqual([
    { what: expect.stringContaining("all pairs with these"), holders: expect.any(Array) },
  ]);
});
