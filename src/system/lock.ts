import { renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../core/problem.ts";
import { randomHex } from "./digest.ts";
import { entriesOf, entryAt, exists } from "./read.ts";
import { isRunning, makeFolder, replaceFile } from "./write.ts";

/** No holder needs this long. One that seems to is paused, or has died and its process id is another's. */
const LONGEST_HOLD = 10_000;

/** What the holder of a lock changes files with. Once the lock has been taken from it, each of these throws. */
export interface Lock {
  replace(path: string, content: string | Buffer): void;
  remove(path: string): void;
  /** After a write that cannot go through the lock, and that may be repeated. */
  confirm(): void;
}

class LockLost extends Error {}

/**
 * Runs a short read-change-write alone. A holder is a folder, which every change passes through by rename. Nobody can
 * tell a dead holder from a paused one, so a waiter removes the folder of either: the paused one then can change
 * nothing, and `work` runs again on what it reads then. So nothing before its last use of the lock may be unrepeatable.
 */
export async function exclusively<Result>(path: string, work: (lock: Lock) => Result): Promise<Result> {
  for (;;) {
    const folder = await acquire(path);
    try {
      return work(lockIn(folder));
    } catch (error) {
      if (!(error instanceof LockLost)) throw error;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

/** Each caller shows itself and then looks, so of two at once at least one sees the other, and steps back. */
async function acquire(lock: string): Promise<string> {
  for (;;) {
    if (holdersOf(lock).length === 0) {
      const own = `${lock}.${process.pid}.${randomHex(4)}`;
      makeFolder(own);
      if (holdersOf(lock).every((holder) => holder === own)) return own;
      evict(own);
    }
    holdersOf(lock).filter(isAbandoned).forEach(evict);
    await sleep(5 + Math.random() * 20);
  }
}

const holdersOf = (lock: string): string[] =>
  entriesOf(dirname(lock)).flatMap(({ name }) =>
    name.startsWith(`${basename(lock)}.`) ? join(dirname(lock), name) : [],
  );

const isAbandoned = (holder: string): boolean =>
  !isRunning(Number(holder.split(".").at(-2))) || Math.abs(Date.now() - (entryAt(holder)?.mtimeMs ?? 0)) > LONGEST_HOLD;

function evict(holder: string): void {
  try {
    rmSync(holder, { recursive: true, force: true });
  } catch (error) {
    // It is writing after all.
    if (errorCode(error) !== "ENOTEMPTY") throw error;
  }
}

function lockIn(folder: string): Lock {
  const confirm = () => {
    if (!exists(folder)) throw new LockLost();
  };
  const through = (path: string, change: () => void) => {
    try {
      change();
    } catch (error) {
      confirm();
      // An eviction empties the folder before it removes it.
      throw errorCode(error) === "ENOENT" && exists(dirname(path)) ? new LockLost() : error;
    }
  };
  return {
    replace: (path, content) => through(path, () => replaceFile(path, content, { draft: join(folder, "draft") })),
    remove: (path) => through(path, () => renameSync(path, join(folder, "removed"))),
    confirm,
  };
}
