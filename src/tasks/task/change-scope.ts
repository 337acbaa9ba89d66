import type { Caller } from "../../board/board.ts";
import { unique } from "../../core/collections.ts";
import { shownPath } from "../../core/paths.ts";
import { misuse } from "../../core/problem.ts";
import { ok, type Report } from "../../core/report.ts";
import { excerpt, listed, shellWord } from "../../core/text.ts";
import type { Clone } from "../../holders/clone.ts";
import { announceTask } from "../announce/announce.ts";
import { appendEvent, openState } from "../ledger.ts";
import { changingTask, requireOwnTask, type Task, writeTask } from "./record.ts";
import { shownScope } from "./scope.ts";

export async function changeScope(
  clone: Clone,
  { add = [], remove = [] }: { add?: readonly string[]; remove?: readonly string[] },
  caller: Caller,
): Promise<Report> {
  const { repo } = clone;
  requireOwnTask(repo.root);
  const identity = await openState(repo);
  const task = await changingTask(repo, (lock) => {
    const before = requireOwnTask(repo.root);
    const task = { ...before, scope: without({ ...before, scope: unique([...before.scope, ...add]) }, remove) };
    writeTask(repo, lock, task);
    return task;
  });
  for (const [action, paths] of Object.entries({ add, remove })) {
    const text = `${action} ${listed(paths.map(shownPath).map(shellWord), 20)}`;
    if (paths.length > 0)
      appendEvent(repo, identity, { event: "task.scope", task: task.id, text, agent: caller.agent });
  }
  return announceTask(clone, task, { ...caller, news: add }, [
    ok("scope", excerpt(task.id), `is now ${shownScope(task)}`),
  ]);
}

function without(task: Task, paths: readonly string[]): string[] {
  const absent = paths.find((path) => !task.scope.includes(path));
  if (absent !== undefined)
    throw misuse(shownPath(absent), `is not an item of the scope (${shownScope(task)})`, "name one of those");
  const rest = task.scope.filter((path) => !paths.includes(path));
  if (rest.length === 0) throw misuse("scope", "would be empty", "add the new scope first, or finish the task");
  return rest;
}
