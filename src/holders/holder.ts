import { groupBy, unique } from "../core/collections.ts";
import type { Checkout } from "../git/checkouts.ts";
import { type Ref, shortRefName } from "../git/refs.ts";
import type { Base } from "./base.ts";
import { type Branch, isCopyOf, type Listing } from "./listing.ts";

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
  /** The branch that stands at its commit. */
  ref?: Branch | undefined;
  checkout?: Checkout;
  /** Set for a trunk, which holds what it has gained since the base left it. */
  trunk?: Base;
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
  twins: [],
});

export function tagHolder({ name: ref, commit }: Ref): Holder {
  const name = shortRefName(ref);
  return { kind: "tag", name, branch: undefined, revision: name, commit, twins: [] };
}

export function branchHolder(ref: Branch): Holder {
  const name = shortRefName(ref.name);
  return { kind: "branch", name, branch: ref.short, revision: name, commit: ref.commit, ref, twins: [] };
}

/** Every branch and checkout but the base. */
export function holdersIn({ branches, checkouts, config }: Listing, base: Base, trunks: readonly Base[]): Holder[] {
  const merged = new Set([base, ...trunks].map(({ branch }) => branch));
  const others = branches.filter((branch) => !merged.has(branch));
  const ofTrunks = trunks.flatMap((trunk) => (trunk.branch ? { ...branchHolder(trunk.branch), trunk } : []));
  const locals = new Map(others.filter(({ remote }) => !remote).map((branch) => [branch.short, branch]));
  const localTwinOf = (branch: Branch) =>
    locals.has(branch.short) && isCopyOf(branch, branch.short, config) ? locals.get(branch.short) : undefined;

  const checkedOut = checkouts.map((checkout): Holder => {
    const { root, branch, commit } = checkout;
    const named = branch ? locals.get(branch) : undefined;
    const name = named?.short ?? root;
    // In a rebase the checkout is not at its branch's commit.
    const ref = named?.commit === commit ? named : undefined;
    const revision = ref ? name : (commit?.slice(0, 12) ?? "HEAD");
    return { kind: "checkout", name, branch, revision, commit, ref, checkout, twins: [] };
  });

  const twins = [...checkedOut, ...[...locals.values()].map(branchHolder)];
  const strangers: Holder[] = [];
  for (const branch of others.filter(({ remote }) => remote)) {
    const local = localTwinOf(branch);
    if (!local) strangers.push(branchHolder(branch));
    else
      twins.push({ ...branchHolder(branch), name: local.short, copyOf: { ref: local.name, commits: [local.commit] } });
  }
  return [...ofTrunks, ...[...groupBy(twins, ({ name }) => name).values()].flatMap(distinctTwins), ...strangers];
}

/** A copy that goes by its branch's name is one holder with it. Under its own, it holds only what others pushed. */
export const isCopyApart = ({ copyOf, name, branch }: Holder): boolean => copyOf !== undefined && name !== branch;

/** The local branch that a holder is, or is the twin of, in full. */
export function localRefOf(holder: Holder): string | undefined {
  const { ref, copyOf } = holder;
  return ref?.remote ? (isCopyApart(holder) ? undefined : copyOf?.ref) : ref?.name;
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
