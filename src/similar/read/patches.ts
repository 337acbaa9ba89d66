// The text of edits, from git or from a checkout's disk, as patches. Each is cached by the two versions.

import { join } from "node:path";
import { groupBy, unique } from "../../core/collections.ts";
import { LIMITS } from "../../core/limits.ts";
import { tolerating } from "../../core/problem.ts";
import { streamObjects } from "../../git/object-stream.ts";
import { blobSizes } from "../../git/objects.ts";
import type { Clone } from "../../holders/clone.ts";
import { digest } from "../../system/digest.ts";
import { decode, entryAt, readBytes } from "../../system/read.ts";
import type { FileEdit } from "../effort.ts";
import { isProse, type Patch, patchBetween } from "../text/patch.ts";

/** Why only a file's name counts. */
export type Unread = "binary" | "too large" | "missing";

export type Reading = Patch | "generated" | Unread;

/** Every agent has its own shortlist, and should not push the others' out of the cache. */
const CARRIED = 2 * 1024 * 1024;

type Content = { text: string } | Unread;

const contentOf = (bytes: Buffer): Content => (bytes.includes(0) ? "binary" : { text: decode(bytes) });

/** Hands over the content of each item's blobs, one item at a time, so that no more is held than that. */
export async function withContents<Item>(
  { repo }: Clone,
  items: readonly Item[],
  blobsOf: (item: Item) => (string | undefined)[],
  take: (item: Item, contents: Content[]) => void,
): Promise<void> {
  const sizes = await blobSizes(repo, unique(items.flatMap(blobsOf).flatMap((blob) => blob ?? [])));
  const obstacleTo = (blob: string): Unread | undefined =>
    !sizes.has(blob) ? "missing" : (sizes.get(blob) ?? 0) > LIMITS.compared ? "too large" : undefined;
  const queue = items.flatMap((item) => {
    const blobs = blobsOf(item);
    const contents = blobs.map((blob): Content => (blob && obstacleTo(blob)) || { text: "" });
    const isOpen = !contents.some((content) => typeof content === "string");
    const wanted = blobs.flatMap((name, index) => (name && isOpen ? { name, index, item, contents } : []));
    if (wanted.length === 0) take(item, contents);
    return wanted.map((each) => ({ ...each, isLast: each === wanted.at(-1) }));
  });
  await streamObjects(repo, queue, ({ index, item, contents, isLast }, { length }, bytes, start) => {
    contents[index] = contentOf(bytes.subarray(start, start + length));
    if (isLast) take(item, contents.splice(0));
  });
}

/** A symbolic link is not followed, and says nothing. Nor does a submodule. */
function onDisk({ root = "", path, kind }: FileEdit): Content {
  const read = (): Content => {
    const entry = kind === "deleted" ? undefined : entryAt(join(root, path));
    if (!entry?.isFile()) return { text: "" };
    const bytes = entry.size > LIMITS.compared ? undefined : readBytes(join(root, path));
    return bytes ? contentOf(bytes) : "too large";
  };
  return tolerating(read, () => "missing" as const);
}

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
        clone,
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
