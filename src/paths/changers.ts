// Who else is changing, moving or deleting a file that the head is about to edit? An agent waits for the answer, so
// unlike a verdict this reads neither the head's files nor the base's whole history.

import { join } from "node:path";
import { groupBy, mapConcurrently, unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { isLockFile, nameOf } from "../core/paths.ts";
import { DAY } from "../core/time.ts";
import { derivedAmong } from "../git/attributes.ts";
import { onlyAt } from "../git/changes.ts";
import { isMidway } from "../git/checkouts.ts";
import { listCommits, subjectsSquashedInto, walkCommitsSince, without } from "../git/commits.ts";
import { type Edit, readEdits } from "../git/history.ts";
import { blobsNamed, objectId } from "../git/objects.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Clone } from "../holders/clone.ts";
import { filterOf } from "../holders/filter.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import { baseHolder, type Holder, localRefOf } from "../holders/holder.ts";
import { readOwnCopies } from "../holders/own-copies.ts";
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

/** The changes to `files` that the head lacks and that are not known to have landed, and the base's deletions. */
export async function changersOf(view: View, files: readonly string[]): Promise<Changer[]> {
  const { clone, head } = view;
  const filter = filterOf(clone, {});
  const paths = files.filter((path) => !filter.isIgnored(path) && !isLockFile(path));
  if (paths.length === 0) return [];
  const [holders, forks] = [view.holders().filter((each) => filter.isIn(each) && !each.trunk), await head.forks()];
  const [recent, onDisk] = await Promise.all([
    recentSuspects(clone, [baseHolder(clone.base), ...holders], paths, forks[0]),
    editingOnDisk(clone, holders, paths),
  ]);
  const works = await readWork(clone, unique([...onDisk, ...recent]), { ...onlyAt(paths), onDisk, forks });
  const isOfBase = ({ holder }: Work) => holder.kind === "base";
  const changers = await changersAmong(
    view,
    works.filter((work) => !isOfBase(work)),
  );
  const { excused } = await excusesFor(view, changers, {});
  const deletions = works
    .filter(isOfBase)
    .flatMap(({ holder, changes }) =>
      changes.flatMap((change) => (change.kind === "deleted" ? changerOf(holder, change, change.before) : [])),
    );
  return withMoves(clone, [...deletions, ...changers.filter((changer) => !excused(changer).excuse)], forks);
}

const changerOf = (holder: Holder, theirs: Change, before = `${holder.commit}:${theirs.path}`): Changer => ({
  subject: theirs.path,
  holder,
  verdict: "collision",
  theirs,
  lastEdit: undefined,
  time: undefined,
  before,
  laterInBase: [],
});

async function changersAmong({ clone, head }: View, works: readonly Work[]): Promise<Changer[]> {
  if (works.length === 0) return [];
  const { repo } = clone;
  const paths = new Set(works.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const tips = works.flatMap(({ holder }) => holder.commit ?? []);
  const graph = await clone.graph(tips);
  const timesOf = (commits: Iterable<string>) => [...commits].flatMap((commit) => graph.timeOf(commit) ?? []);
  const earliest = (times: number[]) => times.reduce((one, other) => Math.min(one, other), Date.now());
  // A branch may have gone on after a part of it landed.
  const since = Math.max(earliest(timesOf(graph.commitsOf(tips))), earliest(timesOf(tips)) - RECENT);
  const [unshared, landings, derived, isOwnCopy] = await Promise.all([
    readEdits(repo, [...tips, ...without([...clone.merged, ...head.commits])], paths),
    landingsSince(clone, since, paths),
    derivedAmong(repo, [...paths], clone.attributesFrom),
    readOwnCopies(clone, [head]),
  ]);
  return works.flatMap(({ holder, changes }) => {
    const history = graph.commitsOf(holder.commit ? [holder.commit] : []);
    return changes.flatMap((change): Changer[] => {
      const { path, uncommitted } = change;
      const edits = (unshared.get(path) ?? []).filter(({ commit }) => history.has(commit.id));
      const after = ({ commit }: Edit) => (landings.get(path) ?? []).filter(({ time }) => time >= commit.authoredAt);
      const landed = edits.findIndex((edit) =>
        after(edit).some(({ blob, squashed }) => blob === edit.blob || squashed.includes(edit.commit.subject)),
      );
      const isOwn = (commit: string | undefined) => isOwnCopy(head, commit, localRefOf(holder));
      const unlanded = landed === -1 ? edits : edits.slice(0, landed);
      const open = isOwn(holder.commit) || isOwn(unlanded[0]?.commit.id) ? [] : unlanded;
      const [last] = open;
      // A file that both sides add is a collision.
      const isOwnFile = uncommitted === "file" || open.some(({ kind }) => kind === "added");
      if (derived.has(path) || isOwnFile || !(last || uncommitted)) return [];
      // What a merge of the base brought it in between is not its change.
      const before = open.some(({ isJoin }) => isJoin) ? change.before : open.at(-1)?.before;
      const theirs: Change = { ...change, kind: change.kind === "added" ? "changed" : change.kind };
      const laterInBase = (last ? after(last) : []).flatMap(({ blob }) => blob ?? []);
      return [{ ...changerOf(holder, theirs, before), lastEdit: last, time: graph.timeOf(holder.commit), laterInBase }];
    });
  });
}

/** What the base has made of each of `paths` since `time`, oldest first. */
async function landingsSince({ repo, merged }: Clone, time: number, paths: ReadonlySet<string>) {
  const landings: (Pick<FileChange, "path" | "blob"> & { time: number; squashed: string[] })[] = [];
  await walkCommitsSince(repo, { tips: merged, time, paths }, ({ committedAt, message, changes }) => {
    // Many commits are called "fix tests".
    const squashed = subjectsSquashedInto(message).filter((subject) => subject.split(" ").length > 2);
    for (const { path, blob } of changes) landings.push({ path, blob, time: committedAt, squashed });
  });
  return groupBy(landings.reverse(), ({ path }) => path);
}

async function withMoves(clone: Clone, changers: readonly Changer[], forks: readonly string[]): Promise<Changer[]> {
  const deletions = changers.filter(({ theirs }) => theirs.kind === "deleted");
  const [additions, blobs] = await Promise.all([
    readWork(clone, unique(deletions.map(({ holder }) => holder)), {
      paths: [""],
      forks,
      keep: ({ kind }) => kind === "added",
    }),
    blobsNamed(
      clone.repo,
      deletions.map(({ before }) => before),
    ),
  ]);
  const addedBy = new Map(additions.map(({ holder, changes }) => [holder, changes]));
  return mapConcurrently(changers, 4, async (changer) => {
    const added = changer.theirs.kind === "deleted" && addedBy.get(changer.holder);
    return added
      ? { ...changer, movedTo: await successorOf(clone, changer, blobs.get(changer.before), added) }
      : changer;
  });
}

async function recentSuspects(
  clone: Clone,
  holders: readonly Holder[],
  paths: readonly string[],
  fork: string | undefined,
) {
  const suspects = holders.filter(await mayHaveChanged(clone, holders, paths, fork));
  const tips = suspects.flatMap(({ kind, checkout, commit }) => (kind !== "base" && !checkout?.gitDir && commit) || []);
  if (tips.length === 0) return suspects;
  const commits = await listCommits(clone.repo, [clone.base.commit, ...tips], ["--no-walk=unsorted"]);
  const times = new Map(commits.map(({ id, time }) => [id, time]));
  const since = (times.get(clone.base.commit) ?? 0) - RECENT;
  return suspects.filter(({ checkout, commit = "" }) => checkout?.gitDir || (times.get(commit) ?? 0) >= since);
}

/** Past this many files, hashing them in every checkout is slower than asking git. */
const FEW_FILES = 10;

/** The checkouts whose bytes at `paths` are not their commit's. Only those are worth a `git status`. */
async function editingOnDisk({ repo }: Clone, holders: readonly Holder[], paths: readonly string[]) {
  const present = holders.filter(({ checkout, commit }) => checkout?.gitDir && commit && !isMidway(checkout));
  if (paths.length > FEW_FILES) return new Set(present);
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
async function successorOf(
  clone: Clone,
  { holder, subject }: Changer,
  deleted: string | undefined,
  added: readonly Change[],
) {
  const unhashed = added.flatMap(({ path, uncommitted }) => (uncommitted ? path : [])).slice(0, MOST_HASHED);
  const onDisk = await clone.blobsOnDisk(holder.checkout?.root ?? "", unhashed);
  const same = deleted ? added.find(({ path, blob }) => (onDisk.get(path) ?? blob) === deleted) : undefined;
  return (same ?? added.find(({ path }) => nameOf(path) === nameOf(subject)))?.path;
}
