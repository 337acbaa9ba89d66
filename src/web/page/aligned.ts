// Two files side by side. They are compared as bytes, with a letter for each: what reads the same may not be the same.

import { diffArrays } from "diff";

export interface Line {
  number: number;
  bytes: string;
  end: string;
}

export interface Row {
  left: Line | undefined;
  right: Line | undefined;
  differs: boolean;
}

/** Lines that are left out, since they differ in nothing, or only in how they end. */
export interface Fold {
  lines: number;
  ends: [left: string, right: string] | undefined;
}

/** Past this many edits the texts are strangers, and aligning them would only hold up the page. */
const MOST_EDITS = 2000;

const CONTEXT = 4;

const ENDS: Record<string, string> = { "\r\n": "CRLF", "\n": "LF", "\r": "CR" };

const linesOf = (file: string): Line[] =>
  [...file.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)]
    .filter(([whole]) => whole)
    .map(([, bytes = "", end = ""], index) => ({ number: index + 1, bytes, end: ENDS[end] ?? "none" }));

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A line as it reads. Where that would hide something, as a byte order mark or a Latin-1 letter, its bytes are spelled out. */
export function textOf({ bytes }: Line): string {
  const text = decoder.decode(Uint8Array.from(bytes, (letter) => letter.charCodeAt(0)));
  const spelled = (letter: string) => `\\x${letter.charCodeAt(0).toString(16).toUpperCase()}`;
  return /[\uFFFD\uFEFF]/.test(text) ? bytes.replace(/[\x80-\xff]/g, spelled) : text;
}

/** With their equal lines level. */
export function aligned(leftFile: string, rightFile: string): Row[] {
  const lines = { left: linesOf(leftFile), right: linesOf(rightFile) };
  const comparator = (one: Line, other: Line) => one.bytes === other.bytes;
  const parts = diffArrays(lines.left, lines.right, { comparator, maxEditLength: MOST_EDITS }) ?? [];
  const rows: Row[] = [];
  const next = { left: 0, right: 0 };
  const take = (side: "left" | "right", end: number) => (next[side] < end ? lines[side][next[side]++] : undefined);
  const advance = (leftEnd: number, rightEnd: number, differs: boolean) => {
    while (next.left < leftEnd || next.right < rightEnd)
      rows.push({ left: take("left", leftEnd), right: take("right", rightEnd), differs });
  };
  let [leftEnd, rightEnd] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) advance(leftEnd, rightEnd, true);
    if (!added) leftEnd += count;
    if (!removed) rightEnd += count;
    if (!added && !removed) advance(leftEnd, rightEnd, false);
  }
  advance(lines.left.length, lines.right.length, true);
  return rows;
}

/** Undefined where the two end alike. */
export const endsOf = ({ left, right }: Row): Fold["ends"] =>
  left && right && left.end !== right.end ? [left.end, right.end] : undefined;

/** The rows near a difference, and the others folded. */
export function aroundDifferences(rows: readonly Row[]): (Row | Fold)[] {
  const shown: (Row | Fold)[] = [];
  for (const [index, row] of rows.entries()) {
    const [last, ends] = [shown.at(-1), endsOf(row)];
    if (rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ differs }) => differs)) shown.push(row);
    else if (last && "lines" in last && String(last.ends) === String(ends)) last.lines++;
    else shown.push({ lines: 1, ends });
  }
  return shown;
}
