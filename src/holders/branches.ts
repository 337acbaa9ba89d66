import { type Config, configValue, remotesIn } from "../git/config.ts";
import type { Ref } from "../git/refs.ts";

export interface Branch extends Ref {
  /** Without its remote: "main" for refs/remotes/origin/main. */
  short: string;
  /** Undefined for a local branch. */
  remote: string | undefined;
}

/** What a forge makes for itself out of other branches: a pull request's merge commit, a merge queue's candidate. */
const FORGE_COPIES = /^refs\/remotes\/(pull\/\d+\/(head|merge)$|[^/]+\/gh-readonly-queue\/)/;

export function branchesAmong(refs: readonly Ref[], config: Config): Branch[] {
  // A remote's name may hold a slash, so the longest one that fits is it.
  const remotes = remotesIn(config).sort((one, other) => other.length - one.length);
  const branches: Branch[] = [];
  for (const { name, commit, tree, time, target } of refs) {
    if (target || FORGE_COPIES.test(name)) continue;
    const isLocal = name.startsWith("refs/heads/");
    const path = name.slice(isLocal ? "refs/heads/".length : "refs/remotes/".length);
    const remote = isLocal ? undefined : (remotes.find((known) => path.startsWith(`${known}/`)) ?? path.split("/")[0]);
    const short = (remote && path.slice(remote.length + 1)) || path;
    if (short !== "HEAD") branches.push({ name, commit, tree, time, target, short, remote });
  }
  return branches;
}

/** A branch's name without its remote, from any spelling of it. Any other text stays as it is. */
export const shortNameOf = (branches: readonly Branch[], name: string): string =>
  branches.find((each) => each.name === name || each.name === `refs/remotes/${name}`)?.short ?? name;

/** Whether `branch` is the local branch `local`, or its copy on a remote. One that it merely tracks is neither. */
export function isCopyOf(branch: Branch, local: string, config: Config): boolean {
  if (branch.short !== local) return false;
  const tracksItsCopy = configValue(config, `branch.${local}.merge`) === `refs/heads/${local}`;
  // Once git knows where the copy is, a branch of that name on another remote is someone else's.
  const homes = [`branch.${local}.remote`, `branch.${local}.pushremote`, "remote.pushdefault"];
  return !branch.remote || !tracksItsCopy || homes.some((key) => configValue(config, key) === branch.remote);
}

/** Whether the remote is set up to fetch only named branches, as `git clone --single-branch` leaves it. */
export function fetchesOneBranch(remote: string, config: Config): boolean {
  const refspecs = config.get(`remote.${remote}.fetch`) ?? [];
  return refspecs.length > 0 && !refspecs.some((refspec) => /^\+?refs\/(heads\/)?\*:/.test(refspec));
}
