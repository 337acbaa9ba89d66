import { readlinkSync } from "node:fs";
import { unique } from "../../core/collections.ts";
import { LIMITS } from "../../core/limits.ts";
import { isWithin } from "../../core/paths.ts";
import { refused } from "../../core/problem.ts";
import { escapeRegExp } from "../../core/text.ts";
import { filesHolding, filesMatching, linesMatching } from "../../git/grep.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import type { View } from "../../holders/view.ts";
import { mayBeSparse } from "../../project/project.ts";
import { entryAt } from "../../system/read.ts";
import { readEditable } from "../../system/transaction.ts";
import { outlineOf } from "../decision-text.ts";
import { type Document, documentsIn, isProse, textFileOf } from "../documents.ts";
import { categoryOf, type Sequence } from "../sequence.ts";
import { readAuthorship } from "./authorship.ts";
import { citingWords, otherFolders } from "./other-folders.ts";
import { linesInDoubt, type Situation } from "./plan.ts";

/** Whatever names the document, also where a search of the text files would not look. */
async function filesLinkingTo(repo: Repository, { stem }: Document, present: readonly string[]): Promise<Set<string>> {
  // Past its first space or other script, a link may spell the name in several ways.
  const name = /^[!-~]*/.exec(stem)?.[0] || stem;
  const entryOf = (path: string) => entryAt(absolutePath(repo, path));
  const [onDisk, inIndex] = await Promise.all([
    filesHolding(repo, name, "--untracked"),
    mayBeSparse(repo) ? filesHolding(repo, name, "--cached") : [],
  ]);
  const links = present.filter(
    (path) => entryOf(path)?.isSymbolicLink() && readlinkSync(absolutePath(repo, path)).includes(name),
  );
  return new Set([...onDisk, ...inIndex.filter((path) => present.includes(path) && !entryOf(path)), ...links]);
}

/** Reads every file that has the document's number in it. `unreadable` says why each of the others cannot be edited. */
export async function readSituation(view: View, sequence: Sequence, document: Document) {
  const { clone, head } = view;
  const { repo } = clone;
  const [{ present, added, settled, atFork }, forks, baseFiles] = await Promise.all([
    head.files(),
    head.forks(),
    clone.baseFiles(),
  ]);
  const pattern = `(^|[^0-9])0*${escapeRegExp(document.number)}([^0-9]|$)`;
  const [{ paths: mentioning, unopened }, linking, atForks] = await Promise.all([
    filesMatching(repo, pattern),
    filesLinkingTo(repo, document, [...present.keys()]),
    Promise.all(forks.map((fork) => linesMatching(repo, pattern, fork))),
  ]);

  const ownTexts = document.files.filter(isProse);
  const isAdded = new Set([...added, ...settled]);
  const texts = new Map<string, string>();
  const unreadable = new Map(unopened.map((path) => [path, "may not be read"]));
  for (const path of unique([...ownTexts, ...mentioning, ...linking])) {
    const entry = entryAt(absolutePath(repo, path));
    const text = entry && entry.size <= LIMITS.file ? readEditable(absolutePath(repo, path)) : undefined;
    const obstacle = entry?.isFile()
      ? "is too large or not UTF-8"
      : entry
        ? "is a symbolic link"
        : "is left out of this sparse checkout";
    if (text !== undefined) texts.set(path, text);
    else if (linking.has(path) || (entry?.isFile() && (isAdded.has(path) || isProse(path))))
      unreadable.set(path, obstacle);
  }
  if (unreadable.has(document.path)) {
    const message = "is too large or not UTF-8, so its heading cannot be changed safely";
    throw refused(categoryOf(sequence), document.path, message, "save it as UTF-8, then run this again");
  }

  // A file that this branch renamed is new, but its lines are not.
  const moved = atForks.flatMap((files) => [...files].flatMap(([path, lines]) => (present.has(path) ? [] : lines)));
  const others = documentsIn(sequence, present.keys()).filter(({ stem }) => stem !== document.stem);
  const inherited = (path: string) => (isAdded.has(path) ? moved : atForks.flatMap((files) => files.get(path) ?? []));
  const isOld = ({ files }: Document) => files.some((file) => atFork.has(file));
  const hasLanded = isOld(document);
  const isDoubled = hasLanded || others.some((other) => other.number === document.number && !isOld(other));
  const situation: Situation = {
    sequence,
    document,
    added: isDoubled ? document.files : [...isAdded],
    othersFiles: new Set(others.flatMap(({ files }) => files)),
    texts,
    ownLinesOf(path) {
      const isInherited = tallyOf(hasLanded ? [] : inherited(path));
      return (line) => !isInherited(line);
    },
    isDoubled,
    folders: otherFolders(clone, sequence, document, unique([...present.keys(), ...baseFiles.keys()])),
  };
  return { situation: isDoubled ? await toldApart(view, situation) : situation, unreadable };
}

/** Beside a rival, only history says which of the two a line or a picture belongs to. */
async function toldApart(view: View, situation: Situation): Promise<Situation> {
  const { sequence, document, texts } = situation;
  const { present } = await view.head.files();
  const words = citingWords(sequence).map(escapeRegExp).join("|");
  const pattern = `((${words})s?[ #_:-]*0*${escapeRegExp(document.number)}|0${escapeRegExp(document.number)})([^0-9]|$)`;
  const authorship = await readAuthorship(view, sequence, document, { mentions: linesInDoubt(situation), pattern });
  const isItsOwn = (path: string) =>
    document.files.includes(path) || path.includes(document.stem) || authorship.isOwnFile(path);
  // A plan may call its own third point "ADR-3", and so is trusted less than "ADR-0003".
  const { lines, heading } = outlineOf(texts.get(textFileOf(document)) ?? "");
  const spellings = [document.written, ...(lines[heading]?.match(/\d+/) ?? [])];
  const isSpelledAlike = (line: string) =>
    line.match(/\d+[a-z]?/g)?.some((digits) => spellings.includes(digits)) === true;
  return {
    ...situation,
    added: [...present.keys()].filter((path) => isWithin(path, sequence.dir) && isItsOwn(path)),
    ownLinesOf(path) {
      const isNew = situation.ownLinesOf(path);
      return (line, index) => {
        const tie = authorship.tieOf(path, index);
        return isNew(line, index) && (tie === "came with it" || (tie === "saw only it" && isSpelledAlike(line)));
      };
    },
  };
}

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
