import { unique, uniqueBy } from "../core/collections.ts";
import { isWithin, shownPath } from "../core/paths.ts";
import { unmeasured } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, isFailure, ok, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { type Clone, comparisonOf } from "../holders/clone.ts";
import type { HeadChoice } from "../holders/head.ts";
import { type Reader, readerOf } from "../holders/reader.ts";
import { type View, viewFrom } from "../holders/view.ts";
import { spelledAsOnDisk } from "../system/read.ts";
import { adrFolderOf, declaredAdrFolder } from "./adr-folder.ts";
import type { ClaimState } from "./claims.ts";
import { docketsOf, ruleOn } from "./dockets.ts";
import { duplicatesIn, landedDuplicates } from "./duplicates.ts";
import { findingsOn } from "./findings.ts";
import { isNumberedPath, numberedSequenceAt, sequencesAmong } from "./folders.ts";
import { changedRecords } from "./migrations/folders.ts";
import type { Ruling } from "./ruling.ts";
import type { Sequence } from "./sequence.ts";

export interface NumberCheckRequest extends Pick<HeadChoice, "head"> {
  /** Repository paths. With none, the ADR folder for `adr check`, and every sequence for `number check`. */
  dirs: readonly string[];
  isAdrFolder?: boolean;
}

export async function numberCheck(clone: Clone, { head, dirs, isAdrFolder = false }: NumberCheckRequest) {
  const view = await viewFrom(clone, { head });
  const spelled = unique(dirs.map((dir) => spelledAsOnDisk(clone.repo.root, dir)));
  return checkNumbers(view, await chosenSequences(view, spelled, isAdrFolder));
}

async function chosenSequences(
  { clone, head }: View,
  dirs: readonly string[],
  isAdrFolder: boolean,
): Promise<Sequence[]> {
  const [{ present }, baseFiles] = await Promise.all([head.files(), clone.baseFiles()]);
  const paths = unique([...present.keys(), ...baseFiles.keys()]);
  if (dirs.length === 0 && !isAdrFolder) return sequencesAmong(clone, paths);

  const missing = dirs.find((dir) => !paths.some((path) => path !== dir && isWithin(path, dir)));
  if (missing !== undefined)
    throw unmeasured("number", shownPath(missing), "is no folder of the head or the base", "check its name");
  const chosen = dirs.length > 0 ? dirs : [await adrFolderOf(clone, [...present.keys()])];
  return chosen.map((dir) => numberedSequenceAt(clone, dir, paths, isAdrFolder));
}

/** The sequences in which the head adds a numbered name, or changes how migrations follow each other: no other can have a collision of its making. */
export async function sequencesAddedTo({ clone, head }: View): Promise<Sequence[]> {
  const files = await head.files();
  const { present, added, settled } = files;
  const brought = [...added, ...settled, ...changedRecords(files)];
  return brought.some(isNumberedPath) ? sequencesAmong(clone, [...present.keys()], brought) : [];
}

/** The rulings on the documents that the head adds, in whichever sequence. */
export const ruleOnAdded = async (view: View) =>
  ruleOn(view.clone, await docketsOf([view], await sequencesAddedTo(view)));

interface Occasion {
  role?: Reader["role"] | undefined;
  /** The base adds nothing of its own, so there the news are what has just landed. */
  isOnTheBase?: boolean;
}

/** `adr check` and `number check`: the head's documents, and the duplicates that the base already has. */
export async function checkNumbers(view: View, sequences: readonly Sequence[], { role, isOnTheBase }: Occasion = {}) {
  const { clone, head } = view;
  const base = clone.base.name;
  const [{ rulings, damage, unread }, compared, baseFiles, { present, atFork }] = await Promise.all([
    docketsOf([view], sequences).then((dockets) => ruleOn(clone, dockets)),
    comparisonOf(clone, { countsUnmerged: true }),
    clone.baseFiles(),
    head.files(),
  ]);
  const reader = readerOf(clone, role, false, head);
  const findings = [...rulings.flatMap((ruling) => findingsOn(ruling, reader)), ...damage];
  const basePaths = [...baseFiles.keys()];
  const duplicates = uniqueBy(
    [
      ...(await duplicatesIn(clone, sequences, reader, (path) => atFork.has(path) && !present.has(path))),
      ...(isOnTheBase ? await landedDuplicates(clone, reader) : []),
    ],
    ({ paths }) => paths.join(),
  );
  const data = {
    base,
    sequences: sequences.map(({ dir }) => shownPath(dir)),
    added: rulings.flatMap(({ document, migration, isInBase }) => (migration && isInBase ? [] : document.path)),
    collisions: rulings.flatMap(collisionData),
    duplicates: unique(duplicates.flatMap(({ number }) => number ?? [])),
    compared: compared.data,
  };

  const isNowhere = ({ dir }: Sequence) => ![...basePaths, ...present.keys()].some((path) => isWithin(path, dir));
  const misspelt = sequences
    .filter((sequence) => sequence.dir === declaredAdrFolder(clone) && isNowhere(sequence))
    .map(({ dir }) =>
      warn("adr", dir, "is named as the ADR folder, but has no file here or in the base", "check its spelling"),
    );
  const gaps = [...(rulings.length > 0 ? clone.gaps() : []), ...unread];
  const endingWith = (last: Finding[], failing?: Exit) =>
    report([...findings, ...misspelt, ...duplicates.map(({ finding }) => finding), ...last], data, failing);
  const subject = listed(data.sequences) || head.name;
  if (findings.some(isFailure)) return endingWith([...gaps.map(asWarning), info("compared", subject, compared.text)]);
  if (gaps.some(isFailure)) return endingWith(gaps, Exit.unmeasured);

  const category = sequences.length > 0 && sequences.every(({ kind }) => kind === "adr") ? "adr" : "number";
  const verdict =
    rulings.length > 0 ? `${count(rulings.length, "new document")}, none refused` : "no new numbered document";
  return endingWith([...gaps, ok(category, subject, `${verdict} (${compared.text})`)]);
}

const STANDINGS: Partial<Record<ClaimState, string>> = { merged: "base", reserved: "reservation" };

const collisionData = ({ document, rivals }: Ruling) =>
  rivals.map(({ state, isOwn, holder, path, reservation }) => ({
    number: document.written,
    path: document.path,
    holder,
    holder_path: path ?? reservation?.document ?? null,
    standing: isOwn ? "own" : (STANDINGS[state] ?? state),
  }));
