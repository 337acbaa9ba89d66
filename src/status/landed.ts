// Which checkouts have nothing left to merge? Their removal is offered, so in doubt none has.

import { basename } from "node:path";
import { groupBy, unique } from "../core/collections.ts";
import { isMidway } from "../git/checkouts.ts";
import { without } from "../git/commits.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { readEdits } from "../git/history.ts";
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

/** Of the base's commits that touch all of a checkout's files, these many are tried as its squash. */
const MOST_TRIED = 3;

/** Squashed, rebased or picked: the base has had the same bytes since, or a merge into one of its commits changes nothing. */
async function rewrittenAmong(clone: Clone, works: readonly CheckoutWork[], graph: UnmergedGraph) {
  const landed = await clone.cachedByBase<boolean>("landed").rememberAll(works.map(tipOf), async (tips) => {
    const asked = works.filter((work) => tips.includes(tipOf(work)));
    const gains = await gainsSince(clone, asked, graph);
    const hasArrived = (work: CheckoutWork) =>
      work.changes.every(({ path, blob }) => gains(work, path).some((edit) => edit.blob === blob));

    const attributes = new Map<string, string>();
    const trials = asked.flatMap((work) => {
      const [first = [], ...others] = work.changes.map(({ path }) => gains(work, path).map(({ commit }) => commit.id));
      if (hasArrived(work) || [first, ...others].some((commits) => commits.length === 0)) return [];
      const squashes = first.filter((commit) => others.every((commits) => commits.includes(commit)));
      const targets = unique([clone.base.commit, ...squashes.slice(-MOST_TRIED)]);
      return targets.map((ours) => ({ ours, theirs: tipOf(work), attributes }));
    });
    const [forecasts, trees] = await Promise.all([
      forecastMerges(clone.repo, clone.listing.config, trials),
      treesOf(clone.repo, unique(trials.map(({ ours }) => ours))),
    ]);
    const idle = trials.filter((trial) => forecasts.get(trial)?.tree === trees.get(trial.ours));
    return asked.map((work) => [tipOf(work), hasArrived(work) || idle.some(({ theirs }) => theirs === tipOf(work))]);
  });
  return works.filter((work) => landed.get(tipOf(work)));
}

/** The base's edits of a checkout's files since it left. What the base had before that, a revert brings back. */
async function gainsSince({ repo, base }: Clone, works: readonly CheckoutWork[], graph: UnmergedGraph) {
  const forks = new Map<CheckoutWork, string>();
  for (const work of works) forks.set(work, (await graph.forksOf(tipOf(work))).join());
  const behind = [...groupBy(works, (work) => forks.get(work) ?? "")].filter(([fork]) => fork !== base.commit);
  const edits = new Map(
    await mapOnCores(behind, async ([fork, alike]) => {
      const paths = new Set(alike.flatMap(({ changes }) => changes.map(({ path }) => path)));
      return [fork, await readEdits(repo, [base.commit, ...without(fork.split(","))], paths)] as const;
    }),
  );
  return (work: CheckoutWork, path: string) => edits.get(forks.get(work) ?? "")?.get(path) ?? [];
}
