// What one agent has heard and done in one checkout. It is kept in that checkout's git directory, a file for each
// thing, so that hooks which run at once need no lock.

import { closeSync, openSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../core/problem.ts";
import { DAY } from "../core/time.ts";
import { type CheckoutLocation, ownPath } from "../git/whereabouts.ts";
import { quickNameFor } from "../system/digest.ts";
import { entriesOf, exists, ifPresent, readText } from "../system/read.ts";
import { isAllowed, isReadOnly, makeFolder, removeOlderThan, replaceFile } from "../system/write.ts";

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

  constructor({ gitDir }: CheckoutLocation, agent: string) {
    this.#folder = ownPath(gitDir, "agents", quickNameFor(agent));
  }

  knows(key: string): boolean {
    return exists(join(this.#folder, "known", quickNameFor(key)));
  }

  /** Whether `key` is new. Of several callers at once, it is for one. Where nothing can be kept, all is new. */
  learn(key: string): boolean {
    if (this.knows(key)) return false;
    try {
      makeFolder(join(this.#folder, "known"));
      closeSync(openSync(join(this.#folder, "known", quickNameFor(key)), "wx"));
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      if (isReadOnly(error)) return true;
      throw error;
    }
  }

  /** Whether `key` was known. */
  forget(key: string): boolean {
    return this.knows(key) && this.#remove(join("known", quickNameFor(key)));
  }

  read = (name: string): string | undefined => readText(join(this.#folder, name));

  write(name: string, text: string): void {
    isAllowed(() => replaceFile(join(this.#folder, name), text, { fsync: false }));
  }

  /** Takes the first `most` texts out of a folder, in the order of their names. Each goes to one caller. */
  take(folder: string, most: number): string[] {
    const names = entriesOf(join(this.#folder, folder)).flatMap(({ name }) =>
      name.endsWith(".tmp") ? [] : join(folder, name),
    );
    return names
      .sort()
      .slice(0, most)
      .flatMap((name) => {
        const text = this.read(name);
        return text && this.#remove(name) ? text : [];
      });
  }

  #remove(name: string): boolean {
    return ifPresent(() => isAllowed(() => unlinkSync(join(this.#folder, name)))) ?? false;
  }
}

export const forgetOldAgents = ({ gitDir }: CheckoutLocation): void => removeOlderThan(KEPT, ownPath(gitDir, "agents"));
