// Why two efforts look alike, in words that let a reader decide at one look.

import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { excerpt, listed, quoted } from "../core/text.ts";
import type { Half, Match } from "./compare.ts";
import type { Edit } from "./effort.ts";
import { COMMON } from "./rarity.ts";
import { partsOf, wordsIn } from "./text/words.ts";
import { type Kind, placeOf, titleOfBranch } from "./traits.ts";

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

const editsOf = ({ steps }: Half): Edit[] => steps.flatMap(({ edits }) => edits);

/** Its intents, and then its subjects, the oldest first: that one most often says what the work is for. */
export const titlesOf = ({ effort, steps }: Half): string[] =>
  [...effort.intents, ...steps.map(({ subject }) => subject).reverse()].filter(Boolean);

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
    const scopes = shared(patches.flatMap((patch) => patch.scopes));
    const marks = shared(patches.flatMap(({ removed, beside }) => [...removed, ...beside]));
    const isReplaced = patches.some(({ removed }) => removed.some((mark) => removedByThem.has(placeOf(path, mark))));
    const what =
      scopes.length > 0 ? `${listed(scopes.map(code), 2)} in` : isReplaced ? "the same lines of" : "the same place in";
    const size = scopes.length + marks.length;
    return size > 0 ? [{ size, text: `both change ${what} ${excerpt(path)}` }] : [];
  });
  if (met.length > 0)
    return met
      .sort((one, other) => other.size - one.size)
      .slice(0, 2)
      .map(({ text }) => text);
  const files = sharedTerms(match, "files");
  return files.length > 0
    ? [
        `both change ${listed(
          files.map((path) => excerpt(path)),
          2,
        )}`,
      ]
    : [];
}

/** The shared words as titles, names and paths spell them. What only the code has is not quoted: it may be a secret. */
function wordsAsWritten(match: Match): string[] {
  const shared = new Set(sharedTerms(match, "words"));
  const halves = [match.ours, match.theirs];
  const sharedFiles = new Set(sharedTerms(match, "files"));
  const texts = [
    ...halves.flatMap((half) => [...titlesOf(half), titleOfBranch(half.effort.branch ?? "")]),
    ...halves.flatMap(editsOf).flatMap(({ path }) => (sharedFiles.has(path) ? [] : path.replace(/\.\w+$/, ""))),
  ];
  const parts = texts.flatMap(partsOf).filter((part) => !/^\d+$/.test(part));
  const spelled = parts.flatMap((part) => {
    const words = wordsIn(part).filter((word) => shared.has(word));
    // A run of a script without case may hold several words, which are spelled as they are kept.
    return /\p{Lo}/u.test(part)
      ? words.map((word) => ({ word, text: word }))
      : words.map((word) => ({ word, text: part.toLowerCase() }));
  });
  return uniqueBy(spelled, ({ word }) => word).map(({ text }) => text);
}

/** The files to read side by side: each of ours with its match, the most alike first. */
export function filesToCompare(match: Match, most: number): [ours: Edit, theirs: Edit][] {
  const latest = (half: Half) => uniqueBy(editsOf(half), ({ path }) => path);
  const { weights } = match.theirs.profile.vectors.words;
  const wordsOf = ({ path, patch }: Edit) => new Set([...wordsIn(path), ...(patch?.words ?? [])]);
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
        return { pair: [edit, other.edit] as [Edit, Edit], nearness };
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
