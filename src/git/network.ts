import { join } from "node:path";
import { unmeasured } from "../core/problem.ts";
import { progress } from "../core/progress.ts";
import type { Outcome } from "../system/process.ts";
import { entryAt } from "../system/read.ts";
import type { Repository } from "./repository.ts";
import { complaintIn, NO_HOOKS, type Place, tryGit } from "./run.ts";

const NEVER_ASK = { GIT_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" };

/** Git against a remote: with a deadline, without the user's hooks, and without a prompt of any kind. */
export const gitOnline = (place: Place, args: readonly string[], timeout: number, input?: string): Promise<Outcome> =>
  tryGit(place, [...NO_HOOKS, ...args], {
    timeout,
    mayBeKilled: true,
    env: NEVER_ASK,
    ...(input && { input }),
  });

export const whyUnreachable = ({ status, stderr }: Outcome): string =>
  status === "timed out" ? "it did not answer in time" : complaintIn(stderr);

const FETCH_TIMEOUT = 300_000;

export async function fetchEveryRemote(repo: Repository): Promise<void> {
  progress("fetching");
  const args = ["-c", "fetch.pruneTags=false", "fetch", "--all", "--prune", "--quiet", "--no-recurse-submodules"];
  const outcome = await gitOnline(repo, args, FETCH_TIMEOUT);
  if (outcome.code === 0) return;
  const remedy = "git fetch --all --prune, or leave out --fetch to judge what is already here";
  throw unmeasured("fetch", "git fetch", `failed: ${whyUnreachable(outcome)}`, remedy);
}

/** When any checkout last fetched, in milliseconds; 0 when none has since the clone. A failed fetch empties the file. */
export function lastFetchOf(gitDirs: readonly string[]): number {
  const records = gitDirs.map((gitDir) => entryAt(join(gitDir, "FETCH_HEAD")));
  return Math.max(0, ...records.map((record) => (record?.size ? record.mtimeMs : 0)));
}
