import { expect, test } from "vitest";
import { preloading } from "../support/preloading.ts";
import { findProgram } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { writeScript } from "../wiring/support.ts";

const THEIRS = { "src/queue.ts": "theirs\n", "docs/adr/0002-theirs.md": "# 2. Theirs\n" };
const MINE = { "src/queue.ts": "mine\n", "docs/adr/0002-mine.md": "# 2. Mine\n" };
const CHECKS = ["collision-check", "collision-check --all", "collision-check --new src/queue.ts", "adr check", "gate"];

async function withRival() {
  const repo = await repository({ "docs/adr/0001-first.md": "# 1. First\n" });
  await repo.branch("rival", THEIRS);
  return repo;
}

/** Puts a git on PATH that runs `script` first. */
const wrapGit = (repo, script) =>
  writeScript(repo, "../bin/git", `#!/bin/sh\n${script}\nexec '${findProgram("git")}' "$@"\n`);

test("a treeless clone is not measured, until the printed command has fetched its trees", async () => {
  const origin = await withRival();
  await origin.git("config uploadpack.allowFilter true");
  const thin = await origin.clone("thin", "--filter=tree:0");
  await thin.start("mine", MINE);
  for (const command of [...CHECKS, "adr list", "adr next --offline"]) {
    expect((await thin.run(command)).exit, command).toBe(12);
  }
  expect((await thin.json("status")).data.unmeasured).not.toEqual([]);
  const [{ remedy }] = (await thin.json("adr check")).findings;
  await thin.sh(/git fetch [^;]*/.exec(remedy)[0]);
  expect(await thin.json("adr check")).toMatchObject({ exit: 10 });
});

test("a branch whose ref a crash has emptied is named, and not passed over", async () => {
  const repo = await withRival();
  await repo.start("mine", MINE);
  repo.write({ ".git/refs/heads/rival": "" });
  for (const command of CHECKS) {
    expect(await repo.run(command), command).toMatchObject({ exit: 12, stdout: expect.stringContaining("rival") });
  }
});

test("a merge base that git fails to find is not taken for none", async () => {
  const repo = await withRival();
  await repo.start("mine", { "other.ts": "" });
  wrapGit(repo, 'test "$1" != merge-base || { echo "fatal: out of memory" >&2; exit 128; }');
  expect(await repo.json("collision-check")).toMatchObject({ exit: 12, failing: ["git merge-base"] });
});

test.each([
  ["2.30.2", 'test "$1" != rev-parse || echo --path-format=absolute'],
  ["2.34.1", 'test "$1" != worktree || exit 129'],
])("git %s is named as too old", async (version, misunderstanding) => {
  const repo = await withRival();
  wrapGit(repo, `test "$1" != --version || exec echo git version ${version}\n${misunderstanding}`);
  expect(await repo.json("collision-check")).toMatchObject({
    exit: 12,
    findings: [{ subject: `git ${version.slice(0, 4)}`, remedy: expect.stringContaining("2.39") }],
  });
});

test("a Node that is too old is named, and blocks no agent", async () => {
  const repo = await repository();
  const old = preloading(repo, 'Object.defineProperty(process.versions, "node", { value: "20.9.0" });');
  expect(await repo.json("status", old)).toMatchObject({ exit: 12, failing: ["Node 20.9.0"] });
  expect(await repo.run("hook claude", old)).toMatchObject({ exit: 0, stderr: expect.stringContaining("20.19") });
});
