// Which folder is which checkout, found without starting git. A checkout is its git directory: its folder can be
// moved or copied, and a later checkout can be made at the same path.
import { dirname, join, resolve } from "node:path";
import { unique } from "../core/collections.ts";
import { errorCode } from "../core/problem.ts";
import { randomHex } from "../system/digest.ts";
import { appendLine } from "../system/lines.ts";
import { entriesOf, entryAt, exists, readText, realPath } from "../system/read.ts";
import { createFile } from "../system/write.ts";

export interface CheckoutLocation {
  root: string;
  gitDir: string;
  commonDir: string;
}

export function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (!entryAt(dotGit)) return undefined;
  const pointer = /^gitdir: (.+)/.exec(readText(dotGit) ?? "")?.[1];
  const gitDir = realPath(pointer ? resolve(root, pointer.trim()) : dotGit);
  return exists(join(gitDir, "HEAD")) ? gitDir : undefined;
}

/** The innermost checkout that holds a real path. */
export function locateCheckout(path: string): CheckoutLocation | undefined {
  const gitDir = gitDirOf(path);
  if (!gitDir) return dirname(path) === path ? undefined : locateCheckout(dirname(path));
  return { root: path, gitDir, commonDir: resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "") };
}

export const linkedGitDirs = (commonDir: string): string[] =>
  entriesOf(join(commonDir, "worktrees")).map(({ name }) => realPath(join(commonDir, "worktrees", name)));

/** Of every checkout of the clone, the main one first. */
export const gitDirsOf = (commonDir: string): string[] => [commonDir, ...linkedGitDirs(commonDir)];

/** Where git believes a linked worktree to be. Undefined for the main checkout. */
export function listedRootOf(gitDir: string): string | undefined {
  const pointer = readText(join(gitDir, "gitdir"))?.trim();
  return pointer ? realPath(dirname(resolve(gitDir, pointer))) : undefined;
}

/** A copy of a linked worktree still points at the git directory of its original. */
export function isCopy({ root, gitDir }: Pick<CheckoutLocation, "root" | "gitDir">): boolean {
  const listed = listedRootOf(gitDir);
  return listed !== undefined && listed !== root && gitDirOf(listed) === gitDir;
}

/** A file of majordomus that lives and dies with one checkout. */
export const ownPath = (gitDir: string, ...names: string[]): string => join(gitDir, "majordomus", ...names);

export const checkoutIdOf = (gitDir: string): string | undefined => readText(ownPath(gitDir, "checkout-id"))?.trim();

/** Every folder in which a checkout has written a record, the latest first. */
const homesOf = (gitDir: string): string[] =>
  (readText(ownPath(gitDir, "homes")) ?? "").split("\n").filter(Boolean).reverse();

/** Notes where a checkout is, so that its records can follow it, and returns its id. */
export function markCheckout(checkout: Pick<CheckoutLocation, "root" | "gitDir">): string | undefined {
  const { root, gitDir } = checkout;
  if (isCopy(checkout)) return undefined;
  if (!checkoutIdOf(gitDir)) createFile(ownPath(gitDir, "checkout-id"), `${randomHex(8)}\n`);
  if (!homesOf(gitDir).includes(root)) appendLine(ownPath(gitDir, "homes"), root);
  return checkoutIdOf(gitDir);
}

/**
 * Whether the linked worktree at `root` was once at `path`. A main checkout takes its git directory along, so there a
 * move cannot be told from a copy.
 */
export function wasOnceAt(root: string, path: string): boolean {
  const gitDir = gitDirOf(root);
  const listed = gitDir && listedRootOf(gitDir);
  return !!listed && !isCopy({ root, gitDir }) && [listed, ...homesOf(gitDir)].includes(path);
}

/** The folder of a checkout: one of `likely`, one that it has written from, or a neighbour of those, as `mv` leaves it. */
export function findCheckout(gitDir: string, likely: readonly string[]): string | undefined {
  const leadsThere = (root: string) => unlessForbidden(() => gitDirOf(root)) === gitDir;
  const found = likely.find(leadsThere) ?? homesOf(gitDir).find(leadsThere);
  if (found) return found;
  const neighboursIn = (parent: string) =>
    (unlessForbidden(() => entriesOf(parent)) ?? []).flatMap((each) =>
      each.isDirectory() ? join(parent, each.name) : [],
    );
  return unique(likely.map(dirname)).flatMap(neighboursIn).find(leadsThere);
}

/** A neighbour may be another user's. */
function unlessForbidden<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "EACCES" || errorCode(error) === "EPERM") return undefined;
    throw error;
  }
}

/** Where the checkout that wrote a record is now. Undefined when it is gone, whatever has taken its folder. */
export function whereIsNow(
  here: CheckoutLocation,
  { root, id, time }: { root: string; id: string | undefined; time: string },
): Pick<CheckoutLocation, "root" | "gitDir"> | undefined {
  const there = gitDirOf(root);
  // For a record without an id: git writes this file once, when it adds a worktree.
  const isNewer = (gitDir: string) => (entryAt(join(gitDir, "commondir"))?.mtimeMs ?? 0) > Date.parse(time);
  if (there && (id ? checkoutIdOf(there) === id : !isNewer(there))) return { root, gitDir: there };
  const gitDir = id && gitDirsOf(here.commonDir).find((each) => checkoutIdOf(each) === id);
  const moved = gitDir && findCheckout(gitDir, [listedRootOf(gitDir) ?? dirname(gitDir), here.root]);
  return moved ? { root: moved, gitDir } : undefined;
}

/** The checkout that has this one as a submodule. */
export function superprojectOf({ root }: Pick<CheckoutLocation, "root">): CheckoutLocation | undefined {
  const above = dirname(root) === root ? undefined : locateCheckout(dirname(root));
  const paths = above && readText(join(above.root, ".gitmodules"))?.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gim);
  return above && [...(paths ?? [])].some(([, path = ""]) => resolve(above.root, path) === root) ? above : undefined;
}
