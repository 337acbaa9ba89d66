import { unique } from "../core/collections.ts";
import { progress } from "../core/progress.ts";
import { count, quoted } from "../core/text.ts";
import type { PullRequest } from "../forge/listing.ts";
import { isSetUp, listPullRequests, type PullRequestListing } from "../forge/pull-requests.ts";
import { configValue, remotesIn } from "../git/config.ts";
import { neutralEnvironment } from "../git/run.ts";
import { numbersClaimedIn } from "./citations.ts";
import { documentsIn, isPlaceholder } from "./documents.ts";
import type { Shelf } from "./shelf.ts";
import type { Sighted, Source } from "./sources.ts";

export function askForge({ repo, clone, base }: Shelf): Promise<PullRequestListing> {
  progress("asking for open pull requests");
  const ofBase = base?.branch?.remote ?? configValue(clone.config, `branch.${base?.branch?.short}.remote`);
  const remotes = unique([ofBase, clone.remote, ...remotesIn(clone.config)]);
  const remoteUrls = remotes.flatMap((remote) => clone.config.get(`remote.${remote}.url`)?.[0] ?? []);
  return listPullRequests({ cwd: repo.root, env: neutralEnvironment(), remoteUrls });
}

/** A fork's branch may have any name, so there only the commit shows whose it is. */
function isOwn({ branch, isFork, headCommit }: PullRequest, { clone }: Shelf): boolean {
  const own = clone.here?.branch;
  if (own === undefined) return headCommit !== undefined && headCommit === clone.here?.commit;
  return (
    branch === own && (!isFork || clone.branches.some(({ short, commit }) => short === own && commit === headCommit))
  );
}

/** The numbers in the added files, titles and branch names of other people's pull requests. Bodies only cite. */
export function pullRequestSource(shelf: Shelf, listing: PullRequestListing, highestFile: number): Source {
  if (!listing.reached)
    return {
      name: "pull requests",
      claims: [],
      extent: "",
      gap: listing.reason,
      isReached: false,
      isAbsent: !isSetUp(listing),
    };
  const { sequence, here, inBase } = shelf;
  const written = [...here, ...inBase];
  const stems = new Set(written.map(({ stem }) => stem));
  const claims = listing.pullRequests.flatMap((pullRequest): Sighted[] => {
    if (isOwn(pullRequest, shelf)) return [];
    const { label, title, branch, addedPaths } = pullRequest;
    const holder = `pull request ${label} ${quoted(title, 60)}`;
    const files = documentsIn(sequence, addedPaths)
      .filter((document) => !isPlaceholder(document) && !stems.has(document.stem))
      .map((document) => ({
        number: document.number,
        value: document.value,
        holder,
        path: document.path,
        name: document,
      }));
    const spoken =
      sequence.kind === "adr" ? [title, branch].flatMap((text) => numbersClaimedIn(text, written, highestFile)) : [];
    return [...files, ...spoken.map((value) => ({ number: String(value), value, holder }))];
  });
  return {
    name: "pull requests",
    claims,
    extent: count(listing.pullRequests.length, "pull request"),
    gap: listing.incomplete,
    isReached: true,
  };
}
