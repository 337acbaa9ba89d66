import { eastAsianWidth } from "get-east-asian-width";
import { oneLine } from "./text.ts";

/** The terminal columns that a text takes: two for a wide character, none for a combining one. */
export function widthOf(text: string): number {
  let width = text.length;
  for (const letter of text.match(/\P{ASCII}/gu) ?? []) {
    width += (/[\p{Mn}\p{Me}\p{Cf}]/u.test(letter) ? 0 : eastAsianWidth(letter.codePointAt(0) ?? 0)) - letter.length;
  }
  return width;
}

function leading(letters: readonly string[], width: number): string[] {
  let used = 0;
  const end = letters.findIndex((letter) => {
    used += widthOf(letter);
    return used > width;
  });
  return end === -1 ? [...letters] : letters.slice(0, end);
}

/** One line of at most `width` columns. `tail` of them are kept from its end, where names tend to differ. */
export function clipped(text: string, width: number, tail = 0): string {
  const line = oneLine(text);
  if (widthOf(line) <= width) return line;
  const letters = [...line];
  return [...leading(letters, width - 1 - tail), "…", ...leading(letters.toReversed(), tail).reverse()].join("");
}

export const padded = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));

/** Breaks only at spaces, so that a path or a command's word can be copied whole. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of oneLine(text).split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

const GAP = 2;

/** Rows as aligned columns. The last is not measured: it is as long as it likes, or takes what is left of `width`. */
export function table(rows: readonly (readonly string[])[], width?: number): string {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? "")), 0) + GAP);
  const room = widths.reduce((left, taken) => left - taken, width ?? 0);
  const fitted = (cell: string, column: number) =>
    column < widths.length ? padded(cell, widths[column] ?? 0) : width ? clipped(cell, room) : cell;
  return rows.map((row) => row.map(fitted).join("").trimEnd()).join("\n");
}
