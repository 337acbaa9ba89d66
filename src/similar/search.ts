// The two questions that callers ask: who else is doing this, and which efforts are doing the same as each other?

import { contestsIn } from "../board/acceptances.ts";
import { readAssignments } from "../board/assignments.ts";
import { readBoard } from "../board/board.ts";
import type { Entry } from "../board/formats.ts";
import { uniqueBy } from "../core/collections.ts";
import { DAY } from "../core/time.ts";
import type { PullRequest } from "../forge/listing.ts";
import { listCommits, without } from "../git/commits.ts";
import type { Clone } from "../holders/clone.ts";
import { filterOf, type PathOptions } from "../holders/filter.ts";
import { localRefOf } from "../holders/holder.ts";
import { readOwnCopies } from "../holders/own-copies.ts";
import { isPullRequestOf } from "../holders/pull-requests.ts";
import type { View } from "../holders/view.ts";
import { type Comparison, compare } from "./compare.ts";
import type { Effort } from "./effort.ts";
import type { Match } from "./match.ts";
import { effortsAmong, gainOf, tellingBranch } from "./read/efforts.ts";

export interface Search extends PathOptions {
  /** An intent to compare, in place of the head's work. */
  text?: string | undefined;
  /** Its parts, where it is longer than a title. Any one of them may be what another's title says. */
  sentences?: readonly string[] | undefined;
  /** The title of this checkout's task. */
  task?: string | undefined;
  /** Whose board entries are the head's own. */
  caller?: Partial<Pick<Entry, "agent" | "name" | "task">> | undefined;
  pullRequests?: readonly PullRequest[] | undefined;
}

/** Of the base's commits that the head lacks, newest first. */
export const MOST_GAINS = 500;
const RECENT_DAYS = 30;

export async function matchesFor(view: View, search: Search) {
  const { clone, head } = view;
  const { text, task, caller, ci, pullRequests = [] } = search;
  const filter = filterOf(clone, search);
  const board = ci ? undefined : readBoard(clone);
  const root = head.checkout?.root;
  const others = new Set(root ? board?.othersThan({ ...caller, checkout: root }) : board?.live);
  const isOnOwnBranch = ({ branch, checkout }: Entry) =>
    checkout !== root && tellingBranch(clone, branch) && branch === head.branch;
  const peers = [...others].filter(({ entry }) => !isOnOwnBranch(entry));
  const own = (board?.live ?? [])
    .filter((peer) => !others.has(peer) || isOnOwnBranch(peer.entry))
    .map(({ entry }) => entry);

  const [lacked, graph] = await Promise.all([
    head.commits.length > 0 ? listCommits(clone.repo, [clone.base.commit, ...without(head.commits)]) : [],
    pullRequests.length > 0 ? clone.graph(head.commits) : undefined,
  ]);
  const history = graph?.commitsOf(head.commits);
  const isOwn = (pullRequest: PullRequest) =>
    isPullRequestOf(pullRequest, { branch: head.branch, commit: head.commits[0] }, clone.listing);
  const foreign = pullRequests.filter((each) => !isOwn(each) && !history?.has(each.headCommit ?? ""));
  const gains = lacked.filter(({ parents }) => parents.length < 2);

  // Only an intent is held against them: once there is work, an agent's sub-agents would be its own rivals.
  const assignments = text && !ci ? readAssignments(clone).filter(({ agent }) => agent !== caller?.agent) : [];

  const subject: Effort = text
    ? {
        kind: "head",
        name: head.name,
        tips: [],
        standsOn: head.commits,
        intents: search.sentences ?? [text],
        scope: [],
      }
    : {
        kind: "head",
        name: head.name,
        tips: head.commits,
        checkout: head.isCommitted ? undefined : head.checkout,
        branch: tellingBranch(clone, head.branch),
        intents: [
          ...new Set([
            ...(task && root ? [task] : []),
            ...own.map(({ intent }) => intent),
            ...pullRequests.filter(isOwn).map(({ title }) => title),
          ]),
        ],
        scope: own.flatMap(({ scope }) => scope),
      };
  const contests = ci ? undefined : contestsIn(clone.repo);
  const efforts = effortsAmong(clone, { holders: view.holders(), peers, pullRequests: foreign, assignments }, filter);
  const competing = new Set(efforts.filter(({ branch }) => contests?.between(head.branch, branch)));
  const comparison = await compare(clone, {
    efforts: [
      subject,
      ...efforts.filter((effort) => !competing.has(effort)),
      ...gains.slice(0, MOST_GAINS).map(({ id, parents }) => gainOf(clone, id, parents)),
    ],
    isSubject: (effort) => effort === subject,
    isOther: (effort) => effort !== subject,
    lacks: new Set(lacked.map(({ id }) => id)),
    quota: text ? { nearest: 12, newest: 6 } : { nearest: 24, newest: 16 },
    neighbours: 40,
    filter,
  });
  const matches = comparison.matches.get(subject);
  return {
    comparison,
    hasWork: matches !== undefined,
    // The base is one holder, so its lesser matches do not crowd out the rest.
    matches: uniqueBy(await withoutOwnCopies(view, matches?.filter(({ score }) => score > 0) ?? []), (match) =>
      match.isLikely ? match : match.theirs.effort.name,
    ),
    unreadGains: Math.max(0, gains.length - MOST_GAINS),
    competing: [...competing].map(({ name }) => name),
    damage: [...(board?.damage ?? []), ...(contests?.damage ?? [])],
  };
}

/** A backup from before an amendment is the same work, and the head's own. */
async function withoutOwnCopies({ clone, head }: View, matches: Match[]): Promise<Match[]> {
  if (!matches.some(({ isLikely }) => isLikely)) return matches;
  const isOwnCopy = await readOwnCopies(clone, [head]);
  const isOwn = ({ kind, holder, tips }: Effort) =>
    kind === "branch" && holder && tips.every((tip) => isOwnCopy(head, tip, localRefOf(holder)));
  return matches.filter(({ theirs }) => !isOwn(theirs.effort));
}

/** Every checkout, board entry and recent branch against the others; or only the pairs that involve a checkout. */
export async function matchesAmongAll(
  clone: Clone,
  search: Search & { ofCheckouts?: boolean },
): Promise<{ comparison: Comparison; matches: Match[] }> {
  const { ofCheckouts, pullRequests = [] } = search;
  const filter = filterOf(clone, search);
  const [graph, [newest]] = await Promise.all([
    clone.graph(clone.tips()),
    listCommits(clone.repo, [clone.base.commit], ["--max-count=1"]),
  ]);
  const since = (newest?.time ?? 0) - RECENT_DAYS * DAY;
  const isRecent = ({ checkout, intents, tips }: Effort) =>
    checkout || intents.length > 0 || tips.some((tip) => (graph.timeOf(tip) ?? 0) >= since);
  const comparison = await compare(clone, {
    efforts: effortsAmong(
      clone,
      { holders: clone.holders(), peers: readBoard(clone).live, pullRequests },
      filter,
    ).filter(isRecent),
    isSubject: ({ checkout }) => !ofCheckouts || checkout !== undefined,
    isOther: () => true,
    lacks: new Set(),
    quota: ofCheckouts ? { nearest: 24, newest: 16 } : { nearest: 500, newest: 100 },
    neighbours: 12,
    filter,
  });
  const { between } = contestsIn(clone.repo);
  const all = [...comparison.matches.values()]
    .flat()
    .filter(({ ours, theirs }) => !between(ours.effort.branch, theirs.effort.branch))
    .sort((one, other) => other.score - one.score);
  const positions = new Map(comparison.others.map((effort, index) => [effort, index]));
  const pairOf = ({ ours, theirs }: Match) =>
    [ours, theirs]
      .map(({ effort }) => positions.get(effort))
      .sort()
      .join();
  return { comparison, matches: uniqueBy(all, pairOf) };
}
