import { type Board, sharedWith } from "../board/board.ts";
import type { Peer } from "../board/entries.ts";
import { entryOf, groupBy, unique } from "../core/collections.ts";
import { fixedPart, folded, isWithin, shownPath } from "../core/paths.ts";
import { listed, together } from "../core/text.ts";
import type { CheckoutWork } from "./checkouts.ts";
import type { Concern } from "./picture.ts";
import { nameElsewhere } from "./rows.ts";

/** Announced scopes that overlap, one concern for each set of peers. */
export function overlapConcerns(works: readonly CheckoutWork[], board: Board): Concern[] {
  const names = new Map(works.map(({ checkout, name }) => [checkout.root, name]));
  const holderOf = (peer: Peer) => (peer.file && names.get(peer.entry.checkout)) || nameElsewhere(peer);
  const shown = (peer: Peer) => (peer.file && peer.entry.name ? `${peer.entry.name} in ` : "") + holderOf(peer);

  // Each announced path, with everyone whom it meets.
  const met = new Map<string, { path: string; group: Peer[] }>();
  const meet = (peer: Peer, other: Peer, paths: readonly string[]) => {
    const folders = other.entry.scope.map((pattern) => folded(fixedPart(pattern)));
    // The narrower of two paths names their overlap.
    for (const path of paths.filter((each) => folders.some((folder) => isWithin(folded(fixedPart(each)), folder))))
      entryOf(met, `${peer.id}\0${path}`, () => ({ path, group: [peer] })).group.push(other);
  };
  for (const { one, other, paths } of board.overlaps()) {
    meet(one, other, paths);
    meet(other, one, sharedWith(one, other.entry.scope));
  }
  const overlaps = groupBy(met.values(), ({ group }) =>
    group
      .map(({ id }) => id)
      .sort()
      .join(),
  );

  return [...overlaps.values()].map((alike) => {
    const [group, paths] = [alike[0]?.group ?? [], unique(alike.map(({ path }) => path))];
    const [first = "", ...others] = unique(group.map(shown)).sort();
    return {
      kind: "overlap",
      urgent: true,
      subject: listed(paths.map(shownPath)),
      message: `announced by ${others.length > 0 ? together([first, ...others]) : `${group.length} agents in ${first}`}`,
      remedy: "majordomus peers",
      holders: unique(group.map(holderOf)),
      files: paths.map((path) => ({ path, sides: [] })),
    };
  });
}
