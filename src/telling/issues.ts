// Which other agents were given this one's issue?

import { contestsIn } from "../board/acceptances.ts";
import { assign, isAssigned, placeAssignment, readAssignments } from "../board/assignments.ts";
import { originOf } from "../board/entries.ts";
import type { Fact } from "../core/fact.ts";
import { ifPossible } from "../core/problem.ts";
import { warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ago } from "../core/time.ts";
import { addressOf } from "../forge/pull-requests.ts";
import { configValue, remotesIn } from "../git/config.ts";
import type { Clone } from "../holders/clone.ts";
import { tellingBranch } from "../similar/read/efforts.ts";
import { issuesGivenIn } from "../similar/text/given.ts";
import { issuesIn, issuesInBranch } from "../similar/text/issues.ts";
import { ownTaskIfAny } from "../tasks/task/record.ts";
import { companyOf } from "./company.ts";
import type { Listener } from "./memory.ts";
import type { Visit } from "./visit.ts";

/** The issues that a prompt gives. They are kept for the next agent, unless they are a parent's to a sub-agent. */
export function keepIssuesOf(
  prompt: string,
  { checkout, agent, session }: Visit,
  { listing, policy }: Clone,
): string[] {
  if (policy.guard.similar === "off") return [];
  const repositories = remotesIn(listing.config).flatMap((remote) => {
    const url = configValue(listing.config, `remote.${remote}.url`) ?? "";
    return addressOf(url)?.path.toLowerCase().split("/").at(-1) || [];
  });
  const issues = issuesGivenIn(prompt, repositories);
  if (agent === session) ifPossible(() => assign(checkout, agent, issues));
  return issues;
}

/** An agent's issues are where it writes, which need not be where it stands. */
export async function takeIssuesAlong(visit: Visit): Promise<void> {
  const { checkout, agent, session } = visit;
  if (agent !== session || !ifPossible(() => isAssigned(checkout, agent))) return;
  const clone = await visit.clone();
  ifPossible(() => placeAssignment(checkout, agent, tellingBranch(clone, clone.listing.here?.branch)));
}

/** One fact with "likely the same work", which `similar` may find of the same holder. */
export const sameWorkKey = (holder: string): string => `similar ${holder}`;

/** The other agents that were prompted with an issue of this one's prompts, task or branch. */
export function issueFacts({ session }: Pick<Listener, "session">, clone: Clone): Fact[] {
  const { repo, listing, policy, baseIfAny: base } = clone;
  const assignments = policy.guard.similar === "off" ? [] : readAssignments(clone);
  const others = assignments.filter(({ agent }) => agent !== session);
  if (others.length === 0) return [];
  const { between } = contestsIn(repo);
  const prompted = assignments.flatMap(({ agent, issues }) => (agent === session ? issues : []));
  const ofCheckout = [...issuesInBranch(listing.here?.branch ?? ""), ...issuesIn(ownTaskIfAny(repo.root)?.title ?? "")];
  return others.flatMap((other) => {
    const { agent, checkout, branch, activeAt } = other;
    const isHere = checkout === repo.root;
    // Here, one that has left is this agent's predecessor, and the branch is as much the other's.
    if (isHere && !companyOf({ session }, clone).some((each) => each.agent === agent)) return [];
    const shared = other.issues.filter((issue) => prompted.includes(issue) || (!isHere && ofCheckout.includes(issue)));
    if (shared.length === 0 || between(listing.here?.branch, branch)) return [];
    const message = `${isHere ? "another agent in your checkout" : "an agent there"} was given ${shared.join(" and ")} too (active ${ago(activeAt)}), so this is likely the same work`;
    const look = `git -C ${shellWord(checkout)} ${base ? `diff --merge-base ${shellWord(base.name)}` : "status"}`;
    const remedy = `see how far it is (${look}), then build on it, or ask the user who goes on`;
    return {
      ...warn("similar", originOf(other), message, remedy),
      keys: [sameWorkKey(isHere ? agent : (branch ?? checkout))],
    };
  });
}
