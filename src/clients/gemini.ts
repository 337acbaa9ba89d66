import { type Client, limited, NO_TASK_LIST, SHARED_SKILLS, supported } from "./client.ts";
import { fileAt, USUAL_REPLIES } from "./dialect.ts";

export const gemini: Client = {
  title: "Gemini CLI",
  signs: [".gemini", "GEMINI.md"],
  session: "GEMINI_SESSION_ID",
  hooks: {
    events: { before: "BeforeTool", after: "AfterTool", start: "SessionStart", end: "SessionEnd" },
    tools: { write_file: fileAt("file_path"), replace: fileAt("file_path") },
    hearsNotes: "after",
    ...USUAL_REPLIES,
    file: ".gemini/settings.json",
    isGrouped: true,
    handler: { name: "majordomus", type: "command" },
    matcher: (names) => `^(${names})$`,
    unitsPerSecond: 1000,
  },
  mcp: { file: ".gemini/settings.json", key: "mcpServers", entry: (call) => call() },
  reads: {
    checkedAgainst: "0.56 nightly of 2026-08-21",
    skills: SHARED_SKILLS,
    bridge: { path: "GEMINI.md", line: "@./AGENTS.md" },
    capabilities: {
      instructions: supported("its documentation: only GEMINI.md is read by default, and it may import files"),
      skills: supported("its documentation names .agents/skills"),
      tasks: NO_TASK_LIST,
      mcp: supported("its documentation of mcpServers in .gemini/settings.json; majordomus wire adds the entry"),
      hooks: limited(
        "requires_user_action",
        "its hooks page: a new or changed hook raises a trust warning",
        "run majordomus wire, then accept the warning",
      ),
    },
  },
};
