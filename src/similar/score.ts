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
  /** Whether each declares names, and none that the other does. */
  isApart: boolean;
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
    isApart:
      one.vectors.names.mass * other.vectors.names.mass > 0 && cosine(one.vectors.names, other.vectors.names) === 0,
  };
}

/** Points for the square root of each likeness. */
export const WEIGHTS: Record<Kind, number> = {
  places: 10,
  words: 7.5,
  issues: 4,
  titles: 4,
  lines: 3,
  files: 1,
  names: 1,
};

function pointsFor(likeness: Likeness): number {
  // Two that bring different things to one place may only be neighbours, as in a list of routes.
  const forPlaces = 1 - (likeness.isApart ? 0.6 : 0.15) * Math.max(0, 1 - likeness.news / 0.3);
  return KINDS.reduce(
    (sum, kind) => sum + WEIGHTS[kind] * Math.sqrt(likeness[kind]) * (kind === "places" ? forPlaces : 1),
    0,
  );
}

/** Points for what is enough by itself, where two efforts share no file or have no code yet. */
const pointsAlone = ({ issues, names, places, intent, subject, words }: Likeness): number =>
  Math.max(
    40 * issues,
    40 * Math.sqrt(names * words),
    22 * intent,
    19 * Math.min(subject, 4 * (words + names + places)),
  );

/** The points that make a match likely, where nothing else is alike. */
const BAR = 10;

/** Among more than a handful, some are alike by chance. */
const chanceAmong = (count: number): number => Math.max(0, Math.log(count / 8));

/** The fourth best shows what a stranger scores here. Of a few holders it is an ordinary one, and of hundreds a lucky one. */
const barAbove = (fourthBest: number, holders: number): number => BAR + Math.min(4, (0.5 + 12 / holders) * fourthBest);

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

/** One effort's candidates, best first. `holders` is how many efforts are under way. */
export function judge<Each extends Candidate>(candidates: readonly Each[], holders: number): (Each & Judgement)[] {
  const counted = candidates.map((candidate) => {
    const { likeness, idleFor, among } = candidate;
    const sum = pointsFor(likeness);
    const against = 2 * chanceAmong(among) + 0.6 * Math.log(1 + Math.max(0, idleFor) / (7 * DAY));
    const surplus = pointsAlone(likeness) - chanceAmong(among) - chanceAmong(holders) - BAR;
    return { candidate, points: Math.max(sum / 100, sum - against), surplus };
  });
  const strangers = counted
    .flatMap(({ points, surplus }) => (surplus < 0 ? points : []))
    .sort((one, other) => other - one);
  const bar = barAbove(strangers[3] ?? 0, holders);
  return counted
    .map(({ candidate, points, surplus }) => {
      const total = surplus < 0 ? points : Math.max(points, bar + surplus + points / 10);
      return { ...candidate, score: total / (total + bar), isLikely: total >= bar };
    })
    .sort((one, other) => other.score - one.score);
}
