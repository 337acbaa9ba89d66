// Who else is changing, moving or deleting a file that the head is about to edit? An agent waits for the answer, so
// unlike a verdict this reads neither the head's files nor the base's whole history.

import { join } from "node:path";
import { mapConcurrently, unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { isLockFile, nameOf } from "../core/paths.ts";
import { DAY } from "../core/time.ts";
import { derivedAmong } from "../git/attributes.ts";
import { isMidway } from "../git/checkouts.ts";
import { listCommits, subjectsSquashedInto, walkCommits } from "../git/commits.ts";
import { readEdits } from "../git/history.ts";
import { objectId } from "../git/objects.ts";
import { blobsNamed } from "../git/position.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { pathspec } from "../git/trees.ts";
import type { Clone } from "../holders/clone.ts";
import { filterOf } from "../holders/filter.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import type { Holder } from "../holders/holder.ts";
import type { View } from "../holders/view.ts";
import { type Change, readWork, type Work } from "../holders/work.ts";
import { entryAt, readBytes } from "../system/read.ts";
import type { PathClaim } from "./claims.ts";
import { excusesFor } from "./excuses.ts";

export interface Changer extends PathClaim {
  /** The version that it started from, as git names it. */
  before: string;
  /** The base's versions since its last commit, oldest first: where it would have landed. */
  laterInBase: string[];
  movedTo?: string | undefined;
}

/** A branch with no checkout counts while it is this near to the base's newest commit. */
const RECENT = 14 * DAY;

/** The changes to `files` that neither the head's commits nor, byte for byte, the base have. */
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
  if (works.length === 0) return [];
  const changers = await changersAmong(view, works, wanted);
  const { excused } = await excusesFor(view, changers, {});
  return withMoves(
    clone,
    changers.filter((changer) => !excused(changer).excuse),
  );
}

async function changersAmong({ clone, head }: View, works: readonly Work[], paths: ReadonlySet<string>) {
  const { repo, base } = clone;
  const tips = works.flatMap(({ holder }) => holder.commit ?? []);
  // Reading the works has covered their tips.
  const graph = await clone.graph(tips);
  const since = Math.min(Date.now(), ...tips.flatMap((tip) => graph.timeOf(tip) ?? []));
  const [unshared, landings, derived] = await Promise.all([
    readEdits(repo, [...tips, ...[base.commit, ...head.commits].map((commit) => `^${commit}`)], paths),
    landingsSince(clone, since, paths),
    derivedAmong(repo, [...paths], undefined),
  ]);
  return works.flatMap(({ holder, changes }) => {
    const history = graph.commitsOf(holder.commit ? [holder.commit] : []);
    const time = graph.timeOf(holder.commit);
    return changes.flatMap((change): Changer[] => {
      const { path, blob, uncommitted } = change;
      const edits = (unshared.get(path) ?? []).filter(({ commit }) => history.has(commit.id));
      const later = landings.filter((each) => each.path === path && each.time >= (time ?? 0));
      const [last] = edits;
      const isKnown = !last || later.some((each) => each.blob === blob || each.squashed.includes(last.commit.subject));
      if (derived.has(path) || (isKnown && !uncommitted)) return [];
      // What it has from the head's own commits is not its change.
      const start = isKnown ? undefined : edits.some(({ isJoin }) => isJoin) ? change.before : edits.at(-1)?.before;
      const claim = { subject: path, holder, verdict: "collision" as const, theirs: change, lastEdit: last, time };
      return [
        {
          ...claim,
          before: start ?? `${holder.commit}:${path}`,
          laterInBase: later.flatMap((edit) => edit.blob ?? []),
        },
      ];
    });
  });
}

/** What the base has made of `paths` since `time`, oldest first. */
async function landingsSince({ repo, base }: Clone, time: number, paths: ReadonlySet<string>) {
  const landings: (Pick<FileChange, "path" | "blob"> & { time: number; squashed: string[] })[] = [];
  const flags = [`--max-age=${Math.floor(time / 1000)}`, "--full-history", ...pathspec([...paths])];
  await walkCommits(repo, { revisions: [base.commit], flags }, ({ committedAt, message, changes }) => {
    // Many commits are called "fix tests".
    const squashed = subjectsSquashedInto(message).filter((subject) => subject.split(" ").length > 2);
    for (const { path, blob } of changes) landings.push({ path, blob, time: committedAt, squashed });
  });
  return landings.reverse();
}

async function withMoves(clone: Clone, changers: readonly Changer[]): Promise<Changer[]> {
  const deleters = changers.flatMap(({ holder, theirs }) => (theirs.kind === "deleted" ? holder : []));
  const additions = await readWork(clone, unique(deleters), { paths: [""], keep: ({ kind }) => kind === "added" });
  const addedBy = new Map(additions.map(({ holder, changes }) => [holder, changes]));
  return mapConcurrently(changers, 4, async (changer) => {
    const added = changer.theirs.kind === "deleted" && addedBy.get(changer.holder);
    return added ? { ...changer, movedTo: await successorOf(clone, changer, added) } : changer;
  });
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
  const present = holders.filter(({ checkout, commit }) => checkout?.gitDir && commit && !isMidway(checkout));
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
async function successorOf(clone: Clone, { holder, subject, before }: Changer, added: readonly Change[]) {
  const unhashed = added.flatMap(({ path, uncommitted }) => (uncommitted ? path : [])).slice(0, MOST_HASHED);
  const [blobs, onDisk] = await Promise.all([
    blobsNamed(clone.repo, [before]),
    clone.blobsOnDisk(holder.checkout?.root ?? "", unhashed),
  ]);
  const same = added.find(({ path, blob }) => (onDisk.get(path) ?? blob) === (blobs.get(before) ?? before));
  return (same ?? added.find(({ path }) => nameOf(path) === nameOf(subject)))?.path;
}
