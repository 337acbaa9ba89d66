// The numbers that are only spoken for: by an open pull request, or in an announced intent.

import { unique } from "../core/collections.ts";
import { isDated } from "../core/numbered-name.ts";
import { progress } from "../core/progress.ts";
import { count, quoted } from "../core/text.ts";
import type { PullRequest } from "../forge/listing.ts";
import { isSetUp, listPullRequests, type PullRequestListing } from "../forge/pull-requests.ts";
import { configValue, remotesIn } from "../git/config.ts";
import { neutralEnvironment } from "../git/run.ts";
import type { Clone } from "../holders/clone.ts";
import type { Listing } from "../holders/listing.ts";
import type { Claim, Source } from "./claims.ts";
import { documentsIn, isPlaceholder } from "./documents.ts";
import type { OpenSequence } from "./folders.ts";

const CITATION = /(?<![a-z\d])adrs?[\s#_:/.-]{0,3}(\d{1,8})(?!\d)/gi;

/** The decisions that a title, a branch name or an intent speaks of: "ADR 0063", "adr#63" and "x-adr-0063-y" are all 63. */
export function numbersCitedIn(text: string): number[] {
  const citations = [...text.matchAll(CITATION)].filter(
    (match) => !isDated(text.slice(match.index + match[0].length - (match[1]?.length ?? 0))),
  );
  return unique(citations.map((match) => Number(match[1])));
}

const FARTHEST_CLAIM = 1000;

/** Those of them that claim a number: not one whose document is already written, nor one far beyond every file. */
export const numbersClaimedIn = (text: string, written: readonly { value: number }[], highestFile: number): number[] =>
  numbersCitedIn(text).filter(
    (cited) =>
      cited > 0 &&
      cited !== 9999 &&
      cited <= highestFile + FARTHEST_CLAIM &&
      !written.some(({ value }) => value === cited),
  );

export function askForge({ repo, listing, baseIfAny: base }: Clone): Promise<PullRequestListing> {
  progress("asking for open pull requests");
  const { config } = listing;
  const ofBase = base?.branch?.remote ?? configValue(config, `branch.${base?.branch?.short}.remote`);
  const remotes = unique([ofBase, listing.remote, ...remotesIn(config)]);
  const remoteUrls = remotes.flatMap((remote) => config.get(`remote.${remote}.url`)?.[0] ?? []);
  return listPullRequests({ cwd: repo.root, env: neutralEnvironment(), remoteUrls });
}

/** A fork's branch may have any name, so there only the commit shows whose it is. */
function isOwn({ branch, isFork, headCommit }: PullRequest, { here, branches }: Listing): boolean {
  const own = here?.branch;
  if (own === undefined) return headCommit !== undefined && headCommit === here?.commit;
  return branch === own && (!isFork || branches.some(({ short, commit }) => short === own && commit === headCommit));
}

/** The numbers in the added files, titles and branch names of other people's pull requests. Bodies only cite. */
export function pullRequestSource(
  clone: Clone,
  sequence: OpenSequence,
  answer: PullRequestListing | undefined,
  highestFile: number,
): Source {
  const unreached = { name: "pull requests" as const, claims: [], extent: "", isReached: false };
  if (!answer) return { ...unreached, extent: "offline", gap: "skipped while offline" };
  if (!answer.reached) return { ...unreached, gap: answer.reason, isAbsent: !isSetUp(answer) };

  const written = [...sequence.here, ...sequence.inBase];
  const stems = new Set(written.map(({ stem }) => stem));
  const claims = answer.pullRequests.flatMap((pullRequest): Claim[] => {
    if (isOwn(pullRequest, clone.listing)) return [];
    const { label, title, branch, addedPaths } = pullRequest;
    const proposed = { state: "proposed" as const, holder: `pull request ${label} ${quoted(title, 60)}` };
    const files = documentsIn(sequence, addedPaths)
      .filter((document) => !isPlaceholder(document) && !stems.has(document.stem))
      .map((name) => ({ ...proposed, number: name.number, value: name.value, path: name.path, name }));
    const spoken =
      sequence.kind === "adr" ? [title, branch].flatMap((text) => numbersClaimedIn(text, written, highestFile)) : [];
    return [...files, ...spoken.map((value) => ({ ...proposed, number: String(value), value }))];
  });
  const extent = count(answer.pullRequests.length, "pull request");
  return { name: "pull requests", claims, extent, gap: answer.incomplete, isReached: true };
}
