import { info } from "../core/report.ts";
import { type Client, limited, NO_TASK_LIST, SHARED_SKILLS, SKILL_FILE, supported } from "./client.ts";
import { fileAt, USUAL_EVENTS, USUAL_REPLIES, withUpdatedInput } from "./dialect.ts";

const SKILLS = ".claude/skills";
const SESSION = "CLAUDE_CODE_SESSION_ID";

export const claude = {
  title: "Claude Code",
  signs: [".claude", "CLAUDE.md", ".mcp.json"],
  session: SESSION,
  hooks: {
    events: { ...USUAL_EVENTS, failed: "PostToolUseFailure", delegate: "SubagentStart" },
    tools: {
      Write: fileAt("file_path"),
      Edit: fileAt("file_path"),
      MultiEdit: fileAt("file_path"),
      NotebookEdit: fileAt("notebook_path"),
    },
    shells: ["Bash", "PowerShell"],
    // A sub-agent's shell has its parent's id.
    shellSign: ({ session }) => [SESSION, session],
    hearsNotes: "before",
    ...USUAL_REPLIES,
    amend: withUpdatedInput,
    // From a subfolder, AGENTS.md counts as a file from outside the project.
    missesInstructions: (root, directory) => directory !== root,
    cloneFile: ".claude/settings.local.json",
    file: ".claude/settings.json",
    isGrouped: true,
    handler: { type: "command" },
    matcher: (names) => names,
  },
  mcp: { file: ".mcp.json", key: "mcpServers", entry: (call) => ({ type: "stdio", ...call() }) },
  reads: {
    checkedAgainst: "2.1.358, and its documentation of 2026-08-22",
    skills: SKILLS,
    bridge: { path: "CLAUDE.md", line: "@AGENTS.md" },
    capabilities: {
      instructions: supported("its memory page documents @AGENTS.md as an import in CLAUDE.md"),
      skills: supported("its skills page names .claude/skills, and not .agents/skills"),
      tasks: NO_TASK_LIST,
      mcp: limited(
        "requires_user_action",
        "its MCP page says that a server in .mcp.json needs approval",
        "run majordomus wire, then approve the server when asked",
      ),
      hooks: supported("run with a scripted model; majordomus wire adds them"),
    },
    inspect(files) {
      const message = "Claude Code does not see this skill: it reads only .claude/skills";
      const remedy = "define it in .ai/repo/skills; majordomus generate";
      return files
        .namesIn(SHARED_SKILLS)
        .filter((id) => files.has(`${SHARED_SKILLS}/${id}/${SKILL_FILE}`) && !files.has(`${SKILLS}/${id}`))
        .map((id) => info("editors", `${SHARED_SKILLS}/${id}`, message, remedy));
    },
  },
} satisfies Client;
