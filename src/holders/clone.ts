// Everyone's work, for one run. Each fact is read when it is first asked for and only once, so every command that
// asks the same question gets the same answer. A view (view.ts) is this, seen from one head.

import { join } from "node:path";
import { entryOf, once, oncePerKey, unique } from "../core/collections.ts";
import { count } from "../core/text.ts";
import { ago, timestamp } from "../core/time.ts";
import type { Checkout } from "../git/checkouts.ts";
import { UnmergedGraph } from "../git/graph.ts";
import { type Edit, readEdits } from "../git/history.ts";
import { fetchEveryRemote, lastFetchOf } from "../git/network.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { mergeBases, readRefs } from "../git/refs.ts";
import { openRepository, plainRepository, type Repository } from "../git/repository.ts";
import { readUncommitted, type Uncommitted } from "../git/status.ts";
import { readWorkingVersions, type WorkingVersion } from "../git/submodules.ts";
import { filesInCommit } from "../git/trees.ts";
import { type CheckoutLocation, locateCheckout } from "../git/whereabouts.ts";
import type { Policy } from "../layer/policy.ts";
import { openProject, type Project } from "../project/project.ts";
import type { CacheTable } from "../system/cache.ts";
import { entryAt } from "../system/read.ts";
import { type Base, baseNamed, missingBase, trunksBeside } from "./base.ts";
import { withBoardOfBase } from "./board-of-base.ts";
import { gapsIn, requireHistory } from "./gaps.ts";
import { holdersIn, tagHolder } from "./holder.ts";
import { type Branch, cachedByIds, type Listing, readListing } from "./listing.ts";
import { upstreamOf } from "./upstream.ts";

export interface CloneChoice {
  base?: string | undefined;
  /** The revision that will be judged, if not this checkout. In a fork, the base depends on it. */
  head?: string | undefined;
  fetch?: boolean | undefined;
  /** In CI: the commit whose attributes count, so that a pull request cannot excuse itself. */
  rulesFrom?: string | undefined;
}

/** What the base has had at some paths. */
export interface Landings {
  /** Newest first. */
  editsOf(path: string): readonly Edit[];
  /** Whether the base ever had these bytes at this path; for a deletion, whether it lacks the path now. */
  hasLanded(version: Pick<FileChange, "path" | "kind" | "blob">): boolean;
}

/** Past this many, a walk of every branch takes longer than a whole check of a few paths. */
const MANY_BRANCHES = 500;

/** Opening never fails for want of a base or a history: only a question that needs them does. */
export async function readClone(project: Project, choice: CloneChoice = {}): Promise<Clone> {
  const { repo } = project;
  if (choice.fetch && !repo.isShallow) await fetchEveryRemote(repo);
  const listing = await readListing(repo);
  return cloneFrom({ repo, policy: await withBoardOfBase(project, listing) }, listing, choice);
}

/** For a hook, which has found its checkout already. In a plain one, that and the configuration say all that git would. */
export async function readCloneAt(checkout: CheckoutLocation, standsIn: string): Promise<Clone> {
  const listing = await readListing({ ...checkout, hasCheckout: true });
  const plain = listing.here && plainRepository(checkout, listing.config);
  // The commands in a note are run where the agent stands.
  const cwd = locateCheckout(standsIn)?.root === checkout.root ? standsIn : checkout.root;
  const project = await openProject({ ...(plain ?? (await openRepository(checkout.root))), cwd, standsIn });
  if (!plain) return readClone(project);
  return cloneFrom({ repo: project.repo, policy: await withBoardOfBase(project, listing) }, listing);
}

/** For a caller that has a listing and a policy of its own, as a CI job does. */
export async function cloneFrom(project: Project, listing: Listing, choice: CloneChoice = {}): Promise<Clone> {
  const { repo, policy } = project;
  const name = choice.base ?? policy.base;
  const named = await baseNamed(repo, listing, name);
  const base =
    (named && !choice.base && !repo.isShallow && (await upstreamOf(repo, listing, named, choice.head))) || named;
  const trunks = base && name ? await trunksBeside(repo, listing, base, choice.base && policy.base) : [];
  return new Clone(project, listing, {
    name,
    base,
    trunks,
    isGiven: choice.base !== undefined,
    rulesFrom: choice.rulesFrom,
  });
}

interface Bases extends Pick<CloneChoice, "rulesFrom"> {
  /** As it was asked for. */
  name: string | undefined;
  isGiven: boolean;
  base: Base | undefined;
  trunks: readonly Base[];
}

export class Clone implements Project {
  readonly repo: Repository;
  readonly policy: Policy;
  readonly listing: Listing;
  /** Beside a release or an epic base. What a trunk has is held by no branch that inherited it. */
  readonly trunks: readonly Base[];
  /** Whether the base was named for this run, so that a command which is to follow must name it too. */
  readonly isBaseGiven: boolean;
  readonly #baseName: string | undefined;
  readonly #base: Base | undefined;
  readonly #rulesFrom: string | undefined;
  readonly #files = new Map<string, Promise<ReadonlyMap<string, string>>>();
  readonly #statuses = new Map<Checkout, Promise<Uncommitted[]>>();
  readonly #hashes = new Map<string, Map<string, Promise<Map<string, WorkingVersion>>>>();
  readonly #tables = new Map<string, CacheTable<unknown>>();

  constructor({ repo, policy }: Project, listing: Listing, { name, base, trunks, isGiven, rulesFrom }: Bases) {
    this.repo = repo;
    this.policy = policy;
    this.listing = listing;
    this.trunks = trunks;
    this.isBaseGiven = isGiven;
    this.#baseName = name;
    this.#base = base;
    this.#rulesFrom = rulesFrom;
  }

  /** A base that is named must resolve. With no name there may be none, and numbers can still be given out. */
  get baseIfAny(): Base | undefined {
    requireHistory(this.repo, this.listing);
    if (this.#baseName && !this.#base) throw missingBase(this.#baseName, this.listing.remote);
    return this.#base;
  }

  get base(): Base {
    return this.requireBase();
  }

  requireBase(): Base {
    const base = this.baseIfAny;
    if (!base) throw missingBase(undefined, this.listing.remote);
    return base;
  }

  /** The commits of the base and the trunks. No holder's work is in their history. */
  get merged(): [string, ...string[]] {
    return [this.base.commit, ...this.trunks.map(({ commit }) => commit)];
  }

  /** The commit whose attributes say what is derived or generated. Undefined where this checkout's do. */
  get attributesFrom(): string | undefined {
    return this.#rulesFrom ?? (this.repo.hasCheckout ? undefined : this.base.commit);
  }

  /** What could not be compared. While one is a FAIL, finding nothing proves nothing. */
  readonly gaps = once(() => gapsIn(this.listing));

  /** Every branch and checkout but the base. */
  readonly holders = once(() => holdersIn(this.listing, this.base, this.trunks));

  /** A tag holds numbers, though no paths. */
  readonly tags = once(async () =>
    (await readRefs(this.repo, ["refs/tags"])).filter(({ isCommit }) => isCommit).map(tagHolder),
  );

  readonly tips = once(() => {
    const { branches, checkouts } = this.listing;
    return unique([...branches.map(({ commit }) => commit), ...checkouts.flatMap(({ commit }) => commit ?? [])]);
  });

  get hasManyBranches(): boolean {
    return this.listing.branches.length > MANY_BRANCHES;
  }

  readonly #graph = once(() => new UnmergedGraph(this.repo, ...this.merged));

  /** The one graph, once it covers `tips`. With few branches, its first walk covers them all. */
  graph(tips: readonly string[]): Promise<UnmergedGraph> {
    return this.#graph().cover(this.hasManyBranches ? tips : [...this.tips(), ...tips]);
  }

  /** The merge bases of the base, or of a trunk, and a merge of `commits`. */
  async forksOf(commits: readonly string[], { commit: base } = this.base): Promise<string[]> {
    return this.cached<string[]>("forks").remember([base, ...commits].join(" "), () =>
      mergeBases(this.repo, base, commits),
    );
  }

  /** The blob of each file of the base, or of a trunk, by path. */
  readonly baseFiles = async ({ commit } = this.base): Promise<ReadonlyMap<string, string>> =>
    entryOf(
      this.#files,
      commit,
      async () => new Map((await filesInCommit(this.repo, commit)).map(({ path, blob }) => [path, blob])),
    );

  async basePathsIfAny(): Promise<string[]> {
    return this.baseIfAny ? [...(await this.baseFiles()).keys()] : [];
  }

  /** Has it landed? One walk of the history of the base, or of a trunk, answers for all of `paths`. */
  async landingsAt(paths: readonly string[], base = this.base): Promise<Landings> {
    const [files, edits] = await Promise.all([
      this.baseFiles(base),
      this.cached<Edit[]>(`edits-${base.commit}`).rememberAll(paths, async (missing) => {
        const found = await readEdits(this.repo, [base.commit], new Set(missing));
        return missing.map((path) => [path, found.get(path) ?? []]);
      }),
    ]);
    const editsOf = (path: string) => edits.get(path) ?? [];
    const versions = new Map<string, Set<string | undefined>>();
    const versionsAt = (path: string) => entryOf(versions, path, () => new Set(editsOf(path).map(({ blob }) => blob)));
    return {
      editsOf,
      hasLanded: ({ path, kind, blob }) => (blob ? versionsAt(path).has(blob) : kind === "deleted" && !files.has(path)),
    };
  }

  readonly uncommittedHere = once(() => readUncommitted(this.repo));

  uncommittedIn(checkout: Checkout): Promise<Uncommitted[]> {
    if (!checkout.gitDir) return Promise.resolve([]);
    if (checkout === this.listing.here) return this.uncommittedHere();
    return entryOf(this.#statuses, checkout, () => readUncommitted(checkout, { isOneOfMany: true }));
  }

  /** From now on only its commits count, like those of a checkout whose folder is gone. */
  giveUpOn(checkout: Checkout): void {
    Object.assign(checkout, { gitDir: undefined, absence: "unreadable" } satisfies Partial<Checkout>);
  }

  /** The id that each of `paths` would have if it were added in the checkout at `root`. */
  async blobsOnDisk(root: string, paths: readonly string[]): Promise<Map<string, string>> {
    const known = entryOf(this.#hashes, root, () => new Map());
    await oncePerKey(known, paths, (news) => readWorkingVersions({ root, objectFormat: this.repo.objectFormat }, news));
    const blobs = new Map<string, string>();
    for (const path of paths) {
      const blob = (await known.get(path))?.get(path)?.id;
      if (blob) blobs.set(path, blob);
    }
    return blobs;
  }

  /** A table for what depends on which commits are merged. */
  cachedByBase<Value>(name: string, choice?: { carries: number }): CacheTable<Value> {
    return this.cached([name, ...this.merged].join("-"), choice);
  }

  /** One table for a name, so that checks which run side by side share their work. */
  cached<Value>(name: string, choice?: { carries: number }): CacheTable<Value> {
    return entryOf(this.#tables, name, () => cachedByIds(this.repo, this.listing, name, choice)) as CacheTable<Value>;
  }
}

/** What a verdict rests on. Counting the unmerged branches walks the whole history, which a caller may forgo. */
export async function comparisonOf(clone: Clone, { countsUnmerged = !clone.hasManyBranches } = {}) {
  const { repo, base, listing } = clone;
  const unmerged = countsUnmerged ? await clone.graph(clone.tips()) : undefined;
  const namesOf = (branches: readonly Branch[]) => unique(branches.map(({ short }) => short)).length;
  const gitDirs = [repo.commonDir, ...listing.checkouts.flatMap(({ gitDir }) => gitDir ?? [])];
  // Cloning writes no FETCH_HEAD, but it does write the remote's HEAD.
  const clonedAt = () => entryAt(join(repo.commonDir, `refs/remotes/${listing.remote}/HEAD`))?.mtimeMs;
  const fetchedAt = lastFetchOf(gitDirs) || clonedAt();
  const data = {
    branches: namesOf(listing.branches),
    unmerged: unmerged ? namesOf(listing.branches.filter(({ commit }) => unmerged.isUnmerged(commit))) : null,
    checkouts: listing.checkouts.filter(({ gitDir }) => gitDir).length,
    fetched_at: fetchedAt ? timestamp(fetchedAt) : null,
  };
  const fetched = fetchedAt ? [`fetched ${ago(fetchedAt)}`] : listing.remote ? ["no fetch on record"] : [];
  const branches = `${unmerged ? `${data.unmerged} unmerged of` : "all"} ${count(data.branches, "branch", "branches")}`;
  return { data, text: [`base ${base.name}`, branches, count(data.checkouts, "checkout"), ...fetched].join(", ") };
}
