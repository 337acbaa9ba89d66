import { parseNumberedName } from "../../core/numbered-name.ts";
import { escapeRegExp } from "../../core/text.ts";

/** One document's move, as far as text is concerned. */
export interface NumberMove {
  /** Without padding. */
  from: string;
  to: string;
  /** As the file name has it. */
  written: string;
  /** The words that cite a document of this sequence: "adr", "rfc", "spec". */
  words: readonly string[];
  /** The names of its files and folders without their extensions, old and new. */
  names: ReadonlyMap<string, string>;
  /** Whether one of those names, written after this folder, is its own and not another folder's. */
  leadsHere(folder: string): boolean;
}

/** One place where a line has the number. */
export interface Mention {
  index: number;
  /** As the line has it: "44", "0044". */
  digits: string;
  /** In a file's name, after a word that cites ("ADR 44"), on its own, or inside something else (a date, "1.44"). */
  form: "name" | "citation" | "alone" | "embedded";
  /** Whether a program would read it as one name with the word before it: "adr2", "ADR_2". */
  isIdentifier?: boolean;
  /** Whether it is as likely an item of some list: "Decision 6", in a folder that writes 0006. */
  isLoose?: boolean;
  /** Whose it certainly is: a name says so, and so does the target of the link that it labels. */
  owner: "ours" | "rival" | undefined;
  /** In one of our names, what the new name has in its place. */
  renamed?: string;
}

// Time stays linear in the line: a link ends where the next could begin, and the rest look no further than this.
const REACH = 256;
const LINK = /\[([^[\]]*)\]\([^()]*\)/g;
const REST_OF_A_NAME = /^(?:[-_][\p{L}\d%_-]+(?:[/)]|\.\p{L})|\.(?:mdx?|rst|adoc)\b)/u;
const NAME_GOES_ON = /^[-_]?[\p{L}\d]/u;
const WORD_ENDS = /[\p{L}\d]$/u;
const JOINED_BEFORE = /(?:[\p{L}.#-]|\d[,:/])$/u;
const JOINED_AFTER = /^(?:\p{L}|[.,]\d)/u;

/** Finds the number in a line, and says what each finding is. */
export function mentionFinder({ from, written, words, names, leadsHere }: NumberMove): (line: string) => Mention[] {
  const number = new RegExp(`(?<!\\d)0*${escapeRegExp(from)}(?!\\d)`, "g");
  const citing = new RegExp(`(?<=(?<![\\p{L}\\d])(?:${words.map(escapeRegExp).join("|")})s?[\\s#_:-]{0,3})`, "iuy");
  const spellings = [...names].flatMap(([old, next]) =>
    [String, encodeURI].map((spell) => {
      const { prefix = "", rest = "" } = parseNumberedName(old) ?? {};
      // A folder that is named by its number alone is told from that number by its slash.
      return { prefix: spell(prefix), rest: spell(rest) || "/", renamed: parseNumberedName(next)?.written ?? "" };
    }),
  );

  function mentionAt(line: string, index: number, digits: string): Mention {
    const end = index + digits.length;
    const [before, after] = [line.slice(Math.max(0, index - 2), index), line.slice(end, end + REACH)];
    const isOurs = ({ prefix, rest }: (typeof spellings)[number]) =>
      line.endsWith(prefix, index) &&
      line.startsWith(rest, end) &&
      !WORD_ENDS.test(line.charAt(index - prefix.length - 1)) &&
      (rest === "/" || !NAME_GOES_ON.test(line.slice(end + rest.length, end + rest.length + 3)));
    const ours = digits === written ? spellings.find(isOurs) : undefined;
    if (ours) {
      const start = index - ours.prefix.length;
      const folder =
        line
          .slice(Math.max(0, start - REACH), start)
          .split(/[\s"'`()<>[\]=]/)
          .at(-1) ?? "";
      const isHere = leadsHere(folder.slice(0, folder.lastIndexOf("/") + 1));
      return {
        index,
        digits,
        form: "name",
        ...(isHere ? { owner: "ours", renamed: ours.renamed } : { owner: "rival" }),
      };
    }
    if (digits === written && REST_OF_A_NAME.test(after)) return { index, digits, form: "name", owner: "rival" };
    citing.lastIndex = index;
    const isCited = citing.test(line);
    const isJoined = JOINED_AFTER.test(after) || (!isCited && (JOINED_BEFORE.test(before) || /^-\d/.test(after)));
    const form = isJoined ? "embedded" : isCited ? "citation" : "alone";
    const isLoose = digits !== written && /decisions?\W{0,3}$/i.test(line.slice(Math.max(0, index - 12), index));
    return { index, digits, form, isLoose, owner: undefined, isIdentifier: /\w$/.test(before) };
  }

  const within = (line: string, start: number, end: number) =>
    [...line.slice(start, end).matchAll(number)].map((match) => mentionAt(line, start + match.index, match[0]));

  return (line) => {
    if (!line.includes(from)) return [];
    const stretches: Mention[][] = [];
    let position = 0;
    for (const { 0: link, 1: label = "", index } of line.matchAll(LINK)) {
      const middle = index + 1 + label.length;
      const inTarget = within(line, middle, index + link.length);
      const owner = inTarget.find(({ form }) => form === "name")?.owner;
      // "[44. Support 44 locales](0044-locales.md)" has the document's number once, at its start.
      const isItsNumber = (each: Mention) => each.form === "citation" || (each.form === "alone" && isOpening(each));
      const isOpening = (each: Mention) => each.digits.startsWith("0") || each.index - index <= "[**".length;
      const inLabel = within(line, index, middle).map((each) => (isItsNumber(each) ? { ...each, owner } : each));
      stretches.push(within(line, position, index), inLabel, inTarget);
      position = index + link.length;
    }
    return [...stretches, within(line, position, line.length)].flat();
  };
}
