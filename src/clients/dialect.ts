import { valueAt } from "../core/collections.ts";

/** Any JSON. Clients add and drop keys from one release to the next, so each is read only where it is needed. */
export type Payload = unknown;

export const MOMENTS = ["before", "after", "start", "end"] as const;
export type Moment = (typeof MOMENTS)[number];

/** A file that a tool is about to write. Its path may be relative. */
interface ToolWrite {
  path: string;
  isDeletion?: boolean;
}

export interface Reply {
  exit: 0 | 2;
  stdout?: string;
  stderr?: string;
}

/** How one client says things. It holds no rules. */
export interface Dialect {
  /** The client's name for each moment that matters. */
  events: { before: string } & Partial<Record<Moment, string>>;
  /** The tools that write, the main one first, and the files in their input. */
  tools: Record<string, (input: Payload) => ToolWrite[]>;
  /** When a note about a write reaches the agent. */
  hearsNotes: "before" | "after";
  block(reason: string): Reply;
  tell(text: string, event: string): Reply;
  /** It also runs the hooks of another client, with payloads of its own. */
  borrows?: { from: string; isOwn(payload: Payload): boolean };
}

/** Claude Code's way of answering, which other clients took over. */
export const USUAL_REPLIES: Pick<Dialect, "block" | "tell"> = {
  block: (reason) => ({ exit: 2, stderr: reason }),
  // Never with a permission decision: "allow" would skip the user's own prompt.
  tell: (additionalContext, hookEventName) => ({
    exit: 0,
    stdout: JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }),
  }),
};

export const valueIn = (payload: Payload, key: string): Payload => valueAt(payload, [key]);

/** The first of `keys` that holds some text. */
export const textIn = (payload: Payload, ...keys: string[]): string | undefined =>
  keys.map((key) => valueIn(payload, key)).find((value): value is string => typeof value === "string" && value !== "");

export function listIn(payload: Payload, key: string): Payload[] {
  const value = valueIn(payload, key);
  return Array.isArray(value) ? value : [];
}

/** A tool that writes the one file named under one of `keys`. */
export const fileAt =
  (...keys: string[]) =>
  (input: Payload): ToolWrite[] => {
    const path = textIn(input, ...keys);
    return path ? [{ path }] : [];
  };

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

/** The files that an `apply_patch` text touches. A move deletes one path and writes another. */
export function writesInPatch(patch: string): ToolWrite[] {
  const writes: ToolWrite[] = [];
  let updated: ToolWrite | undefined;
  for (const line of patch.split("\n")) {
    // A header may be indented, except within an update: there an indented line is the file's own text.
    const [, action, path] = HEADER.exec(updated ? line.trimEnd() : line.trim()) ?? [];
    if (!path) continue;
    const write = { path, isDeletion: action === "Delete File" };
    writes.push(write);
    if (action !== "Move to") updated = action === "Update File" ? write : undefined;
    else if (updated) updated.isDeletion = true;
  }
  return writes;
}
