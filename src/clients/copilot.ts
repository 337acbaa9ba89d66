import { claude } from "./claude.ts";
import { type Client, limited, NO_TASK_LIST, SHARED_SKILLS, supported } from "./client.ts";
import { answering, denial, fileAt, type Payload, valueIn } from "./dialect.ts";
import { writesInPatch } from "./patch.ts";

const file = fileAt("path");
const { events } = claude.hooks;

/** For a GPT model, the input is the patch itself. */
const edit = (input: Payload) => (typeof input === "string" ? writesInPatch(input) : file(input));

/** It runs Claude Code's hooks and servers, under the same names and with inputs of its own. */
export const copilot: Client = {
  title: "Copilot CLI",
  signs: [".github/copilot"],
  session: "COPILOT_AGENT_SESSION_ID",
  hooks: {
    events,
    tools: { Write: file, Edit: edit },
    shells: claude.hooks.shells,
    // A sub-agent's shell has an id that no hook is told.
    shellSign: () => ["COPILOT_CLI", "1"],
    hearsNotes: "before",
    // On any exit but 0 it denies the call, and drops the reason.
    block: (reason) => answering({ hookSpecificOutput: denial(reason) }),
    tell: (additionalContext, hookEventName) =>
      answering(
        hookEventName === events.before
          ? { hookSpecificOutput: { hookEventName, additionalContext } }
          : { additionalContext },
      ),
    amend: claude.hooks.amend,
    borrows: {
      from: ["claude", "vscode"],
      // A Claude Code that its shell has started inherits the variable.
      isOwn: (payload) =>
        Boolean(process.env.COPILOT_CLI && (valueIn(payload, "timestamp") || !valueIn(payload, "transcript_path"))),
    },
    wiredAs: "claude",
  },
  mcp: claude.mcp,
  reads: {
    checkedAgainst: "1.0.102",
    skills: SHARED_SKILLS,
    capabilities: {
      instructions: supported("run with a scripted model: it reads AGENTS.md"),
      skills: supported("run with a scripted model: it lists the skills"),
      tasks: NO_TASK_LIST,
      mcp: limited(
        "requires_user_action",
        "run with a scripted model: it starts the servers of .mcp.json in a trusted folder",
        "run majordomus wire, then trust the folder",
      ),
      hooks: limited(
        "requires_user_action",
        "run with a scripted model: it runs .claude/settings.json and .github/hooks in a trusted folder",
        "run majordomus wire, then trust the folder",
      ),
    },
  },
};
