// How a task ends, whether it is finished or is found to have landed.

import { removeEntries, writingBoard } from "../../board/entries.ts";
import type { Finding } from "../../core/report.ts";
import { timestamp } from "../../core/time.ts";
import type { Project } from "../../project/project.ts";
import type { Lock } from "../../system/lock.ts";
import type { Handover } from "../handover/store.ts";
import { appendEvent, type Identity } from "../ledger.ts";
import { forgetAttemptsAt, recordAttempt } from "./attempts.ts";
import { archiveTask, type Task } from "./record.ts";

/** How a task can be finished. Only "completed" has to be earned. */
export const OUTCOMES = ["completed", "partial", "blocked", "failed"] as const;
export type TaskOutcome = (typeof OUTCOMES)[number];

interface Ending {
  outcome: TaskOutcome | "landed";
  /** The command that passed. */
  verify?: string | undefined;
  /** For the retry of a task that failed. */
  handover?: Handover | undefined;
  agent?: string | undefined;
}

/** Takes the task off the board and archives it. Returns the warning of a board that may not be written. */
export function closeTask(
  project: Project,
  lock: Lock,
  identity: Identity,
  task: Task,
  { outcome, verify, handover, agent }: Ending,
): Finding | undefined {
  const { repo } = project;
  const withdraw = () => {
    removeEntries(project, (entry) => entry.task === task.id && entry.checkout === repo.root);
    if (handover) recordAttempt(repo, identity, task, handover);
    if (outcome === "completed" || outcome === "landed") forgetAttemptsAt(repo, task);
  };
  const refusal = writingBoard(withdraw, "withdrawn", "majordomus_withdraw");
  // The record goes last: until then, a run that was cut short can simply be repeated.
  lock.confirm();
  appendEvent(repo, identity, { event: "task.finished", task: task.id, text: `${outcome}: ${task.title}`, agent });
  archiveTask(repo, lock, task, { outcome, finished_at: timestamp(), verified_by: verify ?? null });
  return refusal;
}
