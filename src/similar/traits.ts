// An effort as the terms that another effort may share.

import { once } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import type { Effort, Step } from "./effort.ts";
import { namesSpokenIn } from "./text/declarations.ts";
import { issuesClosedBy, issuesIn, issuesInBranch } from "./text/issues.ts";
import { wordsIn, wordsInName } from "./text/words.ts";

export const KINDS = ["issues", "titles", "files", "places", "names", "words"] as const;
export type Kind = (typeof KINDS)[number];

/** Terms of each kind. A word stands once for each place that has it. */
export type Traits = Record<Kind, string[]>;

export const noTraits = (): Traits => ({ issues: [], titles: [], files: [], places: [], names: [], words: [] });

/** What a title says when it does not say what the work is. */
const CHORES = once(
  () =>
    new Set(
      wordsIn(`test lint typo review comment format doc documentation cleanup clean refactor address feedback merge
      initial commit work change readme minor small tweak more some style task agent branch worktree feature`),
    ),
);

const FILE_NAME = /(?<!\S)\S+\.[a-z]{1,5}\b/g;

/** Its words, and each pair of neighbours. "Update README.md" names a file, and no work. */
export function termsOfTitle(title: string): string[] {
  const words = wordsIn(title.replace(FILE_NAME, " ")).filter((word) => !CHORES().has(word));
  return [...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)];
}

/** What stands before the last slash of a branch's name is its author, or the kind of change. */
export const titleOfBranch = (branch: string): string => nameOf(branch);

/** Where everyone adds a line at the same place. */
const CHANGELOG = /(?:^|\/)(?:change(?:log|s)|news|history|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i;

export const placeOf = (path: string, scopeOrMark: string | number): string => `${path}\0${scopeOrMark}`;

export function traitsOf(
  { branch, intents, scope }: Pick<Effort, "branch" | "intents" | "scope">,
  steps: readonly Step[],
): Traits {
  const traits = noTraits();
  const add = (kind: Kind, terms: readonly string[]) => traits[kind].push(...terms);
  const addTitle = (title: string) => {
    add("titles", termsOfTitle(title));
    add("words", wordsIn(title));
  };
  if (branch) {
    add("issues", issuesInBranch(branch));
    addTitle(titleOfBranch(branch));
  }
  for (const intent of intents) {
    add("issues", issuesIn(intent));
    add("names", namesSpokenIn(intent));
    addTitle(intent);
  }
  for (const path of scope) add("words", wordsIn(path));
  for (const { subject, body, edits } of steps) {
    add("issues", [...issuesIn(subject), ...issuesClosedBy(body)]);
    addTitle(subject);
    add("words", wordsIn(body));
    for (const { path, patch } of edits) {
      add("files", [path]);
      add("words", wordsInName(path));
      if (!patch) continue;
      const places = CHANGELOG.test(path) ? patch.removed : [...patch.removed, ...patch.beside, ...patch.scopes];
      add(
        "places",
        places.map((each) => placeOf(path, each)),
      );
      add("names", patch.names);
      add("words", [...patch.words, ...patch.scopes.flatMap(wordsIn)]);
    }
  }
  return traits;
}
