import * as z from "zod/mini";
import { TOOLS } from "../clients/clients.ts";
import { once } from "../core/collections.ts";
import { DURATION } from "../core/time.ts";
import type { Parsed } from "../system/records.ts";
import { LAYER } from "./layout.ts";
import { formatVersion } from "./yaml-file.ts";

const GUARD_MODES = ["block", "warn", "off"] as const;
export type GuardMode = (typeof GUARD_MODES)[number];

const SEQUENCE_KINDS = ["adr", "documents", "migrations", "none"] as const;
export type SequenceKind = (typeof SEQUENCE_KINDS)[number];

const key = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));

/** One of `words`, in any letter case. */
export const word = <const Words extends readonly string[]>(words: Words) =>
  z.pipe(
    z.transform((value) => (typeof value === "string" ? value.toLowerCase() : value)),
    z.enum(words),
  );

const text = (pattern: RegExp, expected: string) => z.string(expected).check(z.regex(pattern, expected));

const duration = () => text(DURATION, "a duration such as 30m, 4h or 90d, or never");
const gitName = () => text(/^[^-\s]\S*$/, "a name that git accepts, with no spaces and no leading dash");
const insidePath = () => text(/^(?![\\/]|(?:.*[\\/])?\.\.(?:[\\/]|$))./, "a path inside the repository, from its root");
const sequenceNumber = () =>
  z.union([z.int().check(z.nonnegative()), z.string().check(z.regex(/^\d+$/))], "a whole number");

const sections = once(() => ({
  sequences: z.strictObject({
    dir: insidePath(),
    kind: key(word(SEQUENCE_KINDS), "Found from the names when absent. none: this folder is no sequence."),
    ignore: key(z.array(sequenceNumber()), "Numbers that the next number does not follow."),
  }),
  collisions: z.strictObject({
    ignore_branches: key(z.array(text(/./, "a branch name or glob")), "Branches that hold no paths."),
    ignore_paths: key(z.array(insidePath()), "Files, folders and globs that never collide."),
    stale_after: key(duration(), "A holder whose last commit is older only warns. Default: never."),
  }),
  scope: z.strictObject({ always: key(z.array(insidePath()), "Files, folders and globs in every task's scope.") }),
  checkpoint: z.strictObject({ every: key(duration(), "When watch calls a checkpoint overdue. Default: 1h.") }),
  board: z.strictObject({
    expires_after: key(duration(), "How long an entry outlives its checkout's last activity. Default: 4h."),
    remote: key(gitName(), "The git remote through which machines share the board. Default: none."),
  }),
  guard: z.strictObject({
    scope: key(word(GUARD_MODES), "A write outside the task's scope. Default: block."),
    paths: key(word(GUARD_MODES), "A new file that someone else has. Default: block."),
    numbers: key(word(GUARD_MODES), "A new document whose number is taken. Default: block."),
    similar: key(word(["warn", "off"]), "Work that is likely someone else's too. Default: warn."),
  }),
}));

export const policySchema = () =>
  z.strictObject({
    version: key(formatVersion(), "The version of this format."),
    base: key(gitName(), "The branch that work merges into. Default: the default remote's HEAD."),
    sequences: key(z.array(sections().sequences), "Folders of numbered documents, besides those found by name."),
    collisions: key(sections().collisions, "What the path check leaves out."),
    scope: key(sections().scope, "What every task may touch."),
    verify: key(z.string(), "A shell command that must pass before a task is completed."),
    checkpoint: key(sections().checkpoint, "How often a task should note its progress."),
    board: key(sections().board, "Who is working now."),
    guard: key(sections().guard, "What the agent hooks do about each conflict."),
    tools: key(z.array(word(TOOLS)), "The agents and editors to generate for and to wire."),
  });

export type PolicyFile = Parsed<typeof policySchema>;

const keysAt = ([section]: readonly PropertyKey[]) =>
  Object.keys((sections()[section as keyof ReturnType<typeof sections>] ?? policySchema()).shape);

export const POLICY_FILE = { path: LAYER.policy, category: "policy", schema: policySchema, keysAt };
