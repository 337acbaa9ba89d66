// Who else is changing, moving or deleting a file that the head is about to edit?

import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { isLockFile, nameOf } from "../core/paths.ts";
import { DAY } from "../core/time.ts";
import { listCommits } from "../git/commits.ts";
import { objectId } from "../git/objects.ts";
import { blobsNamed } from "../git/position.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Clone } from "../holders/clone.ts";
import { filterOf } from "../holders/filter.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import type { Holder } from "../holders/holder.ts";
import type { View } from "../holders/view.ts";
import { type Change, readWork } from "../holders/work.ts";
import { entryAt, readBytes } from "../system/read.ts";
import { claimsAgainst, isCollision, type PathClaim } from "./claims.ts";
import { excusesFor } from "./excuses.ts";

export interface Changer extends PathClaim {
  /** The version that it started from, as git names it. */
  before: string;
  movedTo: string | undefined;
}

/** A branch with no checkout counts while it is this near to the base's newest commit. */
const RECENT = 14 * DAY;

/** The changes to `files` that the head lacks, and that have not landed. */
export async function changersOf(view: View, files: readonly string[]): Promise<Changer[]> {
  const { clone } = view;
  const filter = filterOf(clone, {});
  const paths = files.filter((path) => !filter.isIgnored(path) && !isLockFile(path));
  if (paths.length === 0) return [];
  const holders = view.holders().filter(filter.isIn);
  const [recent, onDisk] = await Promise.all([
    recentSuspects(clone, holders, paths),
    editingOnDisk(clone, holders, paths),
  ]);
  const wanted = new Set(paths);
  // A file that both sides add is a collision.
  const keep = ({ path, kind }: FileChange) => kind !== "added" && wanted.has(path);
  const works = await readWork(clone, unique([...onDisk, ...recent]), { paths, keep, onDisk });
  const claims = (await claimsAgainst(view, filter, works, (path) => (wanted.has(path) ? [path] : []))).filter(
    isCollision,
  );
  const { excused } = await excusesFor(view, claims, {});
  const open = claims.filter((claim) => !excused(claim).excuse);

  const deleters = open.flatMap(({ holder, theirs }) => (theirs.kind === "deleted" ? holder : []));
  const additions = await readWork(clone, unique(deleters), { paths: [""], keep: ({ kind }) => kind === "added" });
  return Promise.all(
    open.map(async (claim) => {
      const { holder, subject, theirs } = claim;
      const change = works.find((work) => work.holder === holder)?.changes.find(({ path }) => path === subject);
      const before = change?.before ?? `${holder.commit}:${subject}`;
      const added = additions.find((work) => work.holder === holder)?.changes ?? [];
      const movedTo = theirs.kind === "deleted" ? await successorOf(clone, claim, before, added) : undefined;
      return { ...claim, before, movedTo };
    }),
  );
}

async function recentSuspects(clone: Clone, holders: readonly Holder[], paths: readonly string[]): Promise<Holder[]> {
  const suspects = holders.filter(await mayHaveChanged(clone, holders, paths));
  const tips = suspects.flatMap(({ checkout, commit }) => (!checkout?.gitDir && commit) || []);
  if (tips.length === 0) return suspects;
  const commits = await listCommits(clone.repo, [clone.base.commit, ...tips], ["--no-walk=unsorted"]);
  const times = new Map(commits.map(({ id, time }) => [id, time]));
  const since = (times.get(clone.base.commit) ?? 0) - RECENT;
  return suspects.filter(({ checkout, commit = "" }) => checkout?.gitDir || (times.get(commit) ?? 0) >= since);
}

/** The checkouts whose bytes at `paths` are not their commit's. Only those are worth a `git status`. */
async function editingOnDisk({ repo }: Clone, holders: readonly Holder[], paths: readonly string[]) {
  const present = holders.filter(({ checkout, commit }) => checkout?.gitDir && commit);
  const names = unique(present.flatMap(({ commit }) => paths.map((path) => `${commit}:${path}`)));
  const committed = await blobsNamed(repo, names);
  const differs = ({ checkout, commit }: Holder, path: string) => {
    const [file, blob] = [join(checkout?.root ?? "", path), committed.get(`${commit}:${path}`)];
    const bytes = blob && (entryAt(file)?.size ?? 0) <= LIMITS.compared ? readBytes(file) : undefined;
    return blob !== undefined && (!bytes || objectId(repo.objectFormat, "blob", bytes) !== blob);
  };
  return new Set(present.filter((holder) => paths.some((path) => differs(holder, path))));
}

const MOST_HASHED = 200;

/** The new file that has a deleted one's bytes, or else its name. */
async function successorOf(clone: Clone, { holder, subject }: PathClaim, before: string, added: readonly Change[]) {
  const unhashed = added.flatMap(({ path, uncommitted }) => (uncommitted ? path : [])).slice(0, MOST_HASHED);
  const [blobs, onDisk] = await Promise.all([
    blobsNamed(clone.repo, added.length > 0 ? [before] : []),
    clone.blobsOnDisk(holder.checkout?.root ?? "", unhashed),
  ]);
  const same = added.find(({ path, blob }) => (onDisk.get(path) ?? blob) === (blobs.get(before) ?? before));
  return (same ?? added.find(({ path }) => nameOf(path) === nameOf(subject)))?.path;
}
