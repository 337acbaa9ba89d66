// Reads the literals that a Python module assigns, without running it.

import { withLineFeeds } from "../../core/text.ts";

/** A list stands for a tuple too. Of a call, only the last name of its function is kept. */
export type Literal = string | null | Literal[] | { call: string };

export interface Statement {
  indent: number;
  /** A string keeps its quotes. */
  tokens: string[];
}

const quoted = (quote: string) =>
  String.raw`${quote.repeat(3)}[^\\${quote}]*(?:(?:\\.|${quote}(?!${quote}${quote}))[^\\${quote}]*)*${quote.repeat(3)}|${quote}[^\\${quote}\n]*(?:\\.[^\\${quote}\n]*)*${quote}`;
const TOKEN = String.raw`[ \t\f]+|\\\n|#[^\n]*|([a-zA-Z]{0,2}(?:${quoted('"')}|${quoted("'")})|[\w\u0080-\uffff]+|[^"'])`;

/** Undefined for what is no Python: an open bracket or string, or the marks of a conflict. */
export function statementsIn(source: string): Statement[] | undefined {
  const text = `${withLineFeeds(source)}\n`;
  const statements: Statement[] = [];
  let [tokens, indent, depth, end, lineStart] = [[] as string[], 0, 0, 0, 0];
  for (const { 0: whole, 1: token, index } of text.matchAll(new RegExp(TOKEN, "gsy"))) {
    end = index + whole.length;
    if (!token) continue;
    if (index === lineStart && /^(<{7}|>{7})/.test(text.slice(index, index + 7))) return undefined;
    if (token === "\n" || (token === ";" && depth === 0)) {
      if (depth === 0 && tokens.length > 0) statements.push({ indent, tokens });
      if (depth === 0) tokens = [];
      if (token === "\n") lineStart = end;
      continue;
    }
    if (tokens.length === 0 && text.slice(lineStart, index).trim() === "") indent = index - lineStart;
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    tokens.push(token);
  }
  return end === text.length && depth === 0 ? statements : undefined;
}

/**
 * What `block` assigns to `name`, or `unset` where it does not. Undefined where only running it could tell: the value
 * is no literal, or depends on a condition, or is changed afterwards.
 */
export function assigned(block: readonly Statement[], name: string, unset?: Literal): Literal | undefined {
  const level = block[0]?.indent;
  let [value, isInBody] = [unset, false];
  for (const { indent, tokens } of block) {
    if (indent === level) isInBody = ["def", "async", "class"].includes(tokens[0] ?? "");
    if (isInBody) continue;
    const sign = tokens.indexOf("=");
    const isAssignment = tokens[0] === name && (sign === 1 || (tokens[1] === ":" && sign > 0));
    if (isAssignment) value = indent === level ? literalOf(tokens.slice(sign + 1)) : undefined;
    else if (tokens[0] === name || (["if", "else", "for"].includes(tokens[0] ?? "") && tokens.includes(name)))
      value = undefined;
  }
  return value;
}

const DEEPEST = 8;

function literalOf(tokens: readonly string[], depth = 0): Literal | undefined {
  const [first = "", last] = [tokens[0], tokens.at(-1)];
  const items = itemsOf(tokens);
  if (!items || depth > DEEPEST) return undefined;
  if (items.length > 1) return listOf(items, depth);
  if (tokens.length === 1 && first === "None") return null;
  if (tokens.length > 0 && tokens.every((token) => /^[ur]?["'][^\\]*$/i.test(token)))
    return tokens.map((token) => token.replace(/^[ur]?("""|'{3}|["'])(.*)\1$/is, "$2")).join("");
  const opening = tokens.findIndex((token) => token === "(" || token === "[");
  const inner = last === (tokens[opening] === "(" ? ")" : "]") ? itemsOf(tokens.slice(opening + 1, -1)) : undefined;
  if (opening === -1 || !inner) return undefined;
  if (opening > 0)
    return /^[\w.]+\($/.test(tokens.slice(0, opening + 1).join("")) ? { call: tokens[opening - 1] ?? "" } : undefined;
  const [only = []] = inner;
  return first === "(" && inner.length === 1 && only.length > 0 ? literalOf(only, depth + 1) : listOf(inner, depth);
}

function listOf(items: readonly string[][], depth: number): Literal[] | undefined {
  const values = items.filter((item) => item.length > 0).map((item) => literalOf(item, depth + 1));
  return values.every((value) => value !== undefined) ? values : undefined;
}

/** What stands between the commas that no bracket encloses. Undefined where a bracket closes that was not opened. */
function itemsOf(tokens: readonly string[]): string[][] | undefined {
  const items: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth < 0) return undefined;
    if (token === "," && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}
