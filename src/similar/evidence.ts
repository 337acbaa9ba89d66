// Why two efforts look alike, in words that let a reader decide at one look.

import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { excerpt, listed, quoted } from "../core/text.ts";
import type { FileEdit, Step } from "./effort.ts";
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

const editsOf = ({ steps }: Half): FileEdit[] => steps.flatMap(({ edits }) => edits);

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

/** The strongest first. */
export function evidenceFor(match: Match): string[] {
  const [issues, names, words] = [sharedTerms(match, "issues"), sharedTerms(match, "names"), wordsAsWritten(match)];
  const declares = (half: Half) => editsOf(half).some(({ patch }) => patch?.names.includes(names[0] ?? ""));
  const verb = declares(match.ours) && declares(match.theirs) ? "add" : "name";
  return [
    ...(issues.length > 0
      ? [
          `both name ${listed(
            issues.map((issue) => excerpt(issue)),
            2,
          )}`,
        ]
      : []),
    ...placesInWords(match),
    ...(names.length > 0 ? [`both ${verb} ${listed(names.map(code))}`] : []),
    ...(words.length > 0
      ? [
          `both speak of ${words
            .slice(0, 4)
            .map((word) => quoted(word, 24))
            .join(", ")}`,
        ]
      : []),
  ];
}

const MANY_LINES = 5;

function placesInWords(match: Match): string[] {
  const places = new Set(sharedTerms(match, "places"));
  const byPath = groupBy(editsOf(match.ours), ({ path }) => path);
  const removedByThem = new Set(
    editsOf(match.theirs).flatMap(({ path, patch }) => patch?.removed.map((mark) => placeOf(path, mark)) ?? []),
  );
  const met = [...byPath].flatMap(([path, edits]) => {
    const shared = <Each extends string | number>(all: Each[]) =>
      unique(all.filter((each) => places.has(placeOf(path, each))));
    const patches = edits.flatMap(({ patch }) => patch ?? []);
    const both = shared(edits.flatMap(placesOf));
    const scopes = both.filter((place) => typeof place === "string");
    const isReplaced = patches.some(({ removed }) => removed.some((mark) => removedByThem.has(placeOf(path, mark))));
    const what =
      scopes.length > 0 ? `${listed(scopes.map(code), 2)} in` : isReplaced ? "the same lines of" : "the same place in";
    const size = both.length;
    return size > 0 ? [{ size, text: `both change ${what} ${excerpt(path)}` }] : [];
  });
  if (met.length > 0)
    return met
      .sort((one, other) => other.size - one.size)
      .slice(0, 2)
      .map(({ text }) => text);
  const files = sharedTerms(match, "files");
  const { length } = sharedTerms(match, "lines");
  return [
    ...(files.length > 0
      ? [
          `both change ${listed(
            files.map((path) => excerpt(path)),
            2,
          )}`,
        ]
      : []),
    ...(length >= MANY_LINES ? [`${length} of their changed lines are the same`] : []),
  ];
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
  const texts = [
    ...halves.flatMap((half) => [...titlesOf(half), titleOfBranch(half.effort.branch ?? "")]),
    ...halves.flatMap(editsOf).flatMap(({ path }) => (sharedFiles.has(path) ? [] : path.replace(/\.\w+$/, ""))),
  ];
  const spelled: string[] = [];
  for (const part of unique(texts.flatMap(partsOf)).filter((part) => !/^\d+$/.test(part))) {
    const words = wordsIn(part).filter((word) => shared.delete(word));
    // Where a script has no spaces, a part is a whole clause.
    if (words.length > 0) spelled.push(...(/[^\P{Lo}\p{sc=Hangul}]/u.test(part) ? words : [part.toLowerCase()]));
  }
  return spelled;
}

/** The files to read side by side: each of ours with its match, the most alike first. */
export function filesToCompare(match: Match, most: number): [ours: FileEdit, theirs: FileEdit][] {
  const latest = (half: Half) => uniqueBy(editsOf(half), ({ path }) => path);
  const { weights } = match.theirs.profile.vectors.words;
  const wordsOf = ({ path, patch }: FileEdit) => new Set([...wordsIn(path), ...(patch?.words ?? [])]);
  const theirs = latest(match.theirs)
    .filter(({ patch }) => patch)
    .map((edit) => ({ edit, words: wordsOf(edit) }));
  const pairs = latest(match.ours)
    .filter(({ patch }) => patch)
    .flatMap((edit) => {
      const words = [...wordsOf(edit)];
      return theirs.map((other) => {
        const shared = words.reduce((sum, word) => sum + (other.words.has(word) ? (weights.get(word) ?? 0) : 0), 0);
        const nearness =
          shared / Math.sqrt((words.length + 1) * (other.words.size + 1)) + Number(edit.path === other.edit.path);
        return { pair: [edit, other.edit] as [FileEdit, FileEdit], nearness };
      });
    });
  const best = pairs
    .filter(({ nearness }) => nearness > 0)
    .sort((one, other) => other.nearness - one.nearness)
    .map(({ pair }) => pair);
  return uniqueBy(
    uniqueBy(best, ([edit]) => edit),
    ([, edit]) => edit,
  ).slice(0, most);
}
