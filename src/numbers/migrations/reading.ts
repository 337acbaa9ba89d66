// What the files of migration folders say, from git, from a checkout's disk or from a write that is still to be made.

import { join } from "node:path";
import { uniqueBy } from "../../core/collections.ts";
import { LIMITS } from "../../core/limits.ts";
import { nameOf } from "../../core/paths.ts";
import { type Content, contentOnDisk, type Unread, withContents } from "../../git/contents.ts";
import type { Clone } from "../../holders/clone.ts";
import { FRAMEWORKS } from "./frameworks.ts";

/** One version of a file. With a `root`, it is on disk there. */
export interface Source {
  path: string;
  blob?: string | undefined;
  root?: string | undefined;
  text?: string | undefined;
}

export interface Reading {
  /** The name of the framework that it looks like. */
  framework?: string;
  facts?: unknown;
  /** Of a framework's `settings` file. */
  setting?: string | undefined;
  obstacle?: Unread;
}

function readingOf(path: string, content: Content): Reading {
  const text = typeof content === "string" ? "" : content.text;
  const settings = FRAMEWORKS.find((each) => each.settings?.file === nameOf(path))?.settings;
  if (settings) return { setting: settings.read(text) };
  const framework = FRAMEWORKS.find(({ files, mark }) => files.test(path) && (!mark || mark.test(text)));
  return {
    ...(framework && { framework: framework.name, facts: framework.read?.(text) }),
    ...(typeof content === "string" && { obstacle: content }),
  };
}

/** Reads all of `sources` in two git processes, or in none where it has read those blobs before. */
export async function readSources(clone: Clone, sources: readonly Source[]): Promise<(source: Source) => Reading> {
  const keyOf = ({ blob, path }: Source) => `${blob} ${path}`;
  const isStored = ({ blob, root, text }: Source) => blob !== undefined && root === undefined && text === undefined;
  const stored = new Map(uniqueBy(sources.filter(isStored), keyOf).map((source) => [keyOf(source), source]));
  const known = await clone.cached<Reading>("migrations").rememberAll([...stored.keys()], async (keys) => {
    const readings: [string, Reading][] = [];
    const take = (source: Source, [content = "missing"]: Content[]) => {
      // A partial clone may have it by the next run.
      if (content !== "missing") readings.push([keyOf(source), readingOf(source.path, content)]);
    };
    const missing = keys.flatMap((key) => stored.get(key) ?? []);
    await withContents(clone.repo, missing, ({ blob }) => [blob], take, LIMITS.file);
    return readings;
  });
  const readNow = (source: Source): Reading => {
    const { path, root, text } = source;
    if (isStored(source)) return known.get(keyOf(source)) ?? readingOf(path, "missing");
    if (text !== undefined) return readingOf(path, { text: text.replace(/^\uFEFF/, "") });
    return root === undefined ? {} : readingOf(path, contentOnDisk(join(root, path), LIMITS.file));
  };
  const readings = new Map(sources.map((source) => [source, readNow(source)]));
  return (source) => readings.get(source) ?? {};
}
