// Two quick readings that change when the picture may have, so that a live view redraws only then.
import { dirname, join } from "node:path";
import { boardPath } from "../board/folders.ts";
import type { Repository } from "../git/repository.ts";
import { readUncommitted } from "../git/status.ts";
import { gitDirOf } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import { lastEditIn } from "../status/rows.ts";
import { entriesOf, entryAt } from "../system/read.ts";

const stampOf = (path: string): number => entryAt(path)?.ctimeMs ?? 0;

/** Refs and records are written by renaming, which stamps their folder, so no file in it needs a look. */
const folderStamps = (folder: string): number[] => [
  stampOf(folder),
  ...entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? folderStamps(join(folder, entry.name)) : [])),
];

/** Changes with a commit, a checkout, the board, a task or the policy. It starts no process. */
export function recordedChangeStamp(repo: Repository, roots: readonly string[]): string {
  const shared = ["packed-refs", "config", "worktrees"].map((name) => join(repo.commonDir, name));
  const own = roots.flatMap((root) => {
    const gitDir = gitDirOf(root) ?? root;
    return [join(gitDir, "HEAD"), join(gitDir, "index"), join(root, LAYER.task), join(root, LAYER.policy)];
  });
  const folders = [join(repo.commonDir, "refs"), join(repo.commonDir, "reftable"), dirname(boardPath(repo, "entries"))];
  return [...[...shared, ...own].map(stampOf), ...folders.flatMap(folderStamps)].join();
}

/** Changes with any uncommitted file. It runs `git status` in one checkout at a time, to leave the agents the machine. */
export async function workingChangeStamp(roots: readonly string[]): Promise<string> {
  const readings: unknown[] = [];
  for (const root of roots) {
    const uncommitted = await readUncommitted({ root }).catch(() => []);
    readings.push(uncommitted, lastEditIn(root, uncommitted));
  }
  return JSON.stringify(readings);
}
