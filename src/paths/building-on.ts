// How the head gets on top of each holder that it collides with. One way out settles all of that holder's files.

import { groupBy } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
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
  const { head } = view;
  const files = await head.files();
  const oursIn = (some: readonly PathClaim[]) => some.flatMap(({ ours }) => ours?.path ?? []);
  const claimsOf = groupBy(claims, ({ holder }) => holder);
  for (const [holder, all] of groupBy(wanted, (claim) => claim.holder)) {
    const loose = all.filter(({ theirs }) => theirs.uncommitted === "file");
    if (holder.checkout && loose.length > 0 && loose.length <= MOST_COPIED) {
      const paths = [...new Set(loose.map(({ theirs }) => theirs.path))];
      const step = { kind: "copy", root: holder.checkout.root, paths } as const;
      const way = { ...givingWay(head, files, oursIn(loose)), step };
      for (const claim of loose) ways.set(claim, way);
    }

    const committed = all.filter(
      ({ theirs }) => !theirs.uncommitted || (theirs.uncommitted === "edit" && theirs.kind === "added"),
    );
    if (committed.length === 0) continue;
    // Git joins two changes to a file that was there. It will not write over any file that is not committed.
    const { dropped, setAside } = givingWay(
      head,
      files,
      oursIn(committed.filter(({ ours }) => ours?.kind === "added")),
    );
    const { unsaved } = givingWay(head, files, oursIn(claimsOf.get(holder) ?? []));
    const merge: WayOut = { dropped, setAside, unsaved, step: { kind: "merge", revision: holder.revision } };
    const way = holder.kind === "base" ? await ontoBase(view, holder, merge, claims) : merge;
    for (const claim of committed) ways.set(claim, way);
  }
  return ways;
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
  const isCommitted =
    twice.length > 0 &&
    [...merge.dropped, ...merge.setAside].every((path) => twice.includes(path) && !uncommitted.has(path));
  const squashed =
    isCommitted &&
    (await tolerating(
      () => squashedPartOf(view, twice, claims),
      () => undefined,
    ));
  return squashed ? { ...NOTHING_GIVES_WAY, step: { kind: "onto", revision, squashed } } : merge;
}
