import { join } from "node:path";
import { once, unique } from "../core/collections.ts";
import { count } from "../core/text.ts";
import { ago, timestamp } from "../core/time.ts";
import { UnmergedGraph } from "../git/graph.ts";
import { fetchEveryRemote, lastFetchOf } from "../git/network.ts";
import { readRefs } from "../git/refs.ts";
import { filesInCommit } from "../git/trees.ts";
import type { Project } from "../project/project.ts";
import { entryAt } from "../system/read.ts";
import { type Base, chosenBase, missingBase } from "./base.ts";
import { type Clone, readClone, requireWholeHistory } from "./clone.ts";
import { type Head, type HeadChoice, resolveHead } from "./head.ts";
import { type Holder, holdersIn, refHolder } from "./holder.ts";

export interface StandpointChoice extends HeadChoice {
  base?: string | undefined;
  fetch?: boolean | undefined;
}

/** The base, the head and everyone else, for one run. What costs a walk is read when first asked for, and only once. */
export interface Standpoint extends Project {
  clone: Clone;
  base: Base;
  head: Head;
  /** Every branch and checkout that is neither the base nor the head's own. */
  holders: Holder[];
  /** Covers every branch, every checkout and the head. */
  graph(): Promise<UnmergedGraph>;
  /** The blob of each of the base's files, by path. */
  baseFiles(): Promise<ReadonlyMap<string, string>>;
}

export async function takeStandpoint(
  project: Project,
  choice: StandpointChoice = {},
  known?: Clone,
): Promise<Standpoint> {
  const { repo, policy } = project;
  requireWholeHistory(repo);
  if (choice.fetch) await fetchEveryRemote(repo);
  const clone = known ?? (await readClone(repo));
  const base = await chosenBase(repo, clone, choice.base ?? policy.base);
  if (!base) throw missingBase(undefined, clone.remote);
  const head = await resolveHead(repo, clone, base, choice);
  const holders = once(() => holdersIn(clone, base, head));
  return {
    repo,
    policy,
    clone,
    base,
    head,
    get holders() {
      return holders();
    },
    graph: once(() => UnmergedGraph.read(repo, base.commit, tipsOf(clone, head))),
    baseFiles: once(
      async () => new Map((await filesInCommit(repo, base.commit)).map(({ path, blob }) => [path, blob])),
    ),
  };
}

const tipsOf = ({ branches, checkouts }: Clone, head: Head): string[] => [
  ...branches.map(({ commit }) => commit),
  ...checkouts.flatMap(({ commit }) => commit ?? []),
  ...head.commits,
];

/** Past this many, a walk of every branch takes longer than a whole check of a few paths. */
const MANY_BRANCHES = 500;

export const hasManyBranches = ({ clone }: Standpoint): boolean => clone.branches.length > MANY_BRANCHES;

/** A standpoint whose graph need only cover the head and `holders`. */
export function narrowedTo(standpoint: Standpoint, holders: readonly Pick<Holder, "commit" | "twins">[]): Standpoint {
  if (!hasManyBranches(standpoint)) return standpoint;
  const { repo, base, head } = standpoint;
  const tips = [...head.commits, ...holders.flatMap(({ commit, twins }) => (commit ? [commit, ...twins] : twins))];
  return { ...standpoint, graph: once(() => UnmergedGraph.read(repo, base.commit, tips)) };
}

/** The same standpoint with tags among the holders: a tag holds numbers, though no paths. */
export async function withTags(standpoint: Standpoint): Promise<Standpoint> {
  const { repo, clone, base, head, holders } = standpoint;
  const tags = await readRefs(repo, ["refs/tags"]);
  if (tags.length === 0) return standpoint;
  return {
    ...standpoint,
    holders: [...holders, ...tags.map((tag) => refHolder("tag", tag))],
    graph: once(() =>
      UnmergedGraph.read(repo, base.commit, [...tipsOf(clone, head), ...tags.map(({ commit }) => commit)]),
    ),
  };
}

/** What a verdict rests on. Counting the unmerged branches walks the whole history, which a caller may forgo. */
export async function comparisonOf({ repo, clone, base, graph }: Standpoint, { countsUnmerged = true } = {}) {
  const unmerged = countsUnmerged ? await graph() : undefined;
  const namesOf = (branches: Clone["branches"]) => unique(branches.map(({ short }) => short)).length;
  const gitDirs = [repo.commonDir, ...clone.checkouts.flatMap(({ gitDir }) => gitDir ?? [])];
  // Cloning writes no FETCH_HEAD, but it does write the remote's HEAD.
  const clonedAt = () => entryAt(join(repo.commonDir, `refs/remotes/${clone.remote}/HEAD`))?.mtimeMs;
  const fetchedAt = lastFetchOf(gitDirs) || clonedAt();
  const data = {
    branches: namesOf(clone.branches),
    unmerged: unmerged ? namesOf(clone.branches.filter(({ commit }) => unmerged.isUnmerged(commit))) : null,
    checkouts: clone.checkouts.filter(({ gitDir }) => gitDir).length,
    fetched_at: fetchedAt ? timestamp(fetchedAt) : null,
  };
  const fetched = fetchedAt ? [`fetched ${ago(fetchedAt)}`] : clone.remote ? ["no fetch on record"] : [];
  const branches = `${unmerged ? `${data.unmerged} unmerged of` : "all"} ${count(data.branches, "branch", "branches")}`;
  return { data, text: [`base ${base.name}`, branches, count(data.checkouts, "checkout"), ...fetched].join(", ") };
}
