import type { Caller } from "../board/board.ts";
import { removeEntries, writingBoard } from "../board/post.ts";
import { refused, unmeasured } from "../core/problem.ts";
import { ok, type Report } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { gitDirOf } from "../git/whereabouts.ts";
import type { Clone } from "../holders/clone.ts";
import { realPath } from "../system/read.ts";
import { announceTask } from "./announce.ts";
import { appendEvent } from "./ledger.ts";
import { ownTaskIfAny, readTask, START, type Task } from "./record.ts";
import { openState } from "./state.ts";
import { changingTask, writeTask } from "./store.ts";

/** Takes back the record of a checkout that was moved. */
export async function adoptTask(clone: Clone, caller: Caller): Promise<Report> {
  const { repo } = clone;
  const identity = await openState(repo);
  const task = await changingTask(repo, (hold) => {
    const task = adoptable(repo.root);
    writeTask(repo, hold, { ...task, worktree: repo.root, repository_id: identity.repository_id });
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
