import { uniqueBy } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { shellWord } from "../core/text.ts";
import { resolveCommit, shortRefName } from "../git/refs.ts";
import type { Place } from "../git/run.ts";
import type { Branch, Listing } from "./listing.ts";

export interface Base {
  /** As reports name it: "origin/main". */
  name: string;
  commit: string;
  /** Undefined when it was given as a tag or a commit. */
  branch: Branch | undefined;
}

export function firstBranch({ refs, branches }: Listing, names: readonly string[]): Base | undefined {
  const wanted = new Set(names);
  const known = new Map(refs.filter(({ name }) => wanted.has(name)).map(({ name, target }) => [name, target ?? name]));
  for (const target of names.flatMap((name) => known.get(name) ?? [])) {
    const branch = branches.find(({ name }) => name === target);
    if (branch) return { name: shortRefName(branch.name), commit: branch.commit, branch };
  }
  return undefined;
}

const CONVENTIONAL = ["main", "master", "trunk", "develop"];

/** The refs that may be a remote's default branch, the likeliest first. */
export const defaultsOn = (remote: string | undefined): string[] =>
  ["HEAD", ...CONVENTIONAL].map((branch) => `refs/remotes/${remote}/${branch}`);

/** The base of that name; with no name, the branch that the repository itself calls its trunk. */
export async function baseNamed(place: Place, listing: Listing, name: string | undefined): Promise<Base | undefined> {
  if (!name) {
    const locals = CONVENTIONAL.map((branch) => `refs/heads/${branch}`);
    return firstBranch(listing, [...defaultsOn(listing.remote), ...locals]);
  }
  const exact = firstBranch(listing, [name, `refs/heads/${name}`, `refs/remotes/${name}`, `refs/remotes/${name}/HEAD`]);
  if (exact) return exact;
  const commit = await resolveCommit(place, name);
  // A CI checkout has "develop" only as origin/develop.
  return commit
    ? { name, commit, branch: undefined }
    : firstBranch(listing, [`refs/remotes/${listing.remote}/${name}`]);
}

const MAINLINE = /^(main|master|trunk)$/;
const DEVELOPMENT = /^dev(elop(ment)?)?$/;

/** Beside a release or an epic branch: the policy's base and the default branch, where all work ends up. */
export async function trunksBeside(place: Place, listing: Listing, base: Base, ofPolicy: string | undefined) {
  const [ofWork, usual] = await Promise.all([
    ofPolicy ? baseNamed(place, listing, ofPolicy) : undefined,
    baseNamed(place, listing, undefined),
  ]);
  // The HEAD of a remote that is somebody's checkout is whatever they are working on.
  const isAccident = MAINLINE.test(base.branch?.short ?? "") && !DEVELOPMENT.test(usual?.branch?.short ?? "");
  const named = isAccident ? [ofWork] : [ofWork, usual];
  const others = named.filter((each): each is Base => !!each?.branch && each.branch.short !== base.branch?.short);
  return uniqueBy(others, ({ branch }) => branch?.short);
}

export function missingBase(name: string | undefined, remote: string | undefined): Error {
  const fetch = remote ? `${fetchAllCommand(remote)}, or ` : "";
  if (name)
    return unmeasured(
      "base",
      shortRefName(name),
      "does not resolve",
      `${fetch}name another with --base REF or the policy's base`,
    );
  const message = `is unknown: no remote has a HEAD, and no branch is named ${CONVENTIONAL.join(", ")}`;
  return unmeasured(
    "base",
    "the base branch",
    message,
    `${remote ? fetch : "commit on main, or "}name it with --base REF or the policy's base`,
  );
}

export const fetchAllCommand = (remote: string): string =>
  `git fetch ${shellWord(remote)} ${shellWord(`+refs/heads/*:refs/remotes/${remote}/*`)}`;
