import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { boardPath } from "../board/folders.ts";
import { reportOfError } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import { lastEditIn, readUncommitted } from "../git/status.ts";
import { gitDirOf } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import type { Picture } from "../status/picture.ts";
import { statusOf } from "../status/status.ts";
import { entriesOf, entryAt } from "../system/read.ts";
import type { Update } from "./protocol.ts";

const TICK = 500;

/** Working files are looked at no more often than this, and for no more than a tenth of the time. */
const SWEEP = { pause: 3000, pauseForEachMillisecond: 9 };

/** Entries lapse with no file changing. */
const OLDEST = 60_000;

/** The picture, redrawn when the repository changes. While nobody watches, nothing runs. */
export class Feed {
  picture: Picture | undefined;
  readonly #repo: Repository;
  readonly #base: string | undefined;
  readonly #watchers = new Set<(update: string) => void>();
  #sent: string | undefined;
  #isRunning = false;

  constructor(repo: Repository, base: string | undefined) {
    this.#repo = repo;
    this.#base = base;
  }

  /** Hands over each `Update` as JSON, until the returned function is called. */
  watch(watcher: (update: string) => void): () => void {
    this.#watchers.add(watcher);
    if (this.#sent) watcher(this.#sent);
    if (!this.#isRunning) void this.#run();
    return () => this.#watchers.delete(watcher);
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    let drawn = { stamp: "", at: 0 };
    let sweep = { stamp: "", next: 0, roots: "" };
    while (this.#watchers.size > 0) {
      const started = Date.now();
      try {
        // Stamps are taken first, so that a change during the drawing shows in the next one.
        const roots = this.#roots();
        if (started >= sweep.next || sweep.roots !== roots.join()) {
          const stamp = await workingChangeStamp(roots);
          const pause = Math.max(SWEEP.pause, (Date.now() - started) * SWEEP.pauseForEachMillisecond);
          sweep = { stamp, next: Date.now() + pause, roots: roots.join() };
        }
        const stamp = recordedChangeStamp(this.#repo, roots) + sweep.stamp;
        if (stamp !== drawn.stamp || started > drawn.at + OLDEST) {
          const repo = await openRepository(this.#repo.root);
          this.picture = (await statusOf(repo, { base: this.#base, everySequence: true })).data;
          drawn = { stamp, at: started };
          this.#send(undefined);
        }
      } catch (error) {
        this.#send(reportOfError(error).findings[0]);
        drawn = { stamp: "", at: 0 };
        await sleep(SWEEP.pause);
      }
      await sleep(Math.max(TICK, Date.now() - started));
    }
    this.#isRunning = false;
    this.#sent = undefined;
  }

  #roots(): string[] {
    return (this.picture?.checkouts ?? []).flatMap(({ path, state }) => (state === "gone" ? [] : [path])).sort();
  }

  #send(failure: Finding | undefined): void {
    const { commonDir } = this.#repo;
    const repository = basename(basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir, ".git");
    const update = JSON.stringify({ repository, picture: this.picture, failure } satisfies Update);
    if (update === this.#sent) return;
    this.#sent = update;
    for (const watcher of this.#watchers) watcher(update);
  }
}

// Two quick readings that change when the picture may have, so that a live view redraws only then.

const stampOf = (path: string): number => entryAt(path)?.ctimeMs ?? 0;

/** Refs and records are written by renaming, which stamps their folder, so no file in it needs a look. */
const folderStamps = (folder: string): number[] => [
  stampOf(folder),
  ...entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? folderStamps(join(folder, entry.name)) : [])),
];

/** Changes with a commit, a checkout, the board, a task or the policy. It starts no process. */
function recordedChangeStamp(repo: Repository, roots: readonly string[]): string {
  const shared = ["packed-refs", "config", "worktrees"].map((name) => join(repo.commonDir, name));
  const own = roots.flatMap((root) => {
    const gitDir = gitDirOf(root) ?? root;
    return [join(gitDir, "HEAD"), join(gitDir, "index"), join(root, LAYER.task), join(root, LAYER.policy)];
  });
  const folders = [join(repo.commonDir, "refs"), join(repo.commonDir, "reftable"), dirname(boardPath(repo, "entries"))];
  return [...[...shared, ...own].map(stampOf), ...folders.flatMap(folderStamps)].join();
}

/** Changes with any uncommitted file. It runs `git status` in one checkout at a time, to leave the agents the machine. */
async function workingChangeStamp(roots: readonly string[]): Promise<string> {
  const readings: unknown[] = [];
  for (const root of roots) {
    const uncommitted = await readUncommitted({ root }).catch(() => []);
    readings.push(uncommitted, lastEditIn(root, uncommitted));
  }
  return JSON.stringify(readings);
}
