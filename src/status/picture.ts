// The whole picture as `status --json` gives it. The screen and the page are both drawn from this alone.
import { type Finding, info, warn } from "../core/report.ts";
import { listed, oneLine } from "../core/text.ts";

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
  /** What its agents call themselves, with `--name`. */
  agents: string[];
  /** The issues that its agents were prompted with. */
  issues: string[];
  /** Of its last commit, unless that is the base's. */
  subject: string | null;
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

export const KINDS = ["question", "collision", "number", "similar", "conflict", "overlap", "landed", "shared"] as const;
export type Kind = (typeof KINDS)[number];

/** One cause, however many checks would find it. */
export interface Concern {
  kind: Kind;
  /** False for what is only worth knowing: an accepted collision, a checkout that has landed, or a shared file. */
  urgent: boolean;
  subject: string;
  message: string;
  remedy: string;
  /** Checkouts by their `name`, and whoever else is involved. */
  holders: string[];
  files: ContestedFile[];
}

export interface ContestedFile {
  path: string;
  sides: FileSide[];
  /** Of a conflict: those of the sides that do not merge with each other. */
  pairs?: ConflictingPair[];
}

export interface ConflictingPair {
  holders: [string, string];
  /** In each one's own version. None where the conflict is not over lines, or they were not read. */
  lines: [LineRange[], LineRange[]];
}

/** The first line and the last, from 1. */
export type LineRange = [number, number];

/** "line 3", "lines 3-5, 9". */
export function describeLines(ranges: readonly LineRange[]): string {
  const shown = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  return `${/^\d+$/.test(shown.join()) ? "line" : "lines"} ${listed(shown)}`;
}

/** Words and commands by turns. A command stands first, after a colon, or in brackets. */
export const partsOfRemedy = (remedy: string): string[] =>
  oneLine(remedy.replace(/ {2}# .*/, "")).split(/((?<=^|: )(?:majordomus|git|cd|cat) .*|(?<=\()[^()]+(?=\)))/);

export const subjectOf = (files: readonly { path: string }[]): string =>
  listed(
    files.map(({ path }) => path),
    2,
  );

export const findingOf = ({ urgent, kind, subject, message, remedy }: Concern): Finding =>
  (urgent ? warn : info)(kind, subject, message, remedy);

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
  /** What `number next --offline` gives. Null where the folder's files are not counted. */
  next: string | null;
  numbers: { number: string; contested: boolean; claims: ClaimRow[] }[];
}

export interface ClaimRow {
  holder: string;
  state: "merged" | "unmerged" | "reserved";
  path: string | null;
  /** Of a reservation: the checkout that made it is gone, or has gone on to another branch. */
  abandoned: boolean;
}

/** What it says of itself; or, since most agents say nothing, what its prompts and its last commit show. */
export function doingOf({ state, task, intents, issues, subject }: CheckoutRow): string {
  if (state !== "present") return state === "gone" ? "(its folder is gone)" : "(could not be read)";
  const said = [...(task ? [task.title] : []), ...intents.map(({ intent }) => intent)];
  return said.length > 0 ? said.join("; ") : [issues.join(", "), subject].filter(Boolean).join(": ");
}
