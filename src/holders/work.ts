import { availableParallelism } from "node:os";
import { entryOf, mapConcurrently, unique } from "../core/collections.ts";
import { trieOf } from "../core/path-trie.ts";
import { progress } from "../core/progress.ts";
import { type ChangeFilter, changesSince } from "../git/changes.ts";
import type { Checkout } from "../git/checkouts.ts";
import { probeTrees } from "../git/probe.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { readUncommitted, type Uncommitted } from "../git/status.ts";
import { probeDisk } from "../system/probe.ts";
import { baseHolder, type Holder } from "./holder.ts";
import { pushedByOthers } from "./pushed-by-others.ts";
import type { Standpoint } from "./standpoint.ts";

export interface Change extends FileChange {
  /** Which of it no commit has yet: the whole file, or its latest edit. Either way `blob` is not its latest. */
  uncommitted?: "file" | "edit";
}

/** What one holder has changed since it left the base. One that merely lags has changed nothing. */
export interface Work {
  holder: Holder;
  changes: Change[];
}

export interface Sighting {
  /** The holders that have anything at the wanted paths. Only these can have added something there. */
  holders: Holder[];
  /** Those of them whose checkout has something on disk there. */
  onDisk: Set<Holder>;
  /** The paths as those holders spell them. */
  paths: string[];
  /** The paths that the head's merge bases have. */
  atFork: Set<string>;
}

/** The quick first look, which reads no history. When it sees nothing, which is usual, no more is read. */
export async function sight(
  { repo, head }: Standpoint,
  holders: readonly Holder[],
  wanted: readonly string[],
): Promise<Sighting> {
  const trie = trieOf(wanted);
  const rootOf = ({ tree, commit }: Holder) => tree ?? (commit && `${commit}^{tree}`);
  const forks = (await head.forks()).map((fork) => `${fork}^{tree}`);
  progress("looking on every branch");
  const inTrees = await probeTrees(repo, [...holders.flatMap((holder) => rootOf(holder) ?? []), ...forks], trie);
  const sighting = { holders: [] as Holder[], onDisk: new Set<Holder>() };
  const paths = new Set<string>();
  for (const holder of holders) {
    const onDisk = holder.checkout?.gitDir ? probeDisk(holder.checkout.root, trie) : [];
    const found = inTrees.get(rootOf(holder) ?? "")?.concat(onDisk) ?? onDisk;
    if (found.length === 0) continue;
    sighting.holders.push(holder);
    if (onDisk.length > 0) sighting.onDisk.add(holder);
    for (const path of found) paths.add(path);
  }
  return { ...sighting, paths: [...paths], atFork: new Set(forks.flatMap((fork) => inTrees.get(fork) ?? [])) };
}

const statuses = new WeakMap<Checkout, Promise<Uncommitted[]>>();

/** Each checkout's uncommitted files. One listing of the checkouts reads each of them at most once. */
export function uncommittedIn(checkouts: readonly Checkout[]): Promise<Uncommitted[][]> {
  return mapConcurrently(checkouts, availableParallelism() + 1, async (checkout) => {
    if (checkout.gitDir && !statuses.has(checkout))
      statuses.set(checkout, readUncommitted(checkout, { isOneOfMany: true }));
    return (await statuses.get(checkout)) ?? [];
  });
}

/** The work of each holder that has any. `onDisk` narrows which checkouts are asked for their uncommitted files. */
export async function readWork(
  standpoint: Standpoint,
  holders: readonly Holder[],
  filter: ChangeFilter,
  onDisk?: ReadonlySet<Holder>,
): Promise<Work[]> {
  progress("reading what each branch changed");
  const asked = holders.filter((holder) => holder.checkout && (onDisk?.has(holder) ?? true));
  const [committed, uncommitted] = await Promise.all([
    committedChanges(standpoint, holders, filter),
    uncommittedIn(asked.flatMap(({ checkout }) => checkout ?? [])),
  ]);
  const pending = new Map(asked.map((holder, index) => [holder, uncommitted[index] ?? []]));
  return holders
    .map((holder) => ({ holder, changes: overlaid(committed.get(holder) ?? [], pending.get(holder) ?? [], filter) }))
    .filter(({ changes }) => changes.length > 0);
}

async function committedChanges({ repo, head, graph }: Standpoint, holders: readonly Holder[], filter: ChangeFilter) {
  if (holders.length === 0) return new Map<Holder, FileChange[]>();
  const unmerged = await graph();
  const forks = new Map<string, Promise<string[]>>();
  // A copy that goes by its branch's name is one holder with it. Under its own, it holds only what others pushed.
  const isApart = ({ copyOf, name, branch }: Holder) => copyOf !== undefined && name !== branch;
  const pushed = await pushedByOthers(repo, unmerged, holders.filter(isApart));
  const departures = [];
  for (const holder of holders.filter((each) => !isApart(each) || pushed.has(each))) {
    const { kind, commit: tip = "", twins } = holder;
    if (kind === "base") departures.push({ holder, tip, forks: await head.forks() });
    else if (unmerged.isUnmerged(tip) && !unmerged.commitsOf(twins).has(tip)) {
      const fromBase = await entryOf(forks, tip, () => unmerged.forksOf(tip));
      departures.push({ holder, tip, forks: [...fromBase, ...(pushed.get(holder) ?? [])] });
    }
  }
  const changes = await changesSince(repo, departures, { ...filter, paths: unique(filter.paths) });
  return new Map(departures.map(({ holder }, index) => [holder, changes[index] ?? []]));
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
export const workOfBase = async ({ base, baseFiles }: Standpoint): Promise<Work> => ({
  holder: baseHolder(base),
  changes: [...(await baseFiles())].map(([path, blob]) => ({ path, blob, kind: "added", before: undefined })),
});
