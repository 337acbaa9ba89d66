import { stringify } from "yaml";
import { LIMITS, shownSize } from "../../core/limits.ts";
import { shownPath } from "../../core/paths.ts";
import { misuse } from "../../core/problem.ts";
import type { Repository } from "../../git/repository.ts";
import { exclusively, type Hold } from "../../system/lock.ts";
import { removeFile } from "../../system/write.ts";
import { keepSpare, statePath, TASK } from "../spare.ts";
import { baselineFile } from "./baseline.ts";
import type { Task } from "./record.ts";

export const changingTask = <Result>(repo: Repository, change: (hold: Hold) => Result): Promise<Result> =>
  exclusively(statePath(repo, "current.lock"), change);

/** A record as it is stored. One that could not be read back is refused. */
export function taskText(record: object): string {
  const text = stringify(record, { lineWidth: 0 });
  if (Buffer.byteLength(text) <= LIMITS.settings) return text;
  throw misuse(
    "scope",
    `makes the task record larger than the limit of ${shownSize(LIMITS.settings)}`,
    "name folders or globs",
  );
}

/** A task that was read, as it is stored again: reading leaves out the keys that are null. */
const stored = (task: Task) => ({
  ...task,
  scope: task.scope.map(shownPath),
  branch: task.branch ?? null,
  head: task.head ?? null,
});

export const writeTask = (repo: Repository, hold: Hold, task: Task): void =>
  hold.replace(statePath(repo, TASK), taskText(stored(task)));

export const archiveFile = (repo: Repository, id: string): string =>
  statePath(repo, "tasks", `${encodeURIComponent(id)}.yaml`);

/** The archive is written first, so a kill between the two leaves the task active and nothing lost. */
export function archiveTask(repo: Repository, hold: Hold, task: Task, ending: object): void {
  hold.replace(archiveFile(repo, task.id), stringify({ ...stored(task), ...ending }, { lineWidth: 0 }));
  keepSpare(repo);
  hold.remove(statePath(repo, TASK));
  removeFile(baselineFile(repo, task.id));
  keepSpare(repo);
}
