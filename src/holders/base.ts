import { unmeasured } from "../core/problem.ts";
import { shellWord } from "../core/text.ts";
import { CONVENTIONAL, defaultBaseRefs, namedBaseRefs } from "../git/base-names.ts";
import { type Ref, resolveCommit, shortRefName } from "../git/refs.ts";
import type { Place } from "../git/run.ts";
import type { Branch } from "./branches.ts";

export interface Base {
  /** As reports name it: "origin/main". */
  name: string;
  commit: string;
  /** Undefined when it was given as a tag or a commit. */
  branch: Branch | undefined;
}

export interface KnownRefs {
  refs: readonly Ref[];
  branches: readonly Branch[];
  remote: string | undefined;
}

function firstBranch({ refs, branches }: KnownRefs, names: readonly string[]): Base | undefined {
  const branch = names
    .map((name) => followed(refs, name))
    .map((name) => branches.find((each) => each.name === name))
    .find(Boolean);
  return branch && { name: shortRefName(branch.name), commit: branch.commit, branch };
}

const followed = (refs: readonly Ref[], name: string) => refs.find((ref) => ref.name === name)?.target ?? name;

/** The branch that the repository itself calls its trunk. */
export const defaultBase = (known: KnownRefs): Base | undefined => firstBranch(known, defaultBaseRefs(known.remote));

export async function namedBase(place: Place, known: KnownRefs, name: string): Promise<Base | undefined> {
  const exact = firstBranch(known, namedBaseRefs(name));
  if (exact) return exact;
  const commit = await resolveCommit(place, name);
  // A CI checkout has "develop" only as origin/develop.
  return commit ? { name, commit, branch: undefined } : firstBranch(known, [`refs/remotes/${known.remote}/${name}`]);
}

/** A base that is named must resolve. With no name, there may be none. */
export async function chosenBase(place: Place, known: KnownRefs, name: string | undefined): Promise<Base | undefined> {
  const base = name ? await namedBase(place, known, name) : defaultBase(known);
  if (name && !base) throw missingBase(name, known.remote);
  return base;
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
