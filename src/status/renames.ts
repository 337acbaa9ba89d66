// A checkout that renamed a file shows as one that deleted it and added another. Which is the other?

import { join } from "node:path";
import { entryOf, unique } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import { contentOnDisk, readTexts } from "../git/contents.ts";
import type { Clone } from "../holders/clone.ts";
import { isSuccessor, type Lines, likenessOf, linesOf } from "../holders/likeness.ts";
import type { Change } from "../holders/work.ts";
import type { CheckoutWork } from "./checkouts.ts";

/** For each deletion that was a rename, the addition. */
export type Renames = ReadonlyMap<Change, Change>;

/** For one deleted file. Those of its name come first. */
const MOST_COMPARED = 50;

/** Follows each checkout's deletions at the paths that are `contested`. */
export async function readRenames(
  clone: Clone,
  works: readonly CheckoutWork[],
  contested: ReadonlySet<string>,
): Promise<Renames> {
  const inBase = await clone.baseFiles();
  const deletions = works.flatMap(({ checkout, changes }) => {
    const added = changes.filter(({ kind }) => kind === "added");
    return changes.flatMap((change) => {
      if (change.kind !== "deleted" || added.length === 0 || !contested.has(change.path)) return [];
      const namesakes = added.filter(({ path }) => nameOf(path) === nameOf(change.path));
      const candidates = unique([...namesakes, ...added.slice(0, MOST_COMPARED)]).slice(0, MOST_COMPARED);
      return { root: checkout.root, change, former: change.before ?? inBase.get(change.path), candidates };
    });
  });

  const blobs = deletions.flatMap(({ former, candidates }) => [former, ...candidates.map(({ blob }) => blob)]);
  const known = await readTexts(clone.repo, blobs, linesOf);
  const onDisk = new Map<string, Lines | undefined>();
  const linesAfter = (root: string, { path, blob, uncommitted }: Change) =>
    uncommitted ? entryOf(onDisk, join(root, path), () => linesAt(join(root, path))) : known.get(blob);

  return new Map(
    deletions.flatMap(({ root, change, former, candidates }) => {
      const [nearest] = candidates
        .map((added) => ({ added, likeness: likenessOf(known.get(former), linesAfter(root, added)) }))
        .filter(({ added, likeness }) => isSuccessor(likeness) || (former && added.blob === former))
        .sort((one, other) => (other.likeness?.shared ?? 0) - (one.likeness?.shared ?? 0));
      return nearest ? [[change, nearest.added] as const] : [];
    }),
  );
}

function linesAt(file: string): Lines | undefined {
  const content = contentOnDisk(file);
  return typeof content === "object" ? linesOf(content.text) : undefined;
}
