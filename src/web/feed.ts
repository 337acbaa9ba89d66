import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reportOfError } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Picture } from "../status/picture.ts";
import { statusOf } from "../status/status.ts";
import { recordedChangeStamp, workingChangeStamp } from "./change-stamp.ts";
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
