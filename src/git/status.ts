import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../system/read.ts";
import { lfsPointers } from "./lfs.ts";
import { objectId } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { asLines, fieldsOf, git, linesOf, type Place } from "./run.ts";

/** A file that differs between HEAD, the index and the disk. */
export interface Uncommitted {
  path: string;
  inHead: boolean;
  onDisk: boolean;
  isStaged: boolean;
}

/** `git diff` would rewrite the index, even with optional locks off; `git status` does not. */
export async function readUncommitted(
  place: Place,
  { untracked = true, isOneOfMany = false } = {},
): Promise<Uncommitted[]> {
  const args = [
    // Several at once keep the cores busy already, and git's own threads would only add to their work.
    ...(isOneOfMany ? ["-c", "core.preloadIndex=false"] : []),
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    // Only the submodule's commit goes into a commit here.
    `--ignore-submodules=${untracked ? "none" : "dirty"}`,
    untracked ? "-uall" : "-uno",
  ];
  const files = new Map<string, Uncommitted>();
  for (const field of fieldsOf(await git(place, args))) {
    const [state, path] = [field.slice(0, 2), field.slice(3)];
    // Git lists a nested checkout as one untracked folder.
    if (path.endsWith("/")) continue;
    if (state === "??" && isPlaceholder(join(place.root, path))) continue;
    const untrackedAgain = files.get(path);
    files.set(path, {
      path,
      inHead: untrackedAgain?.inHead ?? !/^(\?\?|A[ MTD]| A|UA|DU)$/.test(state),
      onDisk: !/^(D |[^U]D)$/.test(state),
      isStaged: untrackedAgain?.isStaged ?? !" ?".includes(state.charAt(0)),
    });
  }
  return [...files.values()];
}

/** A sandbox hides a name by mounting /dev/null on it. From outside, the mount point is an empty file that nobody may write. */
function isPlaceholder(file: string): boolean {
  const entry = entryAt(file);
  return !!entry && (entry.isCharacterDevice() || (entry.isFile() && entry.size === 0 && (entry.mode & 0o222) === 0));
}

/** Enough to tell when a checkout was last written to, without a look at each of a build's stray files. */
const MOST_FILES_TIMED = 500;

export const lastEditIn = (root: string, uncommitted: readonly Uncommitted[]): number =>
  Math.max(0, ...uncommitted.slice(0, MOST_FILES_TIMED).map(({ path }) => entryAt(join(root, path))?.mtimeMs ?? 0));

/** The id that each file would have if it were added now, line endings converted. Nothing is written. */
export async function hashWorkingFiles(
  place: Place & Pick<Repository, "objectFormat">,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  const regular = paths.filter((path) => {
    const entry = entryAt(join(place.root, path));
    if (entry?.isSymbolicLink())
      blobs.set(path, objectId(place.objectFormat, "blob", readlinkSync(join(place.root, path))));
    return entry?.isFile();
  });
  for (const [path, pointer] of await lfsPointers(place, regular))
    blobs.set(path, objectId(place.objectFormat, "blob", pointer));
  const rest = regular.filter((path) => !blobs.has(path));
  if (rest.length === 0) return blobs;
  const input = asLines(rest.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`));
  const ids = linesOf(await git(place, ["hash-object", "--stdin-paths"], { input }));
  for (const [index, path] of rest.entries()) blobs.set(path, ids[index] ?? "");
  return blobs;
}
