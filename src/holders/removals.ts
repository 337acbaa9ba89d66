// Which files did both sides remove? A new file that they share may be one of those, moved.

import { entryOf, groupBy } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import { onlyAt } from "../git/changes.ts";
import type { Clone } from "./clone.ts";
import type { OpenSide } from "./sides.ts";
import type { Meeting, Side } from "./verdict.ts";
import { readWork, type Work } from "./work.ts";

/** Where two sides removed more than these, a file is only compared with those of its name. */
const FEW_REMOVED = 20;

type Removed = Map<string, [path: string, blob: string][]>;

/** Gives `formerFilesOf`. The holders that are not among `whole` are only asked about what the others removed. */
export async function readRemovals(clone: Clone, sides: readonly OpenSide[], whole: readonly Work[]) {
  const removed = new Map<Side, Map<string, string | undefined>>();
  const take = (works: readonly Work[]) => {
    const changes = new Map(works.map((work) => [work.holder, work.changes]));
    for (const side of sides) {
      const deletions = (side.holder && changes.get(side.holder))?.filter(({ kind }) => kind === "deleted");
      if (deletions) removed.set(side, new Map(deletions.map(({ path, before }) => [path, before])));
    }
  };
  for (const side of sides) if (side.head) removed.set(side, (await side.head.files()).removed());
  take(whole);
  const wanted = new Set([...removed.values()].flatMap((files) => [...files.keys()]));
  const unread = sides.flatMap((side) => (wanted.size > 0 && !side.isBase && !removed.has(side) && side.holder) || []);
  take(await readWork(clone, unread, onlyAt(wanted)));

  const inBase = await clone.baseFiles();
  const pairs = new Map<Side, Map<Side, Removed>>();
  const removedByBoth = (one: Side, other: Side) => {
    const theirs = removed.get(other);
    const files = [...(removed.get(one) ?? [])].flatMap(([path, blob]): [string, string][] => {
      const former = blob ?? theirs?.get(path) ?? inBase.get(path);
      return former && (other.isBase ? !inBase.has(path) : theirs?.has(path)) ? [[path, former]] : [];
    });
    return groupBy(files, ([path]) => (files.length > FEW_REMOVED ? stemOf(path) : ""));
  };
  return ({ head, holder }: Pick<Meeting, "head" | "holder">, path: string): [path: string, blob: string][] => {
    const files = entryOf(
      entryOf(pairs, head, () => new Map<Side, Removed>()),
      holder,
      () => removedByBoth(head, holder),
    );
    const nearestFirst = (files.get("") ?? files.get(stemOf(path)) ?? []).toSorted(
      ([one], [other]) => sharedEnding(other, path) - sharedEnding(one, path),
    );
    return nearestFirst.slice(0, FEW_REMOVED);
  };
}

const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\.[^.]*$/, "");

/** How many folders above two files have the same names. Of a moved tree's many index.ts, that tells each one's own. */
function sharedEnding(one: string, other: string): number {
  const [ours = [], theirs = []] = [one, other].map((path) => path.split("/").reverse().slice(1));
  return ours.concat("").findIndex((name, index) => name !== theirs[index]);
}
