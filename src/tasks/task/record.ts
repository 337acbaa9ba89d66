// A checkout's task: its record, read and written.

import { isAbsolute } from "node:path";
import { stringify } from "yaml";
import * as z from "zod/mini";
import { LIMITS, shownSize } from "../../core/limits.ts";
import { shownPath, tidyPath } from "../../core/paths.ts";
import { misuse, Problem, refused, tolerating, unmeasured } from "../../core/problem.ts";
import { Exit, type Finding, info } from "../../core/report.ts";
import { excerpt, shellWord } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import { locateCheckout, wasOnceAt } from "../../git/whereabouts.ts";
import { LAYER } from "../../layer/layout.ts";
import { formatVersion, parseYamlOnce } from "../../layer/yaml-file.ts";
import { exclusively, type Lock } from "../../system/lock.ts";
import { readText, realPath } from "../../system/read.ts";
import type { Parsed } from "../../system/records.ts";
import { removeFile } from "../../system/write.ts";
import { keepSpare, statePath, storedPath, TASK } from "../spare.ts";
import { baselineFile } from "./baseline.ts";

// YAML reads a branch named 123 as a number.
const text = () => z.pipe(z.union([z.string(), z.number()], "text"), z.transform(String));

// The older layout has no version, calls the title `task`, may have no scope, and keeps a finished task in place.
const schema = () =>
  z
    .looseObject({
      version: z.optional(formatVersion()),
      id: text(),
      title: z.optional(text()),
      scope: z.optional(z.union([z.array(text()), z.string()], "a list of paths")),
      started_at: z.optional(text()),
      repository_id: z.optional(text()),
      worktree: z.optional(z.string()),
      branch: z.optional(text()),
      head: z.optional(text()),
    })
    .check(z.refine(({ version, scope }) => !version || !!scope, { path: ["scope"], error: "a list of paths" }));

type StoredTask = Parsed<typeof schema>;

export type Task = StoredTask & { title: string; scope: string[] };

export type TaskState = { state: "none" } | { state: "own" | "foreign"; task: Task };

function taskOf({ scope = ".", ...stored }: StoredTask): Task {
  const items = typeof scope === "string" ? scope.split(",").filter((item) => item.trim()) : scope;
  return { ...stored, title: String(stored.title ?? stored.task ?? ""), scope: items.map(tidyPath) };
}

const isFinished = ({ version, outcome }: StoredTask): boolean =>
  !version && outcome !== undefined && outcome !== "active";

/** A record that names no checkout is this one's, and so is one that it wrote before it was moved. */
export const isRecordOf = (root: string, { worktree }: { worktree?: string | undefined }): boolean =>
  !worktree || (isAbsolute(worktree) && (realPath(worktree) === root || wasOnceAt(root, worktree)));

/** The task record in the checkout at `root`. It is foreign when another checkout wrote it, and it was copied here. */
export function readTask(root: string): TaskState {
  const stored = tolerating(
    () => parseTask(root),
    ({ findings }) => {
      const remedy = "correct it, or archive it with: majordomus start TITLE --scope PATH --replace";
      throw new Problem(Exit.unmeasured, ...findings.map((finding) => ({ ...finding, remedy })));
    },
  );
  if (!stored || isFinished(stored)) return { state: "none" };
  const task = taskOf(stored);
  return { state: isRecordOf(root, task) ? "own" : "foreign", task };
}

function parseTask(root: string): StoredTask | undefined {
  const text = readText(storedPath({ root }, TASK), LIMITS.settings);
  const checkout = text === undefined ? undefined : locateCheckout(root);
  return checkout && parseYamlOnce(checkout, { path: LAYER.task, category: "task", schema }, text ?? "").value;
}

/** The task that this checkout answers for, for a command that also works with none, or with a damaged record. */
export function ownTaskIfAny(root: string): Task | undefined {
  const record = tolerating(
    () => readTask(root),
    () => undefined,
  );
  return record?.state === "own" ? record.task : undefined;
}

/** What `similar` needs to know of who asks: the task's title, and whose entries on the board are their own. */
export const searchFor = (root: string, agent: string) => ({ task: ownTaskIfAny(root)?.title, caller: { agent } });

/** This checkout's task, for a command that is about to change it. */
export function requireOwnTask(root: string): Task {
  const record = readTask(root);
  if (record.state === "none") throw unmeasured("task", "none", "no task is active in this checkout", START);
  if (record.state === "own") return record.task;
  const { id, worktree = "" } = record.task;
  const remedy = `majordomus --repo ${shellWord(worktree)} finish --outcome OUTCOME; or, if this checkout was moved from there, majordomus start --adopt`;
  throw refused("task", excerpt(id), `belongs to ${worktree}, not this checkout; finish it there`, remedy);
}

export const START = "majordomus start TITLE --scope PATH";

/** The one line that stands for a check where there is no task of this checkout's. */
export const absenceOf = (record: TaskState): Finding =>
  record.state === "none"
    ? info("task", "none", "no task is active in this checkout; nothing enforced here")
    : info(
        "task",
        excerpt(record.task.id),
        `belongs to ${record.task.worktree}, not this checkout; nothing enforced here`,
      );

export const changingTask = <Result>(repo: Repository, change: (lock: Lock) => Result): Promise<Result> =>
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

export const writeTask = (repo: Repository, lock: Lock, task: Task): void =>
  lock.replace(statePath(repo, TASK), taskText(stored(task)));

export const archiveFile = (repo: Repository, id: string): string =>
  statePath(repo, "tasks", `${encodeURIComponent(id)}.yaml`);

/** The archive is written first, so a kill between the two leaves the task active and nothing lost. */
export function archiveTask(repo: Repository, lock: Lock, task: Task, ending: object): void {
  lock.replace(archiveFile(repo, task.id), stringify({ ...stored(task), ...ending }, { lineWidth: 0 }));
  keepSpare(repo);
  lock.remove(statePath(repo, TASK));
  removeFile(baselineFile(repo, task.id));
  keepSpare(repo);
}
