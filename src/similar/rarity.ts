// How much a shared term says: 1 when only two efforts have it, and 0 when all do.

import { KINDS, type Kind, type Traits } from "./traits.ts";

export type Rarity = (kind: Kind, term: string) => number;

/** Three of three holders that share a term have more likely met than followed a house style. */
const FEWEST_COUNTED = 6;
/** A base that has only a few commits says little about what is usual. */
const FEWEST_RECENT = 20;

function countsAmong(all: readonly Partial<Traits>[], kinds: readonly Kind[]): Rarity {
  const counts = new Map(kinds.map((kind) => [kind, new Map<string, number>()]));
  for (const [kind, ofKind] of counts) {
    for (const traits of all) for (const term of new Set(traits[kind])) ofKind.set(term, (ofKind.get(term) ?? 0) + 1);
  }
  return (kind, term) => counts.get(kind)?.get(term) ?? 0;
}

const scaled = (sharers: number, among: number): number =>
  sharers <= 2 ? 1 : Math.max(0, Math.log(among / sharers) / Math.log(among / 2));

export function rarityAmong(efforts: readonly Partial<Traits>[], kinds: readonly Kind[] = KINDS): Rarity {
  const countOf = countsAmong(efforts, kinds);
  return (kind, term) => scaled(countOf(kind, term), Math.max(efforts.length, FEWEST_COUNTED));
}

/** With a handful of branches, only the base's recent commits can tell that every change touches the changelog. */
export function rarityInHistory(commits: readonly Partial<Traits>[]): Rarity {
  const countOf = countsAmong(commits, KINDS);
  return (kind, term) => scaled(countOf(kind, term) + 2, Math.max(commits.length + 2, FEWEST_RECENT));
}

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
