// How alike two versions of a file are, by their distinct lines. Indentation, blank lines and line ends do not count.

import { crc32 } from "node:zlib";
import { withLineFeeds } from "../core/text.ts";

/** As much of a text as compares it. Thousands are held at once. */
export interface Lines {
  /** A checksum of each distinct line, ascending. */
  marks: Uint32Array;
  /** Of the whole text. Undefined where it had bytes that are not UTF-8, which all read alike. */
  checksum: number | undefined;
}

export function linesOf(text: string): Lines {
  const whole = withLineFeeds(text)
    .replace(/^\uFEFF/, "")
    .trimEnd();
  const lines = new Set(whole.split("\n").map((line) => line.trim()));
  lines.delete("");
  return {
    marks: Uint32Array.from(lines, (line) => crc32(line)).sort(),
    checksum: whole.includes("\uFFFD") ? undefined : crc32(whole),
  };
}

/** How many lines two versions share, and how many the smaller and the larger have. */
export interface Likeness {
  shared: number;
  smaller: number;
  larger: number;
  /** Whether only line ends, or a byte order mark, tell them apart. */
  isSameText: boolean;
}

export function likenessOf(one: Lines | undefined, other: Lines | undefined): Likeness | undefined {
  if (!one?.marks.length || !other?.marks.length) return undefined;
  let [shared, at] = [0, 0];
  for (const mark of one.marks) {
    while ((other.marks[at] ?? Infinity) < mark) at++;
    if (other.marks[at] === mark) shared++;
  }
  const sizes = [one.marks.length, other.marks.length];
  return {
    shared,
    smaller: Math.min(...sizes),
    larger: Math.max(...sizes),
    isSameText: one.checksum !== undefined && one.checksum === other.checksum,
  };
}

/** Two strangers share a licence and some imports, and seldom this much. */
const FEWEST_SHARED = 20;

export const isNearCopy = (likeness: Likeness | undefined): boolean =>
  !!likeness && likeness.shared >= FEWEST_SHARED && likeness.shared * 4 >= likeness.smaller * 3;

/** As git has it, a file that was moved and edited keeps half. */
export const isSuccessor = (likeness: Likeness | undefined): boolean =>
  !!likeness && likeness.shared * 2 >= likeness.larger;

/** Whether `version` has over half of what was added and removed between `before` and `after`. */
export function hasMostOfChange(version: Lines, before: Lines, after: Lines): boolean {
  const [now, old, changed] = [new Set(version.marks), new Set(before.marks), new Set(after.marks)];
  const differing = [...old, ...changed].filter((mark) => old.has(mark) !== changed.has(mark));
  return differing.filter((mark) => now.has(mark) === changed.has(mark)).length * 2 > differing.length;
}
