import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { type Problem, tolerating } from "../core/problem.ts";
import { type Checkout, listCheckouts } from "../git/checkouts.ts";
import { type Config, configValue, readConfig, remotesIn } from "../git/config.ts";
import { type Position, positionOf } from "../git/position.ts";
import { type Ref, readRefs } from "../git/refs.ts";
import type { Located, Repository } from "../git/repository.ts";
import { CacheTable } from "../system/cache.ts";
import { exists } from "../system/read.ts";

/** What git lists of a clone without reading any history. */
export interface Listing {
  config: Config;
  refs: readonly Ref[];
  branches: readonly Branch[];
  /** The default remote. */
  remote: string | undefined;
  checkouts: readonly Checkout[];
  /** Undefined in a bare repository. */
  here: Checkout | undefined;
  /** Why no ref or checkout is listed. A task or the board can do without them. */
  failure: Problem | undefined;
}

export async function readListing(repo: Located): Promise<Listing> {
  const [{ refs, checkouts, failure }, config] = await Promise.all([
    tolerating(
      async () => {
        const prefixes = ["refs/heads", "refs/remotes", "refs/replace"];
        const [refs, checkouts] = await Promise.all([readRefs(repo, prefixes), listCheckouts(repo)]);
        return { refs, checkouts, failure: undefined };
      },
      (failure) => ({ refs: [], checkouts: [] as Checkout[], failure }),
    ),
    readConfig(repo),
  ]);
  const branches = branchesAmong(refs, config);
  const remote = defaultRemoteIn(
    config,
    branches.map((branch) => branch.remote),
  );
  const here = checkouts.find(({ root }) => root === repo.root);
  return { config, refs, branches, remote, checkouts, here, failure };
}

/** A table of the cache for what follows from object ids. Under a replace ref or a graft, nothing does. */
export function cachedByIds<Value>(
  repo: Repository,
  { refs }: Listing,
  name: string,
  choice: { carries?: number } = {},
): CacheTable<Value> {
  const isOff = refs.some(isReplacement) || exists(join(repo.commonDir, "info/grafts"));
  return new CacheTable(repo, name, { ...choice, isOff });
}

const isReplacement = ({ name }: Ref): boolean => name.startsWith("refs/replace/");

/** `others` are remotes that have branches here, and no configuration. */
function defaultRemoteIn(config: Config, others: readonly (string | undefined)[]): string | undefined {
  const remotes = unique([...remotesIn(config), ...others]).filter(Boolean);
  const preferred = [configValue(config, "checkout.defaultremote"), "origin", "upstream"];
  return preferred.find((name) => name && remotes.includes(name)) ?? remotes[0];
}

export interface Branch extends Pick<Ref, "name" | "commit"> {
  /** Without its remote: "main" for refs/remotes/origin/main. */
  short: string;
  /** Undefined for a local branch. */
  remote: string | undefined;
}

/** What a forge makes for itself out of other branches: a pull request's merge commit, a merge queue's candidate. */
const FORGE_COPIES = /^refs\/remotes\/(pull\/\d+\/(head|merge)$|[^/]+\/gh-readonly-queue\/)/;

function branchesAmong(refs: readonly Ref[], config: Config): Branch[] {
  // A remote's name may hold a slash, so the longest one that fits is it.
  const remotes = remotesIn(config).sort((one, other) => other.length - one.length);
  const branches: Branch[] = [];
  for (const ref of refs) {
    const { name, commit } = ref;
    if (ref.target || !ref.isCommit || isReplacement(ref) || FORGE_COPIES.test(name)) continue;
    const isLocal = name.startsWith("refs/heads/");
    const path = name.slice(isLocal ? "refs/heads/".length : "refs/remotes/".length);
    const remote = isLocal ? undefined : (remotes.find((known) => path.startsWith(`${known}/`)) ?? path.split("/")[0]);
    const short = (remote && path.slice(remote.length + 1)) || path;
    if (short !== "HEAD") branches.push({ name, commit, short, remote });
  }
  return branches;
}

/** The name of each local branch, also of one that is checked out and has no commit yet. */
export const localBranchesIn = ({ branches, checkouts }: Listing): string[] =>
  unique([
    ...branches.flatMap(({ remote, short }) => (remote ? [] : short)),
    ...checkouts.flatMap(({ branch }) => branch ?? []),
  ]);

/** Where this checkout stands. Git is asked again only where the listing does not say. */
export const positionIn = async (repo: Repository, { here }: Listing): Promise<Position> =>
  here ? { branch: here.branch ?? null, head: here.commit ?? null } : positionOf(repo);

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
