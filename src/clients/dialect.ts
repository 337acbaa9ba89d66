import { valueAt } from "../core/collections.ts";

/** Any JSON. Clients add and drop keys from one release to the next, so each is read only where it is needed. */
export type Payload = unknown;

/** `failed` stands for `after` where a tool's failure is an event of its own. `delegate` is a sub-agent's start. */
export const MOMENTS = ["before", "after", "start", "end", "prompt", "failed", "delegate"] as const;
export type Moment = (typeof MOMENTS)[number];

/** Text that a tool puts in place of other text; with no `old`, of the whole file. */
export interface Replacement {
  old: string | undefined;
  text: string;
}

/** A file that a tool is about to write. Its path may be relative. */
export interface ToolWrite {
  path: string;
  isDeletion?: boolean;
  replacements?: Replacement[];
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
  /** The tools that run a `command`. */
  shells: readonly string[];
  /** A variable that its shell has, and its value, given the agent and the session that the hook was told of. */
  shellSign?(who: { agent: string; session: string }): [string, string];
  /** When a note about a write reaches the agent. */
  hearsNotes: "before" | "after";
  block(reason: string): Reply;
  tell(text: string, event: string): Reply;
  /** Gives an MCP call other arguments, without deciding whether it may run. */
  amend?(input: object, event: string): Reply;
  /** What the user wrote, where the client puts more into the prompt. */
  promptIn?(text: string): string;
  /** Whether it was started in a folder from which it does not follow the import of AGENTS.md. */
  missesInstructions?(root: string, directory: string): boolean;
  /** It also runs the hooks of other clients, with payloads of its own. */
  borrows?: { from: readonly string[]; isOwn(payload: Payload): boolean };
}

export const answering = (output: object): Reply => ({ exit: 0, stdout: JSON.stringify(output) });

export const denial = (permissionDecisionReason: string) => ({
  hookEventName: "PreToolUse",
  permissionDecision: "deny",
  permissionDecisionReason,
});

/** Claude Code's names for the moments, which other clients took over. */
export const USUAL_EVENTS = {
  before: "PreToolUse",
  after: "PostToolUse",
  prompt: "UserPromptSubmit",
  start: "SessionStart",
  end: "SessionEnd",
} satisfies Dialect["events"];

/** Claude Code's way of answering, which other clients took over. */
export const USUAL_REPLIES: Pick<Dialect, "block" | "tell"> = {
  // From standard error alone, the agent would hear the hook's whole command line first.
  block: (reason) => ({ ...answering({ hookSpecificOutput: denial(reason) }), exit: 2, stderr: reason }),
  // Never with a permission decision: "allow" would skip the user's own prompt.
  tell: (additionalContext, hookEventName) => answering({ hookSpecificOutput: { hookEventName, additionalContext } }),
};

export const withUpdatedInput: NonNullable<Dialect["amend"]> = (updatedInput, hookEventName) =>
  answering({ hookSpecificOutput: { hookEventName, updatedInput } });

export const valueIn = (payload: Payload, key: string): Payload => valueAt(payload, [key]);

/** The first of `keys` that holds some text. */
export const textIn = (payload: Payload, ...keys: string[]): string | undefined =>
  keys.map((key) => valueIn(payload, key)).find((value): value is string => typeof value === "string" && value !== "");

export function listIn(payload: Payload, key: string): Payload[] {
  const value = valueIn(payload, key);
  return Array.isArray(value) ? value : [];
}

/** Clients differ here only in how they spell the keys. */
function replacementIn(input: Payload): Replacement[] {
  const old = textIn(input, "old_string", "oldString", "old_str");
  const changed = ["new_string", "newString", "new_str"];
  const [text] = (old ? changed : ["content", "file_text", ...changed])
    .map((key) => valueIn(input, key))
    .filter((value) => typeof value === "string");
  return text === undefined && !old ? [] : [{ old, text: text ?? "" }];
}

/** A tool that writes the one file named under one of `keys`. */
export const fileAt =
  (...keys: string[]) =>
  (input: Payload): ToolWrite[] => {
    const path = textIn(input, ...keys);
    return path ? [{ path, replacements: [input, ...listIn(input, "edits")].flatMap(replacementIn) }] : [];
  };
