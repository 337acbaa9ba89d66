import { join } from "node:path";
import { childOf } from "../core/paths.ts";
import { nameFor } from "../system/digest.ts";
import { resolveCommit } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { hashWorkingFiles, readUncommitted } from "./status.ts";
import { gitDirOf } from "./whereabouts.ts";

type Hashing = Pick<Repository, "root" | "objectFormat">;

/** A file or a submodule as it is on disk. */
export interface WorkingVersion {
  /** Its blob. For a submodule, its commit; with uncommitted files, an id that changes with each of them. */
  id: string;
  /** A submodule's uncommitted files, as paths of the checkout above. */
  edits: string[];
}

/** Each of `paths` that is on disk. */
export async function readWorkingVersions(
  place: Hashing,
  paths: readonly string[],
): Promise<Map<string, WorkingVersion>> {
  const blobs = await hashWorkingFiles(place, paths);
  const versions = new Map([...blobs].map(([path, id]) => [path, { id, edits: [] as string[] }]));
  for (const path of submodulesAmong(place, paths)) {
    const inside = { root: join(place.root, path), objectFormat: place.objectFormat };
    const [commit = "", uncommitted] = await Promise.all([resolveCommit(inside, "HEAD"), readUncommitted(inside)]);
    const changed = uncommitted.map((file) => file.path);
    const inner = await readWorkingVersions(inside, changed);
    const id =
      changed.length === 0 ? commit : nameFor(commit, ...changed.map((file) => `${file} ${inner.get(file)?.id}`));
    const edits = changed.flatMap((file) => (inner.get(file)?.edits.length ? (inner.get(file)?.edits ?? []) : file));
    versions.set(path, { id, edits: edits.map((file) => childOf(path, file)) });
  }
  return versions;
}

export const submodulesAmong = ({ root }: Pick<Repository, "root">, paths: readonly string[]): string[] =>
  paths.filter((path) => gitDirOf(join(root, path)));
