// What one agent has heard and done in one checkout. It is kept in that checkout's git directory, a file for each
// thing, so that hooks which run at once need no lock. What cannot be read or written there is only not remembered.

import { closeSync, openSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../core/problem.ts";
import { DAY } from "../core/time.ts";
import { type CheckoutLocation, ownPath } from "../git/whereabouts.ts";
import { quickNameFor } from "../system/digest.ts";
import { entriesOf, exists, readText } from "../system/read.ts";
import { makeFolder, removeOlderThan, replaceFile } from "../system/write.ts";

/** Who is being told. */
export interface Listener {
  agent: string;
  /** For a sub-agent, its parent's; otherwise the same as `agent`. */
  session: string;
  /** Where it stands. That decides nothing about a write with an absolute path. */
  directory: string;
}

/** A session can be resumed days later. */
const KEPT = 7 * DAY;

export class Memory {
  readonly #folder: string;

  constructor({ gitDir }: Pick<CheckoutLocation, "gitDir">, agent: string) {
    this.#folder = ownPath(gitDir, "agents", quickNameFor(agent));
  }

  knows(key: string): boolean {
    return ifPossible(() => exists(this.#markOf(key))) ?? false;
  }

  /** Whether `key` is new. Of several callers at once, it is for one. */
  learn(key: string): boolean {
    if (this.knows(key)) return false;
    const create = () => {
      makeFolder(join(this.#folder, "known"));
      closeSync(openSync(this.#markOf(key), "wx"));
      return true;
    };
    return ifPossible(create) ?? !this.knows(key);
  }

  /** Whether `key` was known. */
  forget(key: string): boolean {
    return this.knows(key) && isRemoved(this.#markOf(key));
  }

  read(name: string): string | undefined {
    return ifPossible(() => readText(join(this.#folder, name)));
  }

  /** What `write` was given as JSON. A crash can leave the file empty. */
  recall<Value>(name: string): Value | undefined {
    try {
      return JSON.parse(this.read(name) ?? "");
    } catch {
      return undefined;
    }
  }

  write(name: string, text: string): void {
    ifPossible(() => replaceFile(join(this.#folder, name), text, { fsync: false }));
  }

  /** Takes the first `most` texts out of a folder, in the order of their names. Each goes to one caller. */
  take(folder: string, most: number): string[] {
    const entries = ifPossible(() => entriesOf(join(this.#folder, folder))) ?? [];
    const names = entries.flatMap(({ name }) => (name.endsWith(".tmp") ? [] : join(folder, name)));
    return names
      .sort()
      .slice(0, most)
      .flatMap((name) => {
        const text = this.read(name);
        return isRemoved(join(this.#folder, name)) && text ? text : [];
      });
  }

  #markOf(key: string): string {
    return join(this.#folder, "known", quickNameFor(key));
  }
}

const isRemoved = (file: string): boolean =>
  ifPossible(() => {
    unlinkSync(file);
    return true;
  }) ?? false;

export const forgetOldAgents = ({ gitDir }: CheckoutLocation): void => removeOlderThan(KEPT, ownPath(gitDir, "agents"));
