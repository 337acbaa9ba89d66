// How the head gets on top of each holder that it collides with. One way out settles all of that holder's files.

import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { ifPossible } from "../core/problem.ts";
import { onlyAt } from "../git/changes.ts";
import { listCommits, without } from "../git/commits.ts";
import type { Holder } from "../holders/holder.ts";
import type { View } from "../holders/view.ts";
import { canRebase, givesWay, givingWay, NOTHING_GIVES_WAY, type WayOut } from "../holders/way-out.ts";
import { readWork } from "../holders/work.ts";
import type { PathClaim } from "./claims.ts";
import { squashedPartOf } from "./squashed.ts";

/** More are a piece of work, which is better merged once it is committed. */
const MOST_COPIED = 10;

/** For each of `wanted` that has one today. `claims` are all that the check has made. */
export async function waysOut(view: View, wanted: readonly PathClaim[], claims: readonly PathClaim[]) {
  const ways = new Map<PathClaim, WayOut>();
  if (wanted.length === 0) return ways;
  const { clone, head } = view;
  const holders = unique(wanted.map(({ holder }) => holder));
  const [files, bringsTrunk, inTheWay] = await Promise.all([
    head.files(),
    trunkBringersAmong(view, holders),
    uncommittedAlsoIn(view, holders),
  ]);
  const oursIn = (some: readonly PathClaim[]) => some.flatMap(({ ours }) => ours?.path ?? []);
  const making = (some: readonly PathClaim[]) => {
    const room = givingWay(head, files, oursIn(some));
    const dropped = new Set(room.dropped);
    const moves = some.flatMap(({ ours, movedFrom }) =>
      ours && movedFrom && dropped.has(ours.path) ? [[ours.path, movedFrom] as const] : [],
    );
    return { ...room, movedBack: new Map(uniqueBy(moves, ([, former]) => former)) };
  };
  const pathsOf = (some: readonly PathClaim[]) => unique(some.map(({ theirs }) => theirs.path));
  const claimsOf = groupBy(claims, ({ holder }) => holder);
  const isOnBase = [clone.base, ...clone.trunks].some(({ branch }) => branch && branch.short === head.branch);

  for (const [holder, all] of groupBy(wanted, (claim) => claim.holder)) {
    const { checkout, revision } = holder;
    const loose = all.filter(({ theirs }) => theirs.uncommitted === "file");
    if (checkout && loose.length <= MOST_COPIED) {
      const way: WayOut = { ...making(loose), step: { kind: "copy", root: checkout.root, paths: pathsOf(loose) } };
      for (const claim of loose) ways.set(claim, way);
    }

    const committed = all.filter(isCommitted);
    if (committed.length === 0) continue;
    const isTaken = bringsTrunk.has(holder.commit) && committed.every(({ theirs }) => theirs.kind === "added");
    const isMerged = !isTaken && holder.kind !== "base" && holder.branch !== head.branch;
    // Git joins two changes to a file that was there. It will not write over any file that is not committed.
    const met = [...oursIn(claimsOf.get(holder) ?? []), ...(inTheWay.get(holder) ?? [])];
    const way: WayOut = {
      ...making(committed.filter(({ ours }) => ours?.kind === "added")),
      unsaved: givingWay(head, files, met).unsaved,
      startsBranch: isOnBase && isMerged ? `on-${(holder.branch ?? revision).replaceAll("/", "-")}` : undefined,
      step: isTaken ? { kind: "take", revision, paths: pathsOf(committed) } : { kind: "merge", revision },
    };
    const best = holder.kind === "base" ? await ontoBase(view, holder, way, claims) : way;
    for (const claim of committed) ways.set(claim, best);
  }
  return ways;
}

/** The head's new files that no commit has, and that each holder adds too. The check may not have been about them. */
async function uncommittedAlsoIn({ clone, head }: View, holders: readonly Holder[]): Promise<Map<Holder, string[]>> {
  const paths = [...(await head.files()).uncommitted].filter((path) => !head.texts?.has(path));
  const filter = { ...onlyAt(paths), onDisk: new Set<Holder>() };
  const works = await readWork(clone, paths.length > 0 ? holders : [], { ...filter, forks: await head.forks() });
  return new Map(works.map(({ holder, changes }) => [holder, changes.map(({ path }) => path)]));
}

const isCommitted = ({ theirs: { uncommitted, kind } }: PathClaim): boolean =>
  !uncommitted || (uncommitted === "edit" && kind === "added");

/** The holders' commits whose merge would bring a trunk's along, into a release branch. */
async function trunkBringersAmong({ clone, head }: View, holders: readonly Holder[]): Promise<Set<string | undefined>> {
  if (clone.trunks.length === 0) return new Set();
  const tips = holders.flatMap(({ commit }) => commit ?? []);
  const [base, ...trunks] = clone.merged;
  const [graph, lacked] = await Promise.all([
    clone.graph(tips),
    listCommits(clone.repo, [...trunks, ...without([base, ...head.commits])]),
  ]);
  return graph.forkedAt(
    tips,
    lacked.map(({ id }) => id),
  );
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
  if (!(await canRebase(view))) return merge;
  const twice = added.filter((path) => inBase.has(path) && !head.texts?.has(path));
  if (twice.length + givesWay(merge) === 0) return { ...merge, step: { kind: "rebase", revision } };
  const isAllCommitted =
    twice.length > 0 &&
    [...merge.dropped, ...merge.setAside].every((path) => twice.includes(path) && !uncommitted.has(path));
  const squashed = isAllCommitted && (await ifPossible(() => squashedPartOf(view, twice, claims)));
  return squashed ? { ...NOTHING_GIVES_WAY, step: { kind: "onto", revision, squashed } } : merge;
}
