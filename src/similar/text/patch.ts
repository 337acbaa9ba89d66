// What one edit of one file says about the work. It follows from the two versions alone, so it can be cached by them.

import { crc32 } from "node:zlib";
import { unique } from "../../core/collections.ts";
import { functionAround, headingAbove, indentOf, namesDeclaredIn } from "./declarations.ts";
import { beyondLayout, type Hunk, hunksBetween, linesOf, squeezed } from "./hunks.ts";
import { wordsInName } from "./words.ts";

export interface Patch {
  /** Marks of the lines that it removes, and of those that it adds and the file had nowhere. */
  removed: number[];
  added: number[];
  /** Marks of the lines next to a change. */
  beside: number[];
  /** The functions, or the sections of prose, that it changes. */
  scopes: string[];
  /** What it declares, and the file did not have. */
  names: string[];
  /** Of the identifiers that it brings in or does away with. */
  words: string[];
  /** Whether it changes only spaces, quotes, separators and brackets. */
  isLayout: boolean;
}

const MOST_HUNKS = 60;
const MOST_LINES = 400;
const MOST_WORDS = 800;
/** A few lines that only gain a comma or a bracket are somebody's fix. More are a formatter's work. */
const FEW_HUNKS = 3;

const BANNER =
  /@generated\b|\bdo not (?:edit|modify)\b|\b(?:auto-?|automatically )generated (?:by|file|code)|\b(?:file|code) (?:is |was )?(?:auto-?)?generated\b/i;
const IDENTIFIER = /[A-Za-z_\u00c0-\uffff][\w\u00c0-\uffff]*(?:-[A-Za-z]\w*)*|\d[\d.]*\d/g;

export const markOf = (line: string): number => crc32(squeezed(line)) >>> 2;

export const isProse = (path: string): boolean =>
  /\.(md|mdx|markdown|rst|txt|adoc|asciidoc|org|tex|inc|\w*doc)$/i.test(path);

export function patchBetween(before: string, after: string, isText: boolean): Patch | "generated" {
  if (BANNER.test((after || before).slice(0, 400))) return "generated";
  const old = linesOf(before);
  const all = hunksBetween(old, linesOf(after));
  const real = all.flatMap(beyondLayout);
  const hunks = (real.length > 0 || all.length > FEW_HUNKS ? real : all).slice(0, MOST_HUNKS);

  const removed = hunks.flatMap((hunk) => hunk.removed).slice(0, MOST_LINES);
  const added = hunks.flatMap((hunk) => hunk.added).slice(0, MOST_LINES);
  const [gone, come] = [identifiersIn(removed), identifiersIn(added)];
  const changed = [...[...come].filter((name) => !gone.has(name)), ...[...gone].filter((name) => !come.has(name))];
  const known = new Set(added.length > 0 ? old : []);
  const scopeOf = isText ? headingAbove : functionAround;
  return {
    removed: unique(removed.map(markOf)),
    added: unique(added.filter((line) => !known.has(line)).map(markOf)),
    beside: unique(hunks.flatMap((hunk) => linesBeside(old, hunk, isText)).map(markOf)),
    scopes: after ? unique(hunks.flatMap((hunk) => scopeOf(old, hunk) ?? [])) : [],
    names: unique(namesDeclaredIn(added)).filter((name) => !before.includes(name)),
    words: changed.slice(0, MOST_WORDS).flatMap(wordsInName).slice(0, MOST_WORDS),
    isLayout: real.length === 0 && before !== "" && after !== "",
  };
}

/** In code, only within the hunk's own block: the end of one function is no part of the next. */
function linesBeside(lines: readonly string[], { removed, added, start, end }: Hunk, isText: boolean): string[] {
  const depth = indentOf(removed[0] ?? added[0] ?? "");
  const [above, below] = [lines[start - 1], lines[end]];
  return [
    ...(above && (isText || indentOf(above) <= depth) ? [above] : []),
    ...(below && (isText || indentOf(below) >= depth) ? [below] : []),
  ];
}

const identifiersIn = (lines: readonly string[]): Set<string> =>
  new Set(lines.flatMap((line) => line.match(IDENTIFIER) ?? []));
