import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reportOfError } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import { gitDirOf, linkedGitDirs, listedRootOf } from "../git/whereabouts.ts";
import type { Picture } from "../status/picture.ts";
import { statusOf } from "../status/status.ts";
import type { Beat, Update } from "./protocol.ts";
import { recordedPaths, stampsOf } from "./stamps.ts";
import { WorkingFiles } from "./working-files.ts";

const TICK = 500;
const AFTER_FAILURE = 3000;
const SLOWEST_LOOK = 15_000;

/** Entries lapse with no file changing. Drawing for that takes a two-hundredth of the time at most. */
const UNPROMPTED = { pause: 60_000, pauseForEachMillisecond: 200 };

/** The picture, redrawn when the repository changes. While nobody watches, nothing runs. */
export class Feed {
  picture: Picture | undefined;
  repo: Repository;
  readonly #base: string | undefined;
  readonly #watchers = new Set<(update: string) => void>();
  #sent: string | undefined;
  #isRunning = false;
  #lookedAt = 0;

  constructor(repo: Repository, base: string | undefined) {
    this.repo = repo;
    this.#base = base;
  }

  get beat(): Beat {
    return Date.now() - this.#lookedAt > SLOWEST_LOOK ? "stale" : "live";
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
    const working = new WorkingFiles();
    let drawn = { paths: [] as string[], stamp: "", until: 0 };
    while (this.#watchers.size > 0) {
      this.#lookedAt = Date.now();
      try {
        // Stamps are taken first, so that a change during the drawing shows in the next one.
        const roots = this.#roots();
        const ofFiles = this.#sent ? roots.join() + (await working.stamp(roots, this.#landed())) : "";
        if (stampsOf(drawn.paths) + ofFiles !== drawn.stamp || Date.now() > drawn.until) {
          const [paths, started] = [recordedPaths(this.repo, roots), Date.now()];
          const stamp = stampsOf(paths) + ofFiles;
          await this.#draw();
          const pause = Math.max(UNPROMPTED.pause, (Date.now() - started) * UNPROMPTED.pauseForEachMillisecond);
          drawn = { paths, stamp, until: Date.now() + pause };
        }
      } catch (error) {
        this.#send(reportOfError(error).findings[0]);
        drawn.until = 0;
        await sleep(AFTER_FAILURE);
      }
      await sleep(TICK);
    }
    working.keepOnly([]);
    this.#isRunning = false;
    this.#sent = undefined;
  }

  async #draw(): Promise<void> {
    this.repo = await openRepository(this.#home());
    this.picture = (await statusOf(this.repo, { base: this.#base, isForPage: true })).data;
    this.#send(undefined);
  }

  /** The checkout that it was started in; once that is removed, the main one, or any other. */
  #home(): string {
    const { root, gitDir, commonDir, hasCheckout } = this.repo;
    if (!hasCheckout || gitDirOf(root) === gitDir) return root;
    if (gitDirOf(dirname(commonDir)) === commonDir) return dirname(commonDir);
    return (
      linkedGitDirs(commonDir)
        .map(listedRootOf)
        .find((other) => other && gitDirOf(other)) ?? commonDir
    );
  }

  #roots(): string[] {
    return (this.picture?.checkouts ?? []).flatMap(({ path, state }) => (state === "gone" ? [] : [path])).sort();
  }

  #landed(): string[] {
    const { checkouts = [], concerns = [] } = this.picture ?? {};
    const names = new Set(concerns.flatMap(({ kind, holders }) => (kind === "landed" ? holders : [])));
    return checkouts.flatMap(({ name, path }) => (names.has(name) ? path : [])).sort();
  }

  #send(failure: Finding | undefined): void {
    const { commonDir } = this.repo;
    const repository = basename(basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir, ".git");
    const update = JSON.stringify({ repository, picture: this.picture, failure } satisfies Update);
    if (update === this.#sent) return;
    this.#sent = update;
    for (const watcher of this.#watchers) watcher(update);
  }
}
