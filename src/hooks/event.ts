import { resolve } from "node:path";
import { AGENTS, type Agent, agentId, currentAgent } from "../clients/clients.ts";
import {
  type Dialect,
  listIn,
  MOMENTS,
  type Moment,
  type Payload,
  type ToolWrite,
  textIn,
  valueIn,
} from "../clients/dialect.ts";
import type { Listener } from "../telling/memory.ts";

/** What a client said, in no dialect. */
export interface HookEvent extends Listener {
  dialect: Dialect;
  moment: Moment;
  /** The same in each of several hooks that a client runs for one event, where it does that. */
  occasion: string | undefined;
  /** With absolute paths. */
  writes: ToolWrite[];
  /** Of a shell tool. */
  command: string | undefined;
  /** Of a call to majordomus's MCP server. */
  mcpInput: object | undefined;
  prompt: string;
}

/** Undefined for an event that is none of ours. `fallback` stands in for a directory that the payload lacks. */
export function eventOf(client: Agent, payload: Payload, fallback: string): HookEvent | undefined {
  const dialect = dialectOf(client, payload);
  const moment = momentOf(dialect, textIn(payload, "hook_event_name", "hookEventName"));
  if (!moment) return undefined;
  const [tool = "", input] = [textIn(payload, "tool_name"), valueIn(payload, "tool_input")];
  const isShell = dialect.shells.includes(tool);
  const directory = resolve(
    textIn(payload, "cwd") ?? workspaceOf(payload) ?? fallback,
    (isShell && textIn(input, "dir_path", "workdir")) || "",
  );
  const writesIn = Object.hasOwn(dialect.tools, tool) ? dialect.tools[tool] : undefined;
  const prompt = textIn(payload, "prompt") ?? "";
  return {
    dialect,
    moment,
    ...identityIn(payload),
    directory,
    occasion: dialect.borrows && textIn(payload, "timestamp"),
    writes: (writesIn?.(input) ?? []).map((write) => ({ ...write, path: resolve(directory, write.path) })),
    command: isShell ? (textIn(input, "command") ?? "") : undefined,
    mcpInput: /majordomus_[a-z_]+$/.test(tool) ? Object(input ?? {}) : undefined,
    prompt: dialect.promptIn?.(prompt) ?? prompt,
  };
}

/** A name that the user chose also names this agent's commands, so it wins here too. */
function identityIn(payload: Payload): Pick<Listener, "agent" | "session"> {
  const idIn = (...keys: string[]) => agentId(textIn(payload, ...keys));
  const told = idIn("parent_agent_id", "session_id", "sessionId", "conversation_id");
  const session = process.env.MAJORDOMUS_AGENT || !told ? currentAgent() : told;
  return { agent: idIn("agent_id") ?? session, session };
}

/** The client that a hook was wired for may not be the one that runs it. */
function dialectOf(wiredFor: Agent, payload: Payload): Dialect {
  const borrower = AGENTS.find(
    ({ hooks: { borrows } }) => borrows?.from.includes(wiredFor.name) && borrows.isOwn(payload),
  );
  return (borrower ?? wiredFor).hooks;
}

/** A payload with no event name, such as one written by hand, is taken for a write to judge. */
function momentOf({ events }: Dialect, name: string | undefined): Moment | undefined {
  if (name === undefined) return "before";
  return MOMENTS.find((moment) => events[moment]?.toLowerCase() === name.toLowerCase());
}

/** On Windows, Cursor writes a root as "/C:/work". */
function workspaceOf(payload: Payload): string | undefined {
  const [root] = listIn(payload, "workspace_roots");
  return typeof root === "string" ? root.replace(/^\/(?=[a-z]:\/)/i, "") : undefined;
}
