import { parseNumberedName, unpadded } from "../../core/numbered-name.ts";
import { childOf, isWithin, relativeTo } from "../../core/paths.ts";
import { type Document, documentsIn, isProse, isTemplate } from "../documents.ts";
import { isIndexOf } from "../indexes.ts";
import type { Sequence } from "../sequence.ts";
import { citingWords, type OtherFolders } from "./other-folders.ts";
import { type Rewriter, rewriterFor } from "./rewrite.ts";

export interface Situation {
  sequence: Sequence;
  document: Document;
  /** The files that came with it: those that this branch added, or the commit that landed it. */
  added: readonly string[];
  /** The files of every other document here. */
  othersFiles: ReadonlySet<string>;
  /** The text of each file that may mention the number. */
  texts: ReadonlyMap<string, string>;
  /** For one of those files, whether each of its lines was written about the document. It is asked once, and in order. */
  ownLinesOf(path: string): (line: string, index: number) => boolean;
  /** Whether its rival stands beside it, and is no older. Then even its own text may mean either. */
  isDoubled: boolean;
  folders: OtherFolders;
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
  const move = { from, to: unpadded(to), written, words: citingWords(sequence), names };
  const { folders, isDoubled } = situation;

  function rewritten(path: string, text: string, rewriter: Rewriter): string {
    const isOwnLine = situation.ownLinesOf(path);
    if (moves.has(path) && isProse(path))
      return rewriter.document(text, (line, index) => !isDoubled || isOwnLine(line, index));
    const place = isIndexOf(sequence.dir, path) ? "index" : isProse(path) ? "prose" : "code";
    const mayCite = !rivalsFiles.has(path) && folders.isAtHome(path);
    const isOurs = (line: string, index: number) => line.includes(from) && mayCite && isOwnLine(line, index);
    const lines = text.split("\n");
    return lines
      .map((line, index) => (isOurs(line, index) ? rewriter.own(line, place) : rewriter.foreign(line)))
      .join("\n");
  }

  const plan: Plan = { moves, texts: new Map(), left: [] };
  for (const [path, before] of situation.texts) {
    const rewriter = rewriterFor({ ...move, leadsHere: (folder) => folders.leadsHere(path, folder) });
    const text = rewritten(path, before, rewriter);
    if (text !== before) plan.texts.set(path, text);
    if (rivalsFiles.has(path)) continue;
    for (const [index, line] of text.split("\n").entries()) {
      if (rewriter.mentions(line)) plan.left.push(`${moves.get(path) ?? path}:${index + 1}`);
    }
  }
  return plan;
}

/** For each file, the lines, counted from 0, that change or stay by whom they were written about. */
export function linesInDoubt(situation: Situation): Map<string, number[]> {
  const to = String(situation.document.value + 1);
  const [all, none] = [true, false].map(
    (isOwn) => planRenumbering({ ...situation, ownLinesOf: () => () => isOwn }, to).texts,
  );
  return new Map(
    [...(all ?? [])].flatMap(([path, text]) => {
      const other = (none?.get(path) ?? situation.texts.get(path) ?? "").split("\n");
      const lines = text.split("\n").flatMap((line, index) => (line === other[index] ? [] : index));
      return lines.length > 0 ? [[path, lines]] : [];
    }),
  );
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
