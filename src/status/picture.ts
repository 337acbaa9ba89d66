// The whole picture as `status --json` gives it. The screen and the page are both drawn from this alone.
import { type Finding, info, warn } from "../core/report.ts";

export interface Picture {
  /** Null when nothing could be compared. */
  base: string | null;
  /** Those that need attention first, then the most recently active. */
  checkouts: CheckoutRow[];
  /** Live board entries from other machines, as last fetched. */
  peers: PeerRow[];
  /** Most urgent first. */
  concerns: Concern[];
  pairs: PairRow[];
  sequences: SequenceRow[];
  fetched_at: string | null;
  /** What could not be measured. While there is any, finding no concern proves nothing. */
  unmeasured: Finding[];
  /** Damaged records, unguarded checkouts and the like. */
  warnings: Finding[];
}

export interface CheckoutRow {
  /** Its branch, or else its folder's name. No two checkouts share one. */
  name: string;
  path: string;
  branch: string | null;
  here: boolean;
  state: "present" | "gone" | "unreadable";
  task: { id: string; title: string; scope: string[] } | null;
  intents: { name: string | null; intent: string; scope: string[] }[];
  ahead: number | null;
  behind: number | null;
  uncommitted: number | null;
  active_at: string | null;
  /** How many files it is changing directly in each folder. */
  folders: { path: string; files: number }[];
}

export interface PeerRow {
  name: string;
  machine: string;
  branch: string | null;
  intent: string;
  scope: string[];
  active_at: string;
}

export const KINDS = ["collision", "number", "similar", "conflict", "overlap", "shared"] as const;
export type Kind = (typeof KINDS)[number];

export interface Concern {
  kind: Kind;
  /** False for what is only worth knowing: an accepted collision, or a shared file. */
  urgent: boolean;
  subject: string;
  message: string;
  remedy: string | null;
  /** Checkouts by their `name`, and whoever else is involved. */
  holders: string[];
  files: { path: string; sides: FileSide[] }[];
}

export const findingOf = ({ urgent, kind, subject, message, remedy }: Concern): Finding =>
  (urgent ? warn : info)(kind, subject, message, remedy ?? undefined);

/** One holder's version of a contested file. With neither `checkout` nor `object`, it does not have the file. */
export interface FileSide {
  holder: string;
  path: string;
  /** Set when the version is not committed, and so on disk there. */
  checkout: string | null;
  /** What names the committed version to git. */
  object: string | null;
}

/** Two checkouts whose changes meet, or a checkout and the base that it would not merge into. */
export interface PairRow {
  holders: [string, string];
  /** Of their commits. What is not committed is never forecast. */
  forecast: "clean" | "conflict" | "unknown";
  conflicts: string[];
  reason: string | null;
}

export interface SequenceRow {
  dir: string;
  numbers: { number: string; contested: boolean; claims: ClaimRow[] }[];
}

export interface ClaimRow {
  holder: string;
  state: "merged" | "unmerged" | "reserved";
  path: string | null;
}

export type SideText = { text: string } | { note: string };

export function doingOf({ state, task, intents }: CheckoutRow): string {
  if (state !== "present") return state === "gone" ? "(its folder is gone)" : "(could not be read)";
  return [...(task ? [task.title] : []), ...intents.map(({ intent }) => intent)].join("; ");
}
