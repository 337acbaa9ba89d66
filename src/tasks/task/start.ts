import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "../../board/board.ts";
import { removeEntries, writingBoard } from "../../board/entries.ts";
import type { Entry } from "../../board/formats.ts";
import { currentAgent } from "../../clients/clients.ts";
import { requireNote } from "../../core/limits.ts";
import { shownPath } from "../../core/paths.ts";
import { misuse, refused, tolerating, unmeasured } from "../../core/problem.ts";
import { type Finding, info, ok, type Report } from "../../core/report.ts";
import { excerpt, quoted } from "../../core/text.ts";
import { timestamp } from "../../core/time.ts";
import type { Repository } from "../../git/repository.ts";
import { gitDirOf } from "../../git/whereabouts.ts";
import type { Clone } from "../../holders/clone.ts";
import { LAYER } from "../../layer/layout.ts";
import type { Lock } from "../../system/lock.ts";
import { ifPresent, realPath } from "../../system/read.ts";
import { serialized } from "../../system/records.ts";
import { removeFile } from "../../system/write.ts";
import { announceTask } from "../announce/announce.ts";
import { appendEvent, newId, openState } from "../ledger.ts";
import { statePath, TASK } from "../spare.ts";
import { baselineFile, takeBaseline } from "./baseline.ts";
import { endLandedTask } from "./landed.ts";
import {
  archiveFile,
  changingTask,
  ownTaskIfAny,
  readTask,
  START,
  type Task,
  type TaskState,
  taskText,
  writeTask,
} from "./record.ts";
import { shownScope } from "./scope.ts";

export interface Start extends Caller {
  title: string;
  /** Repository paths and globs. */
  scope: readonly string[];
  replace?: boolean | undefined;
}

export async function startTask(clone: Clone, request: Start): Promise<Report> {
  const { repo } = clone;
  const title = requireNote("title", request.title);
  if (request.scope.length === 0)
    throw misuse("start", "needs a scope", "add --scope PATH; for the whole checkout, --scope .");
  const identity = await openState(repo);
  const landed = await endLandedTask(clone);
  const baseline = await takeBaseline(clone);
  const task = {
    version: 1,
    id: newId("t"),
    title,
    scope: request.scope.map(shownPath),
    started_at: timestamp(),
    ...identity,
  };
  const text = taskText(task);
  const { agent } = request;
  const notes = await changingTask(repo, (lock) => {
    const record = displaced(repo, request.replace ?? false);
    const archived = archiveRecord(repo, lock, record);
    lock.replace(baselineFile(repo, task.id), serialized(baseline));
    lock.replace(statePath(repo, TASK), text);
    if (record.state === "own") {
      appendEvent(repo, identity, { event: "task.replaced", task: record.task.id, text: record.task.title, agent });
      removeFile(baselineFile(repo, record.task.id));
    }
    appendEvent(repo, identity, { event: "task.started", task: task.id, text: title, agent });
    return archived;
  });
  // The task takes over from what this agent announced on its way to it, which finishing would leave behind.
  const isPrelude = (entry: Entry) =>
    entry.checkout === repo.root && entry.agent === (agent ?? currentAgent()) && !entry.name && !entry.task;
  writingBoard(() => removeEntries(clone, isPrelude), "withdrawn", "majordomus_withdraw");
  return announceTask(clone, { ...task, scope: [...request.scope] }, request, [
    ...(landed ? [info("task", excerpt(landed.id), `has landed, and is archived in ${LAYER.state}/tasks`)] : []),
    ...notes,
    ok("task", task.id, `started ${quoted(title, 60)} in ${shownScope(task)}`),
  ]);
}

/** The record that a new task takes the place of, if it may. */
function displaced(repo: Repository, replace: boolean): TaskState | { state: "damaged" } {
  const read = () => readTask(repo.root);
  const record = replace ? tolerating(read, () => ({ state: "damaged" }) as const) : read();
  if (!("task" in record)) return record;
  const { id, title, worktree = "" } = record.task;
  if (record.state === "own" && !replace) {
    const remedy = "majordomus finish --outcome OUTCOME, or add --replace";
    throw refused("task", excerpt(id), `${quoted(title)} is still active here`, remedy);
  }
  if (record.state === "foreign" && realPath(join(worktree, LAYER.task)) === realPath(join(repo.root, LAYER.task))) {
    const message = `belongs to ${worktree}, whose state this checkout shares through a symbolic link`;
    throw refused("task", excerpt(id), message, `remove the link: each checkout needs its own ${LAYER.local}`);
  }
  return record;
}

/** Keeps the bytes of whatever record is here, and says what became of it. */
function archiveRecord(repo: Repository, lock: Lock, record: ReturnType<typeof displaced>): Finding[] {
  const bytes = ifPresent(() => readFileSync(statePath(repo, TASK)));
  if (!bytes) return [];
  const id = "task" in record ? record.task.id : `before-${newId("t")}`;
  lock.replace(archiveFile(repo, id), bytes);
  const message =
    record.state === "foreign"
      ? `belongs to ${record.task.worktree}; only this working copy's record is replaced`
      : `is archived in ${LAYER.state}/tasks`;
  return [info("task", "task" in record ? excerpt(id) : "the earlier record", message)];
}

/** Takes back the record of a checkout that was moved. */
export async function adoptTask(clone: Clone, caller: Caller): Promise<Report> {
  const { repo } = clone;
  const identity = await openState(repo);
  const task = await changingTask(repo, (lock) => {
    const task = adoptable(repo.root);
    writeTask(repo, lock, { ...task, worktree: repo.root, repository_id: identity.repository_id });
    return task;
  });
  writingBoard(() => removeEntries(clone, (entry) => entry.task === task.id), "announced", "majordomus_announce");
  appendEvent(repo, identity, { event: "task.adopted", task: task.id, text: task.title, agent: caller.agent });
  return announceTask(clone, task, caller, [ok("task", excerpt(task.id), "now belongs to this checkout")]);
}

/** A copy, whose original still has the task, may not be adopted. */
function adoptable(root: string): Task {
  const record = readTask(root);
  if (record.state === "none") throw unmeasured("task", "none", "there is no record here to adopt", START);
  const { id, worktree = "" } = record.task;
  if (record.state === "own" || !gitDirOf(worktree) || ownTaskIfAny(realPath(worktree))?.id !== id) return record.task;
  const message = `is still active in ${worktree}, so this is a copy; finish it there`;
  throw refused("task", excerpt(id), message, `start your own: ${START}`);
}
