// What the picture says of paths: collisions, and announced scopes that overlap.

import { type Board, sharedWith } from "../board/board.ts";
import type { Peer } from "../board/entries.ts";
import { entryOf, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { fixedPart, folded, isWithin, shownPath } from "../core/paths.ts";
import { asWarning } from "../core/report.ts";
import { listed, together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { readerOf } from "../holders/reader.ts";
import { checkAllPairs } from "../paths/all-pairs.ts";
import { findingsFor } from "../paths/findings.ts";
import { inOrderOfKeeping } from "../paths/remedies.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import { type Concern, subjectOf } from "./picture.ts";
import { nameElsewhere } from "./rows.ts";

/** The path collisions that a checkout is in. Paths that the same holders collide on are one concern. */
export async function pathCollisions(clone: Clone, works: readonly CheckoutWork[], verbose: boolean | undefined) {
  const nameOf = namer(clone, works);
  const checkedOut = new Set(clone.holders().flatMap(({ checkout, name }) => (checkout ? [name] : [])));
  const addsAny = works.some(({ changes }) => changes.some(({ kind }) => kind === "added"));
  const check = await checkAllPairs(clone, {}, ({ name }) => addsAny && checkedOut.has(name));
  const { collisions, damage } = check;
  const reader = readerOf(clone, "onlooker", verbose);

  const paths = [...groupBy(collisions, ({ subject }) => subject)].map(([path, here]) => {
    const sides = here.map(({ holder, theirs }) => sideOf(nameOf(holder), holder.checkout, theirs));
    const excuse = here.every(({ excuse }) => excuse) ? here[0]?.excuse : undefined;
    return {
      path,
      excuse,
      sides: uniqueBy(sides, ({ holder }) => holder),
      holders: unique(sides.map(({ holder }) => holder)).sort(),
      claims: here,
    };
  });
  const concerns = [...groupBy(paths, ({ holders, excuse }) => [...holders, excuse].join("\0")).values()].map(
    (alike): Concern => {
      const { holders = [], claims = [], excuse } = alike[0] ?? {};
      const keepers = inOrderOfKeeping(claims, reader).map(({ holder }) => nameOf(holder));
      return {
        kind: "collision",
        urgent: !excuse,
        subject: subjectOf(alike),
        message: `added separately by ${together(holders)}${excuse ? ` [${excuse}]` : ""}`,
        remedy: excuse ? "land only one of them" : remedyFor(works, keepers),
        holders,
        files: alike.map(({ path, sides }) => ({ path, sides })),
      };
    },
  );
  return { concerns, damage, findings: findingsFor(check, reader).map(asWarning) };
}

/** The check in a checkout prints the commands that put it on top of the other's work. */
function remedyFor(works: readonly CheckoutWork[], keepers: readonly string[]): string {
  const mover = unique(keepers)
    .flatMap((holder) => works.filter(({ name, checkout }) => name === holder && checkout.gitDir))
    .at(-1);
  const check = mover ? `--repo ${mover.at} collision-check --added` : "collision-check --all";
  return `keep one, and build on it as this says: majordomus ${check}`;
}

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
      remedy: "agree who builds it, and have the others announce a narrower scope",
      holders: unique(group.map(holderOf)),
      files: paths.map((path) => ({ path, sides: [] })),
    };
  });
}
