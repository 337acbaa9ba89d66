import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { testWith } from "../support/programs.ts";
import { commandsIn } from "../support/remedies.ts";
import { PROJECT } from "../support/sandbox.ts";
import { calls, project, tryCommit, writeScript } from "./support.ts";

const HUSKY = `node ${join(PROJECT, "node_modules/husky/bin.js")}`;

for (const [file, programs, files, setUp] of [
  [".githooks/pre-commit", [], {}, "git config core.hooksPath .githooks"],
  [".husky/pre-commit", [], {}, HUSKY],
  ["lefthook.yml", ["lefthook"], { "lefthook.yml": "pre-commit:\n" }, "lefthook install"],
]) {
  testWith(...programs)(`a worktree that its own ${file} still blocks is named, with what frees it`, async () => {
    const repo = await project(files);
    const earlier = await repo.worktree("earlier");
    await repo.sh(setUp);
    await repo.run("wire");
    await repo.commit();
    const busy = await repo.worktree("busy");
    await busy.sh(setUp);
    for (const command of ["unwire --dry-run", "unwire"]) {
      const { exit, warning, data } = await repo.json(command);
      expect([exit, warning]).toEqual([0, [busy.root]]);
      expect(data.still_wired).toEqual([{ path: busy.root, files: expect.arrayContaining([file]) }]);
    }
    expect(await tryCommit(busy, { VERDICT: "10" })).toMatchObject({ exit: 1 });

    const { remedy } = (await repo.json("unwire")).findings.find(({ subject }) => subject === busy.root);
    expect(await earlier.run(commandsIn(remedy)[0].replace("majordomus ", ""))).toMatchObject({ exit: 0 });
    expect(await tryCommit(busy, { VERDICT: "10" })).toMatchObject({ exit: 0 });
    expect(await repo.json("unwire")).toMatchObject({ warning: [] });
  });
}

test("hooks that the clone shares leave no worktree to name, and tracked agent settings do", async () => {
  const repo = await project();
  await repo.run("wire");
  const plain = await repo.worktree("plain");
  repo.write(tools("claude"));
  await repo.run("wire");
  await repo.commit();
  const busy = await repo.worktree("busy");
  expect((await repo.json("unwire")).data.still_wired).toEqual([
    { path: busy.root, files: [".claude/settings.json", ".mcp.json"] },
  ]);
  calls(repo);
  await tryCommit(plain);
  expect(calls(repo)).toEqual([]);
});

test("a worktree that cannot be looked at is named", async () => {
  const repo = await project();
  const { root } = await repo.worktree("moved");
  renameSync(root, join(repo.env.HOME, "elsewhere"));
  expect(await repo.json("unwire")).toMatchObject({ exit: 0, warning: [root] });
});

test("a call that a person wrote is named: once if the clone shares it, and else in each checkout", async () => {
  const FILE = ".pre-commit-config.yaml";
  const repo = await project({ [FILE]: "repos:\n- repo: local\n  hooks:\n  - entry: majordomus doctor\n" });
  writeScript(repo, ".git/hooks/pre-push", "#!/bin/sh\nmajordomus finish --check\n");
  const busy = await repo.worktree("busy");
  await repo.run("wire");
  expect(await repo.json("unwire")).toMatchObject({
    warning: [".git/hooks/pre-push", FILE, busy.root],
    data: { still_wired: [{ path: busy.root, files: [FILE] }] },
  });
});

test.each([
  [".git/hooks/pre-push", (text) => text.replace("# <<<", "npm test\n# <<<")],
  [".opencode/plugins/majordomus.js", (text) => `${text}export const mine = 1;\n`],
])("%s stays whole where a person has written into wire's part", async (path, edit) => {
  const repo = await project(tools("opencode"));
  await repo.run("wire");
  const edited = edit(repo.read(path));
  repo.write({ [path]: edited });
  expect(await repo.json("unwire")).toMatchObject({ exit: 15, failing: [path], warning: [] });
  expect(repo.read(path)).toBe(edited);
  expect(repo.exists(".git/hooks/pre-commit")).toBe(false);
});

test("what a person has added to an MCP entry or a hook survives wire's renewal, and unwire", async () => {
  const repo = await project(tools("claude", "codex"));
  await repo.run("wire");
  const [servers, hooks, toml] = [".mcp.json", ".claude/settings.json", ".codex/config.toml"];
  const older = (text) => text.replaceAll("MAJORDOMUS_FOUND", "EARLIER");
  repo.write({
    [servers]: older(repo.read(servers)).replace('"type"', '"env": { "KEY": "mine" }, "type"'),
    [hooks]: older(repo.read(hooks)).replace("hook claude;", "hook claude; echo mine;"),
    [toml]: `${older(repo.read(toml))}\n[mcp_servers.majordomus.env]\nKEY = "mine"\n`,
  });
  expect(await repo.run("wire")).toMatchObject({ exit: 0 });
  for (const file of [servers, toml]) expect(repo.read(file)).toContain("MAJORDOMUS_FOUND");
  for (const command of ["wire", "unwire"]) {
    const { warning } = await repo.json(command);
    for (const file of [servers, hooks, toml]) expect(repo.read(file), `${command} ${file}`).toContain("mine");
    if (command === "unwire") expect(warning.toSorted()).toEqual([hooks, toml, servers]);
  }
});

test("a worktree with a copy of the clone's own settings is named, and what a person wrote there stays ignored", async () => {
  const LOCAL = ".claude/settings.local.json";
  const repo = await project(tools("claude"));
  const earlier = await repo.worktree("earlier");
  await repo.run("wire");
  earlier.write({ [LOCAL]: repo.read(LOCAL) });
  repo.write({ [LOCAL]: repo.read(LOCAL).replace("{", '{ "env": { "KEY": "mine" },') });
  expect((await repo.json("unwire")).data.still_wired).toEqual([{ path: earlier.root, files: [LOCAL] }]);
  expect([repo.read(LOCAL), await repo.git("status --porcelain")]).toEqual([expect.stringContaining("mine"), ""]);
  await earlier.run("unwire");
  expect((await repo.json("unwire")).data.still_wired).toEqual([]);
});
