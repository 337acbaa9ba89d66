import { unique } from "../../core/collections.ts";
import { parseNumberedName } from "../../core/numbered-name.ts";
import { isLockFile, isWithin, shownPath } from "../../core/paths.ts";
import { matcherOf } from "../../core/patterns.ts";
import { type Finding, fail } from "../../core/report.ts";
import { excerpt, listed, shellWord } from "../../core/text.ts";
import { couldBeGenerated } from "../../generate/locations.ts";
import { generatedPaths } from "../../generate/manifest.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { repositoryPath } from "../../git/typed-paths.ts";
import { LAYER } from "../../layer/layout.ts";
import { exists } from "../../system/read.ts";
import type { Task } from "./record.ts";

/** Whether a task may touch a path: by its own scope, or by what is in every scope. */
export function scopeOf(
  root: string,
  task: Task,
  always: readonly string[],
): (file: { path: string; isDeleted?: boolean }) => boolean {
  const isNamed = matcherOf([...task.scope, ...always, ...generatedPaths(root)]);
  const moved = task.scope.filter((item) => numberless(item) !== item && !exists(absolutePath({ root }, item)));
  const isRenumbered = (path: string) => moved.some((item) => isWithin(numberless(path), numberless(item)));
  return ({ path, isDeleted = false }) =>
    isWithin(path, LAYER.root) ||
    isLockFile(path) ||
    isNamed(path) ||
    isRenumbered(path) ||
    (isDeleted && couldBeGenerated(path));
}

/** A number is only a guess until it is taken, so a document that is not there may have got another. Its title tells. */
const numberless = (path: string): string =>
  path
    .split("/")
    .map((part) => {
      const name = parseNumberedName(part);
      return name && /^[-_ ]+[\p{L}\p{N}]/u.test(name.rest) ? `${name.prefix}\0${name.rest}` : part;
    })
    .join("/");

export const shownScope = ({ scope }: Pick<Task, "scope">): string =>
  listed(
    scope.map((path) => excerpt(shownPath(path))),
    5,
  );

interface Remedy {
  otherwise: string;
  /** What `finish` would accept. */
  outcome: "completed" | "partial";
  /** What runs majordomus on the task's checkout, and the path, both from where the reader stands. */
  program: string;
  typed: string;
}

/** A comma parts two items, unless a file of that name is there. */
const asOneItem = (typed: string): string => typed.replaceAll(",", "?");

export const outsideScope = (task: Task, path: string, { otherwise, outcome, program, typed }: Remedy): Finding =>
  fail(
    "scope",
    path,
    `is outside the scope of ${excerpt(task.id)} (${shownScope(task)})`,
    `${otherwise}; if the task is over: ${program} finish --outcome ${outcome}; or, if the task needs it: ${program} scope add ${shellWord(asOneItem(typed))}`,
  );

/** Scopes as they are typed, repeated or comma-separated. A comma inside `{a,b}`, or in a real file's name, stays. */
export function scopeFrom(repo: Repository, typed: readonly string[]): string[] {
  const partsOf = (text: string) =>
    text.includes(",") && !exists(absolutePath({ root: repo.cwd }, text))
      ? (text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).map((part) => part.trim()).filter(Boolean)
      : [text];
  return unique(typed.flatMap(partsOf).map((path) => repositoryPath(repo, path)));
}
