import type { Agent } from "../../core/products.ts";
import { serverCall } from "../calls.ts";
import type { Table } from "../settings/format.ts";

export interface HookEvent {
  name: string;
  /** In the client's own unit. */
  timeout: number;
  /** Selects the tools that write. */
  matcher?: string;
}

export interface Client {
  hooksFile: string;
  /** The first is the one that can block a write. */
  events: [HookEvent, ...HookEvent[]];
  /** The names under which a matcher can select the main tool that writes. */
  writeTool: string[];
  /** Whether handlers stand in groups under a matcher, or directly under the event. */
  isGrouped: boolean;
  handler: Table;
  /** Top-level keys without which the client ignores its hooks file. */
  required?: Table;
  /** Whether any change to a hook's command switches it off until the user approves it again. */
  trustsByCommand?: boolean;
  serversFile: string;
  serversKey: string;
  server: Table;
}

// Seconds. A new numbered document may wait 8 for the forge and 10 for the board's remote.
const WRITE = 30;
const OTHER = 15;

const onWrite = (matcher: string, before: string, after: string, unit = 1): [HookEvent, HookEvent] => [
  { name: before, matcher, timeout: WRITE * unit },
  { name: after, matcher, timeout: OTHER * unit },
];

/** docs/wiring.md says what each of these was checked against. */
export const CLIENTS: Record<Agent, Client> = {
  claude: {
    hooksFile: ".claude/settings.json",
    events: [
      { name: "PreToolUse", matcher: "Write|Edit|MultiEdit|NotebookEdit", timeout: WRITE },
      { name: "SessionStart", timeout: OTHER },
      { name: "SessionEnd", timeout: OTHER },
    ],
    writeTool: ["Write"],
    isGrouped: true,
    handler: { type: "command" },
    serversFile: ".mcp.json",
    serversKey: "mcpServers",
    server: { type: "stdio", ...serverCall() },
  },
  codex: {
    hooksFile: ".codex/hooks.json",
    events: [
      ...onWrite("apply_patch|Edit|Write", "PreToolUse", "PostToolUse"),
      { name: "SessionStart", timeout: OTHER },
      // The most that Codex allows.
      { name: "SessionEnd", timeout: 3 },
    ],
    writeTool: ["apply_patch", "Edit", "Write"],
    isGrouped: true,
    handler: { type: "command" },
    trustsByCommand: true,
    serversFile: ".codex/config.toml",
    serversKey: "mcp_servers",
    // Codex hands a server only the variables that it names. These reach the forge and the board's remote.
    server: {
      ...serverCall(),
      env_vars: ["GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN", "SSH_AUTH_SOCK", "MAJORDOMUS_TIMEOUT"],
    },
  },
  gemini: {
    hooksFile: ".gemini/settings.json",
    events: [
      ...onWrite("^(write_file|replace)$", "BeforeTool", "AfterTool", 1000),
      { name: "SessionStart", timeout: OTHER * 1000 },
      { name: "SessionEnd", timeout: OTHER * 1000 },
    ],
    writeTool: ["write_file"],
    isGrouped: true,
    handler: { name: "majordomus", type: "command" },
    serversFile: ".gemini/settings.json",
    serversKey: "mcpServers",
    server: serverCall(),
  },
  cursor: {
    hooksFile: ".cursor/hooks.json",
    events: [
      ...onWrite("Write|Delete", "preToolUse", "postToolUse"),
      { name: "sessionStart", timeout: OTHER },
      { name: "sessionEnd", timeout: OTHER },
    ],
    writeTool: ["Write"],
    isGrouped: false,
    handler: {},
    required: { version: 1 },
    serversFile: ".cursor/mcp.json",
    serversKey: "mcpServers",
    // Cursor does not say where it starts a server.
    server: {
      ...serverCall('cd "$MAJORDOMUS_FOLDER" 2>/dev/null; '),
      env: { MAJORDOMUS_FOLDER: `\${workspaceFolder}` },
    },
  },
  vscode: {
    hooksFile: ".github/hooks/majordomus.json",
    events: [
      { name: "PreToolUse", timeout: WRITE },
      { name: "SessionStart", timeout: OTHER },
    ],
    writeTool: [],
    isGrouped: false,
    handler: { type: "command" },
    serversFile: ".vscode/mcp.json",
    serversKey: "servers",
    server: { type: "stdio", ...serverCall() },
  },
};
