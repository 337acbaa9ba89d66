// Why two efforts look alike, in words that let a reader decide at one look.

import { groupBy, unique } from "../core/collections.ts";
import { foldersAbove, relativeTo } from "../core/paths.ts";
import { excerpt, listed, quoted } from "../core/text.ts";
import { editsOf, type FileEdit, type Step } from "./effort.ts";
import type { Half, Match } from "./match.ts";
import { COMMON } from "./rarity.ts";
import { partsOf, wordsIn } from "./text/words.ts";
import { KINDS, type Kind, placeOf, placesOf, titleOfBranch, traitsOf, wordsOfTitle } from "./traits.ts";

/** The terms that both have, weightiest first. */
function sharedTerms({ ours, theirs }: Match, kind: Kind): string[] {
  const { weights } = theirs.profile.vectors[kind];
  return [...ours.profile.vectors[kind].weights]
    .map(([term, weight]) => ({ term, weight: Math.min(weight, weights.get(term) ?? 0) }))
    .filter(({ weight }) => weight >= COMMON)
    .sort((one, other) => other.weight - one.weight)
    .map(({ term }) => term);
}

const code = (name: string): string => `\`${excerpt(name, 50).replaceAll("`", "'")}\``;

const pathOf = ({ path }: FileEdit): string => path;

const titlesOf = ({ effort, steps }: Half): string[] => [
  ...effort.intents,
  ...steps.map(({ subject }) => subject).reverse(),
];

/** What the other side calls the work that matches: its intent, or the subject of its step that shares the most. */
export function titleOfMatch({ ours, theirs }: Match): string | undefined {
  const { vectors } = ours.profile;
  const nearness = (step: Step) => {
    const traits = traitsOf({ intents: [], scope: [] }, [step]);
    return KINDS.reduce(
      (sum, kind) =>
        sum + unique(traits[kind]).reduce((shared, term) => shared + (vectors[kind].weights.get(term) ?? 0), 0),
      0,
    );
  };
  const titled = [
    ...theirs.effort.intents.map((subject) => ({ subject, body: "", edits: [] })),
    ...theirs.steps.toReversed(),
  ];
  const [nearest] = titled
    .map((step) => ({ step, nearness: nearness(step) }))
    .sort((one, other) => other.nearness - one.nearness);
  return nearest?.step.subject || theirs.effort.intents[0];
}

const both = (verb: string, items: readonly string[], most: number): string[] =>
  items.length > 0 ? [`both ${verb} ${listed(items, most)}`] : [];

const MANY_LINES = 5;

/** The strongest first. */
export function evidenceFor(match: Match): string[] {
  const shown = (kind: Kind) => sharedTerms(match, kind).map((term) => excerpt(term));
  const [names, places, lines] = [
    sharedTerms(match, "names"),
    placesInWords(match),
    sharedTerms(match, "lines").length,
  ];
  const declares = (half: Half) => editsOf(half).some(({ patch }) => patch?.names.includes(names[0] ?? ""));
  const words = wordsAsWritten(match).map((word) => quoted(word, 24));
  return [
    ...both("name", shown("issues"), 2),
    ...both("change", places.slice(0, 1), 1),
    ...both(declares(match.ours) && declares(match.theirs) ? "add" : "name", names.map(code), 3),
    ...(places.length > 0 ? both("change", places.slice(1, 2), 1) : both("change", shown("files"), 2)),
    ...(places.length === 0 && lines >= MANY_LINES ? [`${lines} of their changed lines are the same`] : []),
    ...both("speak of", words.slice(0, 4), 4),
  ];
}

/** One for each file in which they meet, the closest meeting first. */
function placesInWords(match: Match): string[] {
  const places = new Set(sharedTerms(match, "places"));
  const removedIn = (edits: readonly FileEdit[] = []) => edits.flatMap(({ patch }) => patch?.removed ?? []);
  const [ours, theirs] = [groupBy(editsOf(match.ours), pathOf), groupBy(editsOf(match.theirs), pathOf)];
  const met = [...ours].flatMap(([path, edits]) => {
    const shared = unique(edits.flatMap(placesOf)).filter((place) => places.has(placeOf(path, place)));
    if (shared.length === 0) return [];
    const scopes = shared.filter((place) => typeof place === "string").map(code);
    const removed = new Set(removedIn(theirs.get(path)));
    const lines = removedIn(edits).some((mark) => removed.has(mark)) ? "the same lines of" : "the same place in";
    return { size: shared.length, text: `${scopes.length > 0 ? `${listed(scopes, 2)} in` : lines} ${excerpt(path)}` };
  });
  return met.sort((one, other) => other.size - one.size).map(({ text }) => text);
}

/** The shared words as titles and paths spell them. What only the code has is not quoted: it may be a secret. */
function wordsAsWritten(match: Match): string[] {
  const halves = [match.ours, match.theirs];
  const [ours = [], theirs = []] = halves.map((half) => titlesOf(half).flatMap(wordsOfTitle));
  const shared = new Set([
    ...sharedTerms(match, "words"),
    ...ours.filter((word) => match.isLikely && theirs.includes(word)),
  ]);
  const sharedFiles = new Set(sharedTerms(match, "files"));
  // To work in one folder is not to speak of it.
  const [ourFolders, theirFolders] = halves.map((half) => new Set(editsOf(half).map(pathOf).flatMap(foldersAbove)));
  const ownPart = (path: string) =>
    relativeTo(foldersAbove(path).findLast((each) => ourFolders?.has(each) && theirFolders?.has(each)) ?? "", path);
  const texts = [
    ...halves.flatMap((half) => [...titlesOf(half), titleOfBranch(half.effort.branch ?? "")]),
    ...halves
      .flatMap(editsOf)
      .flatMap(({ path }) => (sharedFiles.has(path) ? [] : ownPart(path).replace(/\.\w+$/, ""))),
  ];
  const spelled: string[] = [];
  for (const part of unique(texts.flatMap(partsOf)).filter((part) => !/^\d+$/.test(part))) {
    const words = wordsIn(part).filter((word) => shared.delete(word));
    // Where a script has no spaces, a part is a whole clause.
    if (words.length > 0) spelled.push(...(/[^\P{Lo}\p{sc=Hangul}]/u.test(part) ? words : [part.toLowerCase()]));
  }
  return spelled;
}
