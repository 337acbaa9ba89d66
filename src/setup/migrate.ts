import { linkSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unique, uniqueBy } from "../core/collections.ts";
import { childOf, foldersAbove, isWithin, relativeTo } from "../core/paths.ts";
import { Problem, refused } from "../core/problem.ts";
import { Exit, type Finding, fail, info, ok, type Report, report, warn } from "../core/report.ts";
import { count, listed, shellWord } from "../core/text.ts";
import { absolutePath, type Repository, requireCheckout } from "../git/repository.ts";
import { filesInIndex, untrack } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { entriesOf, entryAt, exists } from "../system/read.ts";
import { workingTree } from "../system/working-tree.ts";
import { makeFolder, pruneEmptyFolders, removeFile } from "../system/write.ts";
import { hideLocalState } from "../tasks/spare.ts";
import { backUp } from "./migrate-backup.ts";
import { ignoreLocalState } from "./starter-files.ts";

const CATEGORY = "migrate";
const OLD_POLICY = childOf(LAYER.legacy, "policy.yaml");
const OLD_STATE = childOf(LAYER.legacy, "state");

interface FileMove {
  from: string;
  to: string;
}

export interface MigrationData {
  dry_run: boolean;
  backup: string | null;
  moved: FileMove[];
  untracked: string[];
  /** Files of the older folder that are not majordomus's, and stay there. */
  left: string[];
}

function destinationOf(path: string): string | undefined {
  if (path === OLD_POLICY) return LAYER.policy;
  return path !== OLD_STATE && isWithin(path, OLD_STATE)
    ? childOf(LAYER.state, relativeTo(OLD_STATE, path))
    : undefined;
}

/** Each step can be repeated, and what is left to do is read from the files, so a run may stop anywhere. */
export async function migrate(repo: Repository, { dryRun = false } = {}): Promise<Report<MigrationData>> {
  requireCheckout(repo);
  if (entryAt(absolutePath(repo, LAYER.legacy))?.isSymbolicLink()) {
    throw refused(
      CATEGORY,
      LAYER.legacy,
      "is a symbolic link",
      "put the folder itself there, then: majordomus migrate",
    );
  }
  const files = await workingTree(repo.root).list([LAYER.legacy]);
  const moves = files.flatMap(({ path, isLink }): FileMove[] => {
    const to = isLink ? undefined : destinationOf(path);
    return to ? [{ from: path, to }] : [];
  });
  const left = files.filter(({ path, isLink }) => isLink || !destinationOf(path)).map(({ path }) => path);
  const conflicts = uniqueBy(
    moves.flatMap((move) => conflictOf(repo, move)),
    ({ subject }) => subject,
  );
  if (conflicts.length > 0) throw new Problem(Exit.refused, ...conflicts);
  const staged = (await filesInIndex(repo, [OLD_STATE, LAYER.local])).filter(({ path }) => !left.includes(path));
  const untracked = unique(staged.map(({ path }) => path));

  const data: MigrationData = { dry_run: dryRun, backup: null, moved: moves, untracked, left };
  const leftovers = left.length > 0 ? [warn(CATEGORY, LAYER.legacy, `keeps what is not known: ${listed(left)}`)] : [];
  if (moves.length + untracked.length === 0) {
    if (!dryRun) removeEmptyFolders(absolutePath(repo, LAYER.legacy));
    return report([ok(CATEGORY, LAYER.root, "nothing to migrate"), ...leftovers], data);
  }
  if (dryRun) {
    const steps = [
      ...moves.map(({ from, to }) => info(CATEGORY, from, `would move to ${to}`)),
      ...untracked.filter((path) => isWithin(path, LAYER.local)).map((path) => info(CATEGORY, path, "would untrack")),
    ];
    return report([...steps, ...ignoreLocalState(repo, { dryRun }), ...leftovers], data);
  }

  const backup = await backUp(repo, unique([...moves.map(({ from }) => from), ...untracked]), staged);
  const saved = ok(CATEGORY, "backup", `verified, in ${backup}`);
  const ignored = ignoreLocalState(repo);
  hideLocalState(repo);
  for (const move of moves) moveFile(repo, move);
  await untrack(repo, untracked);
  removeEmptyFolders(absolutePath(repo, LAYER.legacy));

  const summary = `moved ${count(moves.length, "file")} here, and untracked ${count(untracked.length, "state file")}`;
  const done = { ...ok(CATEGORY, LAYER.root, summary), remedy: "git add -A && git commit" };
  return report([saved, ...ignored, ...leftovers, done], { ...data, backup });
}

function conflictOf(repo: Repository, { from, to }: FileMove): Finding[] {
  const entry = (path: string) => entryAt(absolutePath(repo, path));
  const bytes = (path: string) => readFileSync(absolutePath(repo, path));
  const blocker = foldersAbove(to).find((folder) => entry(folder)?.isDirectory() === false);
  if (blocker) {
    return [
      fail(CATEGORY, blocker, `is no plain folder, so ${from} has no place`, "move it, then: majordomus migrate"),
    ];
  }
  if (!entry(to) || (entry(to)?.isFile() && bytes(to).equals(bytes(from)))) return [];
  const remedy = `compare them (git diff --no-index ${shellWord(from)} ${shellWord(to)}), remove one, and run this again`;
  return [fail(CATEGORY, to, `is there already and differs from ${from}`, remedy)];
}

/** Unlike a rename, link(2) never replaces a file; and unlike a copy, it is never half done. */
function moveFile(repo: Repository, move: FileMove): void {
  const [from, to] = [absolutePath(repo, move.from), absolutePath(repo, move.to)];
  makeFolder(dirname(to));
  if (!exists(to)) linkSync(from, to);
  const [conflict] = conflictOf(repo, move);
  if (conflict) throw new Problem(Exit.refused, conflict);
  removeFile(from);
}

function removeEmptyFolders(folder: string): void {
  for (const entry of entriesOf(folder)) if (entry.isDirectory()) removeEmptyFolders(join(folder, entry.name));
  pruneEmptyFolders(folder, dirname(folder));
}
