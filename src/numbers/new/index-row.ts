// A row for a new decision in a folder's index, shaped like the last one there.

import { unique } from "../../core/collections.ts";
import type { Document } from "../documents.ts";
import { type Draft, leadOf, statusLike } from "./draft.ts";

export interface Entry extends Draft {
  /** Its file's name, without the extension. */
  stem: string;
  status: string;
}

export const MARKER = /^\s*(?:[-*+.]+|\d+[.)])\s+/;
export const CELL_END = /(?<!\\)\|/;
const STATUS =
  "proposed|draft|accepted|approved|adopted|active|decided|implemented|implementable|rejected|deprecated|superseded|withdrawn";
const DATE = String.raw`\d{4}-\d\d-\d\d`;

export const isInTable = (line: string): boolean => !MARKER.test(line) && /^\s*\|(?!===)|\s\|\s/.test(line);
export const spellingsOf = ({ stem }: Pick<Document, "stem">): string[] => unique([stem, encodeURI(stem)]);

export const asSuperseded = (line: string): string =>
  line.replace(new RegExp(String.raw`(?<=\|\s*)(${STATUS})(\s*)(?=\||$)`, "i"), (whole, word: string, gap: string) =>
    (statusLike(word, "superseded") + gap.slice(0, 1)).padEnd(whole.length),
  );

/** Markdown, AsciiDoc, reStructuredText and a toctree. Each captures what stands before the label, the label, and what follows. */
const LINKS = [
  /(\[)((?:[^[\]]|\[[^[\]]*\])*)(\]\((?:[^()]|\([^()]*\))*\))/g,
  /((?:link|xref):[^\s[]+\[)([^\]]*)(\])/g,
  /(`)([^`<]*?)( <[^>]*>`)/g,
  /^()([^`<]*?)( <[^>]*>)$/g,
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
    if (!/\p{L}/u.test(rest)) return rest;
    if (hasTitle) return "";
    hasTitle = true;
    return (/^[\s*_:—–-]*/.exec(rest)?.[0] ?? "") + escaped(entry.title) + (/[*_]*$/.exec(rest)?.[0] ?? "");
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

export function tableRow(
  line: string,
  header: readonly string[],
  model: Document,
  entry: Entry,
  isAligned: boolean,
): string {
  const cells = line.split(CELL_END);
  const isEdge = (index: number) => (index === 0 || index === cells.length - 1) && !cells[index]?.trim();
  const parts = cells.map((cell, index) => {
    const [text, heading = ""] = [cell.trim(), header[index]];
    const isDay = new RegExp(`^\\W*${DATE}`).test(text) || /^(\d\d?\W+\w+|\w+\W+\d\d?)\W+(19|20)\d\d$/.test(text);
    if (isDay || /\bdate\b/i.test(heading)) return { text: entry.date, hasTitle: false };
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

export function listRow(line: string, model: Document, entry: Entry): string {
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
  const counted = (digits: string) => (digits === "1" ? digits : String(Number(digits) + 1));
  const next = marker.replace(/\d+/, (digits) =>
    Number(digits) === model.value ? String(Number(entry.number)).padStart(digits.length, "0") : counted(digits),
  );
  return next + text + renewed + line.slice(marker.length + item.length);
}
