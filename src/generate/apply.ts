import { dirname, join } from "node:path";
import { refused } from "../core/problem.ts";
import { readBytes } from "../system/read.ts";
import { pruneEmptyFolders, removeAbandonedDrafts, removeFile, replaceFile } from "../system/write.ts";
import type { FileState } from "./compare.ts";
import { takesRegion } from "./locations.ts";
import { splitAtRegion, withRegion } from "./marks.ts";

/** The one writer. Each file changes whole or not at all, and a later run needs nothing from an interrupted one. */
export function apply(root: string, states: readonly FileState[]): void {
  removeAbandonedDrafts(states.map(({ path }) => join(root, path)));
  for (const { path, state, text } of states) {
    const mayHoldOwnText = takesRegion(path) && state !== "missing";
    const content = mayHoldOwnText ? spliced(root, path, text) : Buffer.from(text);
    if (content.length > 0) replaceFile(join(root, path), content, { fsync: mayHoldOwnText });
    else remove(root, path);
  }
}

/** Works on bytes, one character each, so that a person's text comes back exactly, whatever its encoding. */
function spliced(root: string, path: string, region: string): Buffer {
  const bytes = readBytes(join(root, path))?.toString("latin1") ?? "";
  const byteOrderMark = /^(\xef\xbb\xbf)?/.exec(bytes)?.[0] ?? "";
  const split = splitAtRegion(bytes.slice(byteOrderMark.length));
  if (!split) throw refused("generated", path, "changed while it was being generated", "majordomus generate");
  const text = withRegion(split, Buffer.from(region).toString("latin1"));
  return Buffer.from(text && byteOrderMark + text, "latin1");
}

function remove(root: string, path: string): void {
  removeFile(join(root, path));
  pruneEmptyFolders(dirname(join(root, path)), root);
}
