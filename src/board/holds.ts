// Between a hook that lets a new file through and the write, nothing on disk shows it. A hold does.

import { join } from "node:path";
import { folded } from "../core/paths.ts";
import { ifPossible, tolerating } from "../core/problem.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { quickNameFor } from "../system/digest.ts";
import { exclusively } from "../system/lock.ts";
import { entryAt, exists, readText } from "../system/read.ts";
import { createFile, removeFile, removeOlderThan, touchFile } from "../system/write.ts";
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

/**
 * Holds each of `paths` that is free, and returns the others' holds on the rest. Several are taken in one step, so that
 * one of two patches gets them all. Where no hold can be written, the write is still judged by what git has.
 */
export function takeHolds(checkout: CheckoutLocation, paths: readonly string[]): Promise<Hold[]> {
  const [first, ...others] = paths;
  return tolerating(
    async () => {
      if (!first || (others.length === 0 && (renew(checkout, first) || create(checkout, first)))) return [];
      return exclusively(boardPath(checkout, "holds", "lock"), (lock) =>
        paths.flatMap((path) => {
          if (create(checkout, path)) return [];
          const file = fileOf(checkout, path);
          const held = holdIn(file);
          if (held && held.root !== checkout.root && isLive(file, held)) return held;
          lock.replace(file, textOf(checkout, path));
          return [];
        }),
      );
    },
    () => [],
  );
}

/** Nobody takes a live hold away, so its own checkout needs no lock. */
function renew(checkout: CheckoutLocation, path: string): boolean {
  const file = fileOf(checkout, path);
  const held = holdIn(file);
  const isOwn = held?.root === checkout.root && isLive(file, held);
  if (isOwn) touchFile(file);
  return isOwn;
}

const textOf = ({ root }: CheckoutLocation, path: string): string => `${root}\0${path}`;

const create = (checkout: CheckoutLocation, path: string): boolean =>
  createFile(fileOf(checkout, path), textOf(checkout, path), { fsync: false });

/** For paths that have been written, or will not be. */
export function releaseHolds(checkout: CheckoutLocation, paths: readonly string[]): void {
  for (const file of paths.map((path) => fileOf(checkout, path)))
    ifPossible(() => holdIn(file)?.root === checkout.root && removeFile(file));
}

export const removeLapsedHolds = (checkout: CheckoutLocation): void =>
  removeOlderThan(LIFE, boardPath(checkout, "holds"));
