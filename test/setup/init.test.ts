import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { preloading } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";
import { PROJECT } from "../support/sandbox.ts";
import { done, POLICY } from "../tasks/support.ts";
import { snapshot } from "../wiring/support.ts";

async function expectAdopted(repo) {
  expect(await repo.json("doctor --strict")).toMatchObject({ exit: 0, warning: [] });
  const commit = await repo.sh("git add -A && git commit -qm adopt");
  expect(commit).toMatchObject({ exit: 0, output: expect.stringMatching(/^OK doctor/m) });
}

test("an empty repository is adopted for the default tools, and a second run changes nothing", async () => {
  const repo = await repository(null);
  expect((await done(repo, "init")).tools).toEqual(["claude", "zed", "antigravity"]);
  expect(repo.read(".gitignore")).toBe(".ai/local/\n");
  expect(repo.read("AGENTS.md")).toMatch(/## About this repository\n\nWhat every agent.*\n\n## Working beside/s);
  await expectAdopted(repo);
  const before = snapshot(repo.root);
  expect((await done(repo, "init")).written).toEqual([]);
  expect(snapshot(repo.root)).toEqual(before);
});

test("it finds the tools and the sequences, and keeps a hand-written CLAUDE.md", async () => {
  const repo = await repository({
    "CLAUDE.md": "# Ours\n\nUse tabs.\n",
    ".cursorrules": "Use tabs.\n",
    ".gitignore": "dist",
    "doc/decisions/0001-first.md": "# 1. First\n",
    "db/migrations/0001_users.sql": "",
    "db/migrations/0002_posts.sql": "",
  });
  await done(repo, "init");
  const { tools, sequences } = parse(repo.read(POLICY));
  expect(tools).toEqual(["claude", "cursor"]);
  expect(sequences).toContainEqual({ dir: "doc/decisions", kind: "adr" });
  expect(sequences).toContainEqual({ dir: "db/migrations", kind: "migrations" });
  expect(repo.read("CLAUDE.md")).toContain("# Ours\n\nUse tabs.\n");
  expect(repo.read(".gitignore")).toBe("dist\n.ai/local/\n");
  await expectAdopted(repo);
});

test("beside husky, both its hook and the guard run", async () => {
  const repo = await repository({ ".husky/pre-commit": "touch ../ran\n" });
  await repo.exec(process.execPath, [join(PROJECT, "node_modules/husky/bin.js")]);
  await done(repo, "init");
  await expectAdopted(repo);
  expect([repo.exists("../ran"), await repo.git("config core.hooksPath")]).toEqual([true, ".husky/_"]);
});

test("--dry-run names every step and writes nothing", async () => {
  const repo = await repository();
  const before = snapshot(repo.root);
  expect((await repo.run("init --dry-run")).stdout).toMatch(/policy.yaml.*\.gitignore.*AGENTS.md.*pre-commit/s);
  expect(snapshot(repo.root)).toEqual(before);
});

test.each(["init", "init --dry-run"])("%s names the base, and how to choose another", async (command) => {
  const repo = await repository();
  await repo.publish();
  expect((await repo.run(command)).stdout).toMatch(/OK base {2}origin\/main — .*set base in \.ai\/repo\/policy.yaml/);
  await repo.git("branch next");
  repo.write({ [POLICY]: "base: next\n" });
  expect((await done(repo, command)).base).toBe("next");
});

test("it says when it finds no base, and goes on", async () => {
  const repo = await repository(null);
  expect((await repo.run("init --dry-run")).stdout).toContain("INFO base  none found — there is no commit yet");
  await repo.start("production", { "a.txt": "" });
  expect(await repo.json("init")).toMatchObject({ exit: 0, warning: ["none found"], data: { base: null } });
  repo.write({ [POLICY]: "base: prodution\n" });
  expect(await repo.json("init")).toMatchObject({ exit: 0, warning: ["prodution"], data: { base: null } });
});

test("--no-wire and --tools are followed, and a later run adds only what is missing", async () => {
  const repo = await repository();
  expect((await repo.run("init --tools claud")).stderr).toContain("the nearest is claude");
  expect((await done(repo, "init --no-wire --tools Gemini,codex")).tools).toEqual(["gemini", "codex"]);
  expect([".git/hooks/pre-commit", "CLAUDE.md", "GEMINI.md"].map(repo.exists)).toEqual([false, false, true]);
  repo.write({ [POLICY]: "tools: [gemini, codex] # ours\n", ".ai/repo/ci": null });
  expect((await done(repo, "init")).written).toEqual([".ai/repo/ci/gates.yaml"]);
  expect(repo.read(POLICY)).toContain("# ours");
  await expectAdopted(repo);
});

test("someone's file at a generated path is skipped and named", async () => {
  const skill = "---\nname: ship\ndescription: Ships\n---\nSteps.\n";
  const repo = await repository({ ".ai/repo/skills/ship/SKILL.md": skill, ".claude/skills/ship/SKILL.md": "mine\n" });
  expect(await repo.json("init")).toMatchObject({ exit: 0, warning: [".claude/skills/ship/SKILL.md"] });
  await repo.commit();
  expect(repo.read(".claude/skills/ship/SKILL.md")).toBe("mine\n");
});

test("a layer that git ignores is named, and the older layout is sent to migrate", async () => {
  expect((await (await repository({ ".gitignore": ".ai/\n" })).json("init")).warning).toContain(".ai/repo");
  const older = await repository({ ".majordomus/policy.yaml": "version: 1\n" });
  expect(await older.json("init")).toMatchObject({
    exit: 15,
    findings: [{ remedy: expect.stringContaining("migrate") }],
  });
});

test.each([1, 3, 6, 9, 12])("after a kill at write %i, the next run finishes and leaves no draft", async (step) => {
  const repo = await repository();
  const kill = `const fs = require("node:fs"), real = fs.writeFileSync; let left = ${step};
    fs.writeFileSync = (...args) => { real(...args); if (--left === 0) process.kill(process.pid, "SIGKILL"); };`;
  expect((await repo.run("init", preloading(repo, kill))).exit).toBe(null);
  await done(repo, "init");
  await expectAdopted(repo);
  expect(await repo.git("ls-files")).not.toContain(".tmp");
});
