// From efforts to matches: sketch them all, open those that look alike, and score the pairs that share something.

import { once, unique } from "../core/collections.ts";
import type { Finding } from "../core/report.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import type { Clone } from "../holders/clone.ts";
import type { Filter } from "../holders/filter.ts";
import type { Effort, Step } from "./effort.ts";
import { nearestTo } from "./nearest.ts";
import { leastOf, type Rarity, rarityAmong, rarityInHistory, vectorOf } from "./rarity.ts";
import { areInherited } from "./read/inherited.ts";
import { type Sketched, sketchEfforts } from "./read/sketched.ts";
import { type Omission, openEfforts } from "./read/steps.ts";
import { type Candidate, type Judgement, judge, likenessOf, type Profile } from "./score.ts";
import { ownSteps } from "./shared.ts";
import { KINDS, type Traits, termsOfTitle, titleOfBranch, traitsOf } from "./traits.ts";

export interface Question {
  efforts: readonly Effort[];
  /** Those whose matches are wanted. `idleFor` is from an effort's last commit to the base's newest. */
  isSubject(effort: Effort, idleFor: number): boolean;
  /** Those that they may match. */
  isOther(effort: Effort, idleFor: number): boolean;
  /** The base's commits that the asker lacks. Work that landed in any other is nobody's. */
  lacks: ReadonlySet<string>;
  /** Besides every checkout and intent, so many are opened for their sketch, and so many for being the newest. */
  shortlist: { nearest: number; newest: number };
  filter: Filter;
}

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

export interface Comparison {
  /** For each subject that has work, best first. */
  matches: Map<Effort, Match[]>;
  /** The other efforts that have work, and how many of them were opened. */
  others: Effort[];
  opened: number;
  omissions: Map<Effort, ReadonlySet<Omission>>;
  gaps: Finding[];
}

/** How many of a subject's neighbours are scored. */
const MOST_SCORED = 40;

export async function compare(clone: Clone, question: Question): Promise<Comparison> {
  const { sketched, recent, gaps } = await sketchEfforts(clone, question.efforts, question.lacks);
  const subjects = sketched.filter(({ effort, idleFor }) => question.isSubject(effort, idleFor));
  const others = sketched.filter(({ effort, idleFor }) => question.isOther(effort, idleFor));
  const outcome = { others: others.map(({ effort }) => effort), gaps };
  if (subjects.length === 0 || others.length === 0) {
    return {
      ...outcome,
      matches: new Map(subjects.map(({ effort }) => [effort, []])),
      opened: 0,
      omissions: new Map(),
    };
  }

  const inFlight = sketched.flatMap(({ effort, traits }) => (effort.gain ? [] : traits));
  const bySketch = leastOf(rarityAmong(inFlight), rarityInHistory(recent));
  const chosen = shortlisted(subjects, others, bySketch, question.shortlist);
  const wanted = new Set(subjects.flatMap(({ traits }) => traits.files));
  const read = await openEfforts(clone, chosen, wanted, question.filter);
  const graph = await clone.graph(chosen.flatMap(({ effort }) => (effort.gain ? [] : groundOf(effort))));
  const opened = chosen.flatMap((each, index) => {
    const { steps = [], isSpent } = read[index] ?? {};
    return isSpent && each.effort.intents.length === 0 ? [] : { ...each, steps, traits: traitsOf(each.effort, steps) };
  });

  // The shortlist was chosen for sharing titles and files, so it cannot say how rare those are.
  const rarity = leastOf(
    bySketch,
    rarityAmong(
      opened.map(({ traits }) => traits),
      ["issues", "places", "names", "words"],
    ),
  );
  const sides = opened.map((each) => sideOf(each, graph, rarity));
  const asking = sides.filter(({ effort, idleFor }) => question.isSubject(effort, idleFor));
  const asked = sides.filter(({ effort, idleFor }) => question.isOther(effort, idleFor));
  const gains = others.filter(({ effort }) => effort.gain).length;
  const matches = nearestTo(asking, asked, rarity, MOST_SCORED).map((neighbours, index) =>
    judge(neighbours.flatMap(({ item }) => candidatesOf(asking[index] as Side, item, item.effort.gain ? gains : 1))),
  );
  const inherited = await inheritedAmong(
    clone,
    graph,
    matches.flat().filter(({ isLikely }) => isLikely),
  );
  return {
    ...outcome,
    matches: new Map(
      asking.map(({ effort }, index) => [effort, (matches[index] ?? []).filter((match) => !inherited.has(match))]),
    ),
    opened: chosen.filter((each) => question.isOther(each.effort, each.idleFor)).length,
    omissions: new Map(chosen.map(({ effort }, index) => [effort, read[index]?.omissions ?? new Set()])),
  };
}

/** Two efforts that share no word and no file show only in their code, so the newest are opened too. */
function shortlisted(
  subjects: readonly Sketched[],
  others: readonly Sketched[],
  rarity: Rarity,
  { nearest, newest }: Question["shortlist"],
): Sketched[] {
  const all = unique([...subjects, ...others]);
  const chosen = new Set(
    all.filter(({ effort }) => effort.checkout || (effort.intents.length > 0 && !effort.pullRequest)),
  );
  if (subjects.length === 1) chosen.add(subjects[0] as Sketched);
  const pairs = nearestTo(subjects, others, rarity, Math.max(3, Math.ceil(nearest / subjects.length)))
    .flatMap((neighbours, index) =>
      neighbours.map(({ item, nearness }) => ({ nearness, pair: [subjects[index] as Sketched, item] })),
    )
    .sort((one, other) => other.nearness - one.nearness);
  const take = (most: number, groups: readonly (readonly Sketched[])[]) => {
    const room = chosen.size + most;
    for (const group of groups) if (chosen.size < room) for (const each of group) chosen.add(each);
  };
  take(
    nearest,
    pairs.map(({ pair }) => pair),
  );
  const byAge = all
    .filter(({ effort }) => effort.tips.length > 0 || effort.gain)
    .sort((one, other) => Number(!!one.effort.gain) - Number(!!other.effort.gain) || one.idleFor - other.idleFor);
  take(
    newest,
    byAge.map((each) => [each]),
  );
  return all.filter((each) => chosen.has(each));
}

const groundOf = ({ standsOn, tips }: Effort): readonly string[] => standsOn ?? tips;

type Side = ReturnType<typeof sideOf>;

function sideOf(opened: Sketched & { steps: Step[] }, graph: UnmergedGraph, rarity: Rarity) {
  const { effort, steps, traits } = opened;
  const history = once(() => graph.commitsOf(groundOf(effort)));
  const whole = once(() => profileOf(effort, steps, traits, rarity));
  return {
    ...opened,
    isGain: effort.gain !== undefined,
    has: (commit: string) => history().has(commit),
    halfOf: (own: readonly Step[]): Half => ({
      effort,
      steps: own,
      profile: own.length === steps.length ? whole() : profileOf(effort, own, traitsOf(effort, own), rarity),
    }),
  };
}

function profileOf({ intents, branch }: Effort, steps: readonly Step[], traits: Traits, rarity: Rarity): Profile {
  const titled = (title: string) => vectorOf("titles", termsOfTitle(title), rarity);
  const vectors = Object.fromEntries(KINDS.map((kind) => [kind, vectorOf(kind, traits[kind], rarity)]));
  return {
    vectors: vectors as Profile["vectors"],
    intents: intents.map(titled),
    subjects: [...steps.map(({ subject }) => subject), titleOfBranch(branch ?? "")].map(titled),
  };
}

/** None where all of one side's steps are the other's too: that is a stack or a copy, whatever their titles say. */
function candidatesOf(one: Side, other: Side, among: number) {
  const [own, others] = ownSteps(one, other);
  if ((own.length === 0 && one.steps.length > 0) || (others.length === 0 && other.steps.length > 0)) return [];
  const [ours, theirs] = [one.halfOf(own), other.halfOf(others)];
  return [{ ours, theirs, likeness: likenessOf(ours.profile, theirs.profile), idleFor: other.idleFor, among }];
}

/** The matches in which one side started from the other's work. */
async function inheritedAmong(clone: Clone, graph: UnmergedGraph, matches: readonly Match[]) {
  const startOf = async ({ effort }: Half) => (await graph.forksOf(...groundOf(effort)))[0];
  const questions = [];
  for (const { ours, theirs } of matches) {
    questions.push(
      { steps: theirs.steps, start: await startOf(ours) },
      { steps: ours.steps, start: await startOf(theirs) },
    );
  }
  const answers = await areInherited(clone, questions);
  return new Set(matches.filter((_, index) => answers[2 * index] || answers[2 * index + 1]));
}
