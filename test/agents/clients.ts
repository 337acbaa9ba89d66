import { join } from "node:path";
import { expect } from "vitest";

export const CLIENTS = ["claude", "codex", "gemini", "copilot", "opencode", "cursor", "vscode"];

export const patchOf = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

const EVENTS = {
  claude: {
    before: "PreToolUse",
    after: "PostToolUse",
    failed: "PostToolUseFailure",
    prompt: "UserPromptSubmit",
    start: "SessionStart",
    delegate: "SubagentStart",
    end: "SessionEnd",
  },
  gemini: { before: "BeforeTool", after: "AfterTool", prompt: "BeforeAgent", start: "SessionStart", end: "SessionEnd" },
  cursor: { before: "preToolUse", after: "postToolUse", start: "sessionStart", end: "sessionEnd" },
};

const eventName = (client, moment) => (EVENTS[client] ?? EVENTS.claude)[moment];

/** What `client`, started in `checkout`, sends at that moment. */
export function eventFrom(client, checkout, moment, rest = {}) {
  const name = eventName(client, moment);
  // Each hears a fact once, so each client is an agent of its own.
  const session = client === "claude" ? "one" : client;
  const common = {
    cursor: {
      hook_event_name: name,
      conversation_id: session,
      cursor_version: "3.11.25",
      workspace_roots: [checkout.root],
      cwd: "",
    },
    vscode: { hookEventName: name, sessionId: session, cwd: checkout.root },
  }[client] ?? { hook_event_name: name, session_id: session, cwd: checkout.root };
  return { ...common, ...rest };
}

/** The same about writing a whole file. Codex and Gemini CLI get a path as it is given, since theirs may be relative. */
export function writeFrom(client, checkout, path, moment = "before") {
  const absolute = path.startsWith("/") ? path : join(checkout.root, path);
  const [tool_name, tool_input] = {
    claude: ["Write", { file_path: absolute, content: "text\n" }],
    codex: ["apply_patch", { command: patchOf(`*** Add File: ${path}`, "+text") }],
    gemini: ["write_file", { file_path: path, content: "text\n" }],
    copilot: ["Write", { path: absolute, file_text: "text\n" }],
    opencode: ["write", { filePath: absolute, content: "text\n" }],
    cursor: ["Write", { file_path: absolute, content: "text\n" }],
    vscode: ["create_file", { filePath: absolute, content: "text\n" }],
  }[client];
  return eventFrom(client, checkout, moment, { tool_name, tool_input });
}

const GAP = /not fully checked|nothing was checked|^(WARN|FAIL) +(internal|system|unchecked) /m;

/**
 * A hook's outcome as `client` reads it: `blocked` is the reason, and `told` what reaches the agent otherwise.
 * The hook fails open, so exit 0 alone proves nothing: `gap` is what it said if it crashed or could not check.
 */
export function heardBy(client, outcome) {
  const reply = outcome.stdout ? JSON.parse(outcome.stdout) : {};
  const denied =
    reply.hookSpecificOutput?.permissionDecision === "deny" && reply.hookSpecificOutput.permissionDecisionReason;
  const byExit = outcome.exit === 2 && outcome.stderr;
  const reasons = {
    cursor: reply.permission === "deny" && reply.user_message,
    gemini: reply.decision === "deny" && reply.reason,
    copilot: denied,
    opencode: denied,
  };
  const blocked = (reasons[client] ?? byExit) || null;
  const told =
    reply.additional_context ?? reply.additionalContext ?? reply.hookSpecificOutput?.additionalContext ?? null;
  const gap = GAP.test(told ?? "") ? told : (!blocked && outcome.stderr) || null;
  return { ...outcome, blocked, told, gap };
}

export const send = async (client, checkout, event, options = {}) =>
  heardBy(client, await checkout.run(["hook", client], { input: JSON.stringify(event), ...options }));

/** These are told only after the write, and so a crash before it looks like silence. */
const TOLD_AFTERWARDS = ["codex", "gemini", "opencode", "cursor"];

/** Sends one tool call as `client` does: before it, and after it too if that is when the client is told. */
export async function call(client, checkout, event, options = {}) {
  const before = await send(client, checkout, event, options);
  if (!TOLD_AFTERWARDS.includes(client) || before.exit !== 0 || before.output) return before;
  return send(client, checkout, { ...event, hook_event_name: eventName(client, "after") }, options);
}

export const write = (client, checkout, path, options = {}) =>
  call(client, checkout, writeFrom(client, checkout, path), options);

const HOOK_FILES = {
  claude: ".claude/settings.json",
  copilot: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
  vscode: ".github/hooks/majordomus.json",
};

/** Runs the command line that `wire` wrote for that moment, as the client would. Undefined when it wrote none. */
export async function sendAsWired(client, checkout, moment, event) {
  const [entry] = JSON.parse(checkout.read(HOOK_FILES[client])).hooks[eventName(client, moment)] ?? [];
  if (!entry) return undefined;
  const { command } = entry.hooks?.[0] ?? entry;
  const env = client === "copilot" ? { COPILOT_CLI: "1" } : {};
  return heardBy(client, await checkout.exec("sh", ["-c", command], { env, input: JSON.stringify(event) }));
}

/** Checked in full, and let through. */
export const THROUGH = { exit: 0, blocked: null, gap: null };
/** Let through only because the hook fails open, for the reason that `why` matches. */
export const throughUnchecked = (why) => ({ ...THROUGH, gap: expect.stringMatching(why) });
export const SILENT = { exit: 0, output: "" };
export const DECISIONS = { "docs/adr/0062-queues.md": "# 62. Queues\n" };
