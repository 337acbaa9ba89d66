// Markdown without the choices that a formatter makes: wrapping, markers, escapes, padding and the layout of code.

const QUOTES = /^(?: *> ?)*/;
const BULLET = /^(?:[-*+]|(\d{1,9})[.)])(?: {1,4}(?! )| |$)/;
const RULE = /^([-*_])(?: *\1){2,}$/;
const FENCE = /^(`{3,}(?!.*`)|~{3,}) *(.*)/;
const HEADING = /^(#{1,6})(?: +(.*?))?(?: +#+)?$/;
const UNDERLINE = /^(=+|-+)$/;
const TABLE_RULE = /^(?=.*\|)\|?(?: *:?-+:? *\|?)+$/;
/** Formatters put blank lines around these, or take them away. */
const STANDS_ALONE = /^(?:\[[^\]]+\]:|<!--)/;

interface Block {
  /** Its quotes, its depth in lists, and its bullet. */
  place: string;
  kind: "text" | "table" | "code" | "rule" | `h${number}`;
  lines: string[];
  language?: string;
}

/** Equal for two texts that say the same. It is for comparing, and is no Markdown itself. */
export const plainMarkdown = (text: string): string =>
  blocksOf(text)
    .map((block) => `${block.place} ${block.kind} ${contentOf(block)}`)
    .join("\n");

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  const lines = text.split("\n").map((line) => line.replace(/^[ \t>*+\d.)-]+/, withoutTabs).trimEnd());
  /** Where the text of each open list item starts. */
  let items: number[] = [];
  let open: Block | undefined;
  for (let index = 0; index < lines.length; index++) {
    const { quotes, indent, rest } = partsOf(lines[index] ?? "");
    const outer = items.filter((column) => column <= indent);
    const isIndented = indent - (outer.at(-1) ?? 0) >= 4;
    const isInPlace = outer.length === items.length && !isIndented;
    if (!rest) open = undefined;
    else if (open?.kind === "text" && isInPlace && UNDERLINE.test(rest)) {
      open.kind = rest.startsWith("=") ? "h1" : "h2";
      open = undefined;
    } else if (open?.kind === "text" && TABLE_RULE.test(rest)) {
      const header = open.lines.splice(-1);
      if (open.lines.length === 0) open.kind = "table";
      else open = blocks[blocks.push({ ...open, kind: "table", lines: [] }) - 1];
      open?.lines.push(...header, rest.replace(/-+/g, "-"));
    } else if (open && (isIndented || !interrupts(rest, isInPlace)) && quotes.length <= quotesIn(open.place)) {
      open.lines.push(rest);
    } else {
      items = outer;
      let [place, content, column] = [quotes + "·".repeat(items.length), rest, indent];
      for (
        let bullet = BULLET.exec(content);
        bullet && !isIndented && !RULE.test(content);
        bullet = BULLET.exec(content)
      ) {
        column += bullet[0].length;
        items.push(column);
        [place, content] = [place + (bullet[1] ? "1" : "-"), content.slice(bullet[0].length)];
      }
      const inner = partsOf(content);
      const [, fence, language = ""] = (!isIndented && FENCE.exec(inner.rest)) || [];
      const block: Block = isIndented
        ? { place, kind: "code", lines: [" ".repeat(indent - (outer.at(-1) ?? 0) - 4) + rest] }
        : leafOf(place + inner.quotes, inner.rest);
      if (fence) {
        const code = lines.slice(index + 1).map((line) => (quotes ? line.replace(QUOTES, "") : line));
        const end = code.findIndex((line) => /^ *(`+|~+)$/.test(line) && line.includes(fence));
        Object.assign(block, { kind: "code", language, lines: code.slice(0, end === -1 ? undefined : end) });
        index += block.lines.length + 1;
      }
      blocks.push(block);
      open = block.kind === "text" && !block.lines[0]?.endsWith("-->") ? block : undefined;
    }
  }
  return blocks;
}

const withoutTabs = (start: string): string =>
  [...start].reduce((line, letter) => line + (letter === "\t" ? " ".repeat(4 - (line.length % 4)) : letter), "");

const quotesIn = (text: string): number => text.split(">").length - 1;

function partsOf(line: string) {
  const quoted = QUOTES.exec(line)?.[0] ?? "";
  const rest = line.slice(quoted.length).trimStart();
  const indent = line.length - rest.length - quoted.replace(/^ */, "").length;
  return { quotes: ">".repeat(quotesIn(quoted)), indent, rest };
}

/** Whether a line ends the paragraph above it. Only a 1 starts a numbered list there. */
function interrupts(line: string, isInPlace: boolean): boolean {
  const bullet = BULLET.exec(line);
  if (bullet && (!isInPlace || Number(bullet[1] ?? 1) === 1)) return true;
  return [RULE, FENCE, HEADING, STANDS_ALONE].some((start) => start.test(line));
}

function leafOf(place: string, line: string): Block {
  const [, level, title = ""] = HEADING.exec(line) ?? [];
  if (level) return { place, kind: `h${level.length}`, lines: [title] };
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

/** The languages that formatters restyle inside a code block. */
const SCRIPTS = /^([cm]?[jt]sx?|(java|type)script|json[c5]?|graphql|gql|vue|html)$/;
const STYLES = /^(css|scss|less)$/;

function plainCode(lines: string[], language: string): string {
  const code = lines.join("\n");
  if (/^(md|markdown)$/.test(language)) return plainMarkdown(dedented(lines));
  if (/^ya?ml$/.test(language)) return code.replace(/^ *---$|[\s"',\\]/gm, "");
  if (!SCRIPTS.test(language) && !STYLES.test(language)) return dedented(lines);
  return (STYLES.test(language) ? code.toLowerCase() : code)
    .replace(/\b0x[\da-f]+|(?<![\w.])\d*\.?\d+(?:e[+-]?\d+)?/gi, (number) => String(Number(number)))
    .replace(/^ *\| | \| |\{["'] ["']\}/gm, "")
    .replace(/[\s"',;()\\]/g, "");
}

function dedented(lines: string[]): string {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join("\n")
    .replace(/^\n+|\n+$/g, "");
}
