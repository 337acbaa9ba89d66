// How the head gets on top of each holder that it collides with. One way out settles all of that holder's files.

import { groupBy, unique } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { listCommits, without } from "../git/commits.ts";
import type { Holder } from "../holders/holder.ts";
import type { View } from "../holders/view.ts";
import { givesWay, givingWay, NOTHING_GIVES_WAY, type WayOut } from "../holders/way-out.ts";
import type { PathClaim } from "./claims.ts";
import { squashedPartOf } from "./squashed.ts";

/** More are a piece of work, which is better merged once it is committed. */
const MOST_COPIED = 10;

/** For each of `wanted` that has one today. `claims` are all that the check has made. */
export async function waysOut(view: View, wanted: readonly PathClaim[], claims: readonly PathClaim[]) {
  const ways = new Map<PathClaim, WayOut>();
  if (wanted.length === 0) return ways;
  const [files, bringsTrunk] = await Promise.all([view.head.files(), trunkBringersAmong(view, wanted)]);
  const making = (some: readonly PathClaim[]) =>
    givingWay(
      view.head,
      files,
      some.flatMap(({ ours }) => ours?.path ?? []),
    );
  const pathsOf = (some: readonly PathClaim[]) => unique(some.map(({ theirs }) => theirs.path));
  const claimsOf = groupBy(claims, ({ holder }) => holder);

  for (const [holder, all] of groupBy(wanted, (claim) => claim.holder)) {
    const { checkout, revision } = holder;
    const loose = all.filter(({ theirs }) => theirs.uncommitted === "file");
    if (checkout && loose.length <= MOST_COPIED) {
      const way: WayOut = { ...making(loose), step: { kind: "copy", root: checkout.root, paths: pathsOf(loose) } };
      for (const claim of loose) ways.set(claim, way);
    }

    const committed = all.filter(isCommitted);
    if (committed.length === 0) continue;
    // Git joins two changes to a file that was there. It will not write over any file that is not committed.
    const added = committed.filter(({ theirs }) => theirs.kind === "added");
    const room = {
      ...making(committed.filter(({ ours }) => ours?.kind === "added")),
      unsaved: making(claimsOf.get(holder) ?? []).unsaved,
    };
    const isTaken = bringsTrunk.has(holder) && added.length === committed.length;
    const way: WayOut = {
      ...room,
      step: isTaken ? { kind: "take", revision, paths: pathsOf(added) } : { kind: "merge", revision },
    };
    const best = holder.kind === "base" ? await ontoBase(view, holder, way, claims) : way;
    for (const claim of committed) ways.set(claim, best);
  }
  return ways;
}

const isCommitted = ({ theirs: { uncommitted, kind } }: PathClaim): boolean =>
  !uncommitted || (uncommitted === "edit" && kind === "added");

/** The holders whose merge would bring a trunk's commits into a release branch. */
async function trunkBringersAmong({ clone, head }: View, claims: readonly PathClaim[]): Promise<Set<Holder>> {
  const bringers = new Set<Holder>();
  if (clone.trunks.length === 0) return bringers;
  const holders = unique(claims.map(({ holder }) => holder));
  const [graph, lacked] = await Promise.all([
    clone.graph(holders.flatMap(({ commit }) => commit ?? [])),
    listCommits(clone.repo, [
      ...clone.trunks.map(({ commit }) => commit),
      ...without([clone.base.commit, ...head.commits]),
    ]),
  ]);
  const isLacked = new Set(lacked.map(({ id }) => id));
  for (const holder of holders) {
    if (holder.commit && (await graph.forksOf(holder.commit)).some((fork) => isLacked.has(fork))) bringers.add(holder);
  }
  return bringers;
}

/** A rebase plays each commit again, so it stops at a file that the base has too, even one that is dropped later. */
async function ontoBase(
  view: View,
  { revision }: Holder,
  merge: WayOut,
  claims: readonly PathClaim[],
): Promise<WayOut> {
  const { clone, head } = view;
  const [{ added, uncommitted }, inBase] = await Promise.all([head.files(), clone.baseFiles()]);
  const twice = added.filter((path) => inBase.has(path) && !head.texts?.has(path));
  if (twice.length + givesWay(merge) === 0) return { ...merge, step: { kind: "rebase", revision } };
  const isAllCommitted =
    twice.length > 0 &&
    [...merge.dropped, ...merge.setAside].every((path) => twice.includes(path) && !uncommitted.has(path));
  const squashed =
    isAllCommitted &&
    (await tolerating(
      () => squashedPartOf(view, twice, claims),
      () => undefined,
    ));
  return squashed ? { ...NOTHING_GIVES_WAY, step: { kind: "onto", revision, squashed } } : merge;
}
