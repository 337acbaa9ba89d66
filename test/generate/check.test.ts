import { afterEach, expect, test, vi } from "vitest";
import { checkGenerated } from "../../src/generate/check.ts";
import { hashOf } from "../../src/generate/plan.ts";
import { indexTree } from "../../src/git/trees.ts";
import { tools } from "../support/policy.ts";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { commitGenerated, generated, link, MANIFEST, projectOf, skill } from "./layer.ts";

afterEach(() => vi.unstubAllEnvs());

async function check(repo, { staged = false } = {}) {
  const project = await projectOf(repo);
  const { exit, findings } = await checkGenerated(project, { index: staged ? indexTree(project.repo) : undefined });
  const subjects = (level) => findings.filter((finding) => finding.level === level).map(({ subject }) => subject);
  return { exit, failing: subjects("FAIL"), warning: subjects("WARN"), noting: subjects("INFO") };
}

async function checkStaged(repo, files = {}) {
  repo.write(files);
  await repo.git("add -A");
  return check(repo, { staged: true });
}

const CLEAN = { exit: 0, failing: [], warning: [] };

test("a repository that never generated has nothing to check", async () => {
  const repo = await repository(skill("deploy"));
  expect(await check(repo)).toEqual({ ...CLEAN, noting: [MANIFEST] });
  expect(await checkStaged(repo)).toEqual({ ...CLEAN, noting: [MANIFEST] });
});

test("stale, missing and orphaned files fail", async () => {
  const repo = await generated({ ...tools("codex"), ...skill("a"), ...skill("b") });
  repo.write({ ".ai/repo/skills/a": null, ".agents/skills/b/SKILL.md": null, ".ai/repo/instructions.md": "New\n" });
  const failing = [".agents/skills/a/SKILL.md", ".agents/skills/b/SKILL.md", "AGENTS.md", MANIFEST];
  expect(await check(repo)).toMatchObject({ exit: 10, failing });
  expect(await checkStaged(repo)).toMatchObject({ exit: 10, failing });
});

test("a commit is judged by the index: its sources, its policy and its generated files", async () => {
  const repo = await generated();
  repo.write({ ...skill("deploy"), ...tools("gemini") });
  const drift = async () =>
    (await repo.json("doctor --staged")).findings.filter(({ category }) => category === "generated");
  expect(await drift()).toEqual([]);
  await repo.git("add -A");
  await repo.run("generate");
  expect(await drift()).toContainEqual(expect.objectContaining({ level: "FAIL", subject: "GEMINI.md" }));
  await repo.git("add -A");
  expect(await drift()).toEqual([]);
});

test("the temporary index of git commit -a is the one that is judged", async () => {
  const repo = await generated();
  repo.write(skill("deploy"));
  const GIT_INDEX_FILE = repo.path(".git/next-index");
  await repo.git("add -A", { env: { GIT_INDEX_FILE } });
  vi.stubEnv("GIT_INDEX_FILE", GIT_INDEX_FILE);
  expect(await check(repo, { staged: true })).toMatchObject({ exit: 10 });
});

test("what was stale before only warns, and what this commit adds still fails", async () => {
  const repo = await generated(tools("codex"));
  await repo.commit(skill("old"));
  const warning = [".agents/skills/old/SKILL.md", MANIFEST];
  expect(await checkStaged(repo, { "src/a.ts": "" })).toMatchObject({ exit: 0, warning });
  expect(await checkStaged(repo, skill("new"))).toMatchObject({ exit: 10, failing: [".agents/skills/new/SKILL.md"] });
});

test("a merge never blocks, before MERGE_HEAD is written or after", async () => {
  const repo = await generated();
  await repo.branch("other", skill("deploy"));
  await repo.git("merge --no-commit --no-ff other");
  expect(await checkStaged(repo)).toMatchObject({ exit: 0, warning: expect.arrayContaining([MANIFEST]) });
  await repo.git("merge --quit");
  expect(await checkStaged(repo)).toMatchObject({ exit: 10 });
  vi.stubEnv(`GITHEAD_${await repo.git("rev-parse other")}`, "other");
  expect(await checkStaged(repo)).toMatchObject({ exit: 0 });
});

testWith("just")("the first commit goes through with blocked targets, links and a new justfile", async () => {
  const repo = await repository(null);
  repo.write({ ...tools("claude", "zed", "vscode"), ...skill("a"), justfile: "build:\n", ".vscode/tasks.json": "{}" });
  link(repo, ".claude/skills", "../.agents/skills");
  link(repo, "CLAUDE.md", "AGENTS.md");
  expect(await repo.run("generate --skip-blocked")).toMatchObject({ exit: 0 });
  expect(repo.exists(".zed/tasks.json")).toBe(true);
  expect(await check(repo)).toMatchObject(CLEAN);
  expect(await checkStaged(repo)).toMatchObject(CLEAN);
  expect(await checkStaged(repo, { "AGENTS.md": null })).toMatchObject({ exit: 10, failing: ["AGENTS.md"] });
});

testWith("just")("generated files that git ignores fail neither a commit nor a fresh clone", async () => {
  const repo = await repository({ ".gitignore": ".claude/\n.zed\n", justfile: "build:\n" });
  await commitGenerated(repo, skill("deploy"));
  repo.write(skill("review"));
  await repo.run("generate");
  expect(await checkStaged(repo)).toMatchObject(CLEAN);
  expect(await check(await repo.clone("fresh"))).toMatchObject({ ...CLEAN, noting: ["2 ignored files"] });
});

test("a file that a person took over is not stale, and its leftover mark is named", async () => {
  const repo = await generated(skill("deploy"));
  repo.write({ ".claude/skills/deploy/SKILL.md": "Mine now\n" });
  expect(await check(repo)).toMatchObject({ exit: 0, warning: [".claude/skills/deploy/SKILL.md"] });
  await repo.run("generate --skip-blocked");
  expect(await check(repo)).toMatchObject(CLEAN);
  expect(repo.exists(".claude/skills/deploy/.gitattributes")).toBe(false);
});

testWith("just")("unknown recipes are 12, and hide no other staleness", async () => {
  const repo = await generated({ justfile: "build:\n" });
  expect(await checkStaged(repo, { justfile: "???\n" })).toMatchObject({ exit: 12, failing: ["justfile"] });
  expect(await checkStaged(repo, skill("deploy"))).toMatchObject({ exit: 10, warning: ["justfile"] });
});

test("a file as an earlier release wrote it is named, and fails nothing", async () => {
  const path = ".claude/skills/deploy/SKILL.md";
  const repo = await generated({
    ...tools("claude"),
    ...skill("deploy", "description: Ship it\ndisable-model-invocation: true"),
  });
  const now = repo.read(path);
  const earlier = now.replace("disable-model-invocation: true\n", "");
  await repo.commit({ [path]: earlier, [MANIFEST]: repo.read(MANIFEST).replace(hashOf(now), hashOf(earlier)) });
  expect(await checkStaged(repo, { "a.txt": "a" })).toMatchObject({ exit: 0, failing: [] });
  for (const command of ["generate --check", "doctor --staged"]) {
    const { exit, findings } = await repo.json(command);
    expect(exit).toBe(0);
    expect(findings).toContainEqual(
      expect.objectContaining({ subject: path, remedy: expect.stringContaining("majordomus generate") }),
    );
  }
  await repo.run("generate");
  expect(repo.read(path)).toBe(now);
});

test("a sparse checkout is judged by its index", async () => {
  const repo = await generated({ ...skill("a"), "src/a.js": "" });
  await repo.commit(skill("b"));
  await repo.git("sparse-checkout set src");
  expect(await check(repo)).toMatchObject({
    exit: 10,
    failing: expect.arrayContaining([".claude/skills/b/SKILL.md"]),
  });
});
