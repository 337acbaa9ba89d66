// Who is at work: each branch with its checkout, its board entries and its pull request as one effort.

import type { Assignment } from "../../board/assignments.ts";
import type { Peer } from "../../board/entries.ts";
import { groupBy, unique, uniqueBy } from "../../core/collections.ts";
import { excerpt } from "../../core/text.ts";
import type { PullRequest } from "../../forge/listing.ts";
import type { Clone } from "../../holders/clone.ts";
import type { Filter } from "../../holders/filter.ts";
import { baseHolder, type Holder, isCopyApart } from "../../holders/holder.ts";
import type { Effort } from "../effort.ts";

export interface Company {
  holders: readonly Holder[];
  peers: readonly Peer[];
  pullRequests: readonly PullRequest[];
  assignments?: readonly Assignment[];
}

/** The base's own name says nothing of the work that is done on it. */
export const tellingBranch = ({ base }: Clone, branch: string | null | undefined): string | undefined =>
  branch && branch !== base.branch?.short ? branch : undefined;

export function effortsAmong(clone: Clone, company: Company, { isIn }: Filter): Effort[] {
  const { holders, peers, pullRequests, assignments = [] } = company;
  const named = groupBy(
    holders.filter((holder) => !isCopyApart(holder)),
    ({ name }) => name,
  );
  const ofHolders = [...named.values()].flatMap((twins) =>
    twins.slice(0, 1).map(
      (holder): Effort => ({
        kind: holder.checkout ? "checkout" : "branch",
        name: holder.name,
        holder,
        tips: unique(twins.flatMap(({ commit }) => commit ?? [])),
        checkout: holder.checkout?.gitDir ? holder.checkout : undefined,
        branch: tellingBranch(clone, holder.branch),
        intents: [],
        scope: [],
      }),
    ),
  );
  const byKey = new Map<string | undefined, Effort>();
  for (const effort of ofHolders.toReversed()) {
    for (const key of [effort.branch, effort.checkout && `checkout ${effort.checkout.root}`, ...effort.tips])
      byKey.set(key, effort);
  }
  byKey.delete(undefined);

  for (const { checkout, issues } of assignments) {
    const home = byKey.get(`checkout ${checkout}`);
    if (home) home.intents = [...home.intents, ...issues];
  }
  const others: Effort[] = [];
  for (const peer of peers) {
    const { checkout, name, intent, scope, machine } = peer.entry;
    const branch = tellingBranch(clone, peer.entry.branch);
    const home = byKey.get(peer.file ? `checkout ${checkout}` : branch);
    if (home) Object.assign(home, { intents: [...home.intents, intent], scope: [...home.scope, ...scope] });
    else {
      // Another agent in the head's checkout is on the head's branch.
      const called = excerpt(name ?? (peer.file ? peer.entry.agent : (peer.entry.branch ?? checkout)));
      const where = machine ? ` on ${excerpt(machine)}` : "";
      others.push({
        kind: "board",
        name: called + where,
        peer,
        tips: [],
        branch: peer.file ? undefined : branch,
        intents: [intent],
        scope,
      });
    }
  }
  for (const pullRequest of pullRequests) {
    const { label, title, isFork, headCommit } = pullRequest;
    const branch = tellingBranch(clone, pullRequest.branch);
    const home = (isFork ? undefined : byKey.get(branch)) ?? byKey.get(headCommit);
    if (home) Object.assign(home, { intents: [...home.intents, title], pullRequest });
    else others.push({ kind: "pull request", name: label, pullRequest, tips: [], branch, intents: [title], scope: [] });
  }
  // One commit under several names is one piece of work.
  const distinct = uniqueBy(ofHolders.filter(isIn), (effort) =>
    effort.checkout || effort.intents.length > 0 ? effort : effort.tips.join(),
  );
  return [...distinct, ...others.filter(isIn)];
}

export const gainOf = ({ base }: Clone, commit: string, parents: readonly string[]): Effort => ({
  kind: "base",
  name: base.name,
  holder: baseHolder(base),
  tips: [],
  gain: commit,
  standsOn: parents,
  intents: [],
  scope: [],
});
