// Which checkouts have nothing left to merge? Their removal is offered, so in doubt none has.

import { basename } from "node:path";
import { groupBy, unique } from "../core/collections.ts";
import { isMidway } from "../git/checkouts.ts";
import { without } from "../git/commits.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { readEdits, walkEdits } from "../git/history.ts";
import { forecastMerges } from "../git/merge-forecast.ts";
import { readMoves } from "../git/reflog.ts";
import { treesOf } from "../git/refs.ts";
import type { Clone } from "../holders/clone.ts";
import { mapOnCores } from "../system/process.ts";
import type { CheckoutWork } from "./checkouts.ts";

/** Those that had work, which the base now has, and that have nothing uncommitted. */
export async function landedAmong(
  clone: Clone,
  works: readonly CheckoutWork[],
  graph: UnmergedGraph,
): Promise<Set<CheckoutWork>> {
  const ofTrunks = new Set([clone.base, ...clone.trunks].flatMap(({ branch }) => branch?.short ?? []));
  const settled = works.filter(
    ({ checkout, uncommitted }) =>
      checkout.commit && uncommitted.length === 0 && !isMidway(checkout) && !ofTrunks.has(checkout.branch ?? ""),
  );
  const isAhead = ({ checkout }: CheckoutWork) => graph.isUnmerged(checkout.commit);
  const ahead = settled.filter((work) => isAhead(work) && !graph.isUnrelated(work.checkout.commit));
  // Work that was squashed, and has since taken the base in, differs from it in nothing.
  const caughtUp = ahead.filter((work) => work.changes.length === 0 && graph.hasMerges([tipOf(work)]));
  const found = await Promise.all([
    mergedAmong(
      clone,
      settled.filter((work) => !isAhead(work)),
    ),
    rewrittenAmong(
      clone,
      ahead.filter(({ changes }) => changes.length > 0),
      graph,
    ),
  ]);
  return new Set([...caughtUp, ...found.flat()]);
}

const tipOf = ({ checkout }: CheckoutWork): string => checkout.commit ?? "";

/** A new checkout is in the base too, and so is one whose commits were thrown away. Only the reflog tells them apart. */
async function mergedAmong(clone: Clone, works: readonly CheckoutWork[]): Promise<CheckoutWork[]> {
  const refOf = ({ checkout: { branch, gitDir = "" } }: CheckoutWork) =>
    branch ? `refs/heads/${branch}` : `worktrees/${basename(gitDir)}/HEAD`;
  const logs = groupBy(await readMoves(clone.repo, works.map(refOf)), ({ ref }) => ref);
  const lastWritten = works.flatMap((work) => {
    const moves = (logs.get(refOf(work)) ?? []).filter(({ kind }) => kind === "made" || kind === "rebased");
    return moves[0] && moves.some(({ kind }) => kind === "made") ? { work, commit: moves[0].commit } : [];
  });
  const graph = await clone.graph(lastWritten.map(({ commit }) => commit));
  return lastWritten.flatMap(({ work, commit }) => (graph.isUnmerged(commit) ? [] : work));
}

/** For one checkout: of the base's commits that brought one of its versions, and of those that touch all its files. */
const MOST_TRIED = 3;

/** Squashed, rebased or picked: a merge into one of the base's commits since then would change nothing. */
async function rewrittenAmong(clone: Clone, works: readonly CheckoutWork[], graph: UnmergedGraph) {
  const landed = await clone.cachedByBase<boolean>("landed").rememberAll(works.map(tipOf), async (tips) => {
    const attributes = new Map<string, string>();
    const asked = works.filter((work) => tips.includes(tipOf(work)));
    const tried = await mapOnCores(asked, async (work) => {
      const targets = await landingsOf(clone, work, await graph.forksOf(tipOf(work)));
      return { tip: tipOf(work), merges: targets.map((ours) => ({ ours, theirs: tipOf(work), attributes })) };
    });
    const every = tried.flatMap(({ merges }) => merges);
    const [forecasts, trees] = await Promise.all([
      forecastMerges(clone.repo, clone.listing.config, every),
      treesOf(clone.repo, unique(every.map(({ ours }) => ours))),
    ]);
    return tried.flatMap(({ tip, merges }): [string, boolean][] => {
      if (merges.some((merge) => forecasts.get(merge)?.tree === trees.get(merge.ours))) return [[tip, true]];
      // What a partial clone cannot merge today, it may tomorrow.
      return merges.some((merge) => forecasts.get(merge)?.verdict === "unknown") ? [] : [[tip, false]];
    });
  });
  return works.filter((work) => landed.get(tipOf(work)));
}

/** The base's commits by which a checkout's work may have landed. What the base had before the fork, a revert brings back. */
async function landingsOf({ repo, base }: Clone, work: CheckoutWork, forks: readonly string[]): Promise<string[]> {
  if (forks.includes(base.commit)) return [];
  const since = (tip: string, paths: Iterable<string>) => readEdits(repo, [tip, ...without(forks)], new Set(paths));
  const changed = new Set(work.changes.map(({ path }) => path));
  const gains = await since(base.commit, changed);
  if (gains.size < changed.size) return [];

  // No merge sees that a file was changed and then changed back. The base may have taken only the first half.
  const undone = new Map<string, string | undefined>();
  await walkEdits(repo, { revisions: [tipOf(work), ...without(forks)] }, ({ path, blob }) => {
    if (!changed.has(path) && !undone.has(path)) undone.set(path, blob);
  });
  for (const [path, edits] of await since(base.commit, undone.keys()))
    if (!edits.some(({ blob }) => blob === undone.get(path))) return [];

  const arrivals = work.changes
    .flatMap(({ path, blob }) => gains.get(path)?.find((edit) => edit.blob === blob)?.commit ?? [])
    .sort((one, other) => other.committedAt - one.committedAt);
  const [first = [], ...others] = [...gains.values()].map((edits) => edits.map(({ commit }) => commit.id));
  const squashes = first.filter((commit) => others.every((commits) => commits.includes(commit)));
  return unique([
    base.commit,
    ...unique(arrivals.map(({ id }) => id)).slice(0, MOST_TRIED),
    ...squashes.slice(-MOST_TRIED),
  ]);
}
