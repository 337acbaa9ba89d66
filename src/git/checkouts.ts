import { join, resolve } from "node:path";
import { entryAt, readText, realPath } from "../system/read.ts";
import type { Located, Repository } from "./repository.ts";
import { answerOf, git, linesOf } from "./run.ts";
import { findCheckout, gitDirOf, linkedGitDirs, listedRootOf } from "./whereabouts.ts";

export interface Checkout {
  root: string;
  /** Undefined when its folder was not found. */
  gitDir: string | undefined;
  /** Why not: it is gone from where git lists it, it is a main checkout of which git keeps no address, or git fails there. */
  absence?: "gone" | "unlisted" | "unreadable";
  /** Undefined on an unborn branch. */
  commit: string | undefined;
  /** Undefined when detached. A rebase detaches HEAD, but the work is still that branch's. */
  branch: string | undefined;
}

export async function listCheckouts(repo: Located): Promise<Checkout[]> {
  const listing = git(repo, ["worktree", "list", "--porcelain", "-z"]);
  const gitDirs = new Map(linkedGitDirs(repo.commonDir).map((gitDir) => [listedRootOf(gitDir), gitDir]));
  const checkouts: Checkout[] = [];
  for (const [index, record] of (await listing).split("\0\0").filter(Boolean).entries()) {
    const lines = record.split("\0");
    const value = (key: string) => lines.find((line) => line.startsWith(`${key} `))?.slice(key.length + 1);
    if (lines.includes("bare")) continue;
    const listed = realPath(value("worktree") ?? "");
    const gitDir = index === 0 ? repo.commonDir : (gitDirs.get(listed) ?? gitDirOf(listed));
    const root = gitDir && (await rootOf(repo, gitDir, listed));
    const ref = value("branch") ?? (gitDir && branchBeingRebased(gitDir));
    checkouts.push({
      ...(root ? { root, gitDir } : { root: listed, gitDir: undefined, absence: index === 0 ? "unlisted" : "gone" }),
      commit: /^0*$/.test(value("HEAD") ?? "") ? undefined : value("HEAD"),
      branch: ref?.startsWith("refs/heads/") ? ref.slice("refs/heads/".length) : undefined,
    });
  }
  return checkouts;
}

/** Git lists a worktree where it last saw it, and guesses the main checkout's folder from the git directory's. */
async function rootOf(repo: Located, gitDir: string, listed: string): Promise<string | undefined> {
  if (repo.hasCheckout && gitDir === repo.gitDir) return repo.root;
  if (gitDir !== repo.commonDir || gitDirOf(listed) === gitDir) return findCheckout(gitDir, [listed, repo.root]);
  // A submodule names its folder, and so may a repository that was made with --separate-git-dir.
  const named = await answerOf({ root: gitDir }, ["--git-dir=.", "config", "core.worktree"]);
  return named ? realPath(resolve(gitDir, named)) : findCheckout(gitDir, [listed, repo.root]);
}

export const branchBeingRebased = (gitDir: string): string | undefined =>
  (readText(join(gitDir, "rebase-merge/head-name")) ?? readText(join(gitDir, "rebase-apply/head-name")))?.trim();

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** The git command that has stopped there, and waits for `--continue` or `--abort`. */
export const stoppedOperationIn = (gitDir: string): string | undefined =>
  Object.entries(OPERATIONS).find(([name]) => entryAt(join(gitDir, name)))?.[1];

/** While one has stopped, what the checkout has not committed is mostly other commits' work. */
export const isMidway = ({ gitDir }: Pick<Checkout, "gitDir">): boolean => !!gitDir && !!stoppedOperationIn(gitDir);

/** A checkout's branch, without starting git. Undefined when it is detached, or keeps HEAD in a reftable. */
export const branchInHeadFile = (gitDir: string): string | undefined =>
  /^ref: refs\/heads\/(?!\.invalid$)(.+)$/m.exec(readText(join(gitDir, "HEAD")) ?? "")?.[1];

/** The other parents of a merge in progress. Before pre-merge-commit, git names them only in the environment. */
export function mergingCommits(repo: Pick<Repository, "gitDir" | "indexFile">): string[] {
  const recorded = linesOf(readText(join(repo.gitDir, "MERGE_HEAD")) ?? "");
  if (recorded.length > 0 || !repo.indexFile) return recorded;
  return Object.keys(process.env).flatMap((name) => /^GITHEAD_([0-9a-f]{40,64})$/.exec(name)?.[1] ?? []);
}

/** When HEAD last moved there, in milliseconds; 0 when git kept no trace of it. */
export function lastMoveOf({ gitDir }: Pick<Checkout, "gitDir">): number {
  if (!gitDir) return 0;
  const timeOf = (name: string) => entryAt(join(gitDir, name))?.mtimeMs ?? 0;
  const logged = timeOf("logs/HEAD");
  if (logged) return logged;
  // A reftable has no log file. A linked worktree has tables of its own. The main checkout's change with every branch,
  // so they count only as far as its index has changed too.
  const tables = Math.min(timeOf("reftable/tables.list"), timeOf("commondir") ? Infinity : timeOf("index"));
  return Math.max(tables, timeOf("COMMIT_EDITMSG"), timeOf("rebase-merge"));
}
