import { type Client, limited, NO_TASK_LIST, SHARED_SKILLS, supported } from "./client.ts";
import { answering, fileAt, USUAL_REPLIES } from "./dialect.ts";

export const gemini: Client = {
  title: "Gemini CLI",
  signs: [".gemini", "GEMINI.md"],
  session: "GEMINI_SESSION_ID",
  hooks: {
    events: {
      before: "BeforeTool",
      after: "AfterTool",
      prompt: "BeforeAgent",
      start: "SessionStart",
      end: "SessionEnd",
    },
    tools: { write_file: fileAt("file_path"), replace: fileAt("file_path") },
    shells: ["run_shell_command"],
    // Its shell and its servers are told of no session.
    shellSign: () => ["GEMINI_CLI", "1"],
    hearsNotes: "after",
    // With exit 2 it would tell the user that the hook has failed.
    block: (reason) => answering({ decision: "deny", reason }),
    tell: USUAL_REPLIES.tell,
    amend: (tool_input, hookEventName) => answering({ hookSpecificOutput: { hookEventName, tool_input } }),
    // Headless, it puts the briefing first, which names the others' work.
    promptIn: (text) => text.replace(/^<hook_context>[^<]*<\/hook_context>/, ""),
    file: ".gemini/settings.json",
    isGrouped: true,
    handler: { name: "majordomus", type: "command" },
    matcher: (names) => `^(${names})$`,
    unitsPerSecond: 1000,
  },
  mcp: { file: ".gemini/settings.json", key: "mcpServers", entry: (call) => call() },
  caveat: {
    message: "runs no hook and no server when it starts in a subfolder, in an untrusted folder or with --skip-trust",
    remedy: "start it at the root of a checkout, and trust each worktree",
  },
  reads: {
    checkedAgainst: "0.72.0, and its documentation of 2026-08-21",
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
