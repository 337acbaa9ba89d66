// A quick reading that changes when a commit, a checkout, the board, a task, a question or the policy does.

import { join } from "node:path";
import { boardPath } from "../board/folders.ts";
import type { Repository } from "../git/repository.ts";
import { gitDirsOf } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import { entriesOf, entryAt } from "../system/read.ts";

const SHOWN = ["entries", "reservations", "assignments", "accepted", "contests", "remote.json"] as const;

const stampOf = (path: string): number => entryAt(path)?.ctimeMs ?? 0;

/** Refs and records are written by renaming, which stamps their folder, so no file in it needs a look. */
const foldersFrom = (folder: string): string[] => [
  folder,
  ...entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? foldersFrom(join(folder, entry.name)) : [])),
];

/** What to look at. Whatever adds to these stamps one of them. */
export function recordedPaths(repo: Repository, roots: readonly string[]): string[] {
  const { commonDir } = repo;
  return [
    ...["packed-refs", "config", "worktrees"].map((name) => join(commonDir, name)),
    ...gitDirsOf(commonDir).flatMap((gitDir) =>
      ["HEAD", "index", "reftable", "locked"].map((name) => join(gitDir, name)),
    ),
    ...roots.flatMap((root) => [LAYER.task, LAYER.ledger, LAYER.policy].map((path) => join(root, path))),
    ...[join(commonDir, "refs"), ...SHOWN.map((part) => boardPath(repo, part))].flatMap(foldersFrom),
  ];
}

export const stampsOf = (paths: readonly string[]): string => paths.map(stampOf).join();
