import { parseNumberedName, unpadded } from "../../core/numbered-name.ts";
import { childOf, isWithin, nameOf, parentOf, relativeTo } from "../../core/paths.ts";
import { type Document, documentsIn, isProse, isTemplate } from "../documents.ts";
import type { Sequence } from "../sequence.ts";
import { rewriterFor } from "./rewrite.ts";

export interface Situation {
  sequence: Sequence;
  document: Document;
  /** The files that this branch added. */
  added: readonly string[];
  /** The files of every other document here. */
  othersFiles: ReadonlySet<string>;
  /** The text of each file that may mention the number. */
  texts: ReadonlyMap<string, string>;
  /** For each of those files, its lines that were there before this branch. */
  inherited(path: string): readonly string[];
}

export interface Plan {
  moves: Map<string, string>;
  texts: Map<string, string>;
  /** "path:line" of each mention that is left to the rival. */
  left: string[];
}

/** Every rename and edit that gives the document the number `to`, which is padded as its new name will be. */
export function planRenumbering(situation: Situation, to: string): Plan {
  const { sequence, document, othersFiles } = situation;
  const rivals = documentsIn(sequence, othersFiles).filter(({ number }) => number === document.number);
  const rivalsFiles = new Set(rivals.flatMap(({ files }) => files));
  const { moves, names } = movesOf(situation, rivals, to);
  const { number: from, written } = document;
  const rewriter = rewriterFor({ from, to: unpadded(to), written, words: citingWords(sequence), names });

  function rewritten(path: string, text: string): string {
    if (moves.has(path) && isProse(path)) return rewriter.document(text);
    const isInherited = tallyOf(situation.inherited(path));
    const place = isIndexOf(sequence, path) ? "index" : isProse(path) ? "prose" : "code";
    const isOurs = (line: string) => line.includes(from) && !rivalsFiles.has(path) && !isInherited(line);
    const lines = text.split("\n");
    return lines.map((line) => (isOurs(line) ? rewriter.own(line, place) : rewriter.foreign(line))).join("\n");
  }

  const plan: Plan = { moves, texts: new Map(), left: [] };
  for (const [path, before] of situation.texts) {
    const text = rewritten(path, before);
    if (text !== before) plan.texts.set(path, text);
    if (rivalsFiles.has(path)) continue;
    for (const [index, line] of text.split("\n").entries()) {
      if (rewriter.mentions(line)) plan.left.push(`${moves.get(path) ?? path}:${index + 1}`);
    }
  }
  return plan;
}

/** The document's files and companions, wherever below the sequence's folder, each with its number replaced. */
function movesOf({ sequence, document, added, othersFiles }: Situation, rivals: readonly Document[], to: string) {
  const ownFiles = new Set(document.files);
  const moves = new Map<string, string>();
  const names = new Map<string, string>();
  for (const path of added.filter((each) => isWithin(each, sequence.dir) && !othersFiles.has(each))) {
    const parts = relativeTo(sequence.dir, path).split("/");
    const depth = parts.findIndex((part) => parseNumberedName(part));
    const part = parts[depth] ?? "";
    const name = parseNumberedName(part);
    if (name?.written !== document.written) continue;
    const namedAfter = [document, ...rivals].filter(({ stem }) => part.startsWith(stem));
    const [owner = document] = namedAfter.sort((one, other) => other.stem.length - one.stem.length);
    const isCompanion = owner === document && !isTemplate(part) && (depth === 0 || !isProse(path));
    if (!ownFiles.has(path) && !isCompanion) continue;

    moves.set(path, childOf(sequence.dir, parts.with(depth, name.prefix + to + name.rest).join("/")));
    // Links often leave out the extension.
    const rest = depth === parts.length - 1 ? name.rest.replace(/(?<=.)\.[^.]+$/, "") : name.rest;
    names.set(name.prefix + name.written + rest, name.prefix + to + rest);
  }
  return { moves, names };
}

function citingWords({ kind, prefix, dir }: Sequence): string[] {
  const candidates = [prefix.replace(/[-_ ]+$/, ""), nameOf(dir).replace(/s$/, "")];
  const words = candidates.filter((word) => /^[A-Za-z][\w-]+$/.test(word));
  return kind === "adr" || words.length === 0 ? ["adr", ...words] : words;
}

const isIndexOf = ({ dir }: Sequence, path: string): boolean =>
  [dir, parentOf(dir)].includes(parentOf(path)) && /^_?(readme|index|toc|summary)\b/i.test(nameOf(path));

/** Says yes once for each of `lines`. Spacing does not count: a formatter realigns a whole table for one new row. */
function tallyOf(lines: readonly string[]): (line: string) => boolean {
  const keyOf = (line: string) => line.replace(/\s+/g, "");
  const left = new Map<string, number>();
  for (const key of lines.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return (line) => {
    const key = keyOf(line);
    const amount = left.get(key) ?? 0;
    left.set(key, amount - 1);
    return amount > 0;
  };
}
