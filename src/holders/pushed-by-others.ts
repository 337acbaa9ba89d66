import { groupBy, unique } from "../core/collections.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { readMoves } from "../git/reflog.ts";
import type { Place } from "../git/run.ts";
import type { Holder } from "./holder.ts";

/**
 * Of the remote copies of local branches, those that have commits which their branch never had: someone else pushed
 * them. Each comes with the last commits that it did have. What a rebase or an amendment left behind is in its reflog.
 */
export async function pushedByOthers(
  place: Place,
  graph: UnmergedGraph,
  holders: readonly Holder[],
): Promise<Map<Holder, string[]>> {
  const copies = holders.filter(
    ({ commit, copyOf }) => copyOf && graph.isUnmerged(commit) && !graph.commitsOf(copyOf.commits).has(commit),
  );
  const moves = await readMoves(place, unique(copies.flatMap(({ copyOf }) => copyOf?.ref ?? [])));
  const logs = groupBy(moves, ({ ref }) => ref);
  return new Map(
    copies.flatMap((holder) => {
      const { commit = "", copyOf } = holder;
      const logged = (logs.get(copyOf?.ref ?? "") ?? []).map((move) => move.commit);
      const had = graph.commitsOf([...(copyOf?.commits ?? []), ...logged]);
      return had.has(commit) ? [] : [[holder, graph.edgeOf(commit, had)] as const];
    }),
  );
}
