// How alike two efforts are, and when that is likely the same work. Every signal and weight is on this page.

import { DAY } from "../core/time.ts";
import type { Vector } from "./rarity.ts";
import { KINDS, type Kind } from "./traits.ts";

/** A title's words, by weight. */
type Title = ReadonlyMap<string, number>;

/** An effort, weighed by rarity. */
export interface Profile {
  vectors: Record<Kind, Vector>;
  intents: Title[];
  /** Of its commits, and its branch's name. */
  subjects: Title[];
  /** By path: the words that it brings into a file which did not have them. */
  news: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Each from 0 to 1. */
export interface Likeness extends Record<Kind, number> {
  /** The best agreement of two titles: where one is an intent, and where both are subjects. */
  intent: number;
  subject: number;
  /** Whether they bring the same new words into the files that both change; 1 where one of them brings none. */
  news: number;
}

/** The cosine, damped by one rare term, so that two efforts of a single word are not yet twins. */
function cosine(one: Vector, other: Vector, lean = 0.5): number {
  const [small, large] = one.mass < other.mass ? [one, other] : [other, one];
  let shared = 0;
  for (const [term, weight] of small.weights) shared += weight * (large.weights.get(term) ?? 0);
  return shared / ((small.mass + 1) ** lean * (large.mass + 1) ** (1 - lean));
}

/** A small fix often lies within a larger one, so places count more against the smaller side. */
const LEAN_OF_PLACES = 0.65;

/** One title may say more than the other. When each says something that the other does not, they are siblings. */
function agreement(one: Title, other: Title): number {
  const sum = (title: Title, isShared: boolean) =>
    [...title].reduce(
      (total, [word, weight]) => total + ((one.has(word) && other.has(word)) === isShared ? weight : 0),
      0,
    );
  const shared = sum(one, true);
  if (shared === 0) return 0;
  const own = [sum(one, false), sum(other, false)];
  return shared / (shared + 2 * Math.min(...own) + Math.max(...own) / 4 + 1);
}

const bestAgreement = (some: readonly Title[], others: readonly Title[]): number =>
  some.reduce((best, one) => others.reduce((most, other) => Math.max(most, agreement(one, other)), best), 0);

function sharedNews(one: Profile, other: Profile): number {
  let [shared, fewer] = [0, 0];
  for (const [path, words] of one.news) {
    const others = other.news.get(path);
    fewer += Math.min(words.size, others?.size ?? 0);
    for (const word of words) shared += Number(others?.has(word) ?? false);
  }
  return fewer === 0 ? 1 : shared / fewer;
}

export function likenessOf(one: Profile, other: Profile): Likeness {
  const byKind = KINDS.map((kind) => [
    kind,
    cosine(one.vectors[kind], other.vectors[kind], kind === "places" ? LEAN_OF_PLACES : 0.5),
  ]);
  return {
    ...(Object.fromEntries(byKind) as Record<Kind, number>),
    intent: Math.max(
      bestAgreement(one.intents, [...other.intents, ...other.subjects]),
      bestAgreement(one.subjects, other.intents),
    ),
    subject: bestAgreement(one.subjects, other.subjects),
    news: sharedNews(one, other),
  };
}

/** Points for the square root of each likeness. */
export const WEIGHTS: Record<Kind, number> = { places: 9, words: 8, issues: 4, titles: 2.5, files: 2, names: 1 };

/** Points for what is enough by itself, where two efforts share no file or have no code yet. */
const enoughAlone = ({ issues, intent, subject, names, words }: Likeness): number =>
  Math.max(40 * issues, 22 * intent, 22 * Math.min(subject, 2 * words), 40 * Math.sqrt(names * words));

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
export function judge<Each extends Candidate>(candidates: readonly Each[], _holders: number): (Each & Judgement)[] {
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
