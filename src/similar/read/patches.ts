// The text of edits, from git or from a checkout's disk, as patches. Each is cached by the two versions.

import { join } from "node:path";
import { groupBy } from "../../core/collections.ts";
import { type Content, contentOnDisk, type Unread, withContents } from "../../git/contents.ts";
import type { Clone } from "../../holders/clone.ts";
import { digest } from "../../system/digest.ts";
import { entryAt } from "../../system/read.ts";
import type { FileEdit } from "../effort.ts";
import { isProse, type Patch, patchBetween } from "../text/patch.ts";

export type Reading = Patch | "generated" | Unread;

/** Every agent has its own shortlist, and should not push the others' out of the cache. */
const CARRIED = 2 * 1024 * 1024;

const onDisk = ({ root = "", path, kind }: FileEdit): Content =>
  kind === "deleted" ? { text: "" } : contentOnDisk(join(root, path));

const isFolder = ({ root, path }: FileEdit): boolean =>
  root !== undefined && entryAt(join(root, path))?.isDirectory() === true;

function readingOf(path: string, before: Content, after: Content): Reading {
  if (typeof after === "string") return after;
  return typeof before === "string" ? before : patchBetween(before.text, after.text, isProse(path));
}

export async function readPatches(clone: Clone, edits: readonly FileEdit[]): Promise<Map<FileEdit, Reading>> {
  const keyOf = (edit: FileEdit) => {
    const content = edit.root === undefined ? undefined : onDisk(edit);
    const after = typeof content === "object" ? `disk ${digest("sha1", content.text)}` : (content ?? edit.blob);
    return `${edit.before} ${after} ${isProse(edit.path)}`;
  };
  const byKey = groupBy(edits, keyOf);
  const known = await clone
    .cached<Reading>("patches", { carries: CARRIED })
    .rememberAll([...byKey.keys()], async (keys) => {
      const readings = new Map<string, Reading>();
      const wanted = keys.flatMap(
        (key) =>
          byKey
            .get(key)
            ?.slice(0, 1)
            .map((edit) => ({ key, edit })) ?? [],
      );
      await withContents(
        clone.repo,
        wanted,
        ({ edit }) => [isFolder(edit) ? undefined : edit.before, edit.blob],
        ({ key, edit }, [before = "missing", after = "missing"]) => {
          const reading = readingOf(edit.path, before, edit.root === undefined ? after : onDisk(edit));
          // A blob may yet be fetched, and a file may have been saved again since its key was taken.
          if (reading !== "missing" && keyOf(edit) === key) readings.set(key, reading);
        },
      );
      return readings;
    });
  return new Map(
    [...byKey].flatMap(([key, alike]) => alike.map((edit) => [edit, known.get(key) ?? "missing"] as const)),
  );
}
