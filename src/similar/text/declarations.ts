// What a line of code names, in any language. These are guesses from its shape: no grammar is loaded.

import { once } from "../../core/collections.ts";
import type { Hunk } from "./hunks.ts";

const SHAPES = once(() => {
  const shape = (source: TemplateStringsArray) =>
    new RegExp(source.raw.join("").replaceAll("NAME", String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`));
  return {
    /** "def total_of(", "func (c *Cart) TotalOf(". */
    function: shape`\b(?:function\*?|def[np]?|func|fn|fun|sub|proc)\s+(?:\([^)]*\)\s*)?(?:\w+\.)?(NAME)`,
    /** "const totalOf = (cart) =>". */
    assigned: shape`(?<![\w$\u00c0-\uffff])(NAME)\s*(?:[:=]|<-)\s*(?:async\s*)?(?:function\b|\([^()]*\)[^=()]*=>|\w+\s*=>)`,
    /** "int totalOf(Cart cart) {". */
    method: shape`^[^=(.]*?(?<![\w$\u00c0-\uffff])(NAME)\s*\([^()"']*(?:\)[^;.={]*\{|\)?\s*$)`,
    type: shape`^[\w\s()]*?\b(?:class|interface|struct|enum|trait|type|(?:def)?module|record)\s+(NAME)\s*(?:$|[^\s\w]|\s(?:extends|implements|struct|interface|do)\b)`,
    /** "CREATE TABLE invoices", "ADD COLUMN deleted_at". */
    column: /\b(?:add\s+column|create\s+(?:table|view))\s+(?:if\s+not\s+exists\s+)?["`]?(\w+)/i,
    /** "const maxRetries =", "max_retries:". */
    value: shape`^\s*(?:(?:export|pub|public|private|static|final|readonly|const|let|var|val)\s+)*["']?(NAME(?:[-.]\w+)*)["']?\s*(?::|=(?!=))`,
  };
});

/** `test("adds up", () => {` and `app.get("/cart", (request) => {`. */
const TITLED_BLOCK = /^\s*[\w.$]+[\s(]+["'`]([^"'`]{3,80})["'`].*(?:\{|\bdo)\s*$/;
const FLAG = /(?<![\w-])--[a-z][\w-]{2,}/g;
const ROUTE = /(?<=["'`])\/[a-z][\w\-/:{}<>]+(?=["'`])/g;
const VARIABLE = /(?<=[Ee]nv[\w.[("']{1,12})(?<![A-Z_])[A-Z][A-Z\d]*_[A-Z\d_]+/g;
const STATEMENT =
  /^\W*(?:if|elif|else|for|foreach|while|switch|try|catch|except|return|with|await|throw|new|function|from|import)\b/;
const COMMENT = /^\s*(?:\/[/*]|\*|#|--\s)/;
/** The first level is the whole page's title. */
const HEADING = /^#{2,6}\s+(.+)/;

/** A longer line is data, and would keep the shapes searching. */
const LONGEST_LINE = 300;

const isCode = (line: string): boolean => line.length <= LONGEST_LINE && !COMMENT.test(line);

export const indentOf = (line: string): number => line.search(/\S/);

/** The function that `line` opens. `next` tells a method from a call. */
function functionAt(line: string, next = ""): string | undefined {
  if (!isCode(line)) return undefined;
  const shapes = SHAPES();
  const named = shapes.function.exec(line) ?? (/=>|function/.test(line) ? shapes.assigned.exec(line) : null);
  if (named) return named[1];
  const opens = line.includes("(") && (line.includes("{") || indentOf(next) > indentOf(line));
  return opens && !STATEMENT.test(line) ? shapes.method.exec(line)?.[1] : undefined;
}

const MOST_NESTED = 12;

/** The function that a hunk lies in, by indentation. */
export function functionAround(lines: readonly string[], { removed, added, start }: Hunk): string | undefined {
  const own = removed[0] && functionAt(removed[0], lines[start + 1]);
  if (own) return own;
  const first = removed[0] ?? added[0] ?? "";
  let depth = indentOf(first);
  for (let [above, tries] = [start - 1, MOST_NESTED]; above >= 0 && depth > 0 && tries > 0; above--) {
    const line = lines[above] ?? "";
    if (indentOf(line) >= depth || !isCode(line)) continue;
    const name = TITLED_BLOCK.exec(line)?.[1] ?? functionAt(line, first);
    if (name) return name;
    tries--;
    // A signature of several lines ends as far left as it began.
    depth = indentOf(line) + Number(/^\s*\)/.test(line));
  }
  return undefined;
}

export function headingAbove(lines: readonly string[], { start }: Hunk): string | undefined {
  const heading = lines.findLast((line, index) => index < start && HEADING.test(line));
  return heading && HEADING.exec(heading)?.[1]?.trim();
}

const CHORE =
  /^\s*(?:import\b|from\s+\S+\s+import\b|#include\b|use\s+[\w\\]+[:\\]|using\s+[A-Z]|(?:const|var|let)\s[^=]*=\s*require\(|["']?_*version_*["']?\s*[:=])/;

/** An import or a version number, which any work may touch. */
export const isChoreLine = (line: string): boolean => CHORE.test(line.slice(0, LONGEST_LINE));

/** Of several words. One word, such as `result`, is anybody's. */
const isCompound = (name: string): boolean => /[a-z][A-Z]|[A-Za-z][-_.][A-Za-z]/.test(name);

const outwardNamesIn = (text: string): string[] => [FLAG, ROUTE, VARIABLE].flatMap((shape) => text.match(shape) ?? []);

/** The types, functions, settings, flags and routes that `lines` bring in. */
export function namesDeclaredIn(lines: readonly string[]): string[] {
  const shapes = SHAPES();
  return lines.flatMap((line, index) => {
    if (!isCode(line)) return [];
    const type = (shapes.type.exec(line) ?? shapes.column.exec(line))?.[1];
    const other = functionAt(line, lines[index + 1]) ?? shapes.value.exec(line)?.[1];
    const isTelling = other && (isCompound(other) || (indentOf(line) === 0 && shapes.function.test(line)));
    return [...(type ? [type] : isTelling ? [other] : []), ...outwardNamesIn(line)];
  });
}

/** What a sentence spells as code: `TokenBucket`, `max_retries`, `--dry-run`. */
export const namesSpokenIn = (text: string): string[] => [
  ...(text.match(/\w+/g) ?? []).filter(isCompound),
  ...outwardNamesIn(text),
];
