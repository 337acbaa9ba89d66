import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { callPattern, callStateIn } from "../../src/wiring/call-state.ts";
import { tools } from "../support/policy.ts";
import { project, tryCommit, warnings, writeScript } from "./support.ts";

const HOOK = ".git/hooks/pre-commit";

test.each([
  ["majordomus doctor", "live"],
  ["npx --no majordomus --json doctor --staged || exit 1\nnpm test", "live"],
  ["set -eu\n./node_modules/.bin/majordomus doctor\nnpm test", "live"],
  ['exec node "$HOME/clone/dist/bin.cjs" doctor --staged', "live"],
  ["majordomus \\\r\n  doctor 2>&1\r\n", "live"],
  ["majordomus doctor\nstatus=$?\nexit $status", "live"],
  ["if ! majordomus doctor; then\n  exit 1\nfi\nnpm test", "live"],
  ["if command -v majordomus; then\n  majordomus doctor\nfi", "live"],
  ['if [ -n "$SKIP" ]; then\nexit 0\nfi\nmajordomus doctor', "live"],
  ["command -v majordomus || exit 0\nmajordomus doctor || { echo no; exit 1; }", "live"],
  ["exec 1>&2\nmajordomus doctor # || true", "live"],
  ["majordomus doctor || true", "swallowed"],
  ["majordomus doctor --staged ||:", "swallowed"],
  ["majordomus doctor || exit 0", "swallowed"],
  ['majordomus doctor || echo "failed"', "swallowed"],
  ["majordomus doctor; exit 0", "swallowed"],
  ["majordomus doctor | tee log", "swallowed"],
  ["majordomus doctor &", "swallowed"],
  ["majordomus doctor\nnpm test", "swallowed"],
  ["# majordomus doctor", "commented out"],
  ["exit 0\nmajordomus doctor", "has exited"],
  ["exec npm test\nmajordomus doctor", "has exited"],
  ['echo "run majordomus doctor"', "absent"],
  ["majordomus doctor-who", "absent"],
])("%j is %s", (script, expected) => {
  const state = callStateIn(`#!/bin/sh\n${script}`, callPattern("doctor"));
  expect(state.flaw ?? state.kind).toContain(expected);
});

test("each guard that nothing calls is one warning, with its remedy", async () => {
  const found = await warnings(await project(tools("claude", "zed")));
  expect(found.map(({ subject }) => subject)).toEqual([
    HOOK,
    ".git/hooks/pre-merge-commit",
    ".git/hooks/pre-push",
    ".claude/settings.json",
    ".mcp.json",
    "merge.derived",
  ]);
  for (const finding of found)
    expect(finding).toMatchObject({ level: "WARN", category: "wiring", remedy: "majordomus wire" });
});

test.each([
  ["swallowed", HOOK, (text) => text.replace("|| exit 1", "|| true")],
  ["commented out", HOOK, (text) => text.replace(/^sh /m, "# sh ")],
  ["has exited", HOOK, (text) => text.replace("\n", "\nexit 0\n")],
  ["swallowed", ".git/hooks/pre-push", (text) => text.replace("|| exit 1", "|| true")],
  ["swallowed", ".claude/settings.json", (text) => text.replace("hook claude;", "hook claude || true;")],
  ["selects no write", ".claude/settings.json", (text) => text.replace(/"Write.*"/, '"Bash"')],
  ["on SessionEnd", ".claude/settings.json", (text) => text.replace("SessionEnd", "Stop")],
])("the flaw '%s' in %s is noticed, and wire mends it", async (flaw, file, spoil) => {
  const repo = await project(tools("claude"));
  await repo.run("wire");
  repo.write({ [file]: spoil(repo.read(file)) });
  expect(await warnings(repo)).toMatchObject([{ subject: file, message: expect.stringContaining(flaw) }]);
  await repo.run("wire");
  expect(await warnings(repo)).toEqual([]);
});

test("a settings file past the size limit is a warning, and stops no commit", async () => {
  const repo = await project(tools("claude"));
  await repo.run("wire");
  repo.write({ ".mcp.json": " ".repeat(9 * 1024 * 1024) });
  expect(await warnings(repo)).toMatchObject([{ subject: ".mcp.json", message: expect.stringContaining("8 MiB") }]);
});

test("a hook that git cannot start is noticed", async () => {
  const repo = await project();
  writeScript(repo, HOOK, "#!/bin/sh\r\nnpm test\r\n");
  expect(await repo.json("wire")).toMatchObject({ exit: 0, warning: [HOOK] });
  chmodSync(repo.path(".git/hooks/pre-push"), 0o644);
  expect(await warnings(repo)).toMatchObject([
    { message: expect.stringContaining("CRLF") },
    { remedy: expect.stringContaining("chmod +x") },
  ]);
});

test("calls that a person wrote count, and neither wire nor unwire touches them", async () => {
  const handler = [{ hooks: [{ type: "command", command: "majordomus", args: ["hook", "claude"] }] }];
  const events =
    "PreToolUse PostToolUse PostToolUseFailure UserPromptSubmit SessionStart SubagentStart SessionEnd".split(" ");
  const files = {
    [HOOK]: "#!/bin/sh\nmajordomus doctor\n",
    ".git/hooks/pre-push": '#!/usr/bin/env python3\nsys.exit(call(["majordomus", "finish", "--check"]))\n',
    ".claude/settings.json": JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, handler])) }),
    ".mcp.json": JSON.stringify({ mcpServers: { mj: { command: "majordomus", args: ["mcp"] } } }),
  };
  const repo = await project(tools("claude"));
  for (const [path, text] of Object.entries(files)) writeScript(repo, path, text);
  expect(await repo.run("wire")).toMatchObject({ exit: 0 });
  expect(await warnings(repo)).toEqual([]);
  for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
  await repo.run("unwire");
  for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
});

const asHook = (line) => [HOOK, `#!/bin/sh\n${line}\n`];
const asServer = (command, ...args) => [
  ".mcp.json",
  JSON.stringify({ mcpServers: { majordomus: { command, args } } }, null, 2),
];

test.each([
  [...asHook("npx majordomus doctor"), true],
  [...asHook("npx --yes majordomus@latest doctor"), true],
  [...asHook("npm exec -- majordomus doctor"), true],
  [...asHook("pnpm dlx majordomus doctor"), true],
  [...asHook("bunx majordomus doctor"), true],
  [...asServer("npx", "-y", "majordomus", "mcp"), true],
  [".codex/config.toml", '[mcp_servers.mj]\ncommand = "npx"\nargs = ["majordomus", "mcp"]\n', true],
  [".github/workflows/ci.yml", "jobs:\n  gate:\n    steps:\n      - run: npx majordomus gate\n", true],
  [...asHook("npx --no -- majordomus doctor"), false],
  [...asHook("npx --yes git+https://example.invalid/majordomus.git doctor"), false],
  [...asHook("# npx majordomus doctor"), false],
  [...asServer("npx", "--no-install", "majordomus", "mcp"), false],
])("%s with %j would fetch the name from the registry: %s", async (path, text, fetches) => {
  const repo = await project(tools("claude"));
  writeScript(repo, path, text);
  expect(await repo.run("wire")).toMatchObject({ exit: 0 });
  const warning = { subject: path, remedy: expect.stringContaining("npx --no -- majordomus") };
  expect(await warnings(repo)).toMatchObject(fetches ? [warning] : []);
});

test.each([
  ["as it is", "true", true],
  ["disabled", "git config hook.guard.enabled false", false],
  ["with its events cleared", "git config --add hook.guard.event ''", false],
  ["with its verdict swallowed", "git config hook.guard.command 'majordomus doctor || true'", false],
])("a hook in git's configuration, %s, counts only where git lets it stop a commit", async (_, change, canStop) => {
  const repo = await project();
  await repo.sh(`git config hook.guard.command 'majordomus doctor' && git config hook.guard.event pre-commit`);
  await repo.sh(change);
  // Git runs such hooks from 2.54 on.
  const stops = (await tryCommit(repo, { VERDICT: "10" })).exit !== 0;
  expect(stops && !canStop).toBe(false);
  expect((await warnings(repo)).some(({ subject }) => subject === HOOK)).toBe(!stops);
  await repo.run("wire");
  expect(repo.exists(HOOK)).toBe(!stops);
  expect(await warnings(repo)).toEqual([]);
});
