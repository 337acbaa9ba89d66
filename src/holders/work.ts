import { entryOf, groupBy, unique } from "../core/collections.ts";
import { trieOf } from "../core/paths.ts";
import { progress } from "../core/progress.ts";
import { type ChangeFilter, changesSince } from "../git/changes.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { probeTrees } from "../git/probe.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { readMoves } from "../git/reflog.ts";
import type { Uncommitted } from "../git/status.ts";
import { mapOnCores } from "../system/process.ts";
import { probeDisk } from "../system/working-tree.ts";
import type { Clone } from "./clone.ts";
import { mayHave, mayHaveChanged } from "./footprints.ts";
import { baseHolder, type Holder, isCopyApart } from "./holder.ts";

export interface Change extends FileChange {
  /** Which of it no commit has yet: the whole file, its latest edit, or a file that is held and still to be written. */
  uncommitted?: "file" | "edit" | "hold";
}

/** What one holder has changed since it left the base. One that merely lags has changed nothing. */
export interface Work {
  holder: Holder;
  changes: Change[];
}

export interface FirstLook {
  /** The holders whose commits or files may have changed anything at the wanted paths. */
  suspects: Holder[];
  /** Those of them that have anything there. Only these can have added something. */
  holders: Holder[];
  /** Those of them whose checkout has something on disk there. */
  onDisk: Set<Holder>;
  /** The paths as those holders spell them. */
  paths: string[];
  /** With `readsForks`, the paths that those have. */
  atFork: Set<string>;
}

interface LookChoice {
  isIn: (holder: Holder) => boolean;
  /** Where the head left the base. */
  forks?: readonly string[];
  readsForks?: boolean;
}

/** Reads no history. When it sees nothing, which is usual, no more is read. */
export async function lookFor(
  clone: Clone,
  holders: readonly Holder[],
  wanted: readonly string[],
  { isIn, forks = [], readsForks = false }: LookChoice,
): Promise<FirstLook> {
  const trie = trieOf(wanted);
  const treeOf = (commit: string) => `${commit}^{tree}`;
  const isSuspect = await mayHaveChanged(clone, holders, wanted, forks[0]);
  const suspects = holders.filter((holder) => (holder.checkout || isSuspect(holder)) && isIn(holder));
  const readForks: string[] = [];
  for (const fork of readsForks ? forks : []) if (await mayHave(clone, fork, wanted)) readForks.push(fork);
  progress("looking on every branch");
  const roots = [...suspects.filter(isSuspect).flatMap(({ commit }) => commit ?? []), ...readForks].map(treeOf);
  const inTrees = await probeTrees(clone.repo, roots, trie);
  const foundIn = (commit: string | undefined) => (commit && inTrees.get(treeOf(commit))) || [];
  const look = { suspects, holders: [] as Holder[], onDisk: new Set<Holder>() };
  const paths = new Set<string>();
  for (const holder of suspects) {
    const onDisk = holder.checkout?.gitDir ? probeDisk(holder.checkout.root, trie) : [];
    const found = [...foundIn(holder.commit), ...onDisk];
    if (found.length > 0) look.holders.push(holder);
    if (onDisk.length > 0) look.onDisk.add(holder);
    for (const path of found) paths.add(path);
  }
  return { ...look, paths: [...paths], atFork: new Set(readForks.flatMap(foundIn)) };
}

export interface WorkFilter extends ChangeFilter {
  /** The only checkouts that are asked for their uncommitted files. */
  onDisk?: ReadonlySet<Holder> | undefined;
  /** Where the head left the base. What the base has gained since is its work. */
  forks?: readonly string[];
}

/** The work of each holder that has any. */
export async function readWork(clone: Clone, holders: readonly Holder[], filter: WorkFilter): Promise<Work[]> {
  if (holders.length === 0) return [];
  progress("reading what each branch changed");
  const covering = clone.graph(
    holders.flatMap(({ kind, commit, twins }) => (commit && kind !== "base" ? [commit, ...twins] : twins)),
  );
  const [graph, committed, uncommitted] = await Promise.all([
    covering,
    covering.then((graph) => committedChanges(clone, graph, holders, filter)),
    mapOnCores(holders, async (holder) =>
      holder.checkout && (filter.onDisk?.has(holder) ?? true) ? clone.uncommittedIn(holder.checkout) : [],
    ),
  ]);
  return holders
    .map((holder, index) => ({
      holder,
      changes: overlaid(committed.get(holder) ?? [], uncommitted[index] ?? [], filter),
    }))
    .filter(({ holder, changes }) => changes.length > 0 && !(holder.checkout && graph.isUnrelated(holder.commit)));
}

async function committedChanges(clone: Clone, graph: UnmergedGraph, holders: readonly Holder[], filter: WorkFilter) {
  const pushed = await pushedByOthers(clone, holders.filter(isCopyApart));
  const forks = new Map<string, Promise<string[]>>();
  const departures = [];
  for (const holder of holders.filter((each) => !isCopyApart(each) || pushed.has(each))) {
    const { kind, commit: tip = "", twins, trunk } = holder;
    if (kind === "base") departures.push({ holder, tip, forks: filter.forks ?? [] });
    else if (trunk || (graph.isUnmerged(tip) && !graph.commitsOf(twins).has(tip))) {
      const fromBase = await (trunk ? clone.forksOf([tip]) : entryOf(forks, tip, () => graph.forksOf(tip)));
      // What shares no history with the base is never merged into it.
      if (fromBase.length > 0) departures.push({ holder, tip, forks: [...fromBase, ...(pushed.get(holder) ?? [])] });
    }
  }
  const changes = await changesSince(clone.repo, departures, { ...filter, paths: unique(filter.paths) });
  return new Map(departures.map(({ holder }, index) => [holder, changes[index] ?? []]));
}

/**
 * Of the remote copies of local branches, those that have commits which their branch never had: someone else pushed
 * them. Each comes with the last commits that it did have. What a rebase or an amendment left behind is in its reflog.
 */
async function pushedByOthers(clone: Clone, holders: readonly Holder[]): Promise<Map<Holder, string[]>> {
  const graph = await clone.graph(holders.flatMap(({ copyOf }) => copyOf?.commits ?? []));
  const copies = holders.filter(
    ({ commit, copyOf }) => copyOf && graph.isUnmerged(commit) && !graph.commitsOf(copyOf.commits).has(commit),
  );
  const moves = await readMoves(clone.repo, unique(copies.flatMap(({ copyOf }) => copyOf?.ref ?? [])));
  await graph.cover(moves.map(({ commit }) => commit));
  const logs = groupBy(moves, ({ ref }) => ref);
  return new Map(
    copies.flatMap((holder) => {
      const { commit = "", copyOf } = holder;
      const logged = (logs.get(copyOf?.ref ?? "") ?? []).map((move) => move.commit);
      const had = graph.commitsOf([...(copyOf?.commits ?? []), ...logged]);
      return had.has(commit) ? [] : [[holder, graph.edgeOf(commit, had)] as const];
    }),
  );
}

function overlaid(committed: Change[], uncommitted: readonly Uncommitted[], { keep }: ChangeFilter): Change[] {
  if (uncommitted.length === 0) return committed;
  const changes = new Map(committed.map((change) => [change.path, change]));
  for (const { path, inHead, onDisk } of uncommitted) {
    const earlier = changes.get(path);
    // What a branch has committed stays its claim until the deletion is committed too.
    if (!onDisk && (earlier || !inHead)) continue;
    const isNew = earlier ? earlier.kind === "added" : !inHead;
    const kind = !onDisk ? "deleted" : isNew ? "added" : "changed";
    const change: Change = {
      path,
      kind,
      before: earlier?.before,
      blob: earlier?.blob,
      uncommitted: inHead ? "edit" : "file",
    };
    if (keep(change)) changes.set(path, change);
  }
  return [...changes.values()];
}

/** The base as a holder that added every file it has. */
export const workOfBase = async ({ base, baseFiles }: Clone): Promise<Work> => ({
  holder: baseHolder(base),
  changes: [...(await baseFiles())].map(([path, blob]) => ({ path, blob, kind: "added", before: undefined })),
});
