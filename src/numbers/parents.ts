// A stacked branch has its parent's documents. Once the parent has renumbered one, a second renumbering would conflict.

import { unique } from "../core/collections.ts";
import type { Commit } from "../git/history.ts";
import { blobsNamed } from "../git/objects.ts";
import type { Clone } from "../holders/clone.ts";
import type { Holder } from "../holders/holder.ts";
import { readOwnCopies } from "../holders/own-copies.ts";
import type { View } from "../holders/view.ts";
import type { Document } from "./documents.ts";

type Refused = { view: View; document: Document; origin: Commit | undefined };

/** For each document that another branch wrote and no longer has at that name, that branch. */
export async function parentsThatMoved<Each extends Refused>(
  clone: Clone,
  refused: readonly Each[],
): Promise<Map<Each, Holder>> {
  const committed = refused.filter(({ origin }) => origin);
  if (committed.length === 0) return new Map();
  const isOwnCopy = await readOwnCopies(
    clone,
    committed.map(({ view }) => view.head),
  );
  const inherited = committed.filter(({ view, origin }) => !isOwnCopy(view.head, origin?.id, undefined));
  if (inherited.length === 0) return new Map();
  const holders = clone.holders().filter(({ ref, trunk }) => ref && !trunk);
  const graph = await clone.graph(holders.flatMap(({ commit }) => commit ?? []));
  const origins = unique(inherited.flatMap(({ origin }) => origin?.id ?? []));
  const hadBy = new Map(
    holders.map((holder) => {
      const history = graph.commitsOf(holder.commit ? [holder.commit] : []);
      return [holder, origins.filter((origin) => history.has(origin))];
    }),
  );
  const candidates = inherited.flatMap((each) =>
    each.view
      .holders()
      .filter((holder) => hadBy.get(holder)?.includes(each.origin?.id ?? ""))
      .map((holder) => ({ each, holder, name: `${holder.commit}:${each.document.files[0]}` })),
  );
  const blobs = await blobsNamed(clone.repo, unique(candidates.map(({ name }) => name)));
  // Of several, the oldest brings the least along.
  const moved = candidates
    .filter(({ name }) => !blobs.get(name))
    .sort((one, other) => (graph.timeOf(other.holder.commit) ?? 0) - (graph.timeOf(one.holder.commit) ?? 0));
  return new Map(moved.map(({ each, holder }) => [each, holder]));
}
