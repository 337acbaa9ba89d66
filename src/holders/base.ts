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

function firstBranch({ refs, branches }: Listing, names: readonly string[]): Base | undefined {
  const wanted = new Set(names);
  const known = new Map(refs.filter(({ name }) => wanted.has(name)).map(({ name, target }) => [name, target ?? name]));
  for (const target of names.flatMap((name) => known.get(name) ?? [])) {
    const branch = branches.find(({ name }) => name === target);
    if (branch) return { name: shortRefName(branch.name), commit: branch.commit, branch };
  }
  return undefined;
}

const CONVENTIONAL = ["main", "master", "trunk", "develop"];

/** The base of that name; with no name, the branch that the repository itself calls its trunk. */
export async function baseNamed(place: Place, listing: Listing, name: string | undefined): Promise<Base | undefined> {
  const onRemote = (branch: string) => `refs/remotes/${listing.remote}/${branch}`;
  if (!name) {
    const locals = CONVENTIONAL.map((branch) => `refs/heads/${branch}`);
    return firstBranch(listing, [...["HEAD", ...CONVENTIONAL].map(onRemote), ...locals]);
  }
  const exact = firstBranch(listing, [name, `refs/heads/${name}`, `refs/remotes/${name}`, `refs/remotes/${name}/HEAD`]);
  if (exact) return exact;
  const commit = await resolveCommit(place, name);
  // A CI checkout has "develop" only as origin/develop.
  return commit ? { name, commit, branch: undefined } : firstBranch(listing, [onRemote(name)]);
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
