import {
  chmodSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { unique } from "../core/collections.ts";
import { errorCode } from "../core/problem.ts";
import { entriesOf, entryAt, exists, ifPresent, realPath } from "./read.ts";

export interface ReplaceOptions {
  /** For a new file; an existing one keeps its mode unless this is given. */
  mode?: number;
  /** False skips the wait for the disk, for a file that can be made again. */
  fsync?: boolean;
  /** Where to write it first, in place of a sibling. */
  draft?: string;
}

/** With the folders above it. One at a time, since Node's recursive mkdir reports a read-only mount as ENOENT. */
export function makeFolder(path: string): void {
  if (exists(path)) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}

export const draftOf = (path: string): string => `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;

/** Writes whole or not at all, through a temporary sibling. It follows a symbolic link, so check for one first. */
export function replaceFile(path: string, content: string | Buffer, options: ReplaceOptions = {}): void {
  const entry = entryAt(path);
  const target = entry?.isSymbolicLink() ? realPath(path) : path;
  const mode = options.mode ?? (target === path ? entry : entryAt(target))?.mode;
  const draft = options.draft ?? draftOf(target);
  makeFolder(dirname(target));
  try {
    // Unlike one write(2), which a full disk cuts short without an error, this writes everything or throws.
    writeFileSync(draft, content, { mode, flush: options.fsync ?? true });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

/** Makes `path` a second name of `source`; across disks, a copy. Only with `replace` does a file there give way. */
export function mirrorFile(source: string, path: string, { replace }: { replace: boolean }): void {
  const draft = draftOf(path);
  makeFolder(dirname(path));
  try {
    try {
      linkSync(source, draft);
    } catch (error) {
      if (errorCode(error) !== "EXDEV") throw error;
      copyFileSync(source, draft);
    }
    (replace ? renameSync : linkSync)(draft, path);
  } catch (error) {
    if (replace || errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Removes the temporary siblings of `paths` that a killed process left behind. */
export function removeAbandonedDrafts(paths: readonly string[]): void {
  for (const folder of unique(paths.map(dirname)).filter(exists))
    removeAbandonedDraftsIn(folder, (path) => paths.includes(path));
}

/** The same for the files of one folder: by default, all of them. */
export function removeAbandonedDraftsIn(folder: string, isMeant = (_path: string) => true): void {
  for (const { name } of entriesOf(folder)) {
    const [, owner, pid] = /^(.+)\.(\d+)-[a-z0-9]+\.tmp$/.exec(name) ?? [];
    if (owner && isMeant(join(folder, owner)) && !isRunning(Number(pid))) removeFile(join(folder, name));
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

/** Creates a complete file unless one is there. link(2) picks one winner, and leaves no lock that could go stale. */
export function createFile(
  path: string,
  content: string,
  { fsync = true }: Pick<ReplaceOptions, "fsync"> = {},
): boolean {
  makeFolder(dirname(path));
  const draft = draftOf(path);
  try {
    writeFileSync(draft, content, { flush: fsync });
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    // Not rmSync, which takes a millisecond to load.
    if (exists(draft)) unlinkSync(draft);
  }
}

export const removeFile = (path: string): void => rmSync(path, { force: true });

export const removeFolder = (path: string): void => rmSync(path, { recursive: true, force: true });

/** Clears a folder of all that has not changed for `milliseconds`. */
export function removeOlderThan(milliseconds: number, folder: string): void {
  for (const path of entriesOf(folder).map(({ name }) => join(folder, name))) {
    if (Date.now() - (entryAt(path)?.mtimeMs ?? 0) > milliseconds) removeFolder(path);
  }
}

/** Sets a file's time to now, if it is there and may be changed. */
export function touchFile(path: string): void {
  if (exists(path)) isAllowed(() => ifPresent(() => utimesSync(path, new Date(), new Date())));
}

/** Whether a write failed because a sandbox, or a mount, allows none there. */
export const isReadOnly = (error: unknown): boolean => ["EROFS", "EPERM", "EACCES"].includes(errorCode(error) ?? "");

/** Does some writing, and says false where none is allowed. */
export function isAllowed(writing: () => void): boolean {
  try {
    writing();
    return true;
  } catch (error) {
    if (isReadOnly(error)) return false;
    throw error;
  }
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "majordomus-"));
  try {
    return await work(folder);
  } finally {
    removeFolder(folder);
  }
}

/** Removes `folder`, and those above it, for as long as they are empty and lie below `top`. */
export function pruneEmptyFolders(folder: string, top: string): void {
  for (let path = folder; path.startsWith(top + sep); path = dirname(path)) {
    try {
      rmdirSync(path);
    } catch (error) {
      if (errorCode(error) !== "ENOENT") return;
    }
  }
}
