// A row for a new decision in a folder's index, shaped like the last one there.

import { groupBy, unique } from "../../core/collections.ts";
import { outlineOf } from "../decision-text.ts";
import type { Document } from "../documents.ts";
import { type Draft, leadOf, statusLike } from "./draft.ts";

export interface Entry extends Draft {
  /** Its file's name, without the extension. */
  stem: string;
  status: string;
}

interface Row {
  index: number;
  document: Document;
}

const LONGEST_ROW = 2000;
const MARKER = /^\s*(?:[-*+.]+|\d+[.)])\s+/;
const CELL_END = /(?<!\\)\|/;
const STATUS =
  "proposed|draft|accepted|approved|adopted|active|decided|implemented|implementable|rejected|deprecated|superseded|withdrawn";
const DATE = String.raw`\d{4}-\d\d-\d\d`;

const isInTable = (line: string): boolean => !MARKER.test(line) && /^\s*\||\s\|\s/.test(line);
const spellingsOf = ({ stem }: Pick<Document, "stem">): string[] => unique([stem, encodeURI(stem)]);

/** The lines of a table, a list or a toctree that stand for a document, by its name or by their opening number. */
function rowsIn(lines: readonly string[], documents: readonly Document[]): Row[] {
  const byValue = groupBy(documents, ({ value }) => value);
  return lines.flatMap((line, index) => {
    if (line.length > LONGEST_ROW) return [];
    const [named] = [...line.matchAll(/\d+/g)]
      .flatMap(([digits]) => byValue.get(Number(digits)) ?? [])
      .filter((document) => spellingsOf(document).some((stem) => line.includes(stem)));
    const opening = line.replace(MARKER, "").replace(/^\s*\|\s*/, "");
    const [numbered] = byValue.get(Number(/\d+/.exec(opening)?.[0]))?.filter((each) => leadOf(opening, each)) ?? [];
    const isRow = isInTable(line) || MARKER.test(line);
    const isClear = isInTable(line) || /^\W*(0|\p{L})/u.test(opening);
    const document = isRow
      ? numbered && isClear && numbered.value !== named?.value
        ? numbered
        : named
      : /^\s*\S+\s*$/.test(line) && named;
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

/** Undefined where `text` is no index of `documents`, and only mentions some. */
export function withRow(
  text: string,
  documents: readonly Document[],
  entry: Entry,
  superseded?: Document,
): string | undefined {
  const { lines, join } = outlineOf(text);
  const rows = rowsIn(lines, documents);
  const newest = Math.max(...rows.map(({ document }) => document.value));
  const listed = new Set(rows.map(({ document }) => document)).size;
  if (listed * 2 <= documents.length && !(listed > 1 && newest === documents.at(-1)?.value)) return undefined;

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
  const header = block.start < first.index ? (lines[block.start] ?? "").split(CELL_END) : [];
  const isAligned = lines[model.index - 1]?.length === line.length;
  const row = isInTable(line)
    ? tableRow(line, header, model.document, entry, isAligned)
    : listRow(line, model.document, entry);

  const old = block.rows.find(({ document }) => document === superseded);
  const marked = old ? lines.with(old.index, asSuperseded(lines[old.index] ?? "")) : lines;
  // A list may go on with what is no decision.
  const after = lines.findIndex(
    (each, index) => index > last.index && (index >= block.end || (MARKER.test(each) && !/^\s|\d/.test(each))),
  );
  return join(marked.toSpliced(isDescending ? first.index : after === -1 ? block.end : after, 0, row));
}

const asSuperseded = (line: string): string =>
  line.replace(new RegExp(String.raw`(?<=\|\s*)(${STATUS})(\s*)(?=\||$)`, "i"), (whole, word: string, gap: string) =>
    (statusLike(word, "superseded") + gap.slice(0, 1)).padEnd(whole.length),
  );

/** Markdown, AsciiDoc and reStructuredText. Each captures what stands before the label, the label, and what follows. */
const LINKS = [
  /(\[)((?:[^[\]]|\[[^[\]]*\])*)(\]\((?:[^()]|\([^()]*\))*\))/g,
  /((?:link|xref):[^\s[]+\[)([^\]]*)(\])/g,
  /(`)([^`<]*?)( <[^>]*>`)/g,
];

const escaped = (title: string): string => title.replace(/[|[\]<`\\]/g, "\\$&");

/** A cell, or an item of a list, that has the document's number or a link to it. Undefined for any other. */
function reworded(text: string, model: Document, entry: Entry): { text: string; hasTitle: boolean } | undefined {
  const isNamedIn = (part: string) => spellingsOf(model).some((stem) => part.includes(stem));
  const renamed = (part: string) => {
    const name = /\s/.test(entry.stem) && !part.includes(model.stem) ? encodeURI(entry.stem) : entry.stem;
    return spellingsOf(model).reduce((each, stem) => each.replace(stem, () => name), part.replace(/#[^\s)[>]*/, ""));
  };
  let hasTitle = false;
  const titled = (rest: string) => {
    const isFirst = !hasTitle && /\p{L}/u.test(rest);
    hasTitle ||= isFirst;
    return isFirst
      ? (/^[\s*_:—–-]*/.exec(rest)?.[0] ?? "") + escaped(entry.title) + (/[*_]*$/.exec(rest)?.[0] ?? "")
      : /\p{L}/u.test(rest)
        ? ""
        : rest;
  };
  const worded = (part: string) => {
    const lead = leadOf(part, model);
    return isNamedIn(part) ? renamed(part) : (lead?.renumbered(entry) ?? "") + titled(lead?.rest ?? part);
  };
  const link = LINKS.flatMap((pattern) => [...text.matchAll(pattern)]).find(([whole]) => isNamedIn(whole));
  if (!link) return leadOf(text, model) || isNamedIn(text) ? { text: worded(text), hasTitle } : undefined;
  const [whole, opening = "", label = "", closing = ""] = link;
  const [before, after] = [text.slice(0, link.index), text.slice(link.index + whole.length)];
  const start = leadOf(before, model) ? worded(before) : before;
  const name = /^\W*(link|view|read|open|doc(ument)?|file|here)\W*$/i.test(label) ? label : worded(label);
  return { text: start + renamed(opening) + name + renamed(closing) + titled(after), hasTitle };
}

function tableRow(line: string, header: readonly string[], model: Document, entry: Entry, isAligned: boolean): string {
  const cells = line.split(CELL_END);
  const isEdge = (index: number) => (index === 0 || index === cells.length - 1) && !cells[index]?.trim();
  const parts = cells.map((cell, index) => {
    const [text, heading = ""] = [cell.trim(), header[index]];
    if (new RegExp(`^\\W*${DATE}`).test(text) || /\bdate\b/i.test(heading))
      return { text: entry.date, hasTitle: false };
    if (/status|state/i.test(heading) || new RegExp(`^\\P{L}*(${STATUS})\\P{L}*$`, "iu").test(text))
      return { text: statusLike(text, entry.status), hasTitle: false };
    return reworded(text, model, entry) ?? (/^[-—–]$/.test(text) ? { text, hasTitle: false } : undefined);
  });
  const open = parts.flatMap((part, index) => (part || isEdge(index) ? [] : index));
  const column = open.find((index) => /title|decision|name|subject|topic/i.test(header[index] ?? "")) ?? open[0];
  const titleAt = parts.some((part) => part?.hasTitle) ? undefined : column;
  return cells
    .map((cell, index) => {
      if (isEdge(index)) return cell;
      const [left = "", right = ""] = [/^\s?/, /\s?$/].map((gap) => gap.exec(cell)?.[0]);
      const text = left + (index === titleAt ? escaped(entry.title) : (parts[index]?.text ?? "")) + right;
      return isAligned && right === " " ? text.padEnd(cell.length) : text;
    })
    .join("|");
}

function listRow(line: string, model: Document, entry: Entry): string {
  const marker = MARKER.exec(line)?.[0] ?? /^\s*/.exec(line)?.[0] ?? "";
  const item = line.slice(marker.length).trimEnd();
  const ending =
    new RegExp(
      String.raw`(?:(?:\s[—–-]|,|:|(?=\s[([*_\x60]))\s[([*_\x60]*(?:${STATUS}|${DATE})[)\]*_\x60]*){1,2}$`,
      "i",
    ).exec(item)?.[0] ?? "";
  const text = reworded(item.slice(0, item.length - ending.length), model, entry)?.text ?? "";
  const renewed = ending
    .replace(new RegExp(DATE), entry.date)
    .replace(new RegExp(STATUS, "i"), (word) => statusLike(word, entry.status));
  // A list may count by itself, with "1." on every line.
  const next = marker.replace(/\d+/, (digits) =>
    Number(digits) === model.value
      ? String(Number(entry.number)).padStart(digits.length, "0")
      : digits === "1"
        ? digits
        : String(Number(digits) + 1),
  );
  return next + text + renewed + line.slice(marker.length + item.length);
}
