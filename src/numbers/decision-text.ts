/** The text of a decision, as lines without their ends, and where its parts are. */
export interface Outline {
  lines: string[];
  /** The first line after the front matter. */
  bodyStart: number;
  /** The line of its title; -1 when it has none. */
  heading: number;
  /** Puts lines together again with the line ends and byte-order mark that the text had. */
  join(lines: readonly string[]): string;
}

const UNDERLINE = /^(={3,}|-{3,}|#{3,}|\*{3,})\s*$/;
const HEADING_MARK = /^(#{1,2}|={1,2}) +/;
const ANY_HEADING = /^(#+|=+) +/;
/** A comment, or what AsciiDoc puts before a block. */
const UNSEEN = /^\s*(<!--|\/\/|\[\[.*\]\]\s*$|\[[.#%][^\]]*\]\s*$|(ifn?def|endif|include)::)/;
const SECTION = /^\W*(status|context|decision|summary|problem|background)( and .*)?\s*$/i;

export function outlineOf(text: string): Outline {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  // Where line ends are mixed, each CR stays on its line.
  const lineEnd = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
  const lines = text.slice(mark.length).split(lineEnd);
  const bodyStart =
    lines[0]?.trim() === "---" ? lines.findIndex((line, index) => index > 0 && line.trim() === "---") + 1 : 0;
  let isInComment = false;
  const first = lines.findIndex((line, index) => {
    if (/^\/{4,}\s*$/.test(line)) isInComment = !isInComment;
    return index >= bodyStart && !isInComment && (HEADING_MARK.test(line) || isUnderlinedText(lines, index));
  });
  // A decision whose title is in its front matter, or nowhere, opens with a section.
  const line = lines[first] ?? "";
  const hasTitleAbove = lines.slice(0, bodyStart).some((each) => /^title:/i.test(each));
  const isSection = !/^[#=] /.test(line) && (SECTION.test(line) || (hasTitleAbove && /^(##|==)/.test(line)));
  return { lines, bodyStart, heading: isSection ? -1 : first, join: (edited) => mark + edited.join(lineEnd) };
}

export const isUnderlined = (lines: readonly string[], index: number): boolean =>
  !HEADING_MARK.test(lines[index] ?? "") && UNDERLINE.test(lines[index + 1] ?? "");

const isUnderlinedText = (lines: readonly string[], index: number): boolean =>
  /\p{L}/u.test(lines[index] ?? "") && isUnderlined(lines, index);

export interface Section {
  /** The line of its heading, and the first after that heading. */
  index: number;
  start: number;
  name: string;
  /** What shows its level: "##", or the letter that underlines it. */
  mark: string;
}

/** Every heading below the title, outside blocks of code. */
export function sectionsOf({ lines, bodyStart, heading }: Outline): Section[] {
  let isInCode = false;
  return lines.flatMap((line, index) => {
    if (/^\s*(```|~~~)/.test(line)) isInCode = !isInCode;
    if (index < bodyStart || index <= heading || isInCode || line.length > LONGEST_LINE) return [];
    const mark = ANY_HEADING.exec(line)?.[1];
    if (mark) return { index, start: index + 1, name: line.replace(ANY_HEADING, "").trim(), mark };
    const isHeading = isUnderlinedText(lines, index) && !/^[[.:|]/.test(line) && !lines[index - 1]?.trim();
    return isHeading ? { index, start: index + 2, name: line.trim(), mark: lines[index + 1]?.charAt(0) ?? "" } : [];
  });
}

/** Fits the rules above and below an underlined heading to its text: reStructuredText refuses shorter ones. */
export function withHeading(lines: readonly string[], heading: number): string[] {
  if (heading === -1 || !isUnderlined(lines, heading)) return [...lines];
  const [text = "", rule = ""] = lines.slice(heading, heading + 2);
  // Most letters from U+1100 on take two columns, and a rule that is too long does no harm.
  const columns = text.trimEnd().replace(/[\u1100-\uffff]/g, "  ").length;
  const fitted = rule.replace(/^\S+/, rule.charAt(0).repeat(Math.max(3, columns)));
  return lines.map((line, index) => (Math.abs(index - heading) === 1 && line === rule ? fitted : line));
}

function frontMatterValue({ lines, bodyStart }: Outline, key: string): string | undefined {
  const line = lines.slice(0, bodyStart).find((each) => each.toLowerCase().startsWith(`${key}:`));
  return line
    ?.slice(key.length + 1)
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
}

/** Neither a title nor a status is longer, which keeps the patterns below quick on any file. */
const LONGEST_LINE = 300;

/** "Use queues", from "# ADR-0044: Use queues". */
export function titleOf(outline: Outline): string | undefined {
  const heading =
    outline.lines[outline.heading]?.replace(HEADING_MARK, "") ??
    frontMatterValue(outline, "title") ??
    stated(outline, /^(doc)?title$/i)[0]?.value;
  return heading
    ?.slice(0, LONGEST_LINE)
    .replace(/^\[?((?:[\w-]*adr[\w]*?|decision)[-_ #]*\d+[a-z]?\]?[\s.:—–-]*|\d+[a-z]?\]?\s*[.:—–-]\s+)/i, "")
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
  /^(\s*(?:[-*|:>]\s*)?[*_]*(\p{L}[\p{L}\d _()/-]{0,30}?)[*_]*\s*(?:::?|\|)(?:[*_]+(?=\s|$))?\s*)(.*?)(\s*(?:(?:\||<br>|\\|\s\+)\s*)?)$/u;

/** "Status: Accepted", "- **Status:** Accepted", ":status: accepted", "Status:: Accepted", "| Status | Accepted |". */
export function fieldOn(line: string): Field | undefined {
  const [, before = "", label, value = "", after = ""] = (line.length <= LONGEST_LINE && FIELD.exec(line)) || [];
  return label === undefined ? undefined : { label, before, value, after };
}

export const IS_STATUS = /^status$/i;
export const IS_DATE =
  /^((decision|creation|proposal)[-_ ]?)?date([-_ ](proposed|created))?$|^(created|revdate|(last[-_ ]?)?(updated|modified))([-_ ]?(at|on))?$/i;

/** How far down a decision still describes itself. */
const OPENING = 60;

/** Each place near the top that gives a value for a label: on its line, or else as the first line of such a section. */
export function stated({ lines }: Outline, label: RegExp): (Field & { index: number })[] {
  const start = lines.slice(0, OPENING);
  const labelled = start.flatMap((line, index) => {
    const field = fieldOn(line);
    return field?.value && label.test(field.label) ? { ...field, index } : [];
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
      ANY_HEADING.test(value) || isUnderlined(start, index) || (at > 0 && line.includes(":") && fieldOn(value));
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
