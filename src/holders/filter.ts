import { matcherOf, nameMatcherOf } from "../core/patterns.ts";
import type { Clone } from "./clone.ts";
import { shortNameOf } from "./listing.ts";

export interface PathOptions {
  /** Branches to leave out, by name or glob. */
  exclude?: readonly string[] | undefined;
  /** In CI only the label accepts. */
  ci?: { hasLabel: boolean } | undefined;
}

type Named = { kind: string; name: string; branch?: string | undefined };

/** The holders and paths that the policy and the caller leave in. */
export interface Filter {
  isIn: (holder: Named) => boolean;
  isIgnored: (path: string) => boolean;
}

export function filterOf({ policy, listing }: Clone, { exclude = [] }: PathOptions): Filter {
  // Naming a branch's remote copy leaves out its local twin too.
  const names = [...policy.collisions.ignoreBranches, ...exclude.map((name) => shortNameOf(listing.branches, name))];
  const isLeftOut = nameMatcherOf(names);
  const isIn = ({ kind, name, branch }: Named) => kind === "base" || (!isLeftOut(name) && !isLeftOut(branch ?? name));
  return { isIn, isIgnored: matcherOf(policy.collisions.ignorePaths) };
}
