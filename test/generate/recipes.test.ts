import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/clients/clients.ts";
import { tools } from "../support/policy.ts";
import { findProgram, testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { filesOf, generated, MANIFEST, skill } from "./layer.ts";

const recipesOf = (repo) => parse(repo.read(".zed/tasks.json")).map(({ args }) => args[0]);

function withoutJust(repo) {
  const PATH = join(repo.box.folder, "bin");
  symlinkSync(findProgram("git"), join(PATH, "git"));
  return { env: { PATH } };
}

testWith("just")("a new recipe is stale until generate has run, and the last one takes the file with it", async () => {
  const repo = await generated({ ...tools("zed", "vscode"), justfile: "build:\n" });
  repo.write({ justfile: "build:\ntest:\n" });
  expect(await repo.json("generate --check")).toMatchObject({
    exit: 10,
    failing: [".vscode/tasks.json", ".zed/tasks.json", MANIFEST],
  });
  await repo.run("generate");
  expect(parse(repo.read(".zed/tasks.json"))[1]).toEqual({ label: "just test", command: "just", args: ["test"] });
  expect(parse(repo.read(".vscode/tasks.json"))).toMatchObject({
    version: "2.0.0",
    tasks: [{ args: ["build"] }, { type: "process", command: "just", args: ["test"] }],
  });

  repo.write({ justfile: "_hidden:\n" });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 10 });
  await repo.run("generate");
  expect([".zed", ".vscode"].map(repo.exists)).toEqual([false, false]);
});

testWith("just")("recipes that are private, ask, need an argument or suit one system are left out", async () => {
  const repo = await generated({
    justfile: `mod db
plain:
optional name="x" *rest:
_hidden:
[private]
secret:
[confirm]
wipe:
[confirm("Sure?")]
drop:
reset: _step
_step: && wipe
migrate: db::purge
seed: db::fill
purge:
tidy: purge
one name:
many +names:
[linux]
apt:
[unix]
shell:
[windows]
shell:
`,
    "db/mod.just": "fill:\n[confirm]\npurge:\nrebuild: purge\n",
  });
  expect(recipesOf(repo)).toEqual(["db::fill", "optional", "plain", "purge", "seed", "tidy"]);
});

testWith("just")("a private module hides its recipes, at any depth", async () => {
  const repo = await generated({
    justfile: "[private]\n[group('x')]\nmod hidden\n[doc('[private]')]\nmod open\nimport 'more.just'\n",
    "more.just": "[group('x'), private]\nmod? again 'open.just'\n",
    "hidden.just": "mod inner\na:\n",
    "open.just": "[private] # ours\nmod inner\nb:\n",
    "inner.just": "c:\n",
  });
  expect(recipesOf(repo)).toEqual(["open::b"]);
});

testWith("just")("a just that marks a private recipe only by its attribute gives the same tasks", async () => {
  const repo = await generated({ justfile: "build:\n[private]\nhelper:\n" });
  const older = join(repo.box.folder, "bin/just");
  writeFileSync(older, `#!/bin/sh\n${findProgram("just")} "$@" | sed 's/"private":true/"private":false/g'\n`, {
    mode: 0o755,
  });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
});

testWith("just")("imports that only this machine has add nothing", async () => {
  const repo = await repository();
  const imports = [".ai/local/mine.just", "untracked.just", "~/home.just", repo.path("untracked.just")];
  const justfile = `import '.just/ci.just'\nmod? extra\n${imports.map((path) => `import? '${path}'\n`).join("")}`;
  await repo.commit({ Justfile: justfile, ".just/ci.just": 'import "more.just"\nci:\n', ".just/more.just": "more:\n" });
  await repo.run("generate");
  expect(recipesOf(repo)).toEqual(["ci", "more"]);

  repo.write({
    ".ai/local/mine.just": "a:\n",
    "untracked.just": "b:\n",
    "../home/home.just": "c:\n",
    "extra.just": "d:\n",
  });
  expect(await repo.run("generate --check", { env: { JUST_JUSTFILE: "extra.just" } })).toMatchObject({ exit: 0 });
});

testWith("just")("a justfile that git does not track gives no tasks, and is named", async () => {
  const repo = await generated();
  repo.write({ justfile: "build:\n" });
  expect((await repo.run("generate")).stdout).toContain("justfile — gives no tasks");
  expect(repo.exists(".zed")).toBe(false);
});

testWith("just")("a justfile that cannot be read is 12, and the tasks stay", async () => {
  const repo = await generated({ justfile: "build:\n" });
  repo.write({ justfile: "build: nothing\n" });
  expect(await repo.run("generate")).toMatchObject({ exit: 12, stdout: expect.stringContaining("unknown dependency") });
  repo.write({ justfile: "import 'new.just'\n", "new.just": "new:\n" });
  expect(await repo.run("generate")).toMatchObject({ exit: 12, stdout: expect.stringContaining("'new.just'") });
  expect(recipesOf(repo)).toEqual(["build"]);
});

testWith("just")("a hand-written task list is refused", async () => {
  const repo = await repository({ justfile: "build:\n", ".zed/tasks.json": "// Mine\n[]\n" });
  expect(await repo.json("generate")).toMatchObject({ exit: 15, failing: [".zed/tasks.json"] });
});

test("a justfile with no just installed is 12, never an empty list", async () => {
  const tasks = "// Generated by majordomus\n[]\n";
  const repo = await repository({ justfile: "build:\n", ".zed/tasks.json": tasks });
  const options = withoutJust(repo);
  expect(await repo.json("generate", options)).toMatchObject({ exit: 12, failing: ["justfile"] });
  expect(await repo.git("status --porcelain")).toBe("");
  expect(await repo.json("generate providers", options)).toMatchObject({ exit: 0, warning: [] });
  expect(await repo.json("generate --skip-blocked", options)).toMatchObject({ exit: 0, warning: ["justfile"] });
  expect(repo.read(".zed/tasks.json")).toBe(tasks);
});

testWith("just")("with every product on, nothing unverified is written", async () => {
  const repo = await generated({
    ...tools(...TOOLS),
    ...skill("deploy"),
    ".ai/repo/workflows/release.md": "",
    ".ai/repo/rules/style.md": "",
    justfile: "build:\n",
  });
  expect(filesOf(repo).filter((path) => !path.startsWith(".ai/"))).toEqual([
    ".agents/skills/deploy/.gitattributes",
    ".agents/skills/deploy/SKILL.md",
    ".claude/skills/deploy/.gitattributes",
    ".claude/skills/deploy/SKILL.md",
    ".gitattributes",
    ".vscode/tasks.json",
    ".zed/tasks.json",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "README.md",
    "justfile",
  ]);
  expect(filesOf({ root: repo.env.HOME })).toEqual([".gitconfig"]);
});
