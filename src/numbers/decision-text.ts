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
const HEADING_MARK = /^(#{1,2}|=) +/;
const SECTION = /^\W*(status|context|decision|summary|problem|background)( and .*)?\s*$/i;

export function outlineOf(text: string): Outline {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  // Where line ends are mixed, each CR stays on its line.
  const lineEnd = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
  const lines = text.slice(mark.length).split(lineEnd);
  const bodyStart =
    lines[0]?.trim() === "---" ? lines.findIndex((line, index) => index > 0 && line.trim() === "---") + 1 : 0;
  const first = lines.findIndex(
    (line, index) =>
      index >= bodyStart && (HEADING_MARK.test(line) || (/\p{L}/u.test(line) && isUnderlined(lines, index))),
  );
  // A decision whose title is in its front matter, or nowhere, opens with a section.
  const line = lines[first] ?? "";
  const hasTitleAbove = lines.slice(0, bodyStart).some((each) => /^title:/i.test(each));
  const isSection = !/^[#=] /.test(line) && (SECTION.test(line) || (hasTitleAbove && line.startsWith("##")));
  return { lines, bodyStart, heading: isSection ? -1 : first, join: (edited) => mark + edited.join(lineEnd) };
}

export const isUnderlined = (lines: readonly string[], index: number): boolean =>
  !HEADING_MARK.test(lines[index] ?? "") && UNDERLINE.test(lines[index + 1] ?? "");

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
  const heading = outline.lines[outline.heading]?.replace(HEADING_MARK, "") ?? frontMatterValue(outline, "title");
  return heading
    ?.slice(0, LONGEST_LINE)
    .replace(/^\[?([\w-]*adr[\w]*?[-_ #]*\d+[a-z]?\]?[\s.:—–-]*|\d+[a-z]?\]?\s*[.:—–-]\s+)/i, "")
    .trim();
}

const STATUS_LINE = /^(\s*(?:[-*|:]\s*)?[*_]*status[*_]*\s*[:|](?:[*_]+(?=\s))?\s*)(.*?)(\s*(?:\|\s*)?)$/i;
const STATUS_HEADING = /^(#+|=+)?\s*status\s*$/i;

/** The line that states the status, and what stands before and after the status on it. */
export function statusLineOf({
  lines,
}: Outline): { index: number; before: string; status: string; after: string } | undefined {
  const start = lines.slice(0, 60);
  const labelled = start.findIndex((line) => line.length <= LONGEST_LINE && STATUS_LINE.exec(line)?.[2]);
  const [, before = "", status = "", after = ""] = STATUS_LINE.exec(start[labelled] ?? "") ?? [];
  if (labelled !== -1) return { index: labelled, before, status, after };
  const section = start.findIndex((line) => STATUS_HEADING.test(line));
  const index =
    section === -1 ? -1 : start.findIndex((line, at) => at > section && line.trim() !== "" && !UNDERLINE.test(line));
  const line = start[index];
  return line === undefined || HEADING_MARK.test(line)
    ? undefined
    : { index, before: "", status: line.trim(), after: "" };
}

/** Its first word, which is what a list has room for: "accepted", "superseded". */
export const statusIn = (outline: Outline): string | undefined =>
  /\p{L}+/u.exec(statusLineOf(outline)?.status ?? "")?.[0].toLowerCase();
