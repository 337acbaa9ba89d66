// Who has a number? One table of claims, filled from sources that are each read when they are needed.
// ruling.ts says which claims refuse what, and survey.ts which number is next.

import { join } from "node:path";
import { originOf } from "../board/entries.ts";
import type { Reservation } from "../board/formats.ts";
import { readReservations } from "../board/reservations.ts";
import { unique } from "../core/collections.ts";
import type { NumberedName } from "../core/numbered-name.ts";
import { childOf } from "../core/paths.ts";
import { progress } from "../core/progress.ts";
import type { Finding } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { type Edit, type Walk, walkEdits } from "../git/history.ts";
import { readRefs, shortRefName, stashes } from "../git/refs.ts";
import { wasOnceAt } from "../git/whereabouts.ts";
import type { Clone } from "../holders/clone.ts";
import type { HolderSide } from "../holders/sides.ts";
import { entriesOf } from "../system/read.ts";
import { type Document, type EntryName, entryHolding, isPlaceholder, numberIn } from "./documents.ts";
import type { OpenSequence } from "./folders.ts";
import { isCountedIn, type Sequence } from "./sequence.ts";

/**
 * `merged`, `committed` and `uncommitted` are documents that have been read (written.ts). `spent` is only a name that
 * some checkout or history has, which is enough to give the number to nobody else.
 */
export type ClaimState = "merged" | "committed" | "uncommitted" | "reserved" | "proposed" | "spent";

export interface Claim extends Pick<NumberedName, "number" | "value"> {
  state: ClaimState;
  /** For a person: "feature (checked out at /work/feature)". */
  holder: string;
  /** Its file or folder; undefined for a number that is only reserved or spoken of. */
  path?: string | undefined;
  name?: NumberedName;
  written?: { side: HolderSide; document: Document };
  reservation?: Reservation;
  /** Whether it is another of the head's own new documents. */
  isOwn?: boolean;
  /** Whether only a history has it still. */
  isWithdrawn?: boolean | undefined;
}

export interface Source {
  name: "this checkout" | "other checkouts" | "refs" | "reservations" | "pull requests";
  claims: Claim[];
  /** What was read: "297 branches". Empty where that goes without saying. */
  extent: string;
  /** Why it was not reached, or not all of it. */
  gap?: string | undefined;
  isReached: boolean;
  /** Whether it is not in use here at all. */
  isAbsent?: boolean;
  /** Whether it cannot exist here, so that nothing was missed. */
  isMoot?: boolean;
}

export type NameOfHolder = EntryName & Pick<Claim, "holder" | "isWithdrawn">;

/** A placeholder is a real number only where the base has it, or as Drizzle's first migration. */
function spentBy(sequence: OpenSequence, names: readonly NameOfHolder[]): Claim[] {
  const isReal = ({ value }: NumberedName) =>
    (sequence.kind === "migrations" && value === 0) || sequence.inBase.some((each) => each.value === value);
  return names.flatMap((entry): Claim[] => {
    const name = numberIn(sequence, entry);
    if (!name || !isCountedIn(sequence, name) || (isPlaceholder(name) && !isReal(name))) return [];
    const { number, value } = name;
    const { holder, isWithdrawn } = entry;
    return [{ number, value, state: "spent", holder, isWithdrawn, path: childOf(sequence.dir, entry.name), name }];
  });
}

export const namesOnDisk = (root: string, dir: string): EntryName[] =>
  entriesOf(join(root, dir)).map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));

/** What is on disk, committed or not. */
export function checkoutSources({ repo, listing }: Clone, sequence: OpenSequence): Source[] {
  const siblings = listing.checkouts.filter(({ root, gitDir }) => gitDir && root !== repo.root);
  const namesIn = (roots: readonly string[]) => {
    // Checkouts have most of their names in common, and only the first to have one is named.
    const names = new Map<string, NameOfHolder>();
    for (const root of roots) {
      const holder = root === repo.root ? "this checkout" : `the checkout ${root}`;
      for (const entry of namesOnDisk(root, sequence.dir))
        if (!names.has(entry.name)) names.set(entry.name, { ...entry, holder });
    }
    return [...names.values()];
  };
  const [own, others] = [namesIn(repo.hasCheckout ? [repo.root] : []), namesIn(siblings.map(({ root }) => root))];
  const extent = count(Number(repo.hasCheckout) + siblings.length, "checkout");
  return [
    { name: "this checkout", claims: spentBy(sequence, own), extent: "", isReached: true },
    { name: "other checkouts", claims: spentBy(sequence, others), extent, isReached: true },
  ];
}

/** Every name that each of `dirs` has ever had on any branch, tag or stash, with the ref that touched it last. */
export async function namesEverIn(clone: Clone, dirs: readonly string[]): Promise<NameOfHolder[][]> {
  progress(`reading the history of ${listed(dirs)}`);
  const revisions = await stashes(clone.repo);
  const names = await namesIn(clone, dirs, { revisions, flags: ["--exclude=refs/notes/*", "--all"] });
  const commits = unique(names.flat().map(({ commit }) => commit));
  if (!(await hasUnrelated(clone, commits))) return names;
  // Built pages, or another project's remote. What a branch has merged from there is still found through that branch.
  const refs = (await readRefs(clone.repo, ["refs/heads", "refs/remotes", "refs/tags"])).filter(
    ({ isCommit }) => isCommit,
  );
  const graph = await clone.graph(refs.map(({ commit }) => commit));
  const related = refs.flatMap(({ name, commit, target }) => (target || graph.isUnrelated(commit) ? [] : name));
  const detached = clone.listing.checkouts.flatMap(({ commit, branch }) => (!branch && commit) || []);
  const others = ["notes", "heads", "remotes", "tags"].map((kind) => `--exclude=refs/${kind}/*`);
  return namesIn(clone, dirs, {
    revisions: [...related, ...detached, ...revisions],
    flags: [...others, "--glob=refs/*"],
  });
}

async function namesIn({ repo }: Clone, dirs: readonly string[], walk: Walk) {
  const folders = dirs.map((dir) => ({ dir, names: new Map<string, NameOfHolder & { commit: string }>() }));
  await walkEdits(repo, { ...walk, paths: dirs }, (edit) => {
    for (const { dir, names } of folders) {
      const entry = entryHolding(dir, edit.path);
      if (!entry || names.has(entry.name)) continue;
      const isWithdrawn = edit.kind === "deleted";
      names.set(entry.name, { ...entry, holder: refBehind(edit), isWithdrawn, commit: edit.commit.id });
    }
  });
  return folders.map(({ names }) => [...names.values()]);
}

async function hasUnrelated(clone: Clone, commits: readonly string[]): Promise<boolean> {
  if (!clone.baseIfAny) return false;
  const known = await clone.cachedByBase<boolean>("unrelated").rememberAll(commits, async (missing) => {
    const graph = await clone.graph(missing);
    return missing.map((commit) => [commit, graph.isUnrelated(commit)]);
  });
  return commits.some((commit) => known.get(commit));
}

export function refSource({ listing }: Clone, sequence: OpenSequence, names: readonly NameOfHolder[]): Source {
  const extent = count(new Set(listing.branches.map(({ short }) => short)).size, "branch", "branches");
  return { name: "refs", claims: spentBy(sequence, names), extent, isReached: true };
}

function refBehind({ kind, commit: { source } }: Edit): string {
  if (/^(refs\/stash|[0-9a-f]{40,})$/.test(source)) return "a stash";
  const ref = `${source.startsWith("refs/tags/") ? "the tag " : ""}${shortRefName(source)}`;
  return kind === "deleted" ? `the history of ${ref}` : ref;
}

export function reservationSource(clone: Clone, { dir }: Sequence): Source & { damage: Finding[] } {
  const { byNumber, damage } = readReservations(clone, dir);
  const claims = [...byNumber].map(
    ([number, reservation]): Claim => ({
      number,
      value: Number.parseInt(number, 10),
      state: "reserved",
      holder: `a reservation by ${originOf(reservation)}`,
      reservation,
    }),
  );
  const extent = claims.length > 0 ? count(claims.length, "reservation") : "";
  return { name: "reservations", claims, extent, isReached: true, damage };
}

/** Whether a claim is a reservation of the work on `branch`, in the checkout at `root`. */
export function isReservedBy(
  clone: Clone,
  { reservation }: Claim,
  { root, branch }: { root: string; branch: string | undefined },
  document?: string,
): boolean {
  if (!reservation) return false;
  // Every clone has a branch of the base's name, and they are not one worker.
  const baseBranch = clone.baseIfAny?.branch?.short;
  if (reservation.machine) return reservation.branch === branch && branch !== baseBranch;
  if (reservation.branch === branch) return true;
  if (reservation.checkout !== root && !wasOnceAt(root, reservation.checkout)) return false;
  // Work that is given a branch afterwards, or whose branch is renamed, takes its reservation along.
  const { branch: reserver, document: reservedFor } = reservation;
  const isStillHere = clone.listing.branches.some(({ short, remote }) => short === reserver && !remote);
  return reservedFor === document || (reserver === baseBranch && !reservedFor) || !isStillHere;
}

export function describeClaim({ state, holder, path, reservation }: Claim): string {
  if (reservation?.document) return `${holder} for ${reservation.document}`;
  return path ? `${path} in ${holder}${state === "uncommitted" ? ", not committed" : ""}` : holder;
}
