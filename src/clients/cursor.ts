import { type Client, limited, SHARED_SKILLS, supported } from "./client.ts";
import { answering, fileAt, valueIn } from "./dialect.ts";

const file = fileAt("file_path");

export const cursor: Client = {
  title: "Cursor",
  signs: [".cursor", ".cursorrules"],
  hooks: {
    events: { before: "preToolUse", after: "postToolUse", start: "sessionStart", end: "sessionEnd" },
    tools: { Write: file, Delete: (input) => file(input).map((write) => ({ ...write, isDeletion: true })) },
    shells: ["Shell"],
    hearsNotes: "after",
    // Some releases show the model only the user's message.
    block: (reason) => answering({ permission: "deny", user_message: reason, agent_message: reason }),
    tell: (text) => answering({ additional_context: text }),
    borrows: {
      from: ["claude"],
      isOwn: (payload) => Boolean(valueIn(payload, "cursor_version") || valueIn(payload, "workspace_roots")),
    },
    file: ".cursor/hooks.json",
    required: { version: 1 },
    isGrouped: false,
    handler: {},
    matcher: (names) => names,
  },
  mcp: {
    file: ".cursor/mcp.json",
    key: "mcpServers",
    // Cursor does not say where it starts a server.
    entry: (call) => ({
      ...call('cd "$MAJORDOMUS_FOLDER" 2>/dev/null; '),
      env: { MAJORDOMUS_FOLDER: `\${workspaceFolder}` },
    }),
  },
  reads: {
    checkedAgainst: "third-party reports on 3.9.16 and 3.11.25",
    skills: SHARED_SKILLS,
    capabilities: {
      instructions: supported("reported to read AGENTS.md"),
      skills: supported("reported to read .agents/skills"),
      tasks: limited("unknown", "no source says that it reads .vscode/tasks.json", "add vscode to tools, and try it"),
      mcp: supported("reported to read .cursor/mcp.json; majordomus wire adds the entry"),
      hooks: supported("a published test of .cursor/hooks.json; majordomus wire adds them"),
    },
  },
};
