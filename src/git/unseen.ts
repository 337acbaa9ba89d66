import { join } from "node:path";
import { exists } from "../system/read.ts";
import { fieldsOf, git, type Place } from "./run.ts";

/**
 * What a checkout that `git status` calls clean may still have on disk: ignored files and folders, other repositories, and
 * tracked files whose edits git was told to overlook.
 */
export async function unseenIn(place: Place): Promise<{ untracked: string[]; overlooked: string[] }> {
  const [status, index] = await Promise.all([
    git(place, ["status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "-unormal"]),
    git(place, ["ls-files", "-z", "-v"]),
  ]);
  return {
    untracked: fieldsOf(status).map((field) => field.slice("!! ".length).replace(/\/$/, "")),
    // A sparse checkout skips what is not on disk.
    overlooked: fieldsOf(index)
      .flatMap((field) => (/^[a-zS]/.test(field) ? field.slice("S ".length) : []))
      .filter((path) => exists(join(place.root, path))),
  };
}
