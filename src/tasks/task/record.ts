import { isAbsolute } from "node:path";
import * as z from "zod/mini";
import { LIMITS } from "../../core/limits.ts";
import { tidyPath } from "../../core/paths.ts";
import { Problem, refused, tolerating, unmeasured } from "../../core/problem.ts";
import { Exit, type Finding, info } from "../../core/report.ts";
import { excerpt, shellWord } from "../../core/text.ts";
import { locateCheckout, wasOnceAt } from "../../git/whereabouts.ts";
import { LAYER } from "../../layer/layout.ts";
import { formatVersion, parseYamlOnce } from "../../layer/yaml-file.ts";
import { readText, realPath } from "../../system/read.ts";
import type { Parsed } from "../../system/records.ts";
import { storedPath, TASK } from "../spare.ts";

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
