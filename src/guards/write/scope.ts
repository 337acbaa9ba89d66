import { groupBy } from "../../core/collections.ts";
import { matcherOf } from "../../core/patterns.ts";
import type { Finding } from "../../core/report.ts";
import { shellWord } from "../../core/text.ts";
import { ignoredAmong } from "../../git/attributes.ts";
import { openRepository } from "../../git/repository.ts";
import type { Place } from "../../git/run.ts";
import { trackedAmong } from "../../git/trees.ts";
import { typedPath } from "../../git/typed-paths.ts";
import type { CheckoutLocation } from "../../git/whereabouts.ts";
import { policyOfCheckout } from "../../project/project.ts";
import { type Baseline, readBaseline } from "../../tasks/task/baseline.ts";
import { endLandedTask, landedNotice } from "../../tasks/task/landed.ts";
import { readTask } from "../../tasks/task/record.ts";
import { outsideScope, scopeOf } from "../../tasks/task/scope.ts";
import { broughtByGit } from "../../tasks/task/touched.ts";
import { underMode } from "./mode.ts";
import type { Target } from "./target.ts";

/** Blocks what `check` would fail. Some files are in every scope, and some would leave no trace in git. */
export async function guardScope(checkout: CheckoutLocation, targets: readonly Target[]): Promise<Finding[]> {
  const { root } = checkout;
  const record = readTask(root);
  if (record.state !== "own") return [];
  const { task } = record;
  const isNamed = matcherOf(task.scope);
  const strays = targets.filter(({ path }) => !isNamed(path));
  if (strays.length === 0) return [];
  const policy = await policyOfCheckout(checkout);
  const { guard, alwaysInScope } = policy;
  const isInScope = scopeOf(root, task, alwaysInScope);
  const outside = strays.filter((target) => !isInScope(target));
  if (guard.scope === "off" || outside.length === 0) return [];
  const repo = await openRepository(root);
  if (await endLandedTask({ repo, policy })) return [{ ...landedNotice(task), level: "WARN" }];
  const byRepository = groupBy(outside, (target) => (target.own ?? target).checkout.root);
  const [brought, ...excused] = await Promise.all([
    broughtByGit(repo),
    ...[...byRepository].map(([home, targets]) =>
      leavingNoTrace({ root: home }, targets, () => readBaseline(repo, task.id).dirty),
    ),
  ]);
  const touched = outside
    .map(({ path }) => path)
    .filter((path) => ![brought, ...excused].some((some) => some.has(path)));
  // The agent may stand in another folder, or in another checkout.
  const program = `majordomus --repo ${shellWord(root)}`;
  return underMode(
    guard.scope,
    touched.map((path) =>
      outsideScope(task, path, {
        otherwise: "leave it alone",
        outcome: "completed",
        program,
        typed: typedPath(repo, path),
      }),
    ),
  );
}

/** Ignored files, and deletions of untracked files that appeared during the task, which is what `check` asks for. */
async function leavingNoTrace(place: Place, targets: readonly Target[], dirtyAtStart: () => Baseline["dirty"]) {
  const pathThere = (target: Target) => (target.own ?? target).path;
  const deleted = targets.filter(({ isDeleted }) => isDeleted).map(pathThere);
  const [ignored, tracked] = await Promise.all([
    ignoredAmong(place, targets.map(pathThere)),
    deleted.length > 0 ? trackedAmong(place, deleted) : undefined,
  ]);
  const earlier = new Map(tracked ? dirtyAtStart() : []);
  const isMadeByTask = (target: Target) =>
    target.isDeleted && !tracked?.has(pathThere(target)) && !earlier.has(target.path);
  return new Set(
    targets.flatMap((target) => (ignored.has(pathThere(target)) || isMadeByTask(target) ? target.path : [])),
  );
}
