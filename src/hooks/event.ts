import { resolve } from "node:path";
import { currentAgent } from "../board/agent.ts";
import type { Agent } from "../core/products.ts";
import type { Write } from "../guards/write/target.ts";
import { claude } from "./dialects/claude.ts";
import { codex } from "./dialects/codex.ts";
import { cursor } from "./dialects/cursor.ts";
import { type Dialect, listIn, type Moment, type Payload, textIn, valueIn } from "./dialects/dialect.ts";
import { gemini } from "./dialects/gemini.ts";
import { vscode } from "./dialects/vscode.ts";

const DIALECTS: Record<Agent, Dialect> = { claude, codex, gemini, cursor, vscode };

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
  const dialect = client === "claude" ? speakerOf(payload, tool) : DIALECTS[client];
  const moment = momentOf(dialect, textIn(payload, "hook_event_name", "hookEventName"));
  if (!moment) return undefined;
  const directory = textIn(payload, "cwd") ?? workspaceOf(payload) ?? fallback;
  const writes = writesWith(dialect, tool) ? (dialect.tools[tool]?.(valueIn(payload, "tool_input")) ?? []) : [];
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

const writesWith = ({ tools }: Dialect, tool: string): boolean => Object.hasOwn(tools, tool);

/** Cursor and VS Code also run Claude Code's hooks, each with its own payloads. */
function speakerOf(payload: Payload, tool: string): Dialect {
  if (valueIn(payload, "cursor_version") || valueIn(payload, "workspace_roots")) return cursor;
  return writesWith(vscode, tool) ? vscode : claude;
}

/** A payload with no event name, such as one written by hand, is taken for a write to judge. */
function momentOf({ events }: Dialect, name: string | undefined): Moment | undefined {
  if (name === undefined) return "before";
  return (Object.keys(events) as Moment[]).find((moment) => events[moment]?.toLowerCase() === name.toLowerCase());
}

/** On Windows, Cursor writes a root as "/C:/work". */
function workspaceOf(payload: Payload): string | undefined {
  const [root] = listIn(payload, "workspace_roots");
  return typeof root === "string" ? root.replace(/^\/(?=[a-z]:\/)/i, "") : undefined;
}
