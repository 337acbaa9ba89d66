// A folder of migrations as the base has it, and as a merge would leave it.

import { posix } from "node:path";
import { groupBy, once, unique } from "../../core/collections.ts";
import { isDrizzleRecord, possibleMigrationFolderOf } from "../../core/migration-name.ts";
import { childOf, foldersAbove, isWithin, nameOf, parentOf } from "../../core/paths.ts";
import type { Clone } from "../../holders/clone.ts";
import type { HeadFiles } from "../../holders/head.ts";
import { type Document, documentsIn, numberIn } from "../documents.ts";
import type { Sequence } from "../sequence.ts";
import type { Fault, Framework } from "./framework.ts";
import { FRAMEWORKS } from "./frameworks.ts";
import { type Reading, readSources, type Source } from "./reading.ts";

/** The files of one folder in one tree, by path. */
export type Sources = ReadonlyMap<string, Source>;

export const mayNameParents = ({ path }: Pick<Document, "path">): boolean => path.endsWith(".py");

/** The files that say how migrations follow each other, where the head has added, changed or removed them. */
export function changedRecords({ atFork, present, added }: HeadFiles): string[] {
  const changed = [...added];
  // Every commit pays for this walk over all files, so it builds no pair for each.
  atFork.forEach((blob, path) => {
    if (present.get(path) !== blob) changed.push(path);
  });
  return changed.filter(
    (path) => (mayNameParents({ path }) || isDrizzleRecord(path)) && possibleMigrationFolderOf(path) !== undefined,
  );
}

export const storedIn = ({ dir }: Sequence, files: ReadonlyMap<string, string | undefined>): Map<string, Source> =>
  new Map([...files].flatMap(([path, blob]) => (isWithin(path, dir) ? [[path, { path, blob }]] : [])));

function isRecordOf(sequence: Sequence, path: string): boolean {
  if (isDrizzleRecord(path)) return parentOf(parentOf(path)) === sequence.dir;
  const isPlaced = parentOf(path) === sequence.dir || possibleMigrationFolderOf(path) === sequence.dir;
  return (
    mayNameParents({ path }) && isPlaced && numberIn(sequence, { name: nameOf(path), isFolder: false }) !== undefined
  );
}

/** Each framework's nearest file of settings above the migrations. */
export function settingsAbove(
  { dir }: Sequence,
  files: ReadonlyMap<string, string | undefined>,
  root?: string,
): Source[] {
  const folders = ["", ...foldersAbove(dir)].reverse();
  return FRAMEWORKS.flatMap(({ settings }) => {
    const path = settings && folders.map((folder) => childOf(folder, settings.file)).find((each) => files.has(each));
    return path ? { path, blob: files.get(path), root: files.get(path) ? undefined : root } : [];
  });
}

/** What has to be read of a tree: every record, and enough of the rest to recognise the framework. */
export function worthReading(sequence: Sequence, sources: Sources): Source[] {
  const samples = new Set(
    documentsIn(sequence, sources.keys())
      .slice(-2)
      .flatMap(({ files }) => files),
  );
  return [...sources.values()].filter(({ path }) => samples.has(path) || isRecordOf(sequence, path));
}

/** A framework, and what it would say of any tree of its folder. */
export interface Judge {
  framework: Framework | undefined;
  factsOf(source: Source | undefined): unknown;
  /** `facts` stand in for what some of the files say. */
  faultsIn(sources: Sources, facts?: ReadonlyMap<string, unknown>): Fault[];
}

export function judgeOf(
  sequence: Sequence,
  read: readonly Source[],
  readingOf: (source: Source) => Reading,
  around: () => readonly string[],
): Judge {
  const seen = new Set(read.map((source) => readingOf(source).framework));
  const framework = FRAMEWORKS.find(({ name }) => seen.has(name));
  const factsOf = (source: Source | undefined) =>
    source && readingOf(source).framework === framework?.name ? readingOf(source).facts : undefined;
  const [settings] = read.flatMap((source) => {
    const value = nameOf(source.path) === framework?.settings?.file && readingOf(source).setting;
    return value ? { path: source.path, value } : [];
  });
  // Where nothing but names suggests the framework, and no file bears that out, the names are all that is judged.
  const isBorneOut = !framework?.read || framework.mark || read.some(factsOf);
  return {
    framework,
    factsOf,
    faultsIn(sources, facts) {
      const records = [...sources.values()].filter(
        ({ path }) => framework?.files.test(path) && isRecordOf(sequence, path),
      );
      const files = new Map(records.map((source) => [source.path, facts?.get(source.path) ?? factsOf(source)]));
      return (
        (isBorneOut &&
          framework?.faultsIn?.({ dir: sequence.dir, files, paths: [...sources.keys()], settings, around })) ||
        []
      );
    },
  };
}

/** Whether two migrations of one version are one too many. A runner that is unknown may go by whole names. */
export function isVersionUnique(
  framework: Framework | undefined,
  { form, width }: Document,
  merged: readonly Document[],
) {
  if (framework?.keysOn === "parents") return false;
  if (form !== "timestamp") return true;
  if (framework) return framework.keysOn === "version";
  const isOnlyADay = width < 13;
  return !isOnlyADay && unique(merged.map(({ number }) => number)).length === merged.length;
}

/** Whether several files at one version are the folder's habit: one for each database, or the steps of a release. */
export function sharesVersions(framework: Framework | undefined, merged: readonly Document[]): boolean {
  const versions = [...groupBy(merged, ({ number }) => number).values()];
  return (
    (!framework || framework.isAGuess === true) &&
    versions.filter((alike) => alike.length > 1).length * 2 > versions.length
  );
}

/** For each of `sequences`, its framework and what that refuses in the base itself. */
export async function judgeBase(clone: Clone, sequences: readonly Sequence[]) {
  const baseFiles = await clone.baseFiles();
  const around = once(() => [...baseFiles.keys()]);
  const folders = sequences.map((sequence) => {
    const sources = storedIn(sequence, baseFiles);
    return { sequence, sources, read: [...worthReading(sequence, sources), ...settingsAbove(sequence, baseFiles)] };
  });
  const readingOf = await readSources(
    clone,
    folders.flatMap(({ read }) => read),
  );
  return new Map(
    folders.map(({ sequence, sources, read }) => {
      const { framework, faultsIn } = judgeOf(sequence, read, readingOf, around);
      const faults = faultsIn(sources);
      // A migration that is not understood leaves its parent looking like a head.
      const isWhole = faults.every(({ kind }) => kind !== "unread");
      return [
        sequence,
        {
          framework,
          faults: faults.filter(({ kind }) => kind === "twice" || (kind === "heads" && isWhole)),
          home: homeOf(framework, sequence, around()),
        },
      ];
    }),
  );
}

/** The nearest folder above the migrations that has the framework's file, or else the one that the shortest way leads to. */
export function homeOf(framework: Framework | undefined, { dir }: Sequence, paths: readonly string[]): string {
  const homes = framework?.home ? paths.filter((path) => framework.home?.test(path)).map(parentOf) : [];
  const above = homes.filter((home) => isWithin(dir, home));
  const stepsTo = (home: string) => posix.relative(`/${dir}`, `/${home}`).split("/").length;
  return (above.length > 0 ? above : homes).sort((one, other) => stepsTo(one) - stepsTo(other))[0] ?? "";
}
