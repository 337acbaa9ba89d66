// What one edit of one file says about the work. It follows from the two versions alone, so it can be cached by them.

import { crc32 } from "node:zlib";
import { unique } from "../../core/collections.ts";
import { functionAround, headingAbove, indentOf, isChoreLine, namesDeclaredIn } from "./declarations.ts";
import { beyondLayout, type Hunk, hunksBetween, squeezed, wordyLines } from "./hunks.ts";
import { wordsInName } from "./words.ts";

export interface Patch {
  /** Marks of the lines that it removes, and of those that it adds and the file had nowhere. */
  removed: number[];
  added: number[];
  /** Marks of the lines that say where it is: those that it removes, and those next to a change. */
  whereabouts: number[];
  /** The functions, or the sections of prose, that it changes. */
  scopes: string[];
  /** What it declares, and the file did not have. */
  names: string[];
  /** Of the identifiers that it brings in or does away with. */
  words: string[];
  /** The words that it brings into a file which did not have them. */
  news: string[];
  /** Whether it changes only spaces, quotes, separators, brackets and the order of lines. */
  isLayout: boolean;
}

const MOST_HUNKS = 60;
const MOST_LINES = 400;
const MOST_WORDS = 400;
const MOST_NEWS = 100;
const FEW_LINES = 2;

const BANNER =
  /@generated\b|\bdo not (?:edit|modify)\b|\b(?:auto-?|automatically )generated (?:by|file|code)|\b(?:file|code) (?:is |was )?(?:auto-?)?generated\b/i;
const IDENTIFIER = /[A-Za-z_\u00c0-\uffff][\w\u00c0-\uffff]*(?:-[A-Za-z]\w*)*|\d[\d.]*\d/g;

export const markOf = (line: string): number => crc32(squeezed(line)) >>> 2;

export const isProse = (path: string): boolean =>
  /\.(md|mdx|markdown|rst|txt|adoc|asciidoc|org|tex|inc|\w*doc)$/i.test(path);

export function patchBetween(before: string, after: string, isText: boolean): Patch | "generated" {
  if (BANNER.test((after || before).slice(0, 400))) return "generated";
  const old = wordyLines(before);
  const all = hunksBetween(old, wordyLines(after));
  const hunks = all.flatMap(beyondLayout).slice(0, MOST_HUNKS);
  if (hunks.length === 0 && before && after) return layoutPatch(all);

  const placed = isText ? hunks : hunks.filter(({ removed, added }) => ![...removed, ...added].every(isChoreLine));
  const removed = placed.flatMap((hunk) => hunk.removed).slice(0, MOST_LINES);
  const added = placed.flatMap((hunk) => hunk.added).slice(0, MOST_LINES);
  const known = new Set(added.length > 0 ? old : []);
  const [gone, come] = [identifiersIn(removed), identifiersIn(added)];
  const brought = [...come].filter((name) => !gone.has(name)).slice(0, MOST_WORDS);
  const dropped = [...gone].filter((name) => !come.has(name)).slice(0, MOST_WORDS);
  const scopes = after
    ? unique(placed.flatMap((hunk) => (isText ? headingAbove : functionAround)(old, hunk) ?? []))
    : [];
  const lowered = before.toLowerCase();
  return {
    removed: unique(removed.map(markOf)),
    added: unique(added.filter((line) => !known.has(line)).map(markOf)),
    whereabouts: unique(
      placed
        .flatMap((hunk) => [...hunk.removed, ...linesBeside(old, hunk, isText)])
        .slice(0, MOST_LINES)
        .map(markOf),
    ),
    scopes,
    names: unique(namesDeclaredIn(added)).filter((name) => !before.includes(name)),
    words: [...brought, ...dropped].flatMap(wordsInName).slice(0, MOST_WORDS),
    news: before
      ? unique(brought.flatMap(wordsInName))
          .slice(0, MOST_NEWS)
          .filter((word) => !lowered.includes(word) && !/^\d/.test(word))
      : [],
    isLayout: false,
  };
}

/** A line or two that only gain a comma are somebody's fix. Its marks meet only those of another such fix. */
function layoutPatch(hunks: readonly Hunk[]): Patch {
  const touched = hunks.flatMap(({ removed }) => removed);
  const lines = touched.length > FEW_LINES ? [] : touched.map((line) => -markOf(line));
  const words = lines.length > 0 ? [...identifiersIn(touched)].flatMap(wordsInName).slice(0, MOST_WORDS) : [];
  return { removed: [], added: [], whereabouts: lines, scopes: [], names: [], words, news: [], isLayout: true };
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
