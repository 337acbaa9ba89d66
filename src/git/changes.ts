import { entryOf, unique } from "../core/collections.ts";
import { EMPTY_TREE } from "./objects.ts";
import { coarsePathspec, type FileChange, RAW, streamRaw } from "./raw-diff.ts";
import { treesOf } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { asLines } from "./run.ts";

/** A tip, and the merge bases at which it left the base. */
export interface Departure {
  tip: string;
  forks: readonly string[];
}

export interface ChangeFilter {
  /** Git looks only here, or in a folder above. */
  paths: readonly string[];
  keep: (change: FileChange) => boolean;
}

export const EVERYTHING: ChangeFilter = { paths: [""], keep: () => true };

/** The changes to exactly these files; with `kind`, only those of that kind. */
export function onlyAt(paths: Iterable<string>, kind?: FileChange["kind"]): ChangeFilter {
  const wanted = new Set(paths);
  return { paths: [...wanted], keep: (change) => wanted.has(change.path) && (!kind || change.kind === kind) };
}

/** What each tip changed since it left the base, in one process. With several merge bases, what differs from all. */
export async function changesSince(
  repo: Repository,
  departures: readonly Departure[],
  filter: ChangeFilter,
): Promise<FileChange[][]> {
  if (departures.length === 0 || filter.paths.length === 0) return departures.map(() => []);
  const trees = await treesOf(repo, unique(departures.flatMap(({ tip, forks }) => [tip, ...forks])));
  const pairsOf = ({ tip, forks }: Departure) =>
    (forks.length > 0 ? forks.map((fork) => trees.get(fork)) : [EMPTY_TREE[repo.objectFormat]]).map(
      (from) => `${from} ${trees.get(tip)}`,
    );

  const diffs = new Map<string, FileChange[]>();
  let current: FileChange[] = [];
  await streamRaw(
    repo,
    ["diff-tree", "--stdin", ...RAW, ...coarsePathspec(filter.paths)],
    {
      onHeader: (pair) => {
        current = entryOf(diffs, pair, () => []);
      },
      onChange: (change) => filter.keep(change) && current.push(change),
    },
    { input: asLines(unique(departures.flatMap(pairsOf))) },
  );
  return departures.map((departure) =>
    pairsOf(departure)
      .map((pair) => diffs.get(pair) ?? [])
      .reduce(inBoth),
  );
}

/** The files of each of `commits` that pass `filter`, however many commits those are. */
export async function filesAt(repo: Repository, commits: readonly string[], filter: ChangeFilter) {
  const departures = unique(commits).map((tip) => ({ tip, forks: [] }));
  const listings = await changesSince(repo, departures, filter);
  return new Map(
    departures.map(({ tip }, index) => [tip, (listings[index] ?? []).map(({ path, blob = "" }) => ({ path, blob }))]),
  );
}

function inBoth(changes: FileChange[], others: FileChange[]): FileChange[] {
  const otherAt = new Map(others.map((other) => [other.path, other]));
  return changes.flatMap((change) => {
    const other = otherAt.get(change.path);
    return !other ? [] : change.kind === "added" ? [other] : [change];
  });
}

/** Hands over each path at which a tip differs from its fork, and keeps none. `forks` is by tip. */
export async function walkChangedPaths(
  repo: Repository,
  forks: ReadonlyMap<string, string>,
  take: (tip: string, path: string) => void,
): Promise<void> {
  let tip = "";
  const onHeader = (header: string) => {
    tip = header;
  };
  const input = asLines([...forks].map((pair) => pair.join(" ")));
  await streamRaw(
    repo,
    ["diff-tree", "--stdin", ...RAW],
    { onHeader, onChange: ({ path }) => take(tip, path) },
    { input },
  );
}
