import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { findProgram, testWith } from "../support/programs.ts";
import { done } from "../tasks/support.ts";
import { project, snapshot, warnings } from "./support.ts";

const LOCAL = ".claude/settings.local.json";
const PLUGIN = ".opencode/plugins/majordomus.js";

test("from any worktree, the main checkout's local settings get the hooks, and git never sees that file", async () => {
  const repo = await project(tools("claude"));
  const own = '{ "permissions": { "allow": ["Bash(ls)"] } }\n';
  repo.write({ [LOCAL]: own });
  const worktree = await repo.worktree("feature");
  expect((await worktree.run("wire")).stdout).toMatch(
    /this clone .*settings.local.json[\s\S]*files to commit(?!.*local)/,
  );
  expect(JSON.parse(repo.read(LOCAL))).toEqual({
    ...JSON.parse(own),
    ...JSON.parse(worktree.read(".claude/settings.json")),
  });
  expect([worktree.exists(LOCAL), await repo.git("status --porcelain")]).toEqual([false, ""]);
  const wired = repo.read(LOCAL);
  repo.write({ [LOCAL]: null });
  expect(await warnings(worktree)).toMatchObject([{ message: expect.stringContaining("starts in a subfolder") }]);
  repo.write({ [LOCAL]: wired });
  await done(worktree, "unwire");
  expect([repo.read(LOCAL), repo.read(".git/info/exclude")]).toEqual([own, expect.not.stringContaining("majordomus")]);
});

test("where git ignores an agent's folder, wire says which worktrees go unguarded", async () => {
  const repo = await project({ ...tools("claude", "gemini"), ".gitignore": ".claude/\n.gemini/\n" });
  const { warning, findings } = await repo.json("wire");
  expect(warning).toEqual([".gemini/settings.json"]);
  expect(findings.find(({ subject }) => subject === "files to commit").message).toBe("wired .mcp.json");
  await repo.git("add -A");
  await repo.git("commit -q --no-verify -m wired");
  expect(new Set((await warnings(await repo.worktree("feature"))).map(({ subject }) => subject))).toEqual(
    new Set([".gemini/settings.json"]),
  );
});

test("doctor names what the repository cannot mend, and a commit is not told", async () => {
  const repo = await project(tools("codex", "gemini"));
  await done(repo, "wire");
  expect((await repo.run("doctor")).stdout).toMatch(/INFO client +Codex .*trusted[\s\S]*Gemini CLI .*subfolder/);
  const trusted = (...events) =>
    events
      .map((event) => `[hooks.state."${repo.path(".codex/hooks.json")}:${event}:0:0"]\ntrusted_hash = "sha256:0"\n`)
      .join("");
  const most = trusted("pre_tool_use", "session_start", "session_end", "subagent_start");
  repo.write({ "../home/.codex/config.toml": most });
  expect(await warnings(repo)).toMatchObject([
    { message: expect.stringContaining("on PostToolUse, UserPromptSubmit, which") },
  ]);
  expect((await repo.run("doctor --staged")).stdout).not.toMatch(/Codex|Gemini/);
  repo.write({ "../home/.codex/config.toml": most + trusted("post_tool_use", "user_prompt_submit") });
  expect(await warnings(repo)).toEqual([]);
});

testWith("bash")("a shell that finds no sh is never taken for a block", async () => {
  const repo = await project(tools("claude", "gemini", "cursor", "vscode"));
  await done(repo, "wire");
  repo.write({ "../bare/.keep": "" });
  symlinkSync(findProgram("bash"), repo.path("../bare/bash"));
  for (const file of [
    ".claude/settings.json",
    ".gemini/settings.json",
    ".cursor/hooks.json",
    ".github/hooks/majordomus.json",
  ]) {
    const [entry] = Object.values(JSON.parse(repo.read(file)).hooks)[0];
    const outcome = await repo.exec("bash", ["-c", (entry.hooks?.[0] ?? entry).command], {
      env: { PATH: repo.path("../bare") },
    });
    expect(outcome, file).toMatchObject({ exit: 0, stdout: "", stderr: expect.stringContaining("not found") });
  }
});

test("Copilot CLI gets Claude Code's files, and beside it nothing more", async () => {
  const changed = async (...names) =>
    (await (await project(tools(...names))).json("wire")).data.changed.filter((name) => name.endsWith("json"));
  expect(await changed("copilot")).toEqual([".claude/settings.json", ".mcp.json"]);
  expect(await changed("copilot", "claude")).toEqual(await changed("claude"));
});

test("opencode's plugin is written, renewed and taken back, and another's file of that name is left", async () => {
  const repo = await project({ ...tools("opencode"), "opencode.json": '{\n  // ours\n  "model": "x"\n}\n' });
  const before = snapshot(repo.root);
  await done(repo, "wire");
  const plugin = repo.read(PLUGIN);
  repo.write({ [PLUGIN]: plugin.replaceAll("  ", "\t").replaceAll("\n", "\r\n") });
  expect([await warnings(repo), (await repo.json("wire")).data.changed]).toEqual([[], []]);
  repo.write({ [PLUGIN]: plugin.replace("PreToolUse", "Earlier") });
  expect(await warnings(repo)).toMatchObject([{ subject: PLUGIN }]);
  await done(repo, "wire");
  expect(repo.read(PLUGIN)).toBe(plugin);
  await done(repo, "unwire");
  expect(snapshot(repo.root)).toEqual(before);
  repo.write({ [PLUGIN]: "// a person's\n" });
  expect(await repo.json("wire")).toMatchObject({ exit: 15, failing: [PLUGIN] });
  await done(repo, "unwire");
  expect(repo.read(PLUGIN)).toBe("// a person's\n");
});
