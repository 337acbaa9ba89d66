import { branchBeingRebased } from "./checkouts.ts";
import { without } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { answerOf, asLines, git, linesOf, type Place } from "./run.ts";

/** Where a checkout stands. Both are null in records: the branch when detached, the head when unborn. */
export interface Position {
  branch: string | null;
  head: string | null;
}

export async function positionOf(repo: Repository): Promise<Position> {
  const both = await answerOf(repo, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]);
  const [head, name] = both?.split("\n") ?? [];
  // An unborn branch resolves to nothing, and a tag that is called HEAD leaves the name out.
  const isNamed = name === "HEAD" || name?.startsWith("refs/heads/");
  const named = isNamed ? name : await answerOf(repo, ["symbolic-ref", "--quiet", "HEAD"]);
  const ref = named?.startsWith("refs/") ? named : branchBeingRebased(repo.gitDir);
  return { branch: /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1] ?? null, head: head ?? null };
}

/** The commit that the history starts with, which every clone agrees on. */
export const firstCommitOf = (place: Place): Promise<string | undefined> =>
  answerOf(place, ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"]);

/** How many commits HEAD has that `commit` lacks, and the reverse; undefined when that commit is not here. */
export async function distanceFrom(
  place: Place,
  commit: string,
): Promise<{ ahead: number; behind: number } | undefined> {
  const counts = await answerOf(place, [
    "rev-list",
    "--left-right",
    "--count",
    "--end-of-options",
    `HEAD...${commit}`,
    "--",
  ]);
  const [ahead, behind = 0] = counts?.split("\t").map(Number) ?? [];
  return ahead === undefined ? undefined : { ahead, behind };
}

export const localBranchTips = async (place: Place): Promise<string[]> =>
  linesOf(await git(place, ["for-each-ref", "--format=%(objectname)", "refs/heads"]));

export interface ListedCommit {
  id: string;
  parents: string[];
  subject: string;
}

/** The commits of HEAD that none of `known` has, newest first. One of `known` that is gone is passed over. */
export async function commitsSince(
  place: Place,
  known: readonly string[],
  flags: readonly string[] = [],
): Promise<ListedCommit[]> {
  const args = ["rev-list", "--ignore-missing", "--no-commit-header", "--format=%H %P;%s", "--stdin", ...flags];
  const output = await git(place, args, { input: asLines(["HEAD", ...without(known)]) });
  return linesOf(output).map((line) => {
    const end = line.indexOf(";");
    const [id = "", ...parents] = line.slice(0, end).trim().split(" ");
    return { id, parents, subject: line.slice(end + 1) };
  });
}
