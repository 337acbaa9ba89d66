import { valueAt } from "../../core/collections.ts";
import type { Write } from "../../guards/write/target.ts";

/** Any JSON. Clients add and drop keys from one release to the next, so each is read only where it is needed. */
export type Payload = unknown;

export type Moment = "before" | "after" | "start" | "end";

export interface Reply {
  exit: 0 | 2;
  stdout?: string;
  stderr?: string;
}

/** How one client says things. It holds no rules. */
export interface Dialect {
  /** The client's name for each moment that matters. */
  events: Partial<Record<Moment, string>>;
  /** The tools that write, and the paths in their input, which may be relative. */
  tools: Record<string, (input: Payload) => Write[]>;
  /** When a note about a write reaches the agent. */
  hearsNotes: "before" | "after";
  block(reason: string): Reply;
  tell(text: string, event: string): Reply;
}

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
  (input: Payload): Write[] => {
    const path = textIn(input, ...keys);
    return path ? [{ path }] : [];
  };
