import { groupBy, unique } from "../core/collections.ts";
import type { Checkout } from "../git/checkouts.ts";
import { type Ref, shortRefName } from "../git/refs.ts";
import type { Base } from "./base.ts";
import { type Branch, isCopyOf } from "./branches.ts";
import type { Clone } from "./clone.ts";
import type { Head } from "./head.ts";

/** Someone who may have a path or a number. */
export interface Holder {
  kind: "base" | "branch" | "tag" | "checkout";
  /** A branch, its remote twin and its checkout share one name, and are reported as one. */
  name: string;
  /** The branch's name without its remote. */
  branch: string | undefined;
  /** What names its commit in a git command. */
  revision: string;
  commit: string | undefined;
  /** Its root tree, where listing the refs gave that away. */
  tree?: string | undefined;
  /** When its last commit was made; unknown for a detached checkout. */
  time?: number | undefined;
  checkout?: Checkout;
  /** The commits of its twins. One that contains this holder's commit speaks for it. */
  twins: string[];
  /** For a remote copy: the local branch, and where that is. Only what others pushed to the copy is another's work. */
  copyOf?: { ref: string; commits: readonly string[] };
}

export const baseHolder = ({ name, commit, branch }: Base): Holder => ({
  kind: "base",
  name,
  branch: branch?.short,
  revision: name,
  commit,
  tree: branch?.tree,
  twins: [],
});

export function refHolder(kind: "branch" | "tag", ref: Ref, branch?: string): Holder {
  const name = shortRefName(ref.name);
  return { kind, name, branch, revision: name, commit: ref.commit, tree: ref.tree, time: ref.time, twins: [] };
}

/** Every branch and checkout but the base and, unless `head` is undefined, the head's own work. */
export function holdersIn({ branches, checkouts, here, config }: Clone, base: Base, head: Head | undefined): Holder[] {
  const own = head?.branch;
  const others = branches.filter((branch) => branch !== base.branch && !(own && isCopyOf(branch, own, config)));
  const locals = new Map(others.filter(({ remote }) => !remote).map((branch) => [branch.short, branch]));
  const isTwin = (branch: Branch) => locals.has(branch.short) && isCopyOf(branch, branch.short, config);

  const siblings = checkouts
    .filter((checkout) => !(checkout === here && head?.isThisCheckout) && !(own && checkout.branch === own))
    .map((checkout): Holder => {
      const { root, branch, commit } = checkout;
      const named = branch ? locals.get(branch) : undefined;
      const name = named?.short ?? root;
      // In a rebase the checkout is not at its branch's commit.
      const local = named?.commit === commit ? named : undefined;
      const revision = local ? name : (commit?.slice(0, 12) ?? "HEAD");
      return {
        kind: "checkout",
        name,
        branch,
        revision,
        commit,
        tree: local?.tree,
        time: local?.time,
        checkout,
        twins: [],
      };
    });
  const holderOf = (branch: Branch): Holder => {
    const holder = refHolder("branch", branch, branch.short);
    const local = branch.remote && isTwin(branch) ? locals.get(branch.short) : undefined;
    return local ? { ...holder, name: local.short, copyOf: { ref: local.name, commits: [local.commit] } } : holder;
  };
  const ownCopies = branches.flatMap((branch): Holder[] => {
    const isMoved = branch.remote && branch !== base.branch && !head?.commits.includes(branch.commit);
    if (!head?.ref || !own || !isMoved || !isCopyOf(branch, own, config)) return [];
    return [{ ...refHolder("branch", branch, own), copyOf: { ref: head.ref, commits: head.commits } }];
  });
  const remotes = others.filter(({ remote }) => remote);
  const known = [...siblings, ...[...locals.values(), ...remotes.filter(isTwin)].map(holderOf)];
  return [
    ...[...groupBy(known, ({ name }) => name).values()].flatMap(distinctTwins),
    ...remotes.filter((branch) => !isTwin(branch)).map(holderOf),
    ...ownCopies,
  ];
}

/** One holder for each commit, and each checkout; every one knows the others' commits. */
function distinctTwins(twins: readonly Holder[]): Holder[] {
  const commits = unique(twins.flatMap(({ commit }) => commit ?? []));
  return twins
    .filter((one) => one.checkout || twins.find(({ commit }) => commit === one.commit) === one)
    .map((one) => ({ ...one, twins: commits.filter((commit) => commit !== one.commit) }));
}

/** "feature (checked out at /work/feature)". */
export function describeHolder({ kind, name, checkout }: Holder): string {
  if (kind === "base") return `the base ${name}`;
  if (kind === "tag") return `the tag ${name}`;
  if (!checkout?.gitDir) return name;
  return name === checkout.root ? `the checkout ${name}` : `${name} (checked out at ${checkout.root})`;
}
