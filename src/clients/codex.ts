import { join } from "node:path";
import { valueAt } from "../core/collections.ts";
import { warn } from "../core/report.ts";
import { AGENTS_MD, type Client, limited, NO_TASK_LIST, SHARED_SKILLS, supported } from "./client.ts";
import { textIn, USUAL_EVENTS, USUAL_REPLIES } from "./dialect.ts";
import { writesInPatch } from "./patch.ts";

const OVERRIDE = "AGENTS.override.md";
const MOST_INSTRUCTIONS = 32 * 1024;

export const codex: Client = {
  title: "Codex",
  signs: [".codex"],
  session: "CODEX_THREAD_ID",
  hooks: {
    events: { ...USUAL_EVENTS, delegate: "SubagentStart" },
    tools: { apply_patch: (input) => writesInPatch(textIn(input, "command") ?? "") },
    shells: ["Bash"],
    shellSign: ({ agent }) => ["CODEX_THREAD_ID", agent],
    // Some releases take context before a tool for an invalid reply.
    hearsNotes: "after",
    ...USUAL_REPLIES,
    file: ".codex/hooks.json",
    isGrouped: true,
    handler: { type: "command" },
    matcher: (names) => names,
    aliases: ["Edit", "Write"],
    mostSeconds: { end: 3 },
    trust: {
      file: () =>
        join(process.env.CODEX_HOME || join(process.getBuiltinModule("node:os").homedir(), ".codex"), "config.toml"),
      isRecorded(settings, { file, event, position }) {
        const key = [file, event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...position].join(":");
        const state = valueAt(settings, ["hooks", "state", key]);
        return valueAt(state, ["trusted_hash"]) !== undefined && valueAt(state, ["enabled"]) !== false;
      },
      remedy: "start codex here, and approve them with /hooks",
    },
  },
  mcp: {
    file: ".codex/config.toml",
    key: "mcp_servers",
    // Codex hands a server only the variables that it names. These reach the forge and the board's remote, and name the agent.
    entry: (call) => ({
      ...call(),
      env_vars: ["GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN", "SSH_AUTH_SOCK", "MAJORDOMUS_TIMEOUT", "MAJORDOMUS_AGENT"],
    }),
  },
  caveat: {
    message: "skips a hook that you have not trusted, and says nothing",
    remedy: "approve each one with /hooks, on every machine",
  },
  reads: {
    checkedAgainst: "0.177.3, and its source and documentation from spring 2026 on",
    skills: SHARED_SKILLS,
    capabilities: {
      instructions: supported("run with a scripted model: it reads AGENTS.md; up to 32 KiB, as others report"),
      skills: supported("its skills page names .agents/skills"),
      tasks: NO_TASK_LIST,
      mcp: limited(
        "requires_user_action",
        "third parties report that .codex/config.toml counts only in a trusted project",
        "run majordomus wire, then trust the project",
      ),
      hooks: limited(
        "requires_user_action",
        "its hooks page requires a trusted project, and its source records approval for each hook",
        "run majordomus wire, then approve each hook with /hooks",
      ),
    },
    inspect(files) {
      if (files.has(OVERRIDE)) {
        const remedy = "tell it there to read AGENTS.md, or remove it";
        return [warn("editors", OVERRIDE, "hides AGENTS.md from Codex", remedy)];
      }
      const size = Buffer.byteLength(files.textOf(AGENTS_MD) ?? "");
      const remedy = "move detail into .ai/repo/rules";
      return size > MOST_INSTRUCTIONS ? [warn("editors", AGENTS_MD, "Codex reads only its first 32 KiB", remedy)] : [];
    },
  },
};
