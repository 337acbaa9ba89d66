import { groupBy } from "../core/collections.ts";
import { folded, foldersAbove } from "../core/paths.ts";
import type { HolderSide } from "../holders/sides.ts";
import { additionOf } from "../holders/verdict.ts";
import type { PathClaim } from "./claims.ts";

/** A holder's new file. */
export interface Addition extends PathClaim {
  side: HolderSide;
}

export type Pair = [Addition, Addition];

/** Claims that meet at one path, in groups within which none collide. */
export interface Crowd {
  groups: Addition[][];
  /** Files that stand where the path needs a folder. */
  above: Addition[];
}

export function crowdsOf(claims: readonly Addition[]): Crowd[] {
  const byPath = groupBy(claims, ({ theirs }) => folded(theirs.path));
  return [...byPath].map(([path, here]) => {
    const same = groupBy(here, ({ theirs }) => `${theirs.blob} ${theirs.path}`);
    const stacked = groupBy(here, ({ side, theirs }) => additionOf(side, theirs.path) ?? side);
    return {
      groups: [...(same.size < stacked.size ? same : stacked).values()],
      above: foldersAbove(path).flatMap((folder) => byPath.get(folder) ?? []),
    };
  });
}

const isBase = ({ side }: Addition) => side.isBase;

type Test = (one: Addition, other: Addition) => boolean;

/** Every colliding pair that has a wanted claim in it. */
export function pairsWith({ groups, above }: Crowd, isWanted: (claim: Addition) => boolean, collide: Test): Pair[] {
  const all = [...groups, above];
  return all.flatMap((group, index) =>
    group.filter(isWanted).flatMap((one) =>
      all.flatMap((others, position) =>
        // A pair of two wanted claims is listed from the earlier group.
        (position === index ? [] : others)
          .filter((other) => !(position < index && isWanted(other)) && collide(one, other))
          .map((other): Pair => (position < index ? [other, one] : [one, other])),
      ),
    ),
  );
}

/** One rival for each claim that has any, and one that is not excused if it can: all the pairs would be quadratic. */
export function onePairEach(
  { groups, above }: Crowd,
  collide: Test,
  excuseOf: (one: Addition, rival?: Addition) => string | undefined,
): Pair[] {
  // The base comes first: it can refuse even a claim that no branch could.
  const all = [...groups.toSorted((one, other) => Number(other.some(isBase)) - Number(one.some(isBase))), above];
  const unexcused = new Map(all.map((group) => [group, group.filter((claim) => !excuseOf(claim))]));
  const live = [...unexcused.values()].filter((group) => group.length > 0);
  const blocks: Test = (one, other) => collide(one, other) && !excuseOf(one, other);
  return all.flatMap((group) =>
    group.flatMap((one): Pair[] => {
      const blocking = excuseOf(one) ? undefined : firstRival(one, live, unexcused.get(group), blocks);
      const rival = blocking ?? firstRival(one, all, group, collide);
      return !rival ? [] : [group === above ? [rival, one] : [one, rival]];
    }),
  );
}

function firstRival(
  one: Addition,
  groups: Addition[][],
  own: Addition[] | undefined,
  test: Test,
): Addition | undefined {
  for (const group of groups) {
    const rival = group === own ? undefined : group.find((other) => test(one, other));
    if (rival) return rival;
  }
  return undefined;
}
