// How alike two efforts are, and when that is likely the same work. All of the judgement is on this page.

import { DAY } from "../core/time.ts";
import type { Vector } from "./rarity.ts";
import { KINDS, type Kind } from "./traits.ts";

/** An effort, weighed by rarity. */
export interface Profile {
  vectors: Record<Kind, Vector>;
  /** Each intent alone, and then each subject and the branch's name. */
  intents: Vector[];
  subjects: Vector[];
}

/** From 0 to 1: each kind of trait, and the best match between an intent and any title of the other. */
export type Likeness = Record<Kind | "intent", number>;

/** The cosine, damped by one rare term, so that two efforts of a single word are not yet twins. */
function cosine(one: Vector, other: Vector, lean = 0.5): number {
  const [small, large] = one.mass < other.mass ? [one, other] : [other, one];
  let shared = 0;
  for (const [term, weight] of small.weights) shared += weight * (large.weights.get(term) ?? 0);
  return shared / ((small.mass + 1) ** lean * (large.mass + 1) ** (1 - lean));
}

/** A small fix often lies within a larger one, so places count more against the smaller side. */
const LEAN_OF_PLACES = 0.65;

export function likenessOf(one: Profile, other: Profile): Likeness {
  const likeness = { intent: 0 } as Likeness;
  for (const kind of KINDS)
    likeness[kind] = cosine(one.vectors[kind], other.vectors[kind], kind === "places" ? LEAN_OF_PLACES : 0.5);
  for (const [{ intents }, side] of [
    [one, other],
    [other, one],
  ] as const) {
    for (const intent of intents) {
      for (const title of [...side.intents, ...side.subjects])
        likeness.intent = Math.max(likeness.intent, cosine(intent, title));
    }
  }
  return likeness;
}

/** Points for the square root of each likeness. */
export const WEIGHTS: Record<Kind, number> = { places: 9, words: 8, issues: 4, titles: 2.5, files: 2, names: 1 };

/** Points for what is enough by itself, where two efforts share no file or have no code yet. */
const enoughAlone = ({ issues, intent, titles, names, words }: Likeness): number =>
  Math.max(40 * issues, 28 * intent, 30 * Math.sqrt(titles * words), 40 * Math.sqrt(names * words));

/** Likely takes this many points, and half of what the fourth best has: in a busy corner, many efforts look alike. */
const BAR = 10;
const CROWD = { place: 4, share: 0.5, most: 8 };

export interface Candidate {
  likeness: Likeness;
  /** Milliseconds from its last commit to the base's newest. */
  idleFor: number;
  /** How many changes it stands among: all that the base has gained, or itself alone. */
  among: number;
}

export interface Judgement {
  /** From 0 to 1, and likely from a half. */
  score: number;
  isLikely: boolean;
}

/** One effort's candidates, best first. */
export function judge<Each extends Candidate>(candidates: readonly Each[]): (Each & Judgement)[] {
  const counted = candidates.map((candidate) => {
    const { likeness, idleFor, among } = candidate;
    const sum = KINDS.reduce((total, kind) => total + WEIGHTS[kind] * Math.sqrt(likeness[kind]), 0);
    const chance = Math.log(among);
    const idleness = 0.5 * Math.log(1 + Math.max(0, idleFor) / (7 * DAY));
    return { candidate, points: Math.max(sum / 100, sum - chance - idleness), alone: enoughAlone(likeness) - chance };
  });
  const crowd = counted.map(({ points }) => points).sort((one, other) => other - one)[CROWD.place - 1] ?? 0;
  const bar = BAR + CROWD.share * Math.min(crowd, CROWD.most);
  return counted
    .map(({ candidate, points, alone }) => {
      const total = alone >= bar ? Math.max(points, bar + points / 10) : points;
      return { ...candidate, score: total / (total + bar), isLikely: total >= bar };
    })
    .sort((one, other) => other.score - one.score);
}
