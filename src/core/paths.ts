// A repository path is relative to the checkout's root and separated by "/" on every system. The root is "".

import { entryOf } from "./collections.ts";

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const childOf = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** Whether `path` is `folder` or lies below it, by whole components. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));

export const relativeTo = (folder: string, path: string): string => (folder ? path.slice(folder.length + 1) : path);

/** "a/b/c" gives "a" and "a/b". */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** The spelling under which two names are one file on macOS or Windows. */
export const folded = (path: string): string => path.normalize("NFC").toLowerCase();

/** A path as a person writes it in a file: "./docs/adr/" is "docs/adr". */
export const tidyPath = (path: string): string =>
  path
    .trim()
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");

export const shownPath = (path: string): string => path || ".";

/** Brackets and parentheses are never pattern syntax: web frameworks use them in real names, such as `app/[id]`. */
export const isGlob = (pattern: string): boolean => /[*?]|\{[^{}]*,[^{}]*\}/.test(pattern);

/** The folder, or the whole plain path, that everything matching `pattern` lies within. */
export function fixedPart(pattern: string): string {
  if (!isGlob(pattern)) return pattern;
  return parentOf(pattern.slice(0, pattern.search(/[*?{]/)));
}

export const isLockFile = (path: string): boolean =>
  /(\.lockb?|\.lockfile|[-.]lock\.(json|yaml|hcl)|^npm-shrinkwrap\.json|^go(\.work)?\.sum|^Package\.resolved)$/.test(
    nameOf(path),
  );

export const isJustfileName = (name: string): boolean => /^\.?justfile$/i.test(name);

/** Wanted paths, one node for each component, so that a folder is read once however many of them it holds. */
export interface PathTrie {
  isWanted: boolean;
  /** By folded name. */
  children: Map<string, PathTrie>;
}

const leaf = (): PathTrie => ({ isWanted: false, children: new Map() });

export function trieOf(paths: readonly string[]): PathTrie {
  const root = leaf();
  for (const path of paths) {
    const names = path === "" ? [] : folded(path).split("/");
    names.reduce((node, name) => entryOf(node.children, name, leaf), root).isWanted = true;
  }
  return root;
}
