import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { entryOf } from "../core/collections.ts";
import { Problem, tolerating } from "../core/problem.ts";
import { Exit, type Finding, fail } from "../core/report.ts";
import { pathInside, type Repository } from "../git/repository.ts";
import { entryAt, exists, readBytes, realPath } from "../system/read.ts";

export const CATEGORY = "wiring";

/** A file's whole text, with its byte-order mark. Undefined is no file. */
export type Content = string | undefined;

/** One thing to put into a file, or to take out of it. */
export interface FileEdit {
  /** Absolute. */
  file: string;
  what: string;
  /** For a file that git ignores in another checkout of the clone, that checkout. */
  within?: string;
  /** For a file that the edit creates. */
  mode?: number;
  /** Gives back what it was given when there is nothing to do. */
  apply(content: Content): Content;
}

export interface PlannedChange {
  /** The real path, which several edits may have reached by several names. */
  file: string;
  what: string[];
  mode: number | undefined;
  before: Content;
  after: Content;
}

/** Why a file is left alone. Whoever knows the file's name words the finding. */
export class UnfitFile extends Problem {
  readonly reason: string;
  readonly remedy: string;

  constructor(reason: string, remedy: string) {
    super(Exit.refused, fail(CATEGORY, "a file", reason, remedy));
    [this.reason, this.remedy] = [reason, remedy];
  }
}

export const shownFile = (repo: Repository, file: string): string => pathInside(repo.root, file) ?? file;

export const isInProject = (repo: Repository, file: string, within = repo.root): boolean =>
  [within, repo.commonDir].some((folder) => pathInside(folder, realPath(file)) !== undefined);

export function nearestExisting(path: string): string {
  return exists(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

function contentBefore(repo: Repository, { file, within }: FileEdit): Content {
  const again = "then run this again";
  if (!isInProject(repo, file, within)) {
    throw new UnfitFile(`leads out of this checkout, to ${realPath(file)}`, `put a real file in its place, ${again}`);
  }
  const bytes = readBytes(file);
  const nearest = nearestExisting(file);
  if (!bytes && (nearest === file || !entryAt(realPath(nearest))?.isDirectory())) {
    throw new UnfitFile(`cannot be a file, as ${shownFile(repo, nearest)} is in the way`, `move that, ${again}`);
  }
  if (bytes && !isUtf8(bytes)) throw new UnfitFile("is not UTF-8 text", `save it as UTF-8, ${again}`);
  return bytes?.toString();
}

/**
 * Works out every change, and writes nothing. A file that one edit cannot handle is left out whole. `startFrom` may
 * swap a file's content before its first edit.
 */
export function planChanges(
  repo: Repository,
  edits: readonly FileEdit[],
  startFrom = (_file: string, content: Content): Content => content,
): { changes: PlannedChange[]; blocked: Finding[] } {
  const changes = new Map<string, PlannedChange>();
  const blocked = new Map<string, Finding[]>();
  const plan = (file: string, edit: FileEdit) => {
    const change = entryOf(changes, file, () => {
      const before = contentBefore(repo, edit);
      return { file, what: [], mode: edit.mode, before, after: startFrom(file, before) };
    });
    const after = edit.apply(change.after);
    if (after !== change.after) change.what.push(edit.what);
    change.after = after;
  };
  for (const edit of edits) {
    const file = realPath(edit.file);
    tolerating(
      () => plan(file, edit),
      (problem) => entryOf(blocked, file, () => findingsOf(problem, shownFile(repo, edit.file))),
    );
  }
  return {
    changes: [...changes.values()].filter(({ file, before, after }) => before !== after && !blocked.has(file)),
    blocked: [...blocked.values()].flat(),
  };
}

const findingsOf = (problem: Problem, subject: string): Finding[] =>
  problem instanceof UnfitFile
    ? [fail(CATEGORY, subject, `is left alone: it ${problem.reason}`, problem.remedy)]
    : problem.findings;
