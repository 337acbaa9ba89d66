import { once } from "../core/collections.ts";
import type { Clone } from "./clone.ts";
import { type Head, type HeadChoice, resolveHead } from "./head.ts";
import { branchHolder, type Holder } from "./holder.ts";
import { type Branch, isCopyOf } from "./listing.ts";

/** The clone, seen from one head. */
export interface View {
  clone: Clone;
  head: Head;
  /** Every branch and checkout that is neither the base nor the head's own. */
  holders(): Holder[];
}

export async function viewFrom(clone: Clone, choice: HeadChoice = {}): Promise<View> {
  clone.requireBase();
  return viewOf(clone, await resolveHead(clone, choice));
}

export const viewOf = (clone: Clone, head: Head): View => ({
  clone,
  head,
  holders: once(() => othersThan(clone, head)),
});

function othersThan(clone: Clone, head: Head): Holder[] {
  const { branches, config } = clone.listing;
  const { branch: own, ref: ownRef, commits } = head;
  const isOwnCopy = (branch: Branch) => own !== undefined && isCopyOf(branch, own, config);
  const isOwn = ({ checkout, ref }: Holder) =>
    checkout ? checkout === head.checkout || (own !== undefined && checkout.branch === own) : ref && isOwnCopy(ref);
  // Someone else may have pushed to the head's own remote copy.
  const movedCopies = branches
    .filter((branch) => branch.remote && isOwnCopy(branch) && branch !== clone.base.branch)
    .flatMap((branch) =>
      ownRef && !commits.includes(branch.commit) ? { ...branchHolder(branch), copyOf: { ref: ownRef, commits } } : [],
    );
  return [...clone.holders().filter((holder) => !isOwn(holder)), ...movedCopies];
}
