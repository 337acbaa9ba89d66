// Markdown without the choices that a formatter makes: wrapping, markers, escapes, padding and the layout of code.

import { plainYaml } from "./front-matter.ts";

const QUOTES = /^(?: *>)* ?/;
const BULLET = /^(?:[-*+]|(\d{1,9})[.)])(?: {1,4}(?! )| |$)/;
const RULE = /^([-*_])(?: *\1){2,}$/;
const FENCE = /^(`{3,}(?!.*`)|~{3,}) *(.*)/;
const HEADING = /^(#{1,6})(?: |$)(.*)/;
const UNDERLINE = /^(=+|-+)$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)(?!- )[-|: ]+$/;
/** Formatters put blank lines around these, or take them away. */
const STANDS_ALONE = /^(?:\[[^\]]+\]:|<!--)/;

interface Block {
  /** Its quotes, its depth in lists, and its bullet. */
  place: string;
  kind: "text" | "table" | "code" | "rule" | `h${number}`;
  lines: string[];
  fence?: string;
  language?: string;
}

/** Equal for two texts that say the same. It is for comparing, and is no Markdown itself. */
export const plainMarkdown = (text: string): string =>
  blocksOf(text)
    .map((block) => `${block.place} ${block.kind} ${contentOf(block)}`)
    .join("\n");

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  /** Where the text of each open list item starts. */
  let items: number[] = [];
  /** The block that the next line may go on with. */
  let open: Block | undefined;
  for (const written of text.split("\n")) {
    const line = written.replace(/^[ \t>*+\d.)-]+/, withoutTabs).trimEnd();
    const { quotes, indent, rest } = partsOf(line);
    const outer = items.filter((column) => column <= indent);
    const surplus = indent - (outer.at(-1) ?? 0) - 4;
    const isInPlace = outer.length === items.length && surplus < 0;
    if (open?.fence) {
      if (/^(`+|~+)$/.test(rest) && rest.startsWith(open.fence)) open = undefined;
      else open.lines.push(open.place.includes(">") ? line.replace(QUOTES, "") : line);
    } else if (!rest) open = undefined;
    else if (open?.kind === "text" && isInPlace && UNDERLINE.test(rest)) {
      open.kind = rest.startsWith("=") ? "h1" : "h2";
      open = undefined;
    } else if (open?.kind === "text" && TABLE_RULE.test(rest)) {
      const header = open.lines.splice(-1);
      if (open.lines.length === 0) blocks.pop();
      open = { place: open.place, kind: "table", lines: [...header, rest.replace(/-+/g, "-")] };
      blocks.push(open);
    } else if (open && (surplus >= 0 || !interrupts(rest, isInPlace)) && open.place.split(">").length > quotes.length) {
      open.lines.push(rest);
    } else {
      const place = quotes + "·".repeat(outer.length);
      const { block, columns }: Start =
        surplus >= 0
          ? { block: { place, kind: "code", lines: [" ".repeat(surplus) + rest] }, columns: [] }
          : startOf(place, rest, indent);
      blocks.push(block);
      items = [...outer, ...columns];
      open = block.fence || (block.kind === "text" && !rest.endsWith("-->")) ? block : undefined;
    }
  }
  return blocks;
}

interface Start {
  block: Block;
  /** Of the list items that the line opens. */
  columns: number[];
}

const DEEPEST = 32;

function startOf(place: string, line: string, column: number): Start {
  const bullet = place.length < DEEPEST && !RULE.test(line) && BULLET.exec(line);
  if (!bullet) {
    const { quotes, rest } = partsOf(line);
    return { block: leafOf(place + quotes, rest), columns: [] };
  }
  const { length } = bullet[0];
  const { block, columns } = startOf(place + (bullet[1] ? "1" : "-"), line.slice(length), column + length);
  return { block, columns: [column + length, ...columns] };
}

const withoutTabs = (start: string): string =>
  [...start].reduce((line, letter) => line + (letter === "\t" ? " ".repeat(4 - (line.length % 4)) : letter), "");

function partsOf(line: string) {
  const marks = line.trimStart().startsWith(">") ? (QUOTES.exec(line)?.[0] ?? "") : "";
  const rest = line.slice(marks.length).trimStart();
  return { quotes: marks.replaceAll(" ", ""), indent: line.length - rest.length - marks.trimStart().length, rest };
}

/** Whether a line ends the paragraph above it. Only a 1 starts a numbered list there. */
function interrupts(line: string, isInPlace: boolean): boolean {
  const bullet = BULLET.exec(line);
  if (bullet && (!isInPlace || Number(bullet[1] ?? 1) === 1)) return true;
  return [RULE, FENCE, HEADING, STANDS_ALONE].some((start) => start.test(line));
}

function leafOf(place: string, line: string): Block {
  const [, fence, language = ""] = FENCE.exec(line) ?? [];
  if (fence) return { place, kind: "code", lines: [], fence, language };
  const [, level, title = ""] = HEADING.exec(line) ?? [];
  if (level) return { place, kind: `h${level.length}`, lines: [title.replace(/ #+$/, "")] };
  return RULE.test(line) ? { place, kind: "rule", lines: [] } : { place, kind: "text", lines: [line] };
}

function contentOf({ kind, lines, language = "" }: Block): string {
  if (kind === "code") return `${language}\n${plainCode(lines, /^\w*/.exec(language.toLowerCase())?.[0] ?? "")}`;
  if (kind !== "table") return plainWords(lines.join(" "));
  return lines.map((row) => plainWords(row.replace(/ *\| */g, "|").replace(/^\||\|+$/g, ""))).join("\n");
}

/** Scripts that are wrapped between any two letters. */
const UNSPACED = / ?([\u2e80-\u9fff\uff00-\uffef]) ?/g;

const plainWords = (text: string): string =>
  text
    .replace(/\s+/g, " ")
    .replace(/(?<![\\`])(`+)(?!`) ?(.*?[^`]) ?\1(?!`)|(?:\\.|[^`])+/g, (part, ticks, code) =>
      ticks ? `\`${code.trim()}\`` : plainProse(part),
    )
    .replace(UNSPACED, "$1")
    .trim();

/** A link's, with its title. */
const ADDRESS = /(\][(:]) ?(?:<([^<>]*)>|((?:[^\s()]|\([^\s()]*\))*))(?: (?:"(.*?)"|'(.*?)'|\((.*?)\)))?(?: (?=\)))?/g;

const plainProse = (text: string): string =>
  text
    .replace(/\\+([^\w\s]|_)/g, "$1")
    .replace(/[*_]+/g, (marks, at) =>
      /^[^\W_]_+[^\W_]$/.test(text.slice(at - 1, at + marks.length + 1)) ? marks : "*".repeat(marks.length),
    )
    .replace(ADDRESS, "$1$2$3 $4$5$6")
    .replace(/\[X\]/, "[x]");

/** The languages that formatters restyle inside a code block, besides Markdown and YAML. */
const SCRIPTS = /^([cm]?[jt]sx?|(java|type)script|json[c5]?|graphql|gql|vue|html)$/;
const STYLES = /^(css|scss|less)$/;
/** A comment, a string, or a stretch of what lies between them. */
const TOKEN = /((?<![\\:])\/\/.*|\/\*[\s\S]*?\*\/)|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|[^"'/]+/g;

function plainCode(lines: string[], language: string): string {
  const code = dedented(lines);
  if (/^(md|markdown)$/.test(language)) return plainMarkdown(code);
  if (/^ya?ml$/.test(language))
    return code
      .split(/^---$/m)
      .map((part) => plainYaml(`${part}\n`))
      .join();
  if (!SCRIPTS.test(language) && !STYLES.test(language)) return code;
  return code.replace(/\{["'] ["']\}/g, "").replace(TOKEN, (token, comment, double, single) => {
    if (comment) return comment.replace(/\s+/g, " ");
    return (
      (double ?? single)?.replace(/\\(["'])/g, "$1") ?? plainSyntax(STYLES.test(language) ? token.toLowerCase() : token)
    );
  });
}

/** Without the punctuation that a formatter adds or drops, and with each number in one spelling. */
const plainSyntax = (code: string): string =>
  code
    .replace(/\b0x[\da-f]+|(?<![\w.])\d*\.?\d+(?:e[+-]?\d+)?/gi, (number) => String(Number(number)))
    .replace(/(?<!\|)\|(?![|=])|[\s,;()]/g, "");

function dedented(lines: string[]): string {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join("\n")
    .replace(/^\n+|\n+$/g, "");
}
