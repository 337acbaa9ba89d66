import { join } from "node:path";
import { byText, groupBy, unique } from "../core/collections.ts";
import { migrationFolderOf, possibleMigrationFolderOf } from "../core/migration-name.ts";
import { childOf, folded, foldersAbove, nameOf, parentOf, shownPath } from "../core/paths.ts";
import { ifPossible, misuse, unmeasured } from "../core/problem.ts";
import { filesInCommit, visiblePaths } from "../git/trees.ts";
import { requireOutsideSubmodules } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { ruleFor } from "../layer/policy.ts";
import type { Project } from "../project/project.ts";
import { entriesOf, entryAt, spelledAsOnDisk } from "../system/read.ts";
import { adrFolderOf, declaredAdrFolder } from "./adr-folder.ts";
import { type Document, documentsIn, type EntryName, entriesIn, numberOf } from "./documents.ts";
import { categoryOf, isProposalFolderName, isSample, type Sequence, sequenceAt } from "./sequence.ts";

/** The folders in which `path`, or a folder above it, is numbered or a migration. Cheap enough to ask of every write. */
export function numberedFoldersAbove(path: string): string[] {
  if (!/\d|\.py$|_journal\.json$/.test(path)) return [];
  const folders = [...foldersAbove(path), path].flatMap((part) =>
    numberOf({ name: nameOf(part), isFolder: part !== path }) ? [parentOf(part)] : [],
  );
  const ofMigrations = possibleMigrationFolderOf(path);
  return ofMigrations === undefined || folders.includes(ofMigrations) ? folders : [...folders, ofMigrations];
}

export const isNumberedPath = (path: string): boolean => numberedFoldersAbove(path).length > 0;

/** The sequences among `paths`; with `touchedBy`, only those in which one of those paths has a number. */
export async function sequencesAmong(clone: Clone, paths: readonly string[], touchedBy = paths): Promise<Sequence[]> {
  const found = evidentAmong(clone, paths, touchedBy);
  const guessed = found.flatMap(({ dir, isGuessed }) => (isGuessed ? dir : []));
  const base = guessed.length > 0 && ifPossible(() => clone.baseIfAny);
  const inBase = base ? (await filesInCommit(clone.repo, base.commit, guessed)).map(({ path }) => path) : [];
  return found.filter((sequence) => !isByIssue(sequence, inBase));
}

/** The same, where `paths` are all that is known, as to `init`. */
export const sequencesIn = (project: Project, paths: readonly string[]): Sequence[] =>
  evidentAmong(project, paths, paths).filter((sequence) => !isByIssue(sequence, paths));

/** Reports that are named after their issue share numbers as a matter of course. */
function isByIssue(sequence: Sequence, merged: readonly string[]): boolean {
  if (!sequence.isGuessed) return false;
  const numbers = [...groupBy(documentsIn(sequence, merged), ({ number }) => number).values()];
  const doubled = numbers.filter((documents) => documents.length > 1).length;
  // Specs that are counted without holes were doubled by branches that met, which is what a check is for.
  const isCounted = isProposalFolderName(sequence.dir) && numbers.length * 2 > (numbers.at(-1)?.[0]?.value ?? 0);
  return doubled >= 2 && doubled * 4 >= numbers.length && !isCounted;
}

function evidentAmong(project: Project, paths: readonly string[], touchedBy: readonly string[]): Sequence[] {
  const folders = new Map(unique(touchedBy.flatMap(numberedFoldersAbove)).map((dir) => [dir, [] as EntryName[]]));
  if (folders.size === 0) return [];
  const seen = new Set<string>();
  const withMigrations = new Set<string | undefined>();
  for (const file of paths) {
    if (folders.has(parentOf(file)) || folders.has(parentOf(parentOf(file))) || file.includes("/versions/"))
      withMigrations.add(migrationFolderOf(file));
    for (let path = file; path && !seen.has(path); path = parentOf(path)) {
      seen.add(path);
      folders.get(parentOf(path))?.push({ name: nameOf(path), isFolder: path !== file });
    }
  }
  const adrFolder = declaredAdrFolder(project);
  const isDeclared = (dir: string) => dir === adrFolder || ruleFor(project.policy, dir) !== undefined;
  const sequences = [...folders]
    .filter(([dir]) => isDeclared(dir) || !isSample(dir))
    .map(([dir, entries]) =>
      sequenceAt(dir, entries, project.policy, {
        isAdrFolder: dir === adrFolder,
        hasMigrations: withMigrations.has(dir),
      }),
    )
    .filter(({ isEvident }) => isEvident);
  // What is numbered inside a document's own folder is that document's business.
  const dirs = new Set(sequences.map(({ dir }) => dir));
  const isInADocument = (dir: string) => numberedFoldersAbove(childOf(dir, "-")).some((above) => dirs.has(above));
  return sequences
    .filter(({ dir }) => isDeclared(dir) || !isInADocument(dir))
    .sort((one, other) => byText(one.dir, other.dir));
}

/** The sequence that a command names. */
export function numberedSequenceAt(
  project: Project,
  dir: string,
  paths: Iterable<string>,
  isAdrFolder = false,
): Sequence {
  const entries = entriesIn(dir, paths);
  const sequence = sequenceAt(dir, entries, project.policy, {
    hasMigrations: entries.some(({ files }) => files.some((file) => migrationFolderOf(file) === dir)),
    isAdrFolder: isAdrFolder || dir === declaredAdrFolder(project),
  });
  if (!sequence.isByDate || sequence.kind === "migrations") return sequence;
  const message = "names its documents by date, so it has no numbers to give or to take";
  throw unmeasured(categoryOf(sequence), shownPath(dir), message, "name the new document with today's date");
}

/** Which sequence a command means: a folder, or the repository's ADR folder. */
export interface SequenceChoice {
  dir?: string | undefined;
  /** Set by the `adr` commands, whatever the folder is called. */
  isAdrFolder?: boolean;
}

/** A sequence with the documents that this checkout and the base have in it. */
export interface OpenSequence extends Sequence {
  here: Document[];
  inBase: Document[];
}

export async function folderChosen(clone: Clone, { dir }: SequenceChoice): Promise<string> {
  const { repo } = clone;
  const named = dir === undefined ? declaredAdrFolder(clone) : spelledAsOnDisk(repo.root, dir);
  if (named === undefined) return adrFolderOf(clone, repo.hasCheckout ? await visiblePaths(repo) : []);
  if (entryAt(join(repo.root, named))?.isFile())
    throw misuse(shownPath(named), "is a file", "name the folder that holds it");
  requireOutsideSubmodules(repo, named);
  return named;
}

/** Unlike a check, giving out numbers needs no base. */
export async function openSequence(clone: Clone, choice: SequenceChoice): Promise<OpenSequence> {
  const dir = await folderChosen(clone, choice);
  return (await sequenceOpener(clone, [dir]))(dir, choice.isAdrFolder || choice.dir === undefined);
}

/** Opens any of `dirs`, from one listing of this checkout and one of the base. */
export async function sequenceOpener(clone: Clone, dirs: readonly string[]) {
  const { repo, baseIfAny: base } = clone;
  const [paths, stored] = await Promise.all([
    repo.hasCheckout ? visiblePaths(repo, dirs) : [],
    base ? filesInCommit(repo, base.commit, dirs) : [],
  ]);
  const basePaths = stored.map(({ path }) => path);
  const known = new Set([...paths, ...basePaths]);
  return (dir: string, isAdrFolder: boolean): OpenSequence => {
    const sequence = numberedSequenceAt(clone, dir, known, isAdrFolder);
    const onDisk = new Set(entriesOf(join(repo.root, dir)).map(({ name }) => folded(name)));
    const here = documentsIn(sequence, paths).filter(({ path }) => onDisk.has(folded(nameOf(path))));
    return { ...sequence, here, inBase: documentsIn(sequence, basePaths) };
  };
}
