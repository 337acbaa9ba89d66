// Nobody runs `finish` after a merge, and the worktree goes on to its next job. The task must not bind that one.

import { matcherOf } from "../../core/patterns.ts";
import { tolerating } from "../../core/problem.ts";
import { type Finding, info } from "../../core/report.ts";
import { excerpt, quoted } from "../../core/text.ts";
import { listCommits, without } from "../../git/commits.ts";
import { forecastMerges } from "../../git/merge-forecast.ts";
import { hasSwitchedSince, readMoves } from "../../git/reflog.ts";
import { type Clone, readClone } from "../../holders/clone.ts";
import { readWork } from "../../holders/work.ts";
import type { Project } from "../../project/project.ts";
import { readSketches } from "../../similar/read/sketches.ts";
import { openState } from "../ledger.ts";
import { readBaseline } from "./baseline.ts";
import { closeTask } from "./close.ts";
import { changingTask, ownTaskIfAny, type Task } from "./record.ts";

/** Whether the base has the task's work, and the checkout has left the branch that it was done on. In doubt, no. */
export async function isOver(project: Project, task: Task): Promise<boolean> {
  const since = Date.parse(task.started_at ?? "");
  if (Number.isNaN(since) || !hasSwitchedSince(project.repo.gitDir, since)) return false;
  return tolerating(
    async () => {
      const { left, isCarried } = await branchesLeft(project, task, since);
      if (left.size === 0) return false;
      const clone = await readClone(project);
      if (isCarried && (await hasWorkInScope(clone, task))) return false;
      const { base, listing } = clone;
      const head = listing.here?.commit ? [listing.here.commit] : [];
      const unmergedHere = (await clone.graph([...left.values(), ...head])).commitsOf(head);
      for (const [branch, tip] of left) {
        // On a base that is only local, every commit is in the base as soon as it is made.
        const isLeft = branch !== listing.here?.branch && base.branch?.name !== `refs/heads/${branch}`;
        if (isLeft && !unmergedHere.has(tip) && (await isInBase(clone, tip))) return true;
      }
      return false;
    },
    () => false,
  );
}

/**
 * Each branch that the checkout has committed on during the task and then left, with where it last stood. A switch that
 * stays on its commit carries the work along: a branch that is committed on after one stands for the branch before.
 */
async function branchesLeft({ repo }: Project, task: Task, since: number) {
  const moves = (await readMoves(repo, ["HEAD"])).filter(({ time }) => time >= Math.floor(since / 1000)).reverse();
  // The log's times are whole seconds, so only the history tells what was there before the task.
  const known = [...(task.head ? [task.head] : []), ...(readBaseline(repo, task.id).tips ?? [])];
  const revisions = [...moves.map(({ commit }) => commit), ...without(known)];
  const fresh = new Set((await listCommits(repo, revisions, ["--ignore-missing"])).map(({ id }) => id));
  const left = new Map<string, string>();
  let [hasWork, tip, carriedFrom] = [false, "", ""];
  for (const { kind, commit, switchedFrom } of moves) {
    if (switchedFrom) {
      if (hasWork) left.delete(carriedFrom);
      if (hasWork || left.has(switchedFrom)) left.set(switchedFrom, tip);
      carriedFrom = commit !== tip ? "" : left.has(switchedFrom) ? switchedFrom : carriedFrom;
    }
    hasWork = !switchedFrom && (hasWork || (kind === "made" && fresh.has(commit)));
    tip = commit;
  }
  return { left, isCarried: carriedFrom !== "" };
}

/** Whether the checkout has changed anything in the task's scope that the base lacks, committed or not. */
async function hasWorkInScope(clone: Clone, { scope }: Task): Promise<boolean> {
  const isNamed = matcherOf(scope);
  const own = clone.holders().filter(({ checkout }) => checkout === clone.listing.here);
  return (await readWork(clone, own, { paths: [""], keep: ({ path }) => isNamed(path) })).length > 0;
}

/** Merged, or squashed or rebased in: its commits show there again, or merging it would change nothing. */
async function isInBase(clone: Clone, tip: string): Promise<boolean> {
  const sketch = (await readSketches(clone, [tip])).get(tip);
  if (sketch && sketch.commits === sketch.copies.length) return true;
  const merge = { ours: clone.base.commit, theirs: tip, attributes: new Map(), wantsPaths: true };
  const forecast = (await forecastMerges(clone.repo, clone.listing.config, [merge])).get(merge);
  return forecast?.verdict === "clean" && forecast.paths?.length === 0;
}

/** What a command that only reads says in place of a check. */
export const landedNotice = ({ id, title }: Task): Finding =>
  info(
    "task",
    excerpt(id),
    `${quoted(title, 60)} has landed, and this checkout has left its branch; nothing enforced here`,
  );

/** Archives this checkout's task if it has landed, and returns it. */
export async function endLandedTask(project: Project): Promise<Task | undefined> {
  const { repo } = project;
  const task = ownTaskIfAny(repo.root);
  if (!task || !(await isOver(project, task))) return undefined;
  const identity = await openState(repo);
  await changingTask(repo, (lock) => {
    if (ownTaskIfAny(repo.root)?.id === task.id) closeTask(project, lock, identity, task, { outcome: "landed" });
  });
  return task;
}
