import { resolve } from "node:path";
import { AGENTS, type Agent, currentAgent } from "../clients/clients.ts";
import { type Dialect, listIn, MOMENTS, type Moment, type Payload, textIn, valueIn } from "../clients/dialect.ts";
import type { Write } from "../guards/write/target.ts";

/** What a client said, in no dialect. */
export interface HookEvent {
  dialect: Dialect;
  moment: Moment;
  agent: string;
  /** Where the agent stands. It decides nothing about a write with an absolute path. */
  directory: string;
  writes: Write[];
}

/** Undefined for an event that is none of ours. `fallback` stands in for a directory that the payload lacks. */
export function eventOf(client: Agent, payload: Payload, fallback: string): HookEvent | undefined {
  const tool = textIn(payload, "tool_name") ?? "";
  const dialect = dialectOf(client, payload);
  const moment = momentOf(dialect, textIn(payload, "hook_event_name", "hookEventName"));
  if (!moment) return undefined;
  const directory = textIn(payload, "cwd") ?? workspaceOf(payload) ?? fallback;
  const writesIn = Object.hasOwn(dialect.tools, tool) ? dialect.tools[tool] : undefined;
  const writes = writesIn?.(valueIn(payload, "tool_input")) ?? [];
  const session = textIn(payload, "session_id", "sessionId", "conversation_id")?.slice(0, 128);
  return {
    dialect,
    moment,
    // A name that the user chose also names this agent's commands, so it wins here too.
    agent: process.env.MAJORDOMUS_AGENT || !session ? currentAgent() : session,
    directory,
    writes: writes.map((write) => ({ ...write, path: resolve(directory, write.path) })),
  };
}

/** The client that a hook was wired for may not be the one that runs it. */
function dialectOf(wiredFor: Agent, payload: Payload): Dialect {
  const borrower = AGENTS.find(({ hooks: { borrows } }) => borrows?.from === wiredFor.name && borrows.isOwn(payload));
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
