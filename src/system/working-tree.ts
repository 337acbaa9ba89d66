import type { Dirent, Stats } from "node:fs";
import { join } from "node:path";
import { childOf, folded, type PathTrie } from "../core/paths.ts";
import { entriesOf, entryAt, readText } from "./read.ts";

export interface TreeFile {
  path: string;
  isLink: boolean;
}

/** Files to judge, wherever they are: the working files, the index or a commit. Both calls take many paths at once. */
export interface Tree {
  /** Every file at or below `paths`. A symbolic link is listed, and never entered. */
  list(paths: readonly string[]): Promise<TreeFile[]>;
  /** The text of each path that is a file, without its byte-order mark. One over `limit` bytes is refused. */
  read(paths: readonly string[], limit?: number): Promise<Map<string, string>>;
}

/** The files on disk under `root`, ignored ones too. Unlike the index or a commit, `read` follows symbolic links. */
export function workingTree(root: string): Tree {
  const filesAt = (path: string, entry: Dirent | Stats | undefined): TreeFile[] => {
    if (!entry?.isDirectory()) return entry ? [{ path, isLink: entry.isSymbolicLink() }] : [];
    return entriesOf(join(root, path)).flatMap((child) => filesAt(childOf(path, child.name), child));
  };
  return {
    list: async (paths) => paths.flatMap((path) => filesAt(path, entryAt(join(root, path)))),
    read: async (paths, limit) => {
      const texts = new Map<string, string>();
      for (const path of paths) {
        const text = readText(join(root, path), limit);
        if (text !== undefined) texts.set(path, text);
      }
      return texts;
    },
  };
}

/** What is on disk at the wanted paths, in any letter case, and each file that stands where one needs a folder. */
export function probeDisk(root: string, node: PathTrie, folder = ""): string[] {
  const below = node.children.size === 0 ? [] : entriesOf(join(root, folder));
  const found = below.flatMap((entry) => {
    const child = node.children.get(folded(entry.name));
    const path = childOf(folder, entry.name);
    return !child ? [] : entry.isDirectory() ? probeDisk(root, child, path) : [path];
  });
  return node.isWanted ? [folder, ...found] : found;
}
