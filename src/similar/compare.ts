// From efforts to matches: sketch them all, open those that look alike, and score the pairs that share something.

import type { Finding } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import type { Filter } from "../holders/filter.ts";
import type { Effort } from "./effort.ts";
import { groundOf, type Match, pairing } from "./match.ts";
import { nearestTo, type Quota, shortlistOf } from "./nearest.ts";
import { leastOf, type Rarity, rarityAmong, rarityInHistory } from "./rarity.ts";
import { inheritedAmong, namesInheritedBy } from "./read/inherited.ts";
import { type Listed, readRoster } from "./read/roster.ts";
import { type Omission, openEfforts } from "./read/steps.ts";
import { judge } from "./score.ts";
import { KINDS, traitsOf } from "./traits.ts";

export interface Question {
  efforts: readonly Effort[];
  /** Those whose matches are wanted. */
  isSubject(effort: Effort): boolean;
  /** Those that they may match. */
  isOther(effort: Effort): boolean;
  /** The base's commits that the asker lacks. Work that landed in any other is nobody's. */
  lacks: ReadonlySet<string>;
  quota: Quota;
  /** How many of each subject's neighbours are scored. */
  neighbours: number;
  filter: Filter;
}

export interface Comparison {
  /** For each subject that has work, best first. */
  matches: Map<Effort, Match[]>;
  /** The other efforts that have work, and those of them that were compared by their sketch alone. */
  others: Effort[];
  unopened: Effort[];
  omissions: Map<Effort, ReadonlySet<Omission>>;
  gaps: Finding[];
}

export async function compare(clone: Clone, question: Question): Promise<Comparison> {
  const isSubject = ({ effort }: Listed) => question.isSubject(effort);
  const isOther = ({ effort }: Listed) => question.isOther(effort);
  const { roster, recent, gaps } = await readRoster(clone, question.efforts, question.lacks);
  const [subjects, others] = [roster.filter(isSubject), roster.filter(isOther)];
  const outcome = { others: others.map(({ effort }) => effort), gaps };
  if (subjects.length === 0 || others.length === 0) {
    return {
      ...outcome,
      matches: new Map(subjects.map(({ effort }) => [effort, []])),
      unopened: [],
      omissions: new Map(),
    };
  }

  const inFlight = roster.flatMap(({ effort, traits }) => (effort.gain ? [] : traits));
  const bySketch = leastOf(rarityAmong(inFlight), rarityInHistory(recent));
  const shortlist = new Set(shortlistOf(subjects, others, bySketch, question.quota));
  const wanted = new Set(subjects.flatMap(({ traits }) => traits.files));
  const [read, graph] = await Promise.all([
    openEfforts(clone, [...shortlist], wanted, question.filter),
    clone.graph([...shortlist].flatMap(({ effort }) => (effort.gain ? [] : groundOf(effort)))),
  ]);
  const opened = read.map((each) => ({ ...each, traits: traitsOf(each.effort, each.steps) }));

  // The shortlist was chosen for sharing titles and files, so it cannot say how rare those are.
  const kinds = KINDS.filter((kind) => kind !== "titles" && kind !== "files");
  const inFull = opened.map(({ traits }) => traits);
  const rarity = leastOf(bySketch, rarityAmong(inFull, kinds));
  const asking = opened.filter(isSubject);
  const neighbours = nearestTo(asking, opened.filter(isOther), rarity, question.neighbours);
  const gains = others.filter(({ effort }) => effort.gain).length;
  const judged = (rarity: Rarity) => {
    const pair = pairing(graph, rarity);
    return asking.map((subject, index) => {
      const candidates = (neighbours[index] ?? []).flatMap(
        ({ item }) => pair(subject, item, item.effort.gain ? gains : 1) ?? [],
      );
      return judge(candidates, inFlight.length);
    });
  };

  // Only for what would be a warning is it worth asking what the repository had already.
  const likelyIn = (matches: Match[][]) => matches.flat().filter(({ isLikely }) => isLikely);
  const first = judged(rarity);
  const old = await namesInheritedBy(clone, graph, likelyIn(first));
  const matches =
    old.size === 0 ? first : judged((kind, term) => (kind === "names" && old.has(term) ? 0 : rarity(kind, term)));
  const inherited = await inheritedAmong(clone, graph, likelyIn(matches));
  return {
    ...outcome,
    matches: new Map(
      asking.map(({ effort }, index) => [effort, (matches[index] ?? []).filter((match) => !inherited.has(match))]),
    ),
    unopened: others.flatMap((each) => (shortlist.has(each) ? [] : each.effort)),
    omissions: new Map(opened.map(({ effort, omissions }) => [effort, omissions])),
  };
}
