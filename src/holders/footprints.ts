// Most branches have changed nothing near the paths that a command asks about, and a footprint says so without opening
// them. It only ever rules a branch out, so an answer is the same with it and without it.

import { crc32 } from "node:zlib";
import { entryOf } from "../core/collections.ts";
import { folded, foldersAbove } from "../core/paths.ts";
import { tolerating } from "../core/problem.ts";
import { progress } from "../core/progress.ts";
import { walkChangedPaths } from "../git/changes.ts";
import { filesInCommit } from "../git/trees.ts";
import type { CacheTable } from "../system/cache.ts";
import type { Clone } from "./clone.ts";
import { type Holder, isCopyApart } from "./holder.ts";

/** A mark for each of some files, and for each folder above. Null where there are too many: they may be anywhere. */
type Footprint = number[] | null;

const MOST_MARKS = 20_000;
/** A few new tips are quicker to open than to take footprints of. */
const SHARE_UNKNOWN = 1 / 20;

/** Small enough for V8 to keep as integers. Two paths that share a mark only cost a look. */
const markOf = (text: string): number => crc32(text) >>> 2;
const folderMark = (folder: string): number => markOf(`${folder}/`);

function markIn(marks: Set<number>, file: string): void {
  if (marks.size > MOST_MARKS) return;
  const path = folded(file);
  marks.add(markOf(path));
  for (const folder of foldersAbove(path)) marks.add(folderMark(folder));
}

const footprintOf = (marks = new Set<number>()): Footprint => (marks.size > MOST_MARKS ? null : [...marks]);

/** Tells a footprint that may have a file at, below or in the way of `wanted`. */
function touching(wanted: readonly string[]): (footprint: Footprint | undefined) => boolean {
  if (wanted.includes("")) return () => true;
  const marks = new Set(
    wanted.map(folded).flatMap((path) => [folderMark(path), ...[...foldersAbove(path), path].map(markOf)]),
  );
  const isMarked = (mark: number) => marks.has(mark);
  return (footprint) => footprint?.some(isMarked) ?? true;
}

/** Footprints are taken only to be kept. Where git cannot read a tree, the look at the wanted paths says if that matters. */
const taking = async <Value>(table: CacheTable<Footprint>, take: () => Promise<Value[]>): Promise<Value[]> =>
  table.canSave() ? tolerating(take, () => []) : [];

/** Whether `commit` may have anything at `wanted`. */
export async function mayHave(clone: Clone, commit: string, wanted: readonly string[]): Promise<boolean> {
  const table = clone.cached<Footprint>("files");
  const take = async (): Promise<[string, Footprint][]> => {
    const marks = new Set<number>();
    for (const { path } of await filesInCommit(clone.repo, commit)) markIn(marks, path);
    return [[commit, footprintOf(marks)]];
  };
  return touching(wanted)((await table.rememberAll([commit], () => taking(table, take))).get(commit));
}

/** Tells the holders whose commits may have changed anything at `wanted`: the base's, since `fork`. */
export async function mayHaveChanged(
  clone: Clone,
  holders: readonly Holder[],
  wanted: readonly string[],
  fork?: string,
): Promise<(holder: Holder) => boolean> {
  const table = clone.cachedByBase<Footprint>("footprints-of-tips");
  const isUnknown = ({ kind, commit }: Holder) =>
    kind !== "base" && kind !== "tag" && commit && table.get(commit) === undefined;
  if (holders.filter(isUnknown).length > holders.length * SHARE_UNKNOWN) {
    for (const [tip, footprint] of await taking(table, () => takeFootprints(clone))) table.set(tip, footprint);
    table.save();
  }
  const ofBase = fork ? await footprintOfBase(clone, fork) : null;
  const isTouching = touching(wanted);
  return (holder) =>
    isCopyApart(holder) ||
    !!holder.trunk ||
    isTouching(holder.kind === "base" ? ofBase : table.get(holder.commit ?? ""));
}

async function footprintOfBase(clone: Clone, fork: string): Promise<Footprint | undefined> {
  const [span, table] = [`${clone.base.commit} ${fork}`, clone.cached<Footprint>("gains")];
  return (await table.rememberAll([span], () => taking(table, () => readFootprints(clone, [span])))).get(span);
}

/** Of every tip. Most of them left the base where they did before it moved, and those are not read again. */
async function takeFootprints(clone: Clone): Promise<[string, Footprint][]> {
  progress("noting what each branch changed");
  const graph = await clone.graph(clone.tips());
  const spans = new Map<string, string>();
  for (const tip of clone.tips()) {
    // What differs from all of several merge bases differs from the first.
    const [fork] = await graph.forksOf(tip);
    if (fork && graph.isUnmerged(tip)) spans.set(tip, `${tip} ${fork}`);
  }
  const known = await clone
    .cached<Footprint>("footprints")
    .rememberAll([...spans.values()], (missing) => readFootprints(clone, missing));
  return clone.tips().map((tip) => [tip, spans.has(tip) ? (known.get(spans.get(tip) ?? "") ?? null) : []]);
}

/** A span is a tip and its fork. */
async function readFootprints({ repo }: Clone, spans: readonly string[]): Promise<[string, Footprint][]> {
  const forks = new Map(spans.map((span) => span.split(" ") as [string, string]));
  const marks = new Map<string, Set<number>>();
  await walkChangedPaths(repo, forks, (tip, path) =>
    markIn(
      entryOf(marks, tip, () => new Set()),
      path,
    ),
  );
  return [...forks].map(([tip, fork]) => [`${tip} ${fork}`, footprintOf(marks.get(tip))]);
}
