import { askAbout } from "./objects.ts";
import { answerOf, git, gitFailure, gitOrNone, linesOf, type Place } from "./run.ts";

export interface Ref {
  /** In full: "refs/heads/main". */
  name: string;
  commit: string;
  tree: string;
  /** When its commit was made, in milliseconds. */
  time: number;
  /** What a symbolic ref points at. */
  target: string | undefined;
}

/** The refs below `prefixes` that lead to a commit. */
export async function readRefs(place: Place, prefixes: readonly string[]): Promise<Ref[]> {
  const fields = ["objectname", "tree", "committerdate:unix"];
  // Asking for what a tag points at costs a second lookup on every ref, so only tags are asked.
  const peeled = prefixes.includes("refs/tags") ? fields.map((field) => `*${field}`) : [];
  const format = ["refname", "symref", ...fields, ...peeled].map((field) => `%(${field})`).join(" ");
  return linesOf(await git(place, ["for-each-ref", `--format=${format}`, ...prefixes]))
    .map(refOf)
    .filter(({ tree }) => tree);
}

// Indexed, since destructuring is slow in code that runs once for each of thousands of refs and is never optimised.
function refOf(line: string): Ref {
  const fields = line.split(" ");
  const at = fields[5] ? 5 : 2;
  return {
    name: fields[0] ?? "",
    commit: fields[at] ?? "",
    tree: fields[at + 1] ?? "",
    time: Number(fields[at + 2]) * 1000,
    target: fields[1] || undefined,
  };
}

export const shortRefName = (name: string): string => name.replace(/^refs\/(heads|remotes|tags)\//, "");

const revParse = (place: Place, ...args: string[]) => answerOf(place, ["rev-parse", "--verify", "--quiet", ...args]);

export const resolveCommit = (place: Place, revision: string): Promise<string | undefined> =>
  revParse(place, "--end-of-options", `${revision}^{commit}`);

/** The ref that `revision` names, if it names one. */
export const fullRefName = (place: Place, revision: string): Promise<string | undefined> =>
  revParse(place, "--symbolic-full-name", "--end-of-options", revision);

/** The root tree of each commit. */
export async function treesOf(place: Place, commits: readonly string[]): Promise<Map<string, string>> {
  const trees = await askAbout(
    place,
    commits.map((commit) => `${commit}^{tree}`),
    "objectname",
  );
  const lacking = trees.find((answer) => answer.endsWith(" missing"));
  if (lacking) throw gitFailure(["cat-file"], lacking.replace(/(.*)\^\{tree\}/, "the tree of $1 is"));
  return new Map(commits.map((commit, index) => [commit, trees[index] ?? ""]));
}

/** The best common ancestors of `base` and a merge of all `heads`. None when the histories are unrelated. */
export async function mergeBases(place: Place, base: string, heads: readonly string[]): Promise<string[]> {
  if (heads.length === 0) return [];
  if (heads.includes(base)) return [base];
  return linesOf(await gitOrNone(place, ["merge-base", "--all", base, ...heads]));
}

/** Every stash's commit. `--all` knows only the newest. */
export const stashes = async (place: Place): Promise<string[]> =>
  linesOf(await git(place, ["rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--"]));
