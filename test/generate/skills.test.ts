import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { listDocuments } from "../../src/generate/catalogue.ts";
import { skillText } from "../../src/generate/documents.ts";
import { styleOf } from "../../src/generate/style.ts";
import { tools } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { filesOf, generated, link, MANIFEST, projectOf, skill } from "./layer.ts";

const frontMatter = (text) => parse(text.split(/^---$/m)[1]);

test("a new skill is stale until generate has run, and needs no other edit", async () => {
  const repo = await generated();
  repo.write(skill("deploy"));
  expect(await repo.json("generate --check")).toMatchObject({
    exit: 10,
    failing: [".agents/skills/deploy/SKILL.md", ".claude/skills/deploy/SKILL.md", MANIFEST],
  });
  expect(repo.exists(".agents")).toBe(false);

  await repo.run("generate");
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
  const text = repo.read(".claude/skills/deploy/SKILL.md");
  expect(frontMatter(text)).toEqual({ name: "deploy", description: "Use it to deploy" });
  expect(text).toContain("(../../../.ai/repo/skills/deploy/SKILL.md)");
  expect(text).not.toContain("secret procedure");
});

test("removing a skill removes its files, and names them", async () => {
  const repo = await generated(skill("deploy"));
  repo.write({ ".ai/repo/skills": null });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 10 });
  expect((await repo.run("generate")).stdout).toContain(".agents/skills/deploy/SKILL.md — removed it");
  expect([repo.exists(".agents"), repo.exists(".claude")]).toEqual([false, false]);
});

test("each file that is removed or rewritten is named, however many there are", async () => {
  const ids = [..."abcdefghijkl"];
  const repo = await generated(Object.assign({}, ...ids.map((id) => skill(id))));
  repo.write({ ".ai/repo/skills": null, ...skill("l", "description: Another") });
  const { stdout } = await repo.run("generate");
  expect(stdout.match(/SKILL.md — removed it/g)).toHaveLength(22);
  expect(stdout).toContain(".claude/skills/l/SKILL.md — rewrote it");
});

test("only active skills are written", async () => {
  const repo = await generated({
    ...skill("old", "status: deprecated"),
    ...skill("live", "Description: Live\nStatus: Active"),
  });
  expect([repo.exists(".agents/skills/old"), repo.exists(".agents/skills/live")]).toEqual([false, true]);
});

test.each([
  ["description: Use when: it breaks", "Use when: it breaks"],
  ["description: Use when: it breaks\n  or bends", "Use when: it breaks or bends"],
  [`description: 'Say "no", it''s fine'`, `Say "no", it's fine`],
  ["description: |\n  One\n  ---\n  Two", "One\n---\nTwo"],
  ["description: 12", "12"],
])("the front matter %j gives valid front matter", async (written, description) => {
  const repo = await generated(skill("404", written));
  expect(frontMatter(repo.read(".agents/skills/404/SKILL.md"))).toEqual({ name: "404", description });
});

test("any description comes back from the generated front matter", () => {
  const survives = fc.property(fc.string({ unit: "binary" }), (description) => {
    expect(frontMatter(skillText({ id: "a", path: "a", description }, styleOf(new Map()))).description).toBe(
      description,
    );
  });
  fc.assert(survives, { seed: 1, numRuns: 200 });
});

test("a skill id that the products would reject is named, not written", async () => {
  const repo = await repository({ ...skill("My_Skill"), ...skill("a".repeat(65)), ...skill("fine") });
  expect(await repo.json("generate")).toMatchObject({
    exit: 0,
    warning: [".ai/repo/skills/My_Skill", `.ai/repo/skills/${"a".repeat(65)}`],
  });
  expect(filesOf(repo).filter((path) => /^\.agents.*SKILL/.test(path))).toEqual([".agents/skills/fine/SKILL.md"]);
});

test.each([
  ["name: deploy", "has no description"],
  ['description: "never closed', "not valid YAML at line"],
  [`description: ${"x".repeat(1025)}`, "longer than the 1024 characters"],
])("a skill that cannot be read is named, and keeps what it had (%#)", async (written, cause) => {
  const repo = await generated(skill("deploy"));
  repo.write(skill("deploy", written));
  expect(await repo.run("generate")).toMatchObject({ exit: 10, stdout: expect.stringContaining(cause) });
  expect(await repo.run("generate --skip-blocked")).toMatchObject({ exit: 0 });
  expect(await repo.git("status --porcelain")).toBe("M .ai/repo/skills/deploy/SKILL.md");
});

test("a linked skill, and a folder with no definition, are named", async () => {
  const repo = await repository({ "elsewhere/SKILL.md": "", ".ai/repo/skills/empty/notes.md": "" });
  link(repo, ".ai/repo/skills/linked", "../../../elsewhere");
  expect(await repo.json("generate")).toMatchObject({ warning: [".ai/repo/skills/linked", ".ai/repo/skills/empty"] });
});

test("a second run changes no modification time", async () => {
  const repo = await generated({ ...skill("deploy"), "AGENTS.md": "Mine\n" });
  const times = () => filesOf(repo).map((path) => statSync(repo.path(path), { bigint: true }).mtimeNs);
  const before = times();
  expect(await repo.run("generate")).toMatchObject({ exit: 0 });
  expect(times()).toEqual(before);
});

test("a clone with core.autocrlf=true is current, and stays untouched", async () => {
  const repo = await generated({ ...skill("deploy"), "AGENTS.md": "Mine\n", ".ai/repo/instructions.md": "a\nb\n" });
  const clone = await repo.clone("windows", "-c core.autocrlf=true");
  expect(clone.read("AGENTS.md")).toContain("\r\n");
  expect(await clone.run("generate --check")).toMatchObject({ exit: 0 });
  await clone.run("generate");
  expect(clone.read(".agents/skills/deploy/SKILL.md")).toContain("\r\n");
});

test("a layer file that git ignores adds nothing", async () => {
  const repo = await generated({ ".gitignore": "*.local.md\n" });
  repo.write({ ".ai/repo/rules/mine.local.md": "# Mine\n" });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
});

test("taking a product out of the policy removes what only it read", async () => {
  const repo = await generated(skill("deploy"));
  repo.write(tools("codex"));
  await repo.run("generate");
  expect([".claude", "CLAUDE.md", ".agents/skills/deploy/SKILL.md"].map(repo.exists)).toEqual([false, false, true]);
});

test("a target writes only its own files, and keeps the other's in the manifest", async () => {
  const repo = await generated(skill("deploy"));
  repo.write({ ...skill("review"), ".ai/repo/instructions.md": "Be brief.\n" });
  await repo.run("generate providers");
  expect(repo.exists(".agents/skills/review")).toBe(false);
  expect(await repo.run("generate providers --check")).toMatchObject({ exit: 0 });
  await repo.run("generate editors");
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
  expect(await repo.run("generate everything")).toMatchObject({ exit: 2 });
});

test("skills, rules and workflows can be listed with their text", async () => {
  const repo = await repository({
    ...skill("deploy"),
    ".ai/repo/rules/db/no-drop.md": "# Never drop a table\n",
    ".ai/repo/workflows/release.md": "---\ndescription: Cut a release\n---\n",
  });
  expect(await listDocuments(await projectOf(repo))).toMatchObject([
    { kind: "rule", id: "db/no-drop", description: "Never drop a table", text: "# Never drop a table\n" },
    { kind: "skill", id: "deploy", path: ".ai/repo/skills/deploy/SKILL.md" },
    { kind: "workflow", id: "release", description: "Cut a release" },
  ]);
});

test("front matter gives the same files when it is read for the first time and when it is read again", async () => {
  const repo = await generated({
    ...skill("plain", "description: Use when: it's [late], see #12\nname: plain"),
    ...skill("aliased", "description: Ship it\nhooks: { before: &steps [lint], after: *steps }"),
    ...skill("endless", "description: Think\neffort: .inf"),
  });
  expect(frontMatter(repo.read(".agents/skills/plain/SKILL.md")).description).toBe("Use when: it's [late], see #12");
  expect(await repo.json("generate --check")).toMatchObject({ exit: 0 });
  rmSync(join(repo.root, ".git/majordomus/cache"), { recursive: true });
  expect(await repo.json("generate --check")).toMatchObject({ exit: 0 });
});

test("the settings that the products read reach every copy, and no other key does", async () => {
  const settings = `disable-model-invocation: true
allowed-tools: Bash(git add *) Read
paths:
  - "src/**"
argument-hint: "[environment]"`;
  const repo = await generated(skill("deploy", `description: Ship it\nlicense: MIT\nstatus: active\n${settings}`));
  for (const folder of [".agents", ".claude"]) {
    const text = repo.read(`${folder}/skills/deploy/SKILL.md`);
    expect(frontMatter(text)).toEqual({ name: "deploy", description: "Ship it", ...parse(settings) });
  }
});

test.each([
  ["description: Fix bug #12 and its kin", "Fix bug #12 and its kin", 0],
  ["description: Fix bugs # in the parser", "Fix bugs", 0],
  ["description: Post to #general daily", "Post to #general daily", 1],
  ['description: "Post to #general" #quoted', "Post to #general", 0],
  ["description: Use when: #12 is back", "Use when: #12 is back", 0],
  ["Disable-Model-Invocation: true\rdescription: Old line ends", "Old line ends", 0],
])("%j is the description %j", async (written, description, warnings) => {
  const repo = await repository(skill("fix", written));
  const { exit, warning } = await repo.json("generate");
  expect([exit, warning.length]).toEqual([0, warnings]);
  expect(frontMatter(repo.read(".claude/skills/fix/SKILL.md")).description).toBe(description);
});
