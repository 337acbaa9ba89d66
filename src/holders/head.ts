import { once } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { mergingCommits } from "../git/checkouts.ts";
import { fullRefName, mergeBases, resolveCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import type { Uncommitted } from "../git/status.ts";
import { hashWorkingFiles, readUncommitted } from "../git/status.ts";
import type { StoredFile } from "../git/trees.ts";
import { filesInCommit, filesInIndex } from "../git/trees.ts";
import type { Base } from "./base.ts";
import type { Clone } from "./clone.ts";

export interface HeadChoice {
  /** Judges this revision's committed work in place of the checkout. */
  head?: string | undefined;
  /** The branch that the head stands for, where git cannot tell: a pull request's, in CI. */
  ownBranch?: string | undefined;
  /** Judges the index in place of the working files. */
  staged?: boolean | undefined;
  /** This checkout's `listFiles`, where the caller has started that early. */
  listing?: Promise<Listing> | undefined;
}

export type Listing = [stored: StoredFile[], changes: Uncommitted[]];

export const listFiles = (repo: Repository, { untracked = true } = {}): Promise<Listing> =>
  Promise.all([filesInIndex(repo), readUncommitted(repo, { untracked })]);

/** The work being judged. */
export interface Head {
  /** For a person: its branch, or what it was called. */
  name: string;
  branch: string | undefined;
  /** Its local branch in full, when it is one, and not a commit that stands for a branch. */
  ref: string | undefined;
  /** More than one during a merge, and none on an unborn branch. */
  commits: string[];
  /** Whether this checkout is the head, and so no holder. */
  isThisCheckout: boolean;
  /** Its merge bases with the base. */
  forks(): Promise<string[]>;
  files(): Promise<HeadFiles>;
  /** The blob of each of `paths` that it has. */
  blobsOf(paths: readonly string[]): Promise<Map<string, string>>;
}

export interface HeadFiles {
  /** Every file, with its blob; a file that differs from the index has not been hashed, and has none. */
  present: Map<string, string | undefined>;
  /** Every file of its merge bases. */
  atFork: Set<string>;
  added: string[];
  /** The files that none of its commits has. */
  uncommitted: Set<string>;
  /** Those of them that the next commit will have. */
  staged: string[];
  /** The new files that a merge in progress brings. */
  incoming: string[];
}

export async function resolveHead(repo: Repository, clone: Clone, base: Base, choice: HeadChoice): Promise<Head> {
  const revision = choice.head ?? (clone.here ? undefined : "HEAD");
  const { commits, branch, isThisCheckout, isLocal } = revision
    ? await named(repo, clone, revision)
    : checkedOut(repo, clone);
  const forks = once(() => mergeBases(repo, base.commit, commits));
  const state = revision ? "committed" : choice.staged ? "staged" : "working";
  const list = async (): Promise<Listing> =>
    revision
      ? [await filesInCommit(repo, commits[0] ?? ""), []]
      : (choice.listing ?? listFiles(repo, { untracked: !choice.staged }));
  const files = once(() => readFiles(repo, commits, forks(), list(), state));
  const own = choice.ownBranch ?? branch;
  return {
    name: own ?? revision?.replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, "$1") ?? "this checkout",
    branch: own,
    ref: isLocal && branch && !choice.ownBranch ? `refs/heads/${branch}` : undefined,
    commits,
    isThisCheckout,
    forks,
    files,
    blobsOf: async (paths) => {
      const { present } = await files();
      const blobs = await hashWorkingFiles(
        repo,
        paths.filter((path) => present.has(path) && !present.get(path)),
      );
      for (const path of paths) {
        const blob = present.get(path);
        if (blob) blobs.set(path, blob);
      }
      return blobs;
    },
  };
}

const checkedOut = (repo: Repository, { here }: Clone) => ({
  commits: here?.commit ? [here.commit, ...mergingCommits(repo)] : [],
  branch: here?.branch,
  isThisCheckout: true,
  isLocal: true,
});

async function named(repo: Repository, { branches, here }: Clone, revision: string) {
  const [commit, ref] = await Promise.all([resolveCommit(repo, revision), fullRefName(repo, revision)]);
  if (!commit)
    throw unmeasured("head", revision, "does not resolve", "git fetch, or name a branch or commit that exists");
  const branch = branches.find(({ name }) => name === ref)?.short;
  const isThisCheckout = branch ? branch === here?.branch : commit === here?.commit;
  const isLocal = ref?.startsWith("refs/heads/") ?? false;
  return { commits: [commit], branch: isThisCheckout ? here?.branch : branch, isThisCheckout, isLocal };
}

async function readFiles(
  repo: Repository,
  commits: readonly string[],
  forks: Promise<string[]>,
  listing: Promise<Listing>,
  state: "committed" | "staged" | "working",
): Promise<HeadFiles> {
  const pathsIn = async (revisions: readonly string[]) =>
    new Set((await Promise.all(revisions.map((commit) => filesInCommit(repo, commit)))).flat().map(({ path }) => path));
  const [[stored, changes], atFork, merging] = await Promise.all([
    listing,
    forks.then(pathsIn),
    pathsIn(commits.slice(1)),
  ]);
  const present = new Map<string, string | undefined>(stored.map(({ path, blob }) => [path, blob]));
  for (const { path, inHead, onDisk, isStaged } of changes) {
    // `git add -N` puts a file in the index that the commit will not have.
    if (state === "staged" ? !inHead && !isStaged : !onDisk) present.delete(path);
    else if (state === "working") present.set(path, undefined);
  }
  const uncommitted = changes.filter(({ path, inHead }) => !inHead && !merging.has(path));
  return {
    present,
    atFork,
    added: [...present.keys()].filter((path) => !atFork.has(path)),
    uncommitted: new Set(uncommitted.map(({ path }) => path)),
    incoming: changes.flatMap(({ path, inHead }) => (!inHead && merging.has(path) ? [path] : [])),
    staged: uncommitted.flatMap(({ path, isStaged }) => (isStaged ? [path] : [])),
  };
}
