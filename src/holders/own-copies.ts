// A branch's earlier commits live on under other names. Only its reflog says that they are its own.

import { unique } from "../core/collections.ts";
import { readMadeCommits } from "../git/own-commits.ts";
import type { Clone } from "./clone.ts";

/** `ref` is its local branch, in full. */
type Maker = { ref: string | undefined };

/** Whether `maker` made `commit`, and a holder only keeps it. `keptOn` is that holder's local branch, if it has one. */
export type OwnCopyTest = (maker: Maker, commit: string | undefined, keptOn: string | undefined) => boolean;

export async function readOwnCopies({ repo, base, trunks }: Clone, makers: readonly Maker[]): Promise<OwnCopyTest> {
  // What is committed on the base's own branch and then pushed elsewhere has been handed over.
  const shared = [base, ...trunks].map(({ branch }) => `refs/heads/${branch?.short}`);
  const made = await readMadeCommits(
    repo,
    unique(makers.flatMap(({ ref }) => (ref && !shared.includes(ref) ? ref : []))),
  );
  return ({ ref }, commit, keptOn) => {
    const fate = made.get(ref ?? "")?.get(commit ?? "");
    // So has work that was moved to a local branch, and then reset away.
    return keptOn ? fate === "rewritten" : fate !== undefined;
  };
}
