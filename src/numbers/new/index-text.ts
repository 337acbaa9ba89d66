// Where a new decision's row belongs in a folder's index.

import { groupBy } from "../../core/collections.ts";
import { outlineOf, sectionsOf } from "../decision-text.ts";
import type { Document } from "../documents.ts";
import { leadOf } from "./draft.ts";
import { asSuperseded, CELL_END, type Entry, isInTable, listRow, MARKER, spellingsOf, tableRow } from "./index-row.ts";

interface Row {
  index: number;
  document: Document;
}

const LONGEST_ROW = 2000;

/** The lines of a table, a list or a toctree that stand for a document, by its name or by their opening number. */
function rowsIn(lines: readonly string[], documents: readonly Document[]): Row[] {
  const byValue = groupBy(documents, ({ value }) => value);
  return lines.flatMap((line, index) => {
    const [named] = [...line.matchAll(/\d+/g)]
      .flatMap(([digits]) => byValue.get(Number(digits)) ?? [])
      .filter((document) => spellingsOf(document).some((stem) => line.includes(stem)));
    const opening = line.replace(MARKER, "").replace(/^\s*\|\s*/, "");
    const [numbered] = byValue.get(Number(/\d+/.exec(opening)?.[0]))?.filter((each) => leadOf(opening, each)) ?? [];
    if (!isInTable(line) && !MARKER.test(line))
      return named && /^\s*\S+\s*$|^\s+\S.* <\S+>\s*$/.test(line) ? { index, document: named } : [];
    const isClear = isInTable(line) || /^\W*(0|\p{L})/u.test(opening);
    const document = numbered && isClear && numbered.value !== named?.value ? numbered : named;
    return document ? { index, document } : [];
  });
}

/** The lines around `index` that belong to one table or list. */
function blockAround(lines: readonly string[], index: number): [start: number, end: number] {
  const goesOn = (line = "") =>
    isInTable(lines[index] ?? "") ? isInTable(line) : MARKER.test(line) || /^\s+\S/.test(line);
  let [start, end] = [index, index + 1];
  while (goesOn(lines[start - 1])) start--;
  while (goesOn(lines[end])) end++;
  return [start, end];
}

/** Each row as a model: with its links spelled out where they are references, and not struck out. */
function plainly(lines: readonly string[]): string[] {
  const definitions = lines.map((line) => /^\[([^\]]{1,100})\]:\s*(\S+)/.exec(line));
  const targets = new Map(definitions.flatMap((found) => (found ? [[found[1]?.toLowerCase(), found[2]]] : [])));
  return lines.map((line, index) =>
    definitions[index] || line.length > LONGEST_ROW
      ? ""
      : line
          .replaceAll("~~", "")
          .replace(/\[([^[\]]*)\](?:\[([^[\]]*)\])?(?![(])/g, (link, label: string, name?: string) => {
            const target = targets.get((name || label).toLowerCase());
            return target ? `[${label}](${target})` : link;
          }),
  );
}

/** Where the index has a part for each status, the rows of the part that a proposal belongs in. */
function forProposals(rows: readonly Row[], sections: readonly { index: number; name: string }[]): readonly Row[] {
  const isUnder = (words: RegExp) => (row: Row) =>
    words.test(sections.findLast(({ index }) => index < row.index)?.name ?? "");
  const isClosed = isUnder(/^\W*(rejected|superseded|deprecated|withdrawn|archived?)\b/i);
  return (
    [rows.filter(isUnder(/^\W*(proposed|drafts?)\b/i)), rows.filter((row) => !isClosed(row))].find(
      (some) => some.length > 0,
    ) ?? []
  );
}

/** Undefined where `text` is no index of `documents`, and only mentions some. */
export function withRow(
  text: string,
  documents: readonly Document[],
  entry: Entry,
  superseded?: Document,
): string | undefined {
  const outline = outlineOf(text);
  const lines = plainly(outline.lines);
  const all = rowsIn(lines, documents);
  const listed = new Set(all.map(({ document }) => document));
  if (listed.size * 2 <= documents.length && !(listed.size > 1 && listed.has(documents.at(-1) as Document)))
    return undefined;
  const rows = forProposals(all, sectionsOf({ ...outline, heading: -1 }));
  const newest = Math.max(...rows.map(({ document }) => document.value));

  // Of several tables or lists that have the newest decision, the longest is the index.
  const [block] = rows
    .filter(({ document }) => document.value === newest)
    .map(({ index }) => {
      const [start, end] = blockAround(lines, index);
      return { start, end, rows: rows.filter((row) => row.index >= start && row.index < end) };
    })
    .sort((one, other) => other.rows.length - one.rows.length);
  const [first, last] = [block?.rows[0], block?.rows.at(-1)];
  if (!block || !first || !last) return undefined;
  const isDescending = first.document.value === newest && last.document.value < newest;
  const model = isDescending ? first : last;
  const line = lines[model.index] ?? "";
  // AsciiDoc may give each cell a line, and then this is not the whole row.
  if (/^\|[^|]*$/.test(line)) return undefined;
  const header = block.start < first.index ? (lines[block.start] ?? "").split(CELL_END) : [];
  const isAligned = lines[model.index - 1]?.length === line.length;
  const row = isInTable(line)
    ? tableRow(line, header, model.document, entry, isAligned)
    : listRow(line, model.document, entry);

  const old = all.find(({ document }) => document === superseded);
  const marked = outline.lines.map((each, index) => (index === old?.index ? asSuperseded(each) : each));
  // A list may go on with what is no decision.
  const after = lines.findIndex(
    (each, index) => index > last.index && (index >= block.end || (MARKER.test(each) && !/^\s|\d/.test(each))),
  );
  return outline.join(marked.toSpliced(isDescending ? first.index : after === -1 ? block.end : after, 0, row));
}
