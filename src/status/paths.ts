// What the picture says of paths: collisions, announced scopes that overlap, and files that several checkouts change.

import { type Board, sharedWith } from "../board/board.ts";
import type { Peer } from "../board/entries.ts";
import { byText, entryOf, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { fixedPart, folded, isWithin, shownPath } from "../core/paths.ts";
import { asWarning } from "../core/report.ts";
import { listed, together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { readerOf } from "../holders/reader.ts";
import type { Change } from "../holders/work.ts";
import { checkAllPairs } from "../paths/all-pairs.ts";
import { findingsFor } from "../paths/findings.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import type { Trial } from "./forecast.ts";
import type { Concern } from "./picture.ts";
import { nameElsewhere } from "./rows.ts";

/** The path collisions that a checkout is in. Paths that the same holders collide on are one concern. */
export async function pathCollisions(clone: Clone, works: readonly CheckoutWork[], verbose: boolean | undefined) {
  const nameOf = namer(clone, works);
  const checkedOut = new Set(clone.holders().flatMap(({ checkout, name }) => (checkout ? [name] : [])));
  const addsAny = works.some(({ changes }) => changes.some(({ kind }) => kind === "added"));
  const check = await checkAllPairs(clone, {}, ({ name }) => addsAny && checkedOut.has(name));
  const { collisions, damage } = check;

  const paths = [...groupBy(collisions, ({ subject }) => subject)].map(([path, here]) => {
    const sides = here.map(({ holder, theirs }) => sideOf(nameOf(holder), holder.checkout, theirs));
    const excuse = here.every(({ excuse }) => excuse) ? here[0]?.excuse : undefined;
    return {
      path,
      excuse,
      sides: uniqueBy(sides, ({ holder }) => holder),
      holders: unique(sides.map(({ holder }) => holder)).sort(),
    };
  });
  const concerns = [...groupBy(paths, ({ holders, excuse }) => [...holders, excuse].join("\0")).values()].map(
    (alike): Concern => {
      const { holders = [], excuse } = alike[0] ?? {};
      return {
        kind: "collision",
        urgent: !excuse,
        subject: listed(
          alike.map(({ path }) => path),
          2,
        ),
        message: `added separately by ${together(holders)}${excuse ? ` [${excuse}]` : ""}`,
        remedy: excuse ? null : "majordomus collision-check --all",
        holders,
        files: alike.map(({ path, sides }) => ({ path, sides })),
      };
    },
  );
  return { concerns, damage, findings: findingsFor(check, readerOf(clone, "onlooker", verbose)).map(asWarning) };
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
      remedy: "majordomus peers",
      holders: unique(group.map(holderOf)),
      files: paths.map((path) => ({ path, sides: [] })),
    };
  });
}

interface CheckoutChange {
  work: CheckoutWork;
  change: Change;
}

/** Files that several checkouts are changing, each in its own way, and that `named` does not already show for them. */
export async function sharedConcerns(
  clone: Clone,
  works: readonly CheckoutWork[],
  trials: readonly Trial[],
  named: readonly Concern[],
): Promise<Concern[]> {
  const all = works.flatMap((work) => work.changes.map((change): CheckoutChange => ({ work, change })));
  const shared = [...groupBy(all, ({ change }) => change.path).values()].filter((here) => here.length > 1).flat();
  const committed = shared.flatMap(({ change }) => (change.uncommitted ? [] : change.path));
  const { hasLanded } = await clone.landingsAt(unique(committed));
  const edits = shared.filter(({ change }) => change.uncommitted || !hasLanded(change));
  const shown = new Set(
    named.flatMap(({ files }) => files.flatMap(({ sides }) => sides.map(({ holder, path }) => `${holder}\0${path}`))),
  );
  const trialsOf = groupBy(trials, ({ one }) => one);

  const files = [...groupBy(edits, ({ change }) => change.path)]
    // Stacked branches have each other's versions, and that is one change.
    .filter(
      ([, here]) =>
        here.length > 1 && uniqueBy(here, ({ work, change }) => (change.uncommitted ? work : change.blob)).length > 1,
    )
    .filter(([path, here]) => !here.every(({ work }) => shown.has(`${work.name}\0${path}`)))
    .sort(([one], [other]) => byText(one, other))
    .map(([path, here]) => ({ path, here, outlook: outlookOf(path, here, trialsOf) }));
  const keyOf = ({ here, outlook }: (typeof files)[number]) =>
    [outlook, ...here.map(({ work }) => work.name)].join("\0");
  return [...groupBy(files, keyOf).values()].map((alike) => {
    const holders = alike[0]?.here.map(({ work }) => work.name) ?? [];
    return {
      kind: "shared",
      urgent: false,
      subject: listed(
        alike.map(({ path }) => path),
        2,
      ),
      message: `changed by ${together(holders)}; ${alike[0]?.outlook}`,
      remedy: null,
      holders,
      files: alike.map(({ path, here }) => ({
        path,
        sides: here.map(({ work, change }) => sideOf(work.name, work.checkout, change)),
      })),
    };
  });
}

function outlookOf(
  path: string,
  edits: readonly CheckoutChange[],
  trialsOf: ReadonlyMap<CheckoutWork, Trial[]>,
): string {
  if (edits.some(({ change }) => change.uncommitted)) return "not committed, so not forecast";
  const works = new Set(edits.map(({ work }) => work));
  const among = [...works].flatMap((work) => trialsOf.get(work) ?? []).filter(({ other }) => other && works.has(other));
  const forecasts = among.map(({ forecast }) => forecast);
  if (forecasts.some(({ verdict, files }) => verdict === "conflict" && files.includes(path)))
    return "some of them conflict";
  const isWhole = among.length === (works.size * (works.size - 1)) / 2;
  if (!isWhole || forecasts.some(({ verdict }) => verdict === "unknown")) return "not forecast";
  return forecasts.every(({ verdict }) => verdict === "clean") ? "merges cleanly" : "the conflict is in another file";
}
