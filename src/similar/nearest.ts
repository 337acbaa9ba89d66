// Which efforts are worth comparing. An index of terms finds them, so no two that share nothing ever meet.

import { entryOf, unique } from "../core/collections.ts";
import { COMMON, type Rarity, vectorOf } from "./rarity.ts";
import type { Listed } from "./read/roster.ts";
import { WEIGHTS } from "./score.ts";
import { KINDS, type Kind, type Traits } from "./traits.ts";

/** A term that more efforts share would pair each of them with all the rest, and says little. */
const MOST_SHARERS = 200;

export interface Neighbour<Item> {
  item: Item;
  /** The score's weights, over plain cosines. */
  nearness: number;
}

/** For each of `subjects`, the `most` of `others` that share the most with it, nearest first. */
export function nearestTo<Item extends { traits: Traits }>(
  subjects: readonly Item[],
  others: readonly Item[],
  rarity: Rarity,
  most: number,
): Neighbour<Item>[][] {
  // Among a few, those that all share one title are worth a look too.
  if (others.length <= most)
    return subjects.map((subject) => others.flatMap((item) => (item === subject ? [] : { item, nearness: 0 })));
  const weighed = (kind: Kind, { traits }: Item) => {
    const { weights, mass } = vectorOf(kind, traits[kind], rarity);
    return { weights, length: Math.sqrt(mass + 1) };
  };
  const indexes = KINDS.map((kind) => {
    const wanted = new Set(
      subjects.flatMap(({ traits }) => traits[kind].filter((term) => rarity(kind, term) >= COMMON)),
    );
    /** By term: an effort's position, its weight, the next one's position, and so on. */
    const postings = new Map<string, number[]>();
    for (const [position, other] of others.entries()) {
      if (!other.traits[kind].some((term) => wanted.has(term))) continue;
      const { weights, length } = weighed(kind, other);
      for (const [term, weight] of weights) {
        if (wanted.has(term)) entryOf(postings, term, () => []).push(position, weight / length);
      }
    }
    return { kind, postings };
  });

  return subjects.map((subject) => {
    const sums = new Map<number, number>();
    for (const { kind, postings } of indexes) {
      const { weights, length } = weighed(kind, subject);
      for (const [term, weight] of weights) {
        const posted = postings.get(term) ?? [];
        const factor = (WEIGHTS[kind] * weight) / length;
        for (let at = 0; at < posted.length && posted.length <= 2 * MOST_SHARERS; at += 2) {
          const position = posted[at] ?? 0;
          sums.set(position, (sums.get(position) ?? 0) + factor * (posted[at + 1] ?? 0));
        }
      }
    }
    return [...sums]
      .filter(([position]) => others[position] !== subject)
      .sort((one, other) => other[1] - one[1] || one[0] - other[0])
      .slice(0, most)
      .map(([position, nearness]) => ({ item: others[position] as Item, nearness }));
  });
}

/** Besides every checkout and board entry, so many efforts are opened for their sketch, and so many for being new. */
export interface Quota {
  nearest: number;
  newest: number;
}

/** Two efforts that share no word and no file show only in their code, so the newest are opened too. */
export function shortlistOf(
  subjects: readonly Listed[],
  others: readonly Listed[],
  rarity: Rarity,
  quota: Quota,
): Listed[] {
  const all = unique([...subjects, ...others]);
  const chosen = new Set(
    all.filter(
      ({ effort }) => effort.checkout || effort.kind === "head" || (effort.intents.length > 0 && !effort.pullRequest),
    ),
  );
  let room = chosen.size;
  const take = (more: number, groups: readonly (readonly Listed[])[]) => {
    room += more;
    for (const group of groups) if (chosen.size < room) for (const each of group) chosen.add(each);
  };
  const pairs = nearestTo(subjects, others, rarity, Math.max(3, Math.ceil(quota.nearest / subjects.length)))
    .flatMap((neighbours, index) =>
      neighbours.map(({ item, nearness }) => ({ nearness, pair: [subjects[index] as Listed, item] })),
    )
    .sort((one, other) => other.nearness - one.nearness);
  take(
    quota.nearest,
    pairs.map(({ pair }) => pair),
  );
  const lateness = ({ effort }: Listed) => (effort.gain ? 2 : effort.tips.length === 0 ? 1 : 0);
  const byAge = all.toSorted((one, other) => lateness(one) - lateness(other) || one.idleFor - other.idleFor);
  take(
    quota.newest,
    byAge.map((each) => [each]),
  );
  return all.filter((each) => chosen.has(each));
}
