import * as z from "zod/mini";
import { type Parsed, timeSchema } from "../system/records.ts";

/** Where a record was made. On the remote, `checkout` is a folder's name and `machine` and `clone` are set. */
const origin = () => ({
  version: z.literal(1),
  checkout: z.string(),
  branch: z.nullable(z.string()),
  machine: z.optional(z.string()),
  clone: z.optional(z.string()),
});

export const entrySchema = () =>
  z.object({
    ...origin(),
    /** Tells its checkout from a later one in the same folder, and finds it after a move. It is not published. */
    checkout_id: z.optional(z.string()),
    agent: z.string(),
    name: z.nullable(z.string()),
    /** The task that `start` announced, if it was that. */
    task: z.nullable(z.string()),
    intent: z.string(),
    scope: z.array(z.string()),
    numbers: z.array(z.object({ dir: z.string(), number: z.string() })),
    announced_at: timeSchema(),
  });
export type Entry = Parsed<typeof entrySchema>;

/** Another machine cannot see the checkout's activity, so a published entry carries it. */
export const publishedEntrySchema = () =>
  z.extend(entrySchema(), { active_at: timeSchema(), lapses_at: z.nullable(timeSchema()) });
export type PublishedEntry = Parsed<typeof publishedEntrySchema>;

export const reservationSchema = () =>
  z.object({
    ...origin(),
    dir: z.string(),
    /** Without padding, so that 0061 and 61 are one claim. */
    number: z.string().check(z.regex(/^\d{1,9}[\da-z.]*$/)),
    /** The document that it was made for, when that was known. */
    document: z.nullable(z.string()),
    /** Random, so that two claims that agree in all else are still two. */
    token: z.string(),
    reserved_at: timeSchema(),
    /** Set while no caller relies on it: the remote has yet to decide, or gave the number to another. */
    provisional: z.optional(z.boolean()),
  });
export type Reservation = Parsed<typeof reservationSchema>;
