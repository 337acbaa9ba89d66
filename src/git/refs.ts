import { askAbout } from "./objects.ts";
import { answerOf, git, gitFailure, gitOrNone, linesOf, type Place } from "./run.ts";

export interface Ref {
  /** In full: "refs/heads/main". */
  name: string;
  commit: string;
  /** False where `commit` is the id of a tree or a blob. */
  isCommit: boolean;
  /** What a symbolic ref points at. */
  target: string | undefined;
}

/** The refs below `prefixes`. No commit is opened, which would take longer than all the rest. */
export async function readRefs(place: Place, prefixes: readonly string[]): Promise<Ref[]> {
  // Asking for what a tag points at opens every object, so only tags are asked.
  const peeled = prefixes.includes("refs/tags") ? " %(*objectname) %(*objecttype)" : "";
  const format = `--format=%(refname) %(symref) %(objectname) %(objecttype)${peeled}`;
  return linesOf(await git(place, ["for-each-ref", format, ...prefixes])).map(refOf);
}

// Indexed, since destructuring is slow in code that runs once for each of thousands of refs and is never optimised.
function refOf(line: string): Ref {
  const fields = line.split(" ");
  const at = fields[4] ? 4 : 2;
  return {
    name: fields[0] ?? "",
    commit: fields[at] ?? "",
    isCommit: fields[at + 1] === "commit",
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

/** Every branch and its commit, as one text that differs whenever any has moved. */
export const refListing = (place: Place): Promise<string> =>
  git(place, ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes"]);
