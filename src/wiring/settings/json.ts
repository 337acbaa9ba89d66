import { type Node, type ParseError, parse, parseTree, printParseErrorCode, stripComments } from "jsonc-parser";
import { lineEndOf } from "../../core/text.ts";
import { type Format, invalid, nested, type Path } from "./format.ts";

// jsonc-parser's own `modify` reformats the lines around an edit, so the splicing is done here, on its tree.

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

const endOf = (node: Node): number => node.offset + node.length;

/** The list item or the whole property. Of two equal keys the last counts, as it does for the clients. */
const childAt = (parent: Node, key: string | number): Node | undefined =>
  parent.type === "array"
    ? parent.children?.[Number(key)]
    : parent.children?.findLast((property) => property.children?.[0]?.value === key);

/** The nodes of the root and of each value along `path`, as far as they exist. */
function nodesAlong(text: string, path: Path): Node[] {
  const nodes: Node[] = [];
  let node = parseTree(text, [], OPTIONS);
  while (node) {
    nodes.push(node);
    const key = path[nodes.length - 1];
    const child: Node | undefined = key === undefined ? undefined : childAt(node, key);
    node = child?.type === "property" ? child.children?.[1] : child;
  }
  return nodes;
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

/** Where the comma after `node` stands, past any comment; -1 when it has none. */
function commaAfter(text: string, node: Node): number {
  const between = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(endOf(node)))?.[0] ?? "";
  return text[endOf(node) + between.length] === "," ? endOf(node) + between.length : -1;
}

function insert(text: string, path: Path, value: unknown, indent: string): string {
  const eol = lineEndOf(text);
  const nodes = nodesAlong(text, path);
  const parent = nodes.at(-1);
  if (!parent) return insert(`${text.trim() === "" ? "" : text + eol}{}${eol}`, path, value, indent);
  const step = /^([ \t]+)"/m.exec(text)?.[1] ?? indent;

  const [key, ...below] = path.slice(nodes.length - 1);
  const last = parent.children?.at(-1);
  const isOneLine = last !== undefined && !text.slice(parent.offset, endOf(parent)).includes("\n");
  const outer = indentAt(text, parent.offset);
  const inner = last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + step;
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const lines = `\n${label}${JSON.stringify(nested(below, value), null, step)}`;
  const entry = isOneLine ? ` ${label}${JSON.stringify(nested(below, value))}` : lines.replaceAll("\n", eol + inner);

  const closer = endOf(parent) - 1;
  const at = text.slice(0, closer).trimEnd().length;
  if (!last) {
    const closing = text.slice(at, closer).includes("\n") ? "" : eol + outer;
    return text.slice(0, at) + entry + closing + text.slice(at);
  }
  if (commaAfter(text, last) !== -1) return `${text.slice(0, at)}${entry},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${entry}${text.slice(at)}`;
}

function remove(text: string, path: Path): string {
  const parent = nodesAlong(text, path)[path.length - 1];
  const child = parent && childAt(parent, path.at(-1) ?? "");
  if (!parent || !child) return text;
  const siblings = parent.children ?? [];
  const around = text.slice(parent.offset, child.offset) + text.slice(endOf(child), endOf(parent));
  if (siblings.length === 1 && path.length > 1 && stripComments(around) === around) {
    return remove(text, path.slice(0, -1));
  }
  const start = text.slice(0, child.offset).trimEnd().length;
  const without = (from: string, comma: number) => (comma === -1 ? from : from.slice(0, comma) + from.slice(comma + 1));
  const cut = (from: string) => from.slice(0, start) + from.slice(endOf(child));
  const own = commaAfter(text, child);
  const previous = siblings[siblings.indexOf(child) - 1];
  return own === -1 && previous ? without(cut(text), commaAfter(text, previous)) : cut(without(text, own));
}

export const JSONC: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, OPTIONS);
    const [first] = errors;
    if (!first) return data;
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw invalid("JSON", text.slice(0, first.offset).split("\n").length, reason.toLowerCase());
  },
  insert,
  remove,
};
