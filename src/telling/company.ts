// Who else is in an agent's checkout, or was given its issue?

import { readAssignments } from "../board/assignments.ts";
import { originOf, recencyIn } from "../board/entries.ts";
import type { Fact } from "../core/fact.ts";
import { warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ago } from "../core/time.ts";
import type { Clone } from "../holders/clone.ts";
import type { Project } from "../project/project.ts";
import { issuesIn, issuesInBranch } from "../similar/text/issues.ts";
import { activeSessionsIn } from "../tasks/session/sessions.ts";
import { ownTaskIfAny } from "../tasks/task/record.ts";
import type { Listener } from "./memory.ts";

type Who = Pick<Listener, "session">;

/** The other sessions that are open in this checkout. */
export const companyOf = ({ session }: Who, project: Project) =>
  activeSessionsIn(project.repo, recencyIn(project)).filter(({ agent }) => agent !== session);

export const companyFacts = (who: Who, project: Project): Fact[] =>
  companyOf(who, project).map(({ id, activeAt }) => ({
    ...warn(
      "session",
      id,
      `another agent's session is open in this checkout (active ${ago(activeAt)}), so you share its files, index and branch`,
      "stage only your own files and do not switch, stash or reset; or move to your own: git worktree add",
    ),
    group: "company",
  }));

/** One fact with "likely the same work", which `similar` may find of the same holder. */
export const sameWorkKey = (holder: string): string => `similar ${holder}`;

/** The other agents that were prompted with an issue of this one's prompts, task or branch. */
export function issueFacts({ session }: Who, clone: Clone): Fact[] {
  const { repo, listing, policy, baseIfAny: base } = clone;
  const assignments = policy.guard.similar === "off" ? [] : readAssignments(clone);
  const others = assignments.filter(({ agent }) => agent !== session);
  if (others.length === 0) return [];
  const prompted = assignments.flatMap(({ agent, issues }) => (agent === session ? issues : []));
  const ofCheckout = [...issuesInBranch(listing.here?.branch ?? ""), ...issuesIn(ownTaskIfAny(repo.root)?.title ?? "")];
  return others.flatMap((other) => {
    const { agent, checkout, branch, activeAt } = other;
    const isHere = checkout === repo.root;
    // Here, one that has left is this agent's predecessor, and the branch is as much the other's.
    if (isHere && !companyOf({ session }, clone).some((each) => each.agent === agent)) return [];
    const shared = other.issues.filter((issue) => prompted.includes(issue) || (!isHere && ofCheckout.includes(issue)));
    if (shared.length === 0) return [];
    const message = `an agent there was given ${shared.join(" and ")} too (active ${ago(activeAt)}), so this is likely the same work`;
    const look = `git -C ${shellWord(checkout)} ${base ? `diff --merge-base ${shellWord(base.name)}` : "status"}`;
    const remedy = `see how far it is (${look}), then build on it, or ask the user who goes on`;
    return {
      ...warn("similar", originOf(other), message, remedy),
      keys: [sameWorkKey(isHere ? agent : (branch ?? checkout))],
    };
  });
}
