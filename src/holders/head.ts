import { once, unique } from "../core/collections.ts";
import { isWithin } from "../core/paths.ts";
import { unmeasured } from "../core/problem.ts";
import { filesAt } from "../git/changes.ts";
import { type Checkout, mergingCommits } from "../git/checkouts.ts";
import { objectId } from "../git/objects.ts";
import { fullRefName, resolveCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import type { Uncommitted } from "../git/status.ts";
import { filesInCommit, filesInIndex, type StoredFile } from "../git/trees.ts";
import type { Clone } from "./clone.ts";

export interface HeadChoice {
  /** Judges this revision's committed work in place of the checkout. */
  head?: string | undefined;
  /** The branch that the head stands for, where git cannot tell: a pull request's, in CI. */
  ownBranch?: string | undefined;
  /** Judges the index in place of the working files. */
  staged?: boolean | undefined;
  /** This checkout's files, where the caller is reading them anyway. */
  files?: Promise<CheckoutFiles> | undefined;
  /** New files that are about to be written, each with its text. They count as written. */
  texts?: ReadonlyMap<string, string> | undefined;
}

type Files = readonly Pick<StoredFile, "path" | "blob">[];

/** What git has of a checkout, and how the disk differs from that. */
export interface CheckoutFiles {
  stored: Files;
  changes: readonly Uncommitted[];
}

/** The work being judged. */
export interface Head {
  /** For a person: its branch, or what it was called. */
  name: string;
  branch: string | undefined;
  /** Its local branch in full, when it is one, and not a commit that stands for a branch. */
  ref: string | undefined;
  /** More than one during a merge, and none on an unborn branch. */
  commits: string[];
  /** The checkout that is the head, and so no holder. */
  checkout: Checkout | undefined;
  /** Where its uncommitted files are, if it has any. */
  root: string;
  /** Whether it was named as a revision, so that nothing on disk is part of it. */
  isCommitted?: boolean;
  texts?: HeadChoice["texts"];
  /** Its merge bases with the base. */
  forks(): Promise<string[]>;
  files(): Promise<HeadFiles>;
}

export interface HeadFiles {
  /** Every file, with its blob; a file that differs from the index has not been hashed, and has none. */
  present: Map<string, string | undefined>;
  /** Every file of its merge bases, with its blob. */
  atFork: Map<string, string>;
  /** The blob of each of those that it no longer has. */
  removed(): Map<string, string>;
  /** What it has and they lack, less what is `settled`. */
  added: string[];
  /** What it has from a trunk, as a release does. That was judged on its way in. */
  settled: Set<string>;
  /** The files that none of its commits has. */
  uncommitted: Set<string>;
  /** Those of them that the next commit will have. */
  staged: string[];
  /** The new files that a merge in progress brings. */
  incoming: string[];
}

export async function resolveHead(clone: Clone, choice: HeadChoice): Promise<Head> {
  const { repo } = clone;
  const { here } = clone.listing;
  const revision = choice.head ?? (here ? undefined : "HEAD");
  const place = here && !revision ? placeOf(here, repo) : await named(clone, revision ?? "HEAD");
  const { commits } = place;
  const forks = once(() => clone.forksOf(commits));
  const list = async (): Promise<CheckoutFiles> => {
    if (revision) return { stored: await filesInCommit(repo, commits[0] ?? ""), changes: [] };
    const [stored, changes] = await Promise.all([filesInIndex(repo), clone.uncommittedHere()]);
    return { stored, changes };
  };
  const filesIn = async (revisions: readonly string[]) =>
    (await Promise.all(revisions.map((commit) => filesInCommit(repo, commit)))).flat();
  const inTrunks = async () => {
    const [ofBase, ...ofTrunks] = await Promise.all([
      forks(),
      ...clone.trunks.map((each) => clone.forksOf(commits, each)),
    ]);
    return filesIn(unique(ofTrunks.flat()).filter((fork) => !ofBase.includes(fork)));
  };
  const files = once(async () => {
    const [own, atFork, merging, fromTrunks] = await Promise.all([
      choice.files ?? list(),
      forks().then(filesIn),
      filesIn(commits.slice(1)),
      inTrunks(),
    ]);
    const unwritten = [...(choice.texts ?? [])].map(([path, text]) => ({
      path,
      blob: objectId(repo.objectFormat, "blob", text),
    }));
    return headFilesOf(own, { atFork, merging, fromTrunks, unwritten }, choice.staged);
  });
  const branch = choice.ownBranch ?? place.branch;
  const name = branch ?? revision?.replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, "$1") ?? "this checkout";
  return {
    ...place,
    root: repo.root,
    name,
    branch,
    ref: choice.ownBranch ? undefined : place.ref,
    isCommitted: !!revision,
    texts: choice.texts,
    forks,
    files,
  };
}

/** Each checkout as a head that knows only its files within `folders`. The number of checkouts costs no process. */
export async function headsWithin(clone: Clone, checkouts: readonly Checkout[], folders: readonly string[]) {
  const places = checkouts.map((checkout) => placeOf(checkout, { gitDir: checkout.gitDir }));
  const graph = await clone.graph(places.flatMap(({ commits }) => commits));
  const forks = await Promise.all(places.map(({ commits }) => graph.forksOf(...commits)));
  const commits = [...places.flatMap((place) => place.commits), ...forks.flat()];
  const isWanted = ({ path }: { path: string }) => folders.some((folder) => isWithin(path, folder));
  const listings = await filesAt(clone.repo, commits, { paths: folders, keep: isWanted });
  const filesIn = (some: readonly string[] = []) => some.flatMap((commit) => listings.get(commit) ?? []);
  return places.map((place, index): Head => {
    const files = once(async () => {
      const changes = (await clone.uncommittedIn(place.checkout)).filter(isWanted);
      const [atFork, merging] = [filesIn(forks[index]), filesIn(place.commits.slice(1))];
      return headFilesOf({ stored: filesIn(place.commits.slice(0, 1)), changes }, { atFork, merging });
    });
    const [name, { root }] = [place.branch ?? "this checkout", place.checkout];
    return { ...place, name, root, forks: async () => forks[index] ?? [], files };
  });
}

/** The blob of each of `paths` that the head has. */
export async function blobsOfHead(clone: Clone, head: Head, paths: readonly string[]): Promise<Map<string, string>> {
  const { present } = await head.files();
  const unhashed = paths.filter((path) => present.has(path) && !present.get(path));
  const blobs = await clone.blobsOnDisk(head.root, unhashed);
  for (const path of paths) {
    const blob = present.get(path);
    if (blob) blobs.set(path, blob);
  }
  return blobs;
}

function placeOf(checkout: Checkout, { gitDir, indexFile }: Partial<Pick<Repository, "gitDir" | "indexFile">>) {
  const { commit, branch } = checkout;
  const commits = commit ? [commit, ...(gitDir ? mergingCommits({ gitDir, indexFile }) : [])] : [];
  return { commits, branch, ref: branch && `refs/heads/${branch}`, checkout };
}

async function named({ repo, listing: { branches, here } }: Clone, revision: string) {
  const [commit, ref] = await Promise.all([resolveCommit(repo, revision), fullRefName(repo, revision)]);
  if (!commit)
    throw unmeasured("head", revision, "does not resolve", "git fetch, or name a branch or commit that exists");
  const short = branches.find(({ name }) => name === ref)?.short;
  const checkout = (short ? short === here?.branch : commit === here?.commit) ? here : undefined;
  const branch = checkout ? checkout.branch : short;
  return { commits: [commit], branch, ref: branch && ref?.startsWith("refs/heads/") ? ref : undefined, checkout };
}

const pathsOf = (files: readonly { path: string }[]): Set<string> => new Set(files.map(({ path }) => path));

type Surroundings = Record<"atFork" | "merging", Files> & Partial<Record<"fromTrunks" | "unwritten", Files>>;

function headFilesOf({ stored, changes }: CheckoutFiles, around: Surroundings, isIndex = false): HeadFiles {
  const { fromTrunks = [], unwritten = [] } = around;
  const atFork = new Map(around.atFork.map(({ path, blob }) => [path, blob]));
  const merging = pathsOf(around.merging);
  const present = new Map<string, string | undefined>(stored.map(({ path, blob }) => [path, blob]));
  for (const { path, inHead, onDisk, isStaged } of changes) {
    // `git add -N` puts a file in the index that the commit will not have.
    if (isIndex ? !inHead && !isStaged : !onDisk) present.delete(path);
    else if (!isIndex) present.set(path, undefined);
  }
  for (const { path, blob } of unwritten) present.set(path, blob);
  const uncommitted = changes.filter(({ path, inHead }) => !inHead && !merging.has(path));
  const settled = pathsOf(fromTrunks.filter(({ path }) => present.has(path) && !atFork.has(path)));
  return {
    present,
    atFork,
    removed: () => new Map([...atFork].filter(([path]) => !present.has(path))),
    added: [...present.keys()].filter((path) => !atFork.has(path) && !settled.has(path)),
    settled,
    uncommitted: pathsOf([...uncommitted, ...unwritten]),
    incoming: changes.flatMap(({ path, inHead }) => (!inHead && merging.has(path) ? [path] : [])),
    staged: uncommitted.flatMap(({ path, isStaged }) => (isStaged ? [path] : [])),
  };
}
