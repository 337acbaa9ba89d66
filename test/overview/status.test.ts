import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isCache } from "../support/cache.ts";
import { Checkout, repository } from "../support/repository.ts";
import { agent, concernsOf, lines } from "./fleet.ts";

const ADR = { "docs/adr/0001-start.md": "# 1. Start\n" };
const CALM = "no collision, conflict or overlap";

test("a bare majordomus shows each checkout's distance from the base and its uncommitted files", async () => {
  const repo = await repository();
  const one = await agent(repo, "one", { "a.ts": "1" }, { "b.ts": "2" });
  one.write({ "c.ts": "3" });
  await repo.commit({ "d.ts": "4" });
  const { exit, stdout } = await one.run("");
  expect(exit).toBe(0);
  expect(stdout).toMatch(/^ \*one +\+2 -1 +1 +\d+s +change 3$/m);
  expect(stdout).toContain("base main");
  expect(stdout).toContain(CALM);
});

test("a path collision is shown when a checkout is in it, and the exit code stays 0", async () => {
  const repo = await repository();
  await repo.branch("idle-1", { "old.ts": "1", "src/release.ts": "theirs" });
  await repo.branch("idle-2", { "old.ts": "2" });
  (await repo.worktree("one")).write({ "src/release.ts": "ours" });
  const { exit, data, warning } = await repo.json("status");
  expect([exit, warning]).toEqual([0, ["src/release.ts"]]);
  expect(data.concerns).toMatchObject([{ kind: "collision", urgent: true, holders: ["idle-1", "one"] }]);
});

test.each([
  ["one", "two"],
  ["two", "one"],
])("%s keeps its committed file, and %s gives way, in status as in the check of all", async (keeper, mover) => {
  const repo = await repository();
  (await repo.worktree(mover)).write({ "a.ts": "not committed" });
  await agent(repo, keeper, { "a.ts": "committed" });
  expect(await concernsOf(repo, "collision")).toMatchObject([
    { remedy: expect.stringContaining(`--repo ../${mover} collision-check`) },
  ]);
  const { findings } = await repo.json("collision-check --all");
  expect(findings[0].remedy).toContain(`for ${mover} to build on ${keeper}`);
});

test("a folder that pads no number has none padded in its line", async () => {
  const repo = await repository({ "docs/adr/8-start.md": "# 8. Start\n", "docs/adr/9-more.md": "# 9. More\n" });
  await agent(repo, "one", { "docs/adr/10-queues.md": "# 10. Queues\n" });
  const [{ numbers, next }] = (await repo.json("status")).data.sequences;
  expect([...numbers.map(({ number }) => number), next]).toEqual(["8", "9", "10", "11"]);
});

test("an accepted collision is only worth knowing", async () => {
  const repo = await repository();
  await repo.branch("old", { "a.ts": "1" });
  const one = await agent(repo, "one", { "a.ts": "2" });
  await one.run("accept a.ts --why 'two attempts'");
  const { stdout } = await repo.run("status");
  expect(stdout).not.toContain("NEEDS ATTENTION");
  expect(stdout).toMatch(/WORTH KNOWING\n.*a\.ts.*two attempts/s);
});

test("a number that two checkouts took is one concern, which names both documents", async () => {
  const repo = await repository(ADR);
  await agent(repo, "one", { "docs/adr/0002-queues.md": "# 2. Queues\n" });
  (await repo.worktree("two")).write({ "docs/adr/0002-caches.md": "# 2. Caches\n" });
  const [concern, ...others] = await concernsOf(repo, "number");
  expect(others).toEqual([]);
  expect(concern).toMatchObject({
    subject: "docs/adr 0002",
    message: "0002-queues.md in one; 0002-caches.md in two",
    remedy: expect.stringContaining("majordomus --repo ../two adr renumber docs/adr/0002-caches.md"),
  });
});

test("a reservation collides with another's document, and never with its own", async () => {
  const repo = await repository(ADR);
  const one = await repo.worktree("one");
  await one.run("adr new Queues --offline");
  await one.run("adr next --reserve --offline");
  expect(await concernsOf(repo, "number")).toEqual([]);
  (await repo.worktree("two")).write({ "docs/adr/0003-caches.md": "# 3. Caches\n" });
  expect(await concernsOf(repo, "number")).toMatchObject([{ message: "0003-caches.md in two; reserved by one" }]);
});

test("a document that a checkout only renamed is no number collision", async () => {
  const repo = await repository(ADR);
  await agent(repo, "one", { "docs/adr/0001-start.md": null, "docs/adr/0001-begin.md": "# 1. Begin\n" });
  expect(await concernsOf(repo, "number")).toEqual([]);
});

function everyFileIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter(
    (path) => !isCache(path) && statSync(join(folder, path)).isFile(),
  );
  return files
    .map(
      (path) =>
        `${path} ${createHash("sha1")
          .update(readFileSync(join(folder, path)))
          .digest("hex")}`,
    )
    .sort();
}

test("it writes nothing: no object, no refreshed index, no temporary file left", async () => {
  const repo = await repository({ ...ADR, "a.ts": lines("a"), "b.ts": "b" });
  const one = await agent(repo, "one", { "a.ts": lines("a", { 0: "1" }), "docs/adr/0002-x.md": "x", "c.ts": "1" });
  const two = await agent(repo, "two", { "a.ts": lines("a", { 0: "2" }) });
  two.write({ "docs/adr/0002-y.md": "y", "c.ts": "2" });
  await repo.commit({ "d.ts": "d" });
  utimesSync(one.path("b.ts"), 1, 1);
  const before = everyFileIn(repo.box.folder);
  const { data } = await one.json("status", { env: { TMPDIR: repo.box.env.HOME } });
  expect(data.concerns.map(({ kind }) => kind)).toEqual(["collision", "number", "conflict"]);
  expect(everyFileIn(repo.box.folder)).toEqual(before);
});

const UNMEASURABLE = {
  "an unborn branch": () => repository(null),
  "no base": async () => {
    const repo = await repository();
    await repo.git("branch -m work");
    return repo;
  },
  "a shallow clone": async () => {
    const repo = await repository();
    await repo.commit();
    return repo.clone("shallow", "--depth 1");
  },
  "a single-branch clone": async () => (await repository()).clone("single", "--single-branch"),
  "an invalid policy": () => repository({ ".ai/repo/policy.yaml": "version: [\n" }),
  "a sibling whose index is damaged": async () => {
    const repo = await repository();
    await agent(repo, "one", { "a.ts": "1" });
    repo.write({ ".git/worktrees/one/index": "damaged" });
    return repo;
  },
};

test.for(Object.keys(UNMEASURABLE))(
  "with %s it lists the checkouts, says what it could not measure, and exits 0",
  async (name) => {
    const repo = await UNMEASURABLE[name]();
    repo.write({ "new.ts": "new" });
    const { exit, stdout } = await repo.run("status");
    expect(exit).toBe(0);
    expect(stdout).toMatch(/COULD NOT MEASURE\n.*Next: /s);
    expect(stdout).toMatch(/^ \*(main|work) .* 1 /m);
    expect(stdout).not.toContain(CALM);
  },
);

test("a checkout whose folder is gone still holds its commits", async () => {
  const repo = await repository(ADR);
  const gone = await agent(repo, "gone", { "a.ts": "1", "docs/adr/0002-x.md": "x" });
  await repo.branch("other", { "a.ts": "2", "docs/adr/0002-y.md": "y" });
  rmSync(gone.root, { recursive: true });
  const { data } = await repo.json("status");
  expect(data.checkouts[0]).toMatchObject({ name: "gone", state: "gone", ahead: 1, uncommitted: null });
  expect(data.concerns.map(({ kind }) => kind)).toEqual(["collision", "number"]);
});

test("a bare layout works from the git directory, with a detached checkout too", async () => {
  const bare = await (await repository({ "a.ts": "0" })).clone("bare.git", "--bare");
  expect((await bare.run("status")).stdout).toContain("no checkouts");
  await agent(bare, "one", { "a.ts": "1", "b.ts": "1" });
  await bare.git("worktree add -q --detach ../loose main");
  await new Checkout(join(bare.box.folder, "loose"), bare.box).commit({ "a.ts": "2", "b.ts": "2" });
  const { data } = await bare.json("status");
  expect(data.concerns.map(({ kind, holders }) => [kind, ...holders.toSorted()])).toEqual([
    ["collision", "loose (detached)", "one"],
    ["conflict", "loose (detached)", "one"],
  ]);
});

test("30 checkouts fit 80 columns, wide characters too, with those that need attention first", async () => {
  const repo = await repository();
  const wide = `機能/${"とても長い名前".repeat(4)}`;
  const path = `src/${"deep/".repeat(20)}release.ts`;
  (await repo.worktree(wide, { path: "../wide" })).write({ [path]: "1" });
  (await repo.worktree("rival")).write({ [path]: "2" });
  for (let index = 0; index < 27; index++) await repo.worktree(`a-rather-long-name-for-a-branch-${index}`);
  const screen = (await repo.run("status")).stdout.trimEnd().split("\n");
  const width = (text) => text.replace(/[\u3040-\u9fff]/g, "..").length;
  expect(screen.filter((line) => width(line) > 80)).toEqual([]);
  expect(screen[2]).toBe("NEEDS ATTENTION");
  const rows = screen.filter((line) => line.includes("+0 -0"));
  expect(rows.map((row) => row[0]).join("")).toBe("!!".padEnd(30));
  expect(new Set(rows.map((row) => width(row.split("+0")[0]))).size).toBe(1);
  expect(new Set(rows).size).toBe(30);
});

test("long names that differ only in their middle are told apart", async () => {
  const repo = await repository();
  const parts = ["export-csv", "export-pdf", "import"];
  for (const part of parts)
    await repo.worktree(`agents/payments-team/checkout-redesign-${part}-for-the-spring-release`);
  const { stdout } = await repo.run("status");
  for (const part of parts) expect(stdout).toContain(`…${part}`);
});

test("many like concerns fold into a count, and --verbose unfolds them", async () => {
  const repo = await repository();
  const files = Array.from({ length: 6 }, (_, index) => `file-${index}.ts`);
  for (const file of files) await repo.branch(`has-${file}`, { [file]: "theirs" });
  (await repo.worktree("one")).write(Object.fromEntries(files.map((file) => [file, "ours"])));
  expect((await repo.run("status")).stdout).toContain("3 more");
  expect((await repo.run("status --verbose")).stdout.match(/added separately/g)).toHaveLength(6);
});

test("a command that the screen wraps can be pasted", async () => {
  const repo = await repository(ADR);
  await agent(repo, "one", { "docs/adr/0002-a-queue-for-the-nightly-exports.md": "# 2. Queues\n" });
  await agent(repo, "two", { "docs/adr/0002-b-cache-for-the-nightly-exports.md": "# 2. Caches\n" });
  const [, command] = /Next: (majordomus .*\\\n.*)/.exec((await repo.run("status")).stdout);
  expect((await repo.sh(command)).stdout).toContain("is now 0003-b-cache");
});
