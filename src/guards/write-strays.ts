import type { Finding } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ignoredAmong } from "../git/attributes.ts";
import type { Repository } from "../git/repository.ts";
import { openRepository } from "../git/repository.ts";
import { trackedAmong } from "../git/tracked.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { policyOfCheckout } from "../project/project.ts";
import { readBaseline } from "../tasks/baseline.ts";
import type { Task } from "../tasks/record.ts";
import { outsideScope, scopeOf } from "../tasks/scope.ts";
import { underMode } from "./write-mode.ts";
import type { Target } from "./write-target.ts";

/** Files that the task's own scope does not name. Some are in every scope, and some would leave no trace in git. */
export async function guardStrays(
  checkout: CheckoutLocation,
  task: Task,
  strays: readonly Target[],
): Promise<Finding[]> {
  const { root } = checkout;
  const { guard, alwaysInScope } = await policyOfCheckout(checkout);
  const isInScope = scopeOf(root, task, alwaysInScope);
  const outside = strays.filter((target) => !isInScope(target));
  if (guard.scope === "off" || outside.length === 0) return [];
  const [repo, { broughtByGit }] = await Promise.all([openRepository(root), import("../tasks/touched.ts")]);
  const paths = outside.map(({ path }) => path);
  const deleted = outside.flatMap(({ path, isDeleted }) => (isDeleted ? [path] : []));
  const excused = await Promise.all([ignoredAmong(repo, paths), madeByTask(repo, task, deleted), broughtByGit(repo)]);
  const touched = paths.filter((path) => !excused.some((some) => some.has(path)));
  // The agent may stand in another folder, or in another checkout.
  const widen = (path: string) => `majordomus --repo ${shellWord(root)} scope add ${shellWord(typedPath(repo, path))}`;
  return underMode(
    guard.scope,
    touched.map((path) => outsideScope(task, path, "leave it alone", widen(path))),
  );
}

/** The untracked files that appeared during the task. Deleting one is what `check` asks for. */
async function madeByTask(repo: Repository, task: Task, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const tracked = await trackedAmong(repo, paths);
  const earlier = new Map(readBaseline(repo, task.id).dirty);
  return new Set(paths.filter((path) => !tracked.has(path) && !earlier.has(path)));
}
