// What a decision says of itself: its title, status, date and the like.

import {
  ANY_HEADING,
  codeIn,
  HEADING_MARK,
  isUnderlined,
  LONGEST_LINE,
  type Outline,
  UNDERLINE,
} from "./decision-text.ts";

/** A comment, or what AsciiDoc puts before a block. */
const UNSEEN = /^\s*(<!--|\/\/|\[\[.*\]\]\s*$|\[[.#%][^\]]*\]\s*$|(ifn?def|endif|include)::)/;

/** "Use queues", from "# ADR-0044: Use queues". */
export function titleOf(outline: Outline): string | undefined {
  const unquoted = (text: string) =>
    text.replace(/^(["'])(.*)\1$/, (_, quote, inner: string) =>
      quote === '"' ? inner.replace(/\\(["\\])/g, "$1") : inner.replaceAll("''", "'"),
    );
  const given = stated(outline, /^(doc)?title$/i)[0]?.value;
  const heading = outline.lines[outline.heading]?.replace(HEADING_MARK, "") ?? (given && unquoted(given));
  return heading
    ?.slice(0, LONGEST_LINE)
    .replace(
      /^\[?((?:[\w-]*adr[\w]*?|decision)[-_ #]*\d+[a-z]?\]?[\s.:：—–-]*|\d+[a-z]?\]?\s*([.:—–-]\s+|：)|0\d+\s+)/i,
      "",
    )
    .trim();
}

/** A labelled value, with what stands before and after it on its line. */
export interface Field {
  label: string;
  before: string;
  value: string;
  after: string;
}

const FIELD =
  /^(\s*(?:[-*|:>]\s*)?[*_]*(\p{L}[\p{L}\d _()/-]{0,30}?)[*_]*\s*(?:::?|[|：=])(?:[*_]+(?=\s|$))?\s*)(.*?)(\s*(?:(?:\||<br>|\\|\s\+)\s*)?)$/u;

/** "Status: Accepted", "- **Status:** Accepted", ":status: accepted", "Status:: Accepted", "| Status | Accepted |". */
export function fieldOn(line: string): Field | undefined {
  const [, before = "", label, value = "", after = ""] = (line.length <= LONGEST_LINE && FIELD.exec(line)) || [];
  return label === undefined ? undefined : { label, before, value, after };
}

export const IS_STATUS = /^status$/i;
export const IS_DATE =
  /^((decision|creation|proposal)[-_ ]?)?date([-_ ](proposed|created))?$|^(created|revdate|(last[-_ ]?)?(updated|modified))([-_ ]?(at|on))?$/i;

export const isTableRule = (line = ""): boolean => /^\s*\|[-=:| ]+$/.test(line);

/** Where the line at `index` is the row below a table's labels, each of its cells. */
export function columnsOn(lines: readonly string[], index: number): Field[] {
  const [header = "", rule, row = ""] = index < 2 ? [] : lines.slice(index - 2, index + 1);
  const [labels, cells] = [header.split("|").map((cell) => cell.replace(/^[\s*]+|[\s*]+$/g, "")), row.split("|")];
  const isLabel = (label: string) => IS_STATUS.test(label) || IS_DATE.test(label);
  // "| Status | Accepted |" may head a table that has a field on each line.
  const isAcross = labels.length > 4 ? labels.some(isLabel) : isLabel(labels[2] ?? "");
  if (!isTableRule(rule) || !isAcross || cells.length !== labels.length || header.length > LONGEST_LINE) return [];
  return cells.slice(1, -1).map((cell, at) => ({
    label: labels[at + 1] ?? "",
    before: `${cells.slice(0, at + 1).join("|")}| `,
    value: cell.trim(),
    after: ` |${cells.slice(at + 2).join("|")}`,
  }));
}

/** How far down a decision still describes itself. */
const OPENING = 60;

/** Each place near the top that gives a value for a label: on its line, or else as the first line of such a section. */
export function stated({ lines }: Outline, label: RegExp): (Field & { index: number })[] {
  const code = codeIn(lines.slice(0, OPENING));
  const start = lines.slice(0, OPENING).map((line, index) => (code.has(index) ? "```" : line));
  const labelled = start.flatMap((line, index) => {
    const columns = columnsOn(start, index);
    const fields = columns.length > 0 ? columns : columnsOn(start, index + 2).length > 0 ? [] : [fieldOn(line)];
    return fields.flatMap((field) => (field?.value && label.test(field.label) ? { ...field, index } : []));
  });
  const below = start.flatMap((line, at) => {
    // A heading, or the cell of an AsciiDoc table.
    const name = line.length <= LONGEST_LINE ? line.replace(/^(#+|=+|h?\|)?[\s*]*|[\s:*]*$/g, "") : "";
    if (!label.test(name)) return [];
    const index = start.findIndex(
      (each, next) => next > at && each.trim() !== "" && !UNDERLINE.test(each) && !UNSEEN.test(each),
    );
    const [, before = "", value = ""] = /^(\|\s*)?(.*)/.exec(start[index]?.trim() ?? "") ?? [];
    const isNext =
      code.has(index) ||
      ANY_HEADING.test(value) ||
      isUnderlined(start, index) ||
      (at > 0 && line.includes(":") && fieldOn(value));
    return value && !isNext ? { label: name, before, value, after: "", index } : [];
  });
  return [...labelled, ...below.filter(({ index }) => !labelled.some((each) => each.index === index))];
}

/** Its first word, which is what a list has room for: "accepted", "superseded". */
export function statusIn(outline: Outline): string | undefined {
  // AsciiDoc gives a word its colour as [.green]#Accepted#.
  const status = stated(outline, IS_STATUS)[0]?.value.replace(/\[[^\]]*\](?=[#*])/g, "");
  return /\p{L}+/u.exec(status ?? "")?.[0].toLowerCase();
}
