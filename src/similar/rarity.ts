// How much a shared term says: 1 when only two efforts have it, and 0 when all do.

import { KINDS, type Kind, type Traits } from "./traits.ts";

export type Rarity = (kind: Kind, term: string) => number;

/** Below this, a term is no evidence by itself. */
export const COMMON = 0.25;

/** Five of five holders that share a word follow a house style. If they share an issue or a line, they have met. */
const FEWEST_COUNTED: Record<Kind, number> = {
  titles: 6,
  files: 6,
  words: 6,
  lines: 6,
  issues: 20,
  places: 20,
  names: 20,
};
/** A base that has only a few commits says little about what is usual. */
const FEWEST_RECENT = 20;

const scaled = (sharers: number, among: number): number =>
  sharers <= 2 ? 1 : Math.max(0, Math.log(among / sharers) / Math.log(among / 2));

/** `before` more are taken to share every term. */
function rarityOf(
  all: readonly Partial<Traits>[],
  kinds: readonly Kind[],
  fewest: (kind: Kind) => number,
  before = 0,
): Rarity {
  const rarities: Partial<Record<Kind, (term: string) => number>> = {};
  for (const kind of kinds) {
    const tally = new Map<string, { sharers: number; last: object }>();
    for (const traits of all) {
      for (const term of traits[kind] ?? []) {
        const seen = tally.get(term);
        if (!seen) tally.set(term, { sharers: 1, last: traits });
        else if (seen.last !== traits) {
          seen.sharers++;
          seen.last = traits;
        }
      }
    }
    const among = Math.max(all.length + before, fewest(kind));
    const scale = Array.from({ length: all.length + 1 }, (_, sharers) => scaled(sharers + before, among));
    rarities[kind] = (term) => scale[tally.get(term)?.sharers ?? 0] ?? 0;
  }
  return (kind, term) => rarities[kind]?.(term) ?? 1;
}

export const rarityAmong = (efforts: readonly Partial<Traits>[], kinds: readonly Kind[] = KINDS): Rarity =>
  rarityOf(efforts, kinds, (kind) => FEWEST_COUNTED[kind]);

/** With a handful of branches, only the base's recent commits can tell that every change touches one file. */
export const rarityInHistory = (commits: readonly Partial<Traits>[]): Rarity =>
  rarityOf(commits, KINDS, () => FEWEST_RECENT, 2);

export const leastOf =
  (one: Rarity, other: Rarity): Rarity =>
  (kind, term) =>
    Math.min(one(kind, term), other(kind, term));

/** Terms by their weight, and the sum of those squared. */
export interface Vector {
  weights: Map<string, number>;
  mass: number;
}

export function vectorOf(kind: Kind, terms: readonly string[], rarity: Rarity): Vector {
  const weights = new Map<string, number>();
  for (const term of terms) weights.set(term, kind === "words" ? (weights.get(term) ?? 0) + 1 : 1);
  let mass = 0;
  for (const [term, times] of weights) {
    const weight = (1 + Math.log(times)) * rarity(kind, term);
    weights.set(term, weight);
    mass += weight ** 2;
  }
  return { weights, mass };
}
