import { join } from "node:path";
import { entryOf } from "../core/collections.ts";
import { shellWord } from "../core/text.ts";
import { type Checkout, stoppedOperationIn } from "../git/checkouts.ts";
import { isAway, typedPath } from "../git/typed-paths.ts";
import { exists } from "../system/read.ts";
import type { Clone } from "./clone.ts";
import { firstsIn } from "./firsts.ts";
import type { Head } from "./head.ts";
import type { Holder } from "./holder.ts";

/** Who is being told of a verdict, and where they stand. */
export interface Reader {
  /** An agent is about to write, and an author is one that has. An onlooker is none of the holders, and so not the one who must move. */
  role: "person" | "agent" | "author" | "pull request" | "onlooker";
  base: string;
  /** For a command that has to judge by the same base: nothing, or " --base …". */
  baseOption: string;
  /** A path as they would type it where they stand. */
  typed: (path: string) => string;
  /** What takes their shell to the head, before a command that changes it: nothing, or "cd … && ". */
  enter: string;
  /** How they run majordomus on the head. */
  program: string;
  /** A path as they would type it after either of those. */
  inside: (path: string) => string;
  /** Whether the head's checkout has something at a path. */
  isTaken: (path: string) => boolean;
  /** Whether a holder, or without one the head, is known to have had a new path before the others. */
  isFirst: (path: string, holder?: Holder) => boolean;
  /** The merge, rebase or pick that has stopped in the head's checkout. */
  stopped: string | undefined;
  verbose?: boolean | undefined;
}

/** Without a `head`, it is this checkout. */
export function readerOf(clone: Clone, role: Reader["role"] = "person", verbose?: boolean, head?: Head): Reader {
  const { repo, base, isBaseGiven } = clone;
  const { root, branch } = role === "pull request" ? {} : wayTo(clone, head);
  const enter = (root ? `cd ${shellWord(root)} && ` : "") + (branch ? `git switch ${shellWord(branch)} && ` : "");
  const checkout = head ? head.checkout : clone.listing.here;
  const gitDir = checkout?.gitDir;
  const firsts = new Map<Checkout | undefined, Set<string>>();
  return {
    role,
    base: base.name,
    baseOption: isBaseGiven ? ` --base ${shellWord(base.name)}` : "",
    typed: (path) => typedPath(repo, path),
    enter,
    program: root && !branch ? `majordomus --repo ${shellWord(root)}` : `${enter}majordomus`,
    inside: (path) => typedPath(root ? { ...repo, cwd: repo.root } : repo, path),
    isTaken: (path) => exists(join(head?.root ?? repo.root, path)),
    isFirst(path, holder) {
      const where = holder ? holder.checkout : checkout;
      return entryOf(firsts, where, () => firstsIn(where)).has(path);
    },
    stopped: gitDir && stoppedOperationIn(gitDir),
    verbose,
  };
}

/** The checkout that the reader has to go to, and the branch that they have to switch to. */
function wayTo({ repo, listing }: Clone, head: Head | undefined): { root?: string; branch?: string } {
  const other = head?.checkout === listing.here ? undefined : head;
  const home =
    other?.checkout ?? listing.checkouts.find(({ branch, gitDir }) => gitDir && branch && branch === other?.branch);
  if (home) return { root: home.root };
  const isOutside = repo.hasCheckout && isAway(repo);
  return { ...(isOutside && { root: repo.root }), ...(other?.branch && { branch: other.branch }) };
}
