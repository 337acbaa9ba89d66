import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { Settings } from "../../src/wiring/settings/settings.ts";
import { tools } from "../support/policy.ts";
import { testWith } from "../support/programs.ts";
import { calls, project, STAND_IN, uninstall, warnings, writeScript } from "./support.ts";

const USUAL = "PreToolUse PostToolUse SessionStart SessionEnd UserPromptSubmit";

const CLIENTS = [
  ["claude", ".claude/settings.json", `${USUAL} PostToolUseFailure SubagentStart`, ".mcp.json", "mcpServers"],
  ["codex", ".codex/hooks.json", `${USUAL} SubagentStart`, ".codex/config.toml", "mcp_servers"],
  [
    "gemini",
    ".gemini/settings.json",
    "BeforeTool AfterTool SessionStart SessionEnd BeforeAgent",
    ".gemini/settings.json",
    "mcpServers",
  ],
  ["cursor", ".cursor/hooks.json", "preToolUse postToolUse sessionStart sessionEnd", ".cursor/mcp.json", "mcpServers"],
  [
    "vscode",
    ".github/hooks/majordomus.json",
    "PreToolUse PostToolUse SessionStart UserPromptSubmit SubagentStart",
    ".vscode/mcp.json",
    "servers",
  ],
];

const settingsIn = (repo, file) => (file.endsWith(".toml") ? parseToml : parse)(repo.read(file));

function beforeWrite(repo, file) {
  const [entry] = Object.values(settingsIn(repo, file).hooks)[0];
  return entry.hooks?.[0] ?? entry;
}

test.each(CLIENTS)("%s is blocked by a block and by nothing else", async (agent, file, events, serversFile, key) => {
  const repo = await project({ ...tools(agent), "src/a.ts": "" });
  await repo.run("wire");
  expect(await warnings(repo)).toEqual([]);
  expect(Object.keys(settingsIn(repo, file).hooks).join(" ")).toBe(events);
  const { command, timeout } = beforeWrite(repo, file);
  expect(timeout).toBeGreaterThan(agent === "gemini" ? 18_000 : 18);

  // For these two, a block is its JSON alone.
  const exit = agent === "gemini" || agent === "cursor" ? 0 : 2;
  const hook = (env, cwd = "src") => repo.exec("sh", ["-c", command], { env, cwd, input: "the event" });
  expect(await hook({ VERDICT: "2", ANSWER: "{}" })).toMatchObject({ exit, stdout: "{}\n", stderr: "the reason\n" });
  expect(repo.read("../home/input")).toBe("the event");
  expect(await hook({ ANSWER: "{}" })).toMatchObject({ exit: 0, stdout: "{}\n" });
  for (const VERDICT of ["1", "13", "127"]) expect(await hook({ VERDICT })).toMatchObject({ exit: 0 });
  expect(new Set(calls(repo))).toEqual(new Set([`hook ${agent}`]));

  const server = settingsIn(repo, serversFile)[key].majordomus;
  uninstall(repo);
  writeScript(repo, "node_modules/.bin/majordomus", STAND_IN);
  expect(await hook({ VERDICT: "2" })).toMatchObject({ exit });
  await repo.exec(server.command, server.args, { cwd: "src" });
  expect(calls(repo)).toEqual([`hook ${agent}`, "mcp"]);

  repo.write({ node_modules: null, ".git/majordomus": null });
  for (const cwd of ["src", ".."]) expect(await hook({}, cwd)).toMatchObject({ exit: 0, output: "" });
  expect(await repo.exec(server.command, server.args)).toMatchObject({ exit: 1, stdout: "" });
  expect(repo.read(file) + repo.read(serversFile)).not.toMatch(/npx|\$PATH|\/dist\//);
});

testWith(
  "bash",
  "zsh",
  "fish",
)("a hook means the same in the user's own shell", async () => {
  const repo = await project(tools("codex"));
  await repo.run("wire");
  const { command } = beforeWrite(repo, ".codex/hooks.json");
  for (const shell of ["bash", "zsh", "fish"]) {
    expect(await repo.exec(shell, ["-c", command], { env: { VERDICT: "2" } })).toMatchObject({ exit: 2 });
  }
  expect(calls(repo)).toEqual(Array(3).fill("hook codex"));
});

const THEIRS = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "./lint" }] }';

test.each([
  [
    "tabs, CRLF and a BOM",
    `\uFEFF{\r\n\t"model": "é",\r\n\t"hooks": {\r\n\t\t"BeforeTool": [\r\n\t\t\t${THEIRS}\r\n\t\t]\r\n\t}\r\n}`,
  ],
  ["comments", '// top\n{\n    "a": [1,   2] // why\n    /* more */\n}\n'],
  ["trailing commas", '{\n  "mcpServers": {\n    "x": { "command": "x" }, // theirs\n  },\n}\n'],
  ["one line", `{"hooks":{"BeforeTool":[${THEIRS}]}}`],
  ["a key given twice", '{\n  "hooks": { "x": [] },\n  "hooks": { "y": [] }\n}\n'],
])("a settings file with %s keeps every byte of its own, with edits made since", async (_name, original) => {
  const file = ".gemini/settings.json";
  const repo = await project({ ...tools("gemini"), [file]: original });
  expect(await repo.run("wire")).toMatchObject({ exit: 0 });
  expect(await warnings(repo)).toEqual([]);
  if (original.includes("\r\n")) expect(repo.read(file)).not.toMatch(/[^\r]\n|\n /);
  const edited = (text) => text.replace("{", '{"since": 1, ');
  repo.write({ [file]: edited(repo.read(file)) });
  await repo.run("unwire");
  expect(repo.read(file)).toBe(edited(original));
});

test.each(["", "{}", '{\n  "hooks": {},\n  "mcpServers": { }\n}\n', "// nothing yet"])(
  "%j comes back as it was",
  async (original) => {
    const repo = await project({ ...tools("gemini"), ".gemini/settings.json": original });
    await repo.run("wire");
    expect(await warnings(repo)).toEqual([]);
    await repo.run("unwire");
    expect(repo.read(".gemini/settings.json")).toBe(original);
  },
);

test("putting an entry into any JSON and taking it out changes nothing else", () => {
  const documents = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const layouts = fc.constantFrom("", "  ", "\t");
  const roundTrip = fc.property(documents, layouts, (document, indent) => {
    const text = JSON.stringify(document, null, indent);
    const settings = new Settings("x.json", text);
    settings.insert(["our key", "list", 0], { a: ["b"] });
    expect(JSON.parse(settings.text)).toEqual({ ...JSON.parse(text), "our key": { list: [{ a: ["b"] }] } });
    settings.remove(["our key", "list", 0]);
    expect(settings.text).toBe(text);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 200 });
});

test("Codex's TOML keeps its comments, and the tables added since", async () => {
  const [file, original] = [
    ".codex/config.toml",
    '# ours\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "y"\r\n',
  ];
  const repo = await project({ ...tools("codex"), [file]: original });
  await repo.run("wire");
  expect((await repo.json("wire")).data.changed).toEqual([]);
  const since = "\r\n# later\r\n[features]\r\nx = true\r\n";
  repo.write({ [file]: repo.read(file) + since });
  await repo.run("unwire");
  expect(repo.read(file)).toBe(original + since);
});

test("a teammate's clone is unwired with no record of wire, whatever the tools are by now", async () => {
  const repo = await project({
    ...tools("claude", "codex", "gemini", "cursor", "vscode"),
    ".mcp.json": '{\n  "x": 1\n}\n',
  });
  await repo.run("wire");
  await repo.commit(tools());
  const clone = await repo.clone("teammate");
  await clone.run("unwire");
  expect(await clone.git("diff --name-only HEAD~1")).toBe(".ai/repo/policy.yaml");
  expect(clone.exists(".github")).toBe(false);
});

test.each([
  [".claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', "not valid JSON at line 3"],
  [".claude/settings.json", "[]", "no settings"],
  [".claude/settings.json", '{ "hooks": [] }', "no safe place"],
  [".claude/settings.json", '{ "hooks": { "PreToolUse": "x" } }', "no safe place"],
  [".claude/settings.json", '{ "hooks": { "PreToolUse": {} } }', "no safe place"],
  [".mcp.json", '{ "mcpServers": { "majordomus": { "command": "other" } } }', "another MCP server"],
  [".codex/config.toml", "model = \n", "not valid TOML at line 1"],
  [".codex/config.toml", 'mcp_servers = { x = { command = "x" } }\n', "no safe place"],
])("%s holding %j is named and left alone", async (file, text, reason) => {
  const repo = await project({ ...tools("claude", "codex"), [file]: text });
  const result = await repo.json("wire");
  expect(result).toMatchObject({ exit: 15, failing: [file] });
  expect(result.findings.at(-1).message).toContain(reason);
  expect(repo.read(file)).toBe(text);
  expect(repo.exists(".codex/hooks.json")).toBe(true);
  expect(await warnings(repo)).toMatchObject([{ subject: file }]);
});

test("a link out of the project is left alone, and one within it is followed", async () => {
  const repo = await project({ ...tools("claude"), "config/mcp.json": "{}\n" });
  repo.write({ "../home/.claude/settings.json": "{}\n" });
  symlinkSync("../home/.claude", repo.path(".claude"));
  symlinkSync("config/mcp.json", repo.path(".mcp.json"));
  expect(await repo.json("wire")).toMatchObject({
    exit: 15,
    failing: [".claude/settings.json", ".claude/settings.local.json"],
  });
  expect(repo.read("../home/.claude/settings.json")).toBe("{}\n");
  expect(repo.read("config/mcp.json")).toContain("majordomus");
});
