// Between a hook that lets a new file through and the write, nothing on disk shows it. A hold does.

import { join } from "node:path";
import { folded } from "../core/paths.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { quickNameFor } from "../system/digest.ts";
import { exclusively } from "../system/lock.ts";
import { entryAt, exists, readText } from "../system/read.ts";
import { createFile, isReadOnly, removeFile, removeOlderThan } from "../system/write.ts";
import { boardPath } from "./folders.ts";

/** A path that the checkout at `root` is about to create. */
export interface Hold {
  root: string;
  path: string;
}

const LIFE = 5 * 60_000;

const fileOf = (checkout: CheckoutLocation, path: string): string =>
  boardPath(checkout, "holds", quickNameFor(folded(path)));

function holdIn(file: string): Hold | undefined {
  const [root, path] = readText(file)?.split("\0") ?? [];
  return root && path ? { root, path } : undefined;
}

/** Once the file is there, git speaks for it. */
const isLive = (file: string, { root, path }: Hold): boolean =>
  Date.now() - (entryAt(file)?.mtimeMs ?? 0) < LIFE && exists(root) && !exists(join(root, path));

/** Holds each of `paths`, up to the first that another checkout holds. All go in one order, so one of two gets through. */
export async function takeHolds(checkout: CheckoutLocation, paths: readonly string[]): Promise<Hold | undefined> {
  try {
    for (const path of paths.toSorted()) {
      const rival = await take(checkout, path);
      if (rival) return rival;
    }
  } catch (error) {
    if (!isReadOnly(error)) throw error;
  }
  return undefined;
}

async function take(checkout: CheckoutLocation, path: string): Promise<Hold | undefined> {
  const [file, text] = [fileOf(checkout, path), `${checkout.root}\0${path}`];
  if (createFile(file, text, { fsync: false })) return undefined;
  return exclusively(boardPath(checkout, "holds", "lock"), (lock) => {
    const held = holdIn(file);
    if (held && held.root !== checkout.root && isLive(file, held)) return held;
    lock.replace(file, text);
    return undefined;
  });
}

/** For paths that have been written, or will not be. */
export function releaseHolds(checkout: CheckoutLocation, paths: readonly string[]): void {
  for (const file of paths.map((path) => fileOf(checkout, path)))
    if (holdIn(file)?.root === checkout.root) removeFile(file);
}

export const removeLapsedHolds = (checkout: CheckoutLocation): void =>
  removeOlderThan(LIFE, boardPath(checkout, "holds"));
