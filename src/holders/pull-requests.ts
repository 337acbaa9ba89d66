import { unique } from "../core/collections.ts";
import { progress } from "../core/progress.ts";
import type { PullRequest } from "../forge/listing.ts";
import { listPullRequests, type PullRequestListing } from "../forge/pull-requests.ts";
import { configValue, remotesIn } from "../git/config.ts";
import { neutralEnvironment } from "../git/run.ts";
import type { Clone } from "./clone.ts";
import type { Listing } from "./listing.ts";

export function askForge({ repo, listing, baseIfAny: base }: Clone): Promise<PullRequestListing> {
  progress("asking for open pull requests");
  const { config } = listing;
  const ofBase = base?.branch?.remote ?? configValue(config, `branch.${base?.branch?.short}.remote`);
  const remotes = unique([ofBase, listing.remote, ...remotesIn(config)]);
  const remoteUrls = remotes.flatMap((remote) => config.get(`remote.${remote}.url`)?.[0] ?? []);
  return listPullRequests({ cwd: repo.root, env: neutralEnvironment(), remoteUrls });
}

/** A fork's branch may have any name, so there only the commit shows whose it is. */
export function isPullRequestOf(
  { branch, isFork, headCommit }: PullRequest,
  own: { branch?: string | undefined; commit?: string | undefined },
  { branches }: Listing,
): boolean {
  if (own.branch === undefined) return headCommit !== undefined && headCommit === own.commit;
  const isAtItsCommit = () => branches.some(({ short, commit }) => short === branch && commit === headCommit);
  return branch === own.branch && (!isFork || isAtItsCommit());
}
