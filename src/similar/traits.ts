// An effort as the terms that another effort may share.

import { once } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import type { Effort, FileEdit, Step } from "./effort.ts";
import { namesSpokenIn } from "./text/declarations.ts";
import { issuesClosedBy, issuesIn, issuesInBranch } from "./text/issues.ts";
import { wordsIn, wordsInName } from "./text/words.ts";

export const KINDS = ["issues", "titles", "files", "places", "lines", "names", "words"] as const;
export type Kind = (typeof KINDS)[number];

/** Terms of each kind. A word stands once for each place that has it. */
export type Traits = Record<Kind, string[]>;

/** What a title says when it does not say what the work is. */
const CHORES = once(
  () =>
    new Set(
      wordsIn(`test lint typo review comment format doc documentation cleanup clean refactor address feedback merge
      initial commit work change readme minor small tweak more some style task agent branch worktree feature try
      error bug issue failing build ci type warning conflict plan run prettier reformat whitespace bump deps dependency version
      chyba`),
    ),
);
/** Apart, since splitting other scripts takes many milliseconds to set up. */
const OTHER_CHORES = once(() => new Set(wordsIn("버그 오류 테스트 不具合 バグ テスト")));

const isChore = (word: string): boolean => (word > "\x7f" ? OTHER_CHORES() : CHORES()).has(word);

const FILE_NAME = /(?<!\S)\S+\.[a-z]{1,5}\b/g;

/** "Update README.md" names a file, and no work. */
export const wordsOfTitle = (title: string): string[] =>
  wordsIn(title.replace(FILE_NAME, " ")).filter((word) => !isChore(word));

/** What stands before the last slash of a branch's name is its author, or the kind of change. Digits are dates and counters. */
export const titleOfBranch = (branch: string): string => nameOf(branch).replace(/[\d.]+/g, " ");

/** Lists to which everyone adds a line, often at the same place. */
const LIST =
  /(?:^|\/)(?:(?:change(?:log|s)|news|history|release[-_]?notes|authors|contributors)(?:\.(?:md|rst|txt|adoc))?|package\.json|composer\.json|go\.mod|cargo\.toml|pyproject\.toml|requirements[\w-]*\.txt|gemfile|\.gitignore)$/i;

/** A new file is a place too. Without it, one line in a shared list of routes would seem all of the work. */
const LINES_OF_NEW_FILE = 4;

export function placesOf({ path, kind, before, patch }: FileEdit): (string | number)[] {
  if (!patch) return [];
  if (kind === "added" && !before) return patch.added.slice(0, LINES_OF_NEW_FILE);
  return LIST.test(path) ? [...patch.removed, ...patch.added] : [...patch.whereabouts, ...patch.scopes];
}

export const placeOf = (path: string, scopeOrMark: string | number): string => `${path}\0${scopeOrMark}`;

/** Past these, a larger effort only takes longer to compare. */
const MOST_TERMS = 4000;

export function traitsOf(
  { branch, intents, scope }: Pick<Effort, "branch" | "intents" | "scope">,
  steps: readonly Step[],
): Traits {
  const traits: Traits = { issues: [], titles: [], files: [], places: [], lines: [], names: [], words: [] };
  const add = (kind: Kind, terms: readonly string[]) => {
    if (traits[kind].length < MOST_TERMS) traits[kind].push(...terms);
  };
  const addTitle = (title: string, wordsOfIt = wordsIn) => {
    const words = wordsOfTitle(title);
    add("titles", [...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
    add("words", wordsOfIt(title));
  };
  if (branch) {
    add("issues", issuesInBranch(branch));
    addTitle(titleOfBranch(branch), wordsOfTitle);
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
    for (const edit of edits) {
      const { path, patch } = edit;
      add("files", [path]);
      add("words", wordsInName(path));
      if (!patch) continue;
      for (const place of placesOf(edit)) add("places", [placeOf(path, place)]);
      add("lines", [...patch.added.map((mark) => `+${mark}`), ...patch.removed.map((mark) => `-${mark}`)]);
      add("names", patch.names);
      add("words", [...patch.words, ...patch.scopes.flatMap(wordsIn)]);
    }
  }
  return traits;
}
