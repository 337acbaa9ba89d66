// Most branches have changed nothing near the paths that a command asks about, and a footprint says so without opening
// them. It only ever rules a branch out, so an answer is the same with it and without it.

import { crc32 } from "node:zlib";
import { entryOf } from "../core/collections.ts";
import { folded, foldersAbove, parentOf } from "../core/paths.ts";
import { tolerating } from "../core/problem.ts";
import { progress } from "../core/progress.ts";
import { walkChangedPaths } from "../git/changes.ts";
import type { Clone } from "./clone.ts";
import { type Holder, isCopyApart } from "./holder.ts";

/** A mark for each file that a tip changed since it left the base, and for each folder above. Null: it may be anywhere. */
type Footprint = number[] | null;

const MOST_MARKS = 5000;
/** A few new tips are quicker to open than to take footprints of. */
const SHARE_UNKNOWN = 1 / 20;

/** Small enough for V8 to keep as integers. Two paths that share a mark only cost a look. */
const markOf = (text: string): number => crc32(text) >>> 2;
const folderMark = (folder: string): number => markOf(`${folder}/`);

/** Tells the holders whose commits may have changed something at, below or in the way of `wanted`. The base's are those since `fork`. */
export async function mayHaveChanged(
  clone: Clone,
  holders: readonly Holder[],
  wanted: readonly string[],
  fork?: string,
): Promise<(holder: Holder) => boolean> {
  if (wanted.includes("")) return () => true;
  const table = clone.cached<Footprint>(`footprints-${clone.base.commit}`);
  const isUnknown = ({ kind, commit }: Holder) =>
    kind !== "base" && kind !== "tag" && commit && table.get(commit) === undefined;
  if (holders.filter(isUnknown).length > holders.length * SHARE_UNKNOWN && table.canSave()) {
    // Where git cannot read some branch, the look at the wanted paths will say whether that matters.
    for (const [tip, footprint] of await tolerating(
      () => takeFootprints(clone),
      () => [],
    ))
      table.set(tip, footprint);
    table.save();
  }
  const marks = new Set(
    wanted.map(folded).flatMap((path) => [folderMark(path), ...[...foldersAbove(path), path].map(markOf)]),
  );
  const isMarked = (mark: number) => marks.has(mark);
  const ofBase = fork ? await footprintOfBase(clone, fork) : null;
  const footprintOf = (holder: Holder) => (holder.kind === "base" ? ofBase : table.get(holder.commit ?? ""));
  return (holder) => isCopyApart(holder) || (footprintOf(holder)?.some(isMarked) ?? true);
}

async function footprintOfBase(clone: Clone, fork: string): Promise<Footprint | undefined> {
  const [span, table] = [`${clone.base.commit} ${fork}`, clone.cached<Footprint>("footprints-of-base")];
  const read = async () =>
    table.canSave()
      ? tolerating(
          () => readFootprints(clone, [span]),
          () => [],
        )
      : [];
  return (await table.rememberAll([span], read)).get(span);
}

/** Of every tip. Most of them left the base where they did before it moved, and those are not read again. */
async function takeFootprints(clone: Clone): Promise<[string, Footprint][]> {
  progress("noting what each branch changed");
  const graph = await clone.graph(clone.tips());
  const forks = new Map<string, string | undefined>();
  // What differs from all of several merge bases differs from the first.
  for (const tip of clone.tips()) forks.set(tip, (await graph.forksOf(tip))[0]);
  const spanOf = (tip: string) => `${tip} ${forks.get(tip)}`;
  const spans = clone
    .tips()
    .filter((tip) => graph.isUnmerged(tip) && forks.get(tip))
    .map(spanOf);
  const known = await clone
    .cached<Footprint>("footprints")
    .rememberAll(spans, (missing) => readFootprints(clone, missing));
  return clone.tips().map((tip) => [tip, graph.isUnmerged(tip) ? (known.get(spanOf(tip)) ?? null) : []]);
}

/** A span is a tip and its fork. */
async function readFootprints({ repo }: Clone, spans: readonly string[]): Promise<[string, Footprint][]> {
  const forks = new Map(spans.map((span) => span.split(" ") as [string, string]));
  const footprints = new Map<string, number[]>();
  let last = { tip: "", folders: new Set<string>() };
  await walkChangedPaths(repo, forks, (tip, changed) => {
    const marks = entryOf(footprints, tip, () => []);
    if (marks.length > MOST_MARKS) return;
    if (tip !== last.tip) last = { tip, folders: new Set() };
    const path = folded(changed);
    marks.push(markOf(path));
    for (let folder = parentOf(path); folder && !last.folders.has(folder); folder = parentOf(folder)) {
      last.folders.add(folder);
      marks.push(folderMark(folder));
    }
  });
  return [...forks].map(([tip, fork]) => {
    const marks = footprints.get(tip) ?? [];
    return [`${tip} ${fork}`, marks.length > MOST_MARKS ? null : marks];
  });
}
