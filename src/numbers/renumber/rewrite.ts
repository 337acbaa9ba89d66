import { outlineOf, TITLE_KEY, withHeading } from "../decision-text.ts";
import { type Mention, mentionFinder, type NumberMove } from "./mentions.ts";

/** Changes the digits of one number, and never any other character of a line. */
export interface Rewriter {
  /** A line that this branch added. In an index, a number at its start is a document's; in code, names stay. */
  own(line: string, place: "prose" | "index" | "code"): string;
  /** Any other line: only a link to the document is certain to mean it, and the number that opens that link's row. */
  foreign(line: string): string;
  /** The document's own text, whose heading and front matter carry its number too. */
  document(text: string, isOwnLine: (line: string, index: number) => boolean): string;
  /** Whether a line still speaks of the old number. */
  mentions(line: string): boolean;
}

/** Whether a mention that no name or link settles means the document. */
type Rule = (mention: Mention, line: string) => boolean;

const opens =
  (lead: RegExp): Rule =>
  ({ form, index }, line) =>
    form === "alone" && index <= 20 && lead.test(line.slice(0, index));

const opensAHeading = opens(/^(?:title *[:=] *["']?)?[#=\s[]*$/i);
const opensARow = opens(/^[\s|*+>[-]*$/);
const opensATableRow = opens(/^\s*\|[\s*[]*$/);
/** The first cell of a row, or all that stands before the link in an item of a list. */
const labelsARow: Rule = ({ form, index, digits }, line) =>
  form !== "embedded" &&
  index <= 20 &&
  /^\s*[|*+-][\s*]*([a-z]+[-_ #]?)?$/i.test(line.slice(0, index)) &&
  /^[\s*:.—–-]*[|[]/.test(line.slice(index + digits.length, index + digits.length + 20));

const IDENTITY = /^[-*_|\s]*(?:id|number|num|adr|slug|nav_order|sidebar_position|weight|order)[*_ ]*[:|=]/i;
/** How far below the front matter a line such as "Number: 44" still describes the document. */
const PREAMBLE = 12;

export function rewriterFor(move: NumberMove): Rewriter {
  const mentionsIn = mentionFinder(move);
  const mayCite: Rule = ({ form }) => form === "citation";
  const isCitation: Rule = ({ form, isLoose }) => form === "citation" && !isLoose;
  const isPadded: Rule = ({ form, digits }) => form === "alone" && digits === move.written && digits.startsWith("0");
  const isIdentity: Rule = ({ form, digits }) => form !== "embedded" || digits === move.written;

  function rewrite(line: string, rules: readonly Rule[], mentions = mentionsIn(line)): string {
    let [result, position] = ["", 0];
    for (const mention of mentions) {
      const { index, digits, owner, renamed } = mention;
      if (owner ? owner === "rival" : !rules.some((rule) => rule(mention, line))) continue;
      const width = digits.startsWith("0") ? digits.replace(/[a-z]$/, "").length : 0;
      result += line.slice(position, index) + (renamed ?? move.to.padStart(width, "0"));
      position = index + digits.length;
    }
    return result + line.slice(position);
  }

  /** A line is about the first document that it names. */
  function own(line: string, place: "prose" | "index" | "code"): string {
    const mentions = mentionsIn(line).filter(({ isIdentifier }) => place !== "code" || !isIdentifier);
    const subject = mentions.find(({ form }) => form === "name")?.owner;
    if (subject) return rewrite(line, subject === "ours" ? [isCitation, isPadded, opensARow] : [], mentions);
    return rewrite(line, place === "index" ? [isCitation, isPadded, opensATableRow] : [isCitation], mentions);
  }

  function foreign(line: string): string {
    const mentions = mentionsIn(line);
    const isItsRow = mentions.find(({ form }) => form === "name")?.owner === "ours";
    return rewrite(line, isItsRow ? [labelsARow] : [], mentions);
  }

  function document(text: string, isOwnLine: (line: string, index: number) => boolean): string {
    const outline = outlineOf(text);
    const { bodyStart, heading } = outline;
    const lines = outline.lines.map((line, index) => {
      const isTitle = index === heading || (index < bodyStart && TITLE_KEY.test(line));
      if (isTitle) return rewrite(line, [mayCite, isPadded, opensAHeading]);
      if (index < bodyStart + PREAMBLE && IDENTITY.test(line)) return rewrite(line, [isIdentity]);
      return isOwnLine(line, index) ? own(line, "prose") : foreign(line);
    });
    const hasGrown = (lines[heading]?.length ?? 0) > (outline.lines[heading]?.length ?? 0);
    return outline.join(hasGrown ? withHeading(lines, heading) : lines);
  }

  return {
    own,
    foreign,
    document,
    mentions: (line) =>
      mentionsIn(line).some((each) => each.form === "name" || mayCite(each, line) || isPadded(each, line)),
  };
}
