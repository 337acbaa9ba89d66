import { installed, KEY, PLATFORM } from "./installed.ts";

export const claude = {
  name: "claude",
  server: "mcp__majordomus__majordomus_",
  create: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  // It edits only a file that it has read.
  edit: (file_path, old_string, new_string) => [
    { name: "Read", input: { file_path } },
    { name: "Edit", input: { file_path, old_string, new_string } },
  ],
  shell: (command) => ({ name: "Bash", input: { command } }),
  mcp: (tool, input) => ({ name: claude.server + tool, input }),
  delegateToWorktree: (prompt) => ({
    name: "Agent",
    input: {
      prompt,
      description: "Errand",
      subagent_type: "general-purpose",
      isolation: "worktree",
      run_in_background: false,
    },
  }),

  prepare: ({ url, prompt }) => ({
    program: installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
    args: ["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Edit,Write,mcp__majordomus"],
    env: {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
  }),
};
