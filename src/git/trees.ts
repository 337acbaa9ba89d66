import { once, unique } from "../core/collections.ts";
import { LIMITS, requireFileWithin } from "../core/limits.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { unmeasured } from "../core/problem.ts";
import { decode } from "../system/read.ts";
import type { Tree } from "../system/working-tree.ts";
import { readObjectsIfAny } from "./objects.ts";
import { asFields, fieldsOf, git, type Place } from "./run.ts";

export interface StoredFile {
  path: string;
  mode: string;
  blob: string;
}

const LINK = "120000";
const SUBMODULE = "160000";

/** `paths` as the end of a git command. The root has no literal spelling, so it stands for no limit at all. */
export const pathspec = (paths: readonly string[]): string[] => (paths.includes("") ? ["--"] : ["--", ...paths]);

/** Each field is "MODE TYPE ID\tPATH" from a tree, and "MODE ID STAGE\tPATH" from the index. */
function parseListing(output: string, { afterId }: { afterId: number }): StoredFile[] {
  return fieldsOf(output).map((field) => {
    const tab = field.indexOf("\t");
    const blob = field.slice(field.lastIndexOf(" ", tab - afterId - 1) + 1, tab - afterId);
    return { path: field.slice(tab + 1), mode: field.slice(0, LINK.length), blob };
  });
}

export const filesInCommit = async (
  place: Place,
  commit: string,
  paths: readonly string[] = [],
): Promise<StoredFile[]> =>
  parseListing(await git(place, ["ls-tree", "-r", "-z", commit, ...pathspec(paths)]), { afterId: 0 });

export const filesInIndex = async (place: Place, paths: readonly string[] = []): Promise<StoredFile[]> =>
  parseListing(await git(place, ["ls-files", "--stage", "-z", ...pathspec(paths)]), { afterId: " 0".length });

/** Tracked files, and the untracked ones that are not ignored. */
export async function visiblePaths(place: Place, paths: readonly string[] = []): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...pathspec(paths)];
  return unique(fieldsOf(await git(place, args))).filter((path) => !path.endsWith("/"));
}

export const commitTree = (place: Place, commit: string): Tree => storedTree(place, () => filesInCommit(place, commit));

export const indexTree = (place: Place): Tree => storedTree(place, () => filesInIndex(place));

const isAmong = (folders: readonly string[], path: string): boolean => folders.some((folder) => isWithin(path, folder));

export function storedTree(place: Place, listAll: () => Promise<StoredFile[]>): Tree {
  const files = once(async () => (await listAll()).filter(({ mode }) => mode !== SUBMODULE));
  return {
    list: async (paths) => {
      const wanted = paths.includes("") ? await files() : (await files()).filter(({ path }) => isAmong(paths, path));
      return wanted.map(({ path, mode }) => ({ path, isLink: mode === LINK }));
    },
    read: async (paths, limit = LIMITS.file) => {
      const asked = new Set(paths);
      const wanted = (await files()).filter(({ path }) => asked.has(path));
      const objects = await readObjectsIfAny(place, unique(wanted.map(({ blob }) => blob)));
      return new Map(
        wanted.map(({ path, blob }) => {
          const bytes = objects.get(blob);
          if (!bytes) throw unmeasured("git", path, "is missing from this partial clone", `git cat-file -e ${blob}`);
          requireFileWithin(limit, path, bytes.length);
          return [path, decode(bytes)];
        }),
      );
    },
  };
}

/** Those of `paths` that the index has, as a file or as a folder of files. */
export async function trackedAmong(place: Place, paths: readonly string[]): Promise<Set<string>> {
  const files = fieldsOf(await git(place, ["ls-files", "-z", "--", ...paths]));
  const known = new Set(files.flatMap((file) => [file, ...foldersAbove(file)]));
  return new Set(paths.filter((path) => known.has(path)));
}

/** Takes files out of the index in one step, and leaves them on disk. */
export async function untrack(place: Place, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(place, ["update-index", "--force-remove", "-z", "--stdin"], { input: asFields(paths) });
}
