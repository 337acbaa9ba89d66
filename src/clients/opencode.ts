import { type Client, NO_TASK_LIST, SHARED_SKILLS, supported } from "./client.ts";
import { fileAt, textIn, USUAL_EVENTS, USUAL_REPLIES, withUpdatedInput } from "./dialect.ts";
import { writesInPatch } from "./patch.ts";

const file = fileAt("filePath");

/**
 * It has plugins in place of hooks. This one only carries events to the hook, and answers back. It is one statement,
 * with no import, so that one comment keeps Prettier off all of it.
 */
const plugin = ({ command, args }: { command: string; args: string[] }) => `\
// Written by majordomus wire, which renews it. majordomus unwire removes it.
// biome-ignore-all format: generated
// prettier-ignore
export async function Majordomus({ directory }) {
  const { execFile } = process.getBuiltinModule("node:child_process");
  const COMMAND = ${JSON.stringify(command)};
  const ARGUMENTS = ${JSON.stringify(args)};
  const WATCHED = /^(write|edit|apply_patch|bash|.*majordomus_.*)$/;
  const started = new Set();
  const parents = new Map();

  // Whatever goes wrong, the answer is empty and the agent goes on.
  function ask(hook_event_name, id, rest) {
    const parent = parents.get(id);
    const who = { session_id: parent ?? id, agent_id: parent && id };
    const event = { hook_event_name, cwd: directory, ...who, ...rest };
    return new Promise((resolve) => {
      const options = { cwd: directory, timeout: 30_000 };
      const done = (_error, stdout) => resolve(stdout);
      const { stdin } = execFile(COMMAND, ARGUMENTS, options, done);
      stdin.on("error", () => {}).end(JSON.stringify(event));
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
      .catch(() => ({}));
  }

  const askOfTool = (name, { tool, sessionID }, tool_input) =>
    WATCHED.test(tool)
      ? ask(name, sessionID, { tool_name: tool, tool_input })
      : {};

  return {
    async event({ event: { type, properties } }) {
      const session = type === "session.created" && properties.info;
      if (session?.parentID) parents.set(session.id, session.parentID);
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const written = parts.filter((part) => part.text && !part.synthetic);
      const prompt = written.map((part) => part.text).join("\\n");
      const isNew = !started.has(sessionID) && !parents.has(sessionID);
      if (isNew) started.add(sessionID);
      const answers = [
        isNew ? await ask("SessionStart", sessionID) : {},
        await ask("UserPromptSubmit", sessionID, { prompt }),
      ];
      const text = answers.flatMap((each) => each.additionalContext ?? []);
      if (text.length === 0) return;
      parts.push({
        id: \`\${parts.at(-1)?.id ?? "prt_"}m\`,
        sessionID,
        messageID: message.id,
        type: "text",
        text: text.join("\\n"),
        synthetic: true,
      });
    },
    async "tool.execute.before"(call, { args }) {
      const answer = await askOfTool("PreToolUse", call, args);
      const reason = answer.permissionDecisionReason;
      if (reason) throw new Error(reason);
      if (answer.updatedInput) Object.assign(args, answer.updatedInput);
    },
    async "tool.execute.after"(call, result) {
      const answer = await askOfTool("PostToolUse", call, call.args);
      const note = answer.additionalContext;
      if (note) result.output += \`\\n\\n\${note}\`;
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
    async dispose() {
      for (const id of started) await ask("SessionEnd", id);
    },
  };
}
`;

export const opencode: Client = {
  title: "opencode",
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  // The plugin sets it.
  session: "OPENCODE_SESSION_ID",
  hooks: {
    events: USUAL_EVENTS,
    tools: { write: file, edit: file, apply_patch: (input) => writesInPatch(textIn(input, "patchText") ?? "") },
    shells: ["bash"],
    shellSign: ({ agent }) => ["OPENCODE_SESSION_ID", agent],
    hearsNotes: "after",
    ...USUAL_REPLIES,
    amend: withUpdatedInput,
    file: ".opencode/plugins/majordomus.js",
    plugin,
  },
  mcp: {
    file: "opencode.json",
    key: "mcp",
    required: { $schema: "https://opencode.ai/config.json" },
    entry(call) {
      const { command, args } = call();
      return { type: "local", command: [command, ...args] };
    },
  },
  reads: {
    checkedAgainst: "1.19.5",
    skills: SHARED_SKILLS,
    capabilities: {
      instructions: supported("run with a scripted model: it reads AGENTS.md"),
      skills: supported("run with a scripted model: it lists the skills"),
      tasks: NO_TASK_LIST,
      mcp: supported("run with a scripted model; majordomus wire adds the entry to opencode.json"),
      hooks: supported("run with a scripted model; majordomus wire adds a plugin"),
    },
  },
};
