// Two opened efforts, each without what it has from the other, ready for the score.

import { entryOf, once } from "../core/collections.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { type Effort, editsOf, type Step } from "./effort.ts";
import { type Rarity, vectorOf } from "./rarity.ts";
import type { Opened } from "./read/steps.ts";
import { type Candidate, type Judgement, likenessOf, type Profile } from "./score.ts";
import { ownSteps } from "./shared.ts";
import { KINDS, type Traits, titleOfBranch, traitsOf, wordsOfTitle } from "./traits.ts";

/** An effort without what it shares with the other side. */
export interface Half {
  effort: Effort;
  steps: readonly Step[];
  profile: Profile;
}

export interface Match extends Candidate, Judgement {
  ours: Half;
  theirs: Half;
}

/** The commits whose history it has. */
export const groundOf = ({ standsOn, tips }: Effort): readonly string[] => standsOn ?? tips;

/** Makes the candidate for a pair. There is none where all of one side's steps are the other's too, whatever their titles say. */
export function pairing(graph: UnmergedGraph, rarity: Rarity) {
  const sides = new Map<Opened, ReturnType<typeof sideOf>>();
  const sideOf = ({ effort, steps, traits }: Opened) => {
    const commits = once(() => graph.commitsOf(groundOf(effort)));
    const whole = once(() => profileOf(effort, steps, traits, rarity));
    const halfOf = (own: readonly Step[]): Half => ({
      effort,
      steps: own,
      profile: steps.every((step, index) => step === own[index])
        ? whole()
        : profileOf(effort, own, traitsOf(effort, own), rarity),
    });
    return { steps, isGain: effort.gain !== undefined, has: (commit: string) => commits().has(commit), halfOf };
  };
  return (subject: Opened, candidate: Opened, among: number): Omit<Match, keyof Judgement> | undefined => {
    const [one, other] = [
      entryOf(sides, subject, () => sideOf(subject)),
      entryOf(sides, candidate, () => sideOf(candidate)),
    ];
    const [own, others] = ownSteps(one, other);
    if ((own.length === 0 && one.steps.length > 0) || (others.length === 0 && other.steps.length > 0)) return undefined;
    const [ours, theirs] = [one.halfOf(own), other.halfOf(others)];
    return { ours, theirs, likeness: likenessOf(ours.profile, theirs.profile), idleFor: candidate.idleFor, among };
  };
}

/** A title's words are what its author chose to say, so even a common one keeps some weight. */
const LEAST_IN_TITLE = 0.5;

function profileOf({ intents, branch }: Effort, steps: readonly Step[], traits: Traits, rarity: Rarity): Profile {
  const titled = (title: string) =>
    new Map(wordsOfTitle(title).map((word) => [word, Math.max(LEAST_IN_TITLE, rarity("titles", word))]));
  const vectors = Object.fromEntries(KINDS.map((kind) => [kind, vectorOf(kind, traits[kind], rarity)]));
  const news = new Map<string, Set<string>>();
  for (const { path, patch } of editsOf({ steps })) {
    for (const word of patch?.news ?? []) entryOf(news, path, () => new Set()).add(word);
  }
  return {
    vectors: vectors as Profile["vectors"],
    intents: intents.map(titled),
    subjects: [...steps.map(({ subject }) => subject), titleOfBranch(branch ?? "")].map(titled),
    news,
  };
}
