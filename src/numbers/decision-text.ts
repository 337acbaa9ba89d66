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

export const UNDERLINE = /^(={3,}|-{3,}|#{3,}|\*{3,})\s*$/;
export const HEADING_MARK = /^(#{1,2}|={1,2}) +/;
export const ANY_HEADING = /^(#+|=+) +/;
/** In YAML, or in TOML. */
export const TITLE_KEY = /^title\s*[:=]\s*/i;
const SECTION = /^\W*(status|context|decision|summary|problem|background)( and .*)?\s*$/i;

export function outlineOf(text: string): Outline {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  // Where line ends are mixed, each CR stays on its line.
  const lineEnd = /(?<!\r)\n/.test(text) ? "\n" : (/\r\n/.exec(text) ?? /\r/.exec(text) ?? ["\n"])[0];
  const lines = text.slice(mark.length).split(lineEnd);
  const fence = /^(---|\+\+\+)\s*$/.exec(lines[0] ?? "")?.[1];
  const bodyStart = fence ? lines.findIndex((line, index) => index > 0 && line.trim() === fence) + 1 : 0;
  let isInComment = false;
  const first = lines.findIndex((line, index) => {
    if (/^\/{4,}\s*$/.test(line)) isInComment = !isInComment;
    return index >= bodyStart && !isInComment && (HEADING_MARK.test(line) || isUnderlinedText(lines, index));
  });
  // A decision whose title is in its front matter, or nowhere, opens with a section.
  const line = lines[first] ?? "";
  const hasTitleAbove = lines.slice(0, bodyStart).some((each) => TITLE_KEY.test(each));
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
  const code = codeIn(lines);
  return lines.flatMap((line, index) => {
    if (index < bodyStart || index <= heading || code.has(index) || line.length > LONGEST_LINE) return [];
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

/** Neither a title nor a status is longer, which keeps the patterns for them quick on any file. */
export const LONGEST_LINE = 300;

/** The lines of fenced code. */
export function codeIn(lines: readonly string[]): Set<number> {
  let isInCode = false;
  return new Set(
    lines.flatMap((line, index) => {
      const isFence = /^\s*(```[^`]*|~~~\w*\s*)$/.test(line);
      if (isFence) isInCode = !isInCode;
      return isInCode || isFence ? index : [];
    }),
  );
}
