// Have a checkout's uncommitted files changed? Where the system reports changes, git is asked only after one.

import { type FSWatcher, readFileSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { isWithin } from "../core/paths.ts";
import { ifPossible, tolerating } from "../core/problem.ts";
import { visibleFolders } from "../git/folders.ts";
import { lastEditIn, readUncommitted } from "../git/status.ts";
import { entryAt } from "../system/read.ts";

/** A checkout that is not watched is looked at no more often than this, and all of those for a tenth of the time at most. */
const SWEEP = { pause: 2000, pauseForEachMillisecond: 9 };

/**
 * Editors need watches too, so a quarter of the user's are taken at most. Only Linux has this file. On Windows a watch
 * would keep its folder from being removed.
 */
const allowance = (): number =>
  Math.min(50_000, Number(ifPossible(() => readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8")) ?? 0) / 4);

interface Followed {
  /** By folder. Undefined for a checkout that has to be swept. */
  watchers: Map<string, FSWatcher> | undefined;
  stirred: "files" | "folders" | undefined;
  stamp: string;
  /** How many changes the system has reported, to ignored files too. */
  events: number;
}

export class WorkingFiles {
  readonly #followed = new Map<string, Followed>();
  #room = allowance();
  #nextSweep = 0;

  /**
   * Changes with any uncommitted file of `roots`, and with ignored ones in those that have `landed`, whose removal depends on
   * them. It asks git in one checkout at a time, to leave the agents the machine.
   */
  async stamp(roots: readonly string[], landed: readonly string[]): Promise<string> {
    this.keepOnly(roots);
    for (const root of roots.filter((each) => !this.#followed.has(each)))
      this.#followed.set(root, { watchers: new Map(), stirred: "folders", stamp: "", events: 0 });
    for (const [root, followed] of this.#followed) if (followed.stirred) await this.#look(root, followed);
    const started = Date.now();
    if (started >= this.#nextSweep) {
      for (const [root, followed] of this.#followed) if (!followed.watchers) await this.#look(root, followed);
      this.#nextSweep = Date.now() + Math.max(SWEEP.pause, (Date.now() - started) * SWEEP.pauseForEachMillisecond);
    }
    const ofIgnored = (root: string) => [this.#followed.get(root)?.events, ifPossible(() => entryAt(root))?.mtimeMs];
    return [...[...this.#followed.values()].map(({ stamp }) => stamp), ...landed.map(ofIgnored)].join();
  }

  keepOnly(roots: readonly string[]): void {
    for (const [root, followed] of this.#followed) {
      if (roots.includes(root)) continue;
      this.#unwatch(followed, root);
      this.#followed.delete(root);
    }
  }

  async #look(root: string, followed: Followed): Promise<void> {
    const hasNewFolders = followed.stirred === "folders";
    followed.stirred = undefined;
    const giveUp = () => {
      this.#unwatch(followed, root);
      followed.watchers = undefined;
    };
    if (hasNewFolders && !(await tolerating(() => this.#watch(root, followed), giveUp))) giveUp();
    const read = async () => {
      const uncommitted = await readUncommitted({ root });
      return JSON.stringify([uncommitted, lastEditIn(root, uncommitted)]);
    };
    followed.stamp = await tolerating(read, () => "unreadable");
  }

  /** False when there is no room for all its folders. */
  async #watch(root: string, followed: Followed): Promise<boolean> {
    const { watchers } = followed;
    if (!watchers || this.#room < 1) return false;
    const folders = (await visibleFolders({ root })).map((folder) => join(root, folder));
    const news = folders.filter((folder) => !watchers.has(folder) && entryAt(folder)?.isDirectory());
    if (news.length > this.#room) return false;
    for (const folder of news) {
      const watcher = watch(folder, (event, name) => {
        // The folder's own removal is reported under its name, and nobody watches the folder above a checkout.
        if (folder === root && name === basename(root)) this.#notice(followed, event, root);
        this.#notice(followed, event, join(folder, name ?? ""));
      });
      watchers.set(
        folder,
        watcher.on("error", () => this.#notice(followed, "rename", folder)),
      );
      this.#room--;
      // A folder that was made in it before now has gone unnoticed.
      followed.stirred = "folders";
    }
    return true;
  }

  #notice(followed: Followed, event: string, path: string): void {
    followed.events++;
    const wasFolder = event === "rename" && followed.watchers?.has(path);
    // A folder of the same name that comes later is another one to the system.
    if (wasFolder) this.#unwatch(followed, path);
    const isFolder =
      event === "rename" && followed.stirred !== "folders" && ifPossible(() => entryAt(path))?.isDirectory();
    if (wasFolder || isFolder || path.endsWith("/.gitignore")) followed.stirred = "folders";
    else followed.stirred ??= "files";
  }

  #unwatch({ watchers }: Followed, below: string): void {
    for (const [folder, watcher] of watchers ?? []) {
      if (!isWithin(folder, below)) continue;
      watcher.close();
      watchers?.delete(folder);
      this.#room++;
    }
  }
}
