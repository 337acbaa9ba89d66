// The text of files, from git or from a checkout's disk, within a limit. A partial clone fetches nothing for it.

import { unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { tolerating } from "../core/problem.ts";
import { decode, entryAt, readBytes } from "../system/read.ts";
import { streamObjects } from "./object-stream.ts";
import { blobSizes } from "./objects.ts";
import type { Place } from "./run.ts";

/** Why only a file's name counts. */
export type Unread = "binary" | "too large" | "missing";

export type Content = { text: string } | Unread;

const contentOf = (bytes: Buffer): Content => (bytes.includes(0) ? "binary" : { text: decode(bytes) });

/** Hands over the content of each item's blobs, one item at a time, so that no more is held than that. */
export async function withContents<Item>(
  place: Place,
  items: readonly Item[],
  blobsOf: (item: Item) => (string | undefined)[],
  take: (item: Item, contents: Content[]) => void,
  limit: number = LIMITS.compared,
): Promise<void> {
  const sizes = await blobSizes(place, unique(items.flatMap(blobsOf).flatMap((blob) => blob ?? [])));
  const obstacleTo = (blob: string): Unread | undefined =>
    !sizes.has(blob) ? "missing" : (sizes.get(blob) ?? 0) > limit ? "too large" : undefined;
  const queue = items.flatMap((item) => {
    const blobs = blobsOf(item);
    const contents = blobs.map((blob): Content => (blob && obstacleTo(blob)) || { text: "" });
    const isOpen = !contents.some((content) => typeof content === "string");
    const wanted = blobs.flatMap((name, index) => (name && isOpen ? { name, index, item, contents } : []));
    if (wanted.length === 0) take(item, contents);
    return wanted.map((each) => ({ ...each, isLast: each === wanted.at(-1) }));
  });
  await streamObjects(place, queue, ({ index, item, contents, isLast }, { length }, bytes, start) => {
    contents[index] = contentOf(bytes.subarray(start, start + length));
    if (isLast) take(item, contents.splice(0));
  });
}

/** What `digest` makes of each of the blobs that is here and is a text. */
export async function readTexts<Value>(
  place: Place,
  blobs: Iterable<string | undefined>,
  digest: (text: string) => Value,
): Promise<Map<string | undefined, Value>> {
  const values = new Map<string | undefined, Value>();
  await withContents(
    place,
    unique(blobs).filter(Boolean),
    (blob) => [blob],
    (blob, [content]) => typeof content === "object" && values.set(blob, digest(content.text)),
  );
  return values;
}

/** A symbolic link is not followed, and says nothing. Nor does a submodule. */
export function contentOnDisk(file: string, limit: number = LIMITS.compared): Content {
  const read = (): Content => {
    const entry = entryAt(file);
    if (!entry?.isFile()) return { text: "" };
    const bytes = entry.size > limit ? undefined : readBytes(file);
    return bytes ? contentOf(bytes) : "too large";
  };
  return tolerating(read, () => "missing" as const);
}
