// The cache: tables of values under `majordomus/cache/`, each keyed by the content that it was computed from, so none
// can be stale. It only saves time. What cannot be read is computed again, and what cannot be written is let go.

import { accessSync, constants, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { oncePerKey } from "../core/collections.ts";
import { entriesOf, entryAt, readBytes } from "./read.ts";
import { draftOf, removeFile } from "./write.ts";

const MiB = 1024 * 1024;
const MOST_TABLES = 64;
const MOST_BYTES = 64 * MiB;
const LARGEST_TABLE = 16 * MiB;
/** Of entries that the writer did not ask for, and other checkouts may. */
const MOST_CARRIED = MiB / 4;
/** Every run reads them all, so small entries count as this many bytes. */
const LEAST_COST = 512;

/** The build sets this to a digest of the sources: another program may compute other values. */
const BUILD = process.env.MAJORDOMUS_BUILD;

/** Values by key. Writers replace the whole file, so of two at once one loses only its news. */
export class CacheTable<Value> {
  readonly #folder: string;
  readonly #file: string;
  readonly #isOff: boolean;
  readonly #carries: number;
  readonly #stored: Map<string, Value>;
  readonly #asked = new Map<string, Value>();
  readonly #computing = new Map<string, Promise<void>>();
  #hasNews = false;

  /** A table that `isOff` lasts for this run alone. One whose values are dear may say how many bytes it `carries`. */
  constructor({ commonDir }: { commonDir: string }, name: string, { isOff = false, carries = MOST_CARRIED } = {}) {
    this.#carries = carries;
    this.#isOff = isOff;
    this.#folder = join(commonDir, "majordomus", "cache");
    this.#file = join(this.#folder, `${name}-${BUILD}`);
    this.#stored = new Map(isOff ? [] : quietly(() => entriesIn<Value>(readBytes(this.#file, LARGEST_TABLE))));
  }

  get(key: string): Value | undefined {
    const value = this.#stored.get(key);
    if (value !== undefined) this.#asked.set(key, value);
    return value;
  }

  /** `value` is stored as JSON. */
  set(key: string, value: Value): Value {
    this.#stored.set(key, value);
    this.#asked.set(key, value);
    this.#hasNews = true;
    return value;
  }

  /** The values at `keys`. Those that no earlier call has begun on are computed together, and saved. */
  async rememberAll(
    keys: readonly string[],
    compute: (missing: string[]) => Promise<Iterable<readonly [string, Value]>>,
  ): Promise<ReadonlyMap<string, Value>> {
    const unknown = keys.filter((key) => this.get(key) === undefined);
    await oncePerKey(this.#computing, unknown, async (missing) => {
      for (const [key, value] of await compute(missing)) this.set(key, value);
      this.save();
    });
    return this.#asked;
  }

  /** The same for one key. */
  async remember(key: string, compute: () => Promise<Value>): Promise<Value> {
    return (await this.rememberAll([key], async () => [[key, await compute()]])).get(key) as Value;
  }

  /** Whether work that is done only to be saved would pay. */
  canSave(): boolean {
    const isOpen = () => {
      mkdirSync(this.#folder, { recursive: true });
      accessSync(this.#folder, constants.W_OK);
      // Behind a symbolic link, pruning would remove files that are not ours.
      return entryAt(this.#folder)?.isDirectory();
    };
    return !this.#isOff && (quietly(isOpen) ?? false);
  }

  save(): void {
    if (!this.#hasNews || !this.canSave()) return;
    this.#hasNews = false;
    let room = this.#carries;
    const carried = [...this.#stored].filter((entry) => {
      if (room < 0 || this.#asked.has(entry[0])) return false;
      room -= Math.max(LEAST_COST, JSON.stringify(entry).length);
      return room >= 0;
    });
    const body = Buffer.from(JSON.stringify([...this.#asked, ...carried]));
    if (body.length > LARGEST_TABLE - SEAL_LENGTH) return;
    const draft = draftOf(this.#file);
    quietly(() => {
      writeFileSync(draft, Buffer.concat([Buffer.from(sealOf(body)), body]));
      renameSync(draft, this.#file);
    });
    quietly(() => removeFile(draft));
    prune(this.#folder);
  }
}

const SEAL_LENGTH = 8;
const sealOf = (body: Buffer): string => crc32(body).toString(16).padStart(SEAL_LENGTH, "0");

function entriesIn<Value>(bytes: Buffer | undefined): [string, Value][] {
  const body = bytes?.subarray(SEAL_LENGTH);
  return body && bytes?.toString("latin1", 0, SEAL_LENGTH) === sealOf(body) ? JSON.parse(body.toString()) : [];
}

/** Keeps the tables that were written last. */
function prune(folder: string): void {
  const files = (quietly(() => entriesOf(folder)) ?? []).map(({ name }) => {
    const { size = 0, mtimeMs = 0 } = quietly(() => entryAt(join(folder, name))) ?? {};
    return { name, size, mtimeMs };
  });
  let bytes = 0;
  for (const [index, { name, size }] of files.sort((one, other) => other.mtimeMs - one.mtimeMs).entries()) {
    bytes += size;
    if (index >= MOST_TABLES || bytes > MOST_BYTES) quietly(() => removeFile(join(folder, name)));
  }
}

function quietly<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
