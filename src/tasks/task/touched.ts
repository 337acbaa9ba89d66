import { byText, groupBy, unique } from "../../core/collections.ts";
import { type Finding, warn } from "../../core/report.ts";
import { excerpt } from "../../core/text.ts";
import { changesSince, EVERYTHING } from "../../git/changes.ts";
import { branchBeingRebased, mergingCommits } from "../../git/checkouts.ts";
import { type Edit, readEdits, walkEdits } from "../../git/history.ts";
import { blobsNamed } from "../../git/objects.ts";
import { ownCommits } from "../../git/own-commits.ts";
import { type ListedCommit, type Position, positionOf } from "../../git/position.ts";
import { mergeBases, resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { readUncommitted } from "../../git/status.ts";
import { readWorkingVersions, submodulesAmong } from "../../git/submodules.ts";
import { filesInCommit } from "../../git/trees.ts";
import { readBaseline } from "./baseline.ts";
import { START, type Task } from "./record.ts";

export interface Touched {
  path: string;
  isCommitted: boolean;
  isDeleted: boolean;
  /** For a submodule: the files that are edited in it. */
  edits?: string[];
}

/** What this task changed: its own commits and its uncommitted files, less what is as it was when the task started. */
export async function touchedBy(
  repo: Repository,
  task: Task,
): Promise<{ touched: Touched[]; position: Position; damage: Finding[] }> {
  const { tips, dirty, damage } = readBaseline(repo, task.id);
  const position = positionOf(repo);
  const [commits, uncommitted] = await Promise.all([
    position.then((now) => committedWork(repo, task, now, tips)),
    uncommittedWork(repo),
  ]);
  const paths = uncommitted.map(({ path }) => path);
  const submodules = submodulesAmong(repo, paths);
  const atStart = new Map([...commits.atStart, ...dirty]);
  const lagging = await recordedSince(repo, task, submodules, commits.latest);
  const versions = await readWorkingVersions(
    repo,
    unique([...paths.filter((path) => atStart.has(path)), ...submodules]),
  );
  const isAsAtStart = (path: string, blob: string | undefined) => atStart.get(path) === (blob ?? null);

  const touched = new Map<string, Touched>();
  for (const { path, onDisk } of uncommitted) {
    const { id, edits } = versions.get(path) ?? {};
    if (!isAsAtStart(path, id) && !lagging.has(`${id} ${path}`))
      touched.set(path, { path, isCommitted: false, isDeleted: !onDisk, edits });
  }
  for (const { path, blob } of commits.latest) {
    if (!isAsAtStart(path, blob)) touched.set(path, { path, isCommitted: true, isDeleted: blob === undefined });
  }
  return {
    touched: [...touched.values()].sort((one, other) => byText(one.path, other.path)),
    position: await position,
    damage: [...damage, ...commits.damage],
  };
}

/** A pull moves what the checkout records of a submodule, and leaves the submodule where it was. */
async function recordedSince(repo: Repository, { head }: Task, submodules: readonly string[], own: readonly Edit[]) {
  const pulled = submodules.filter((path) => !own.some((edit) => edit.path === path));
  const start = head && pulled.length > 0 ? await resolveCommit(repo, head) : undefined;
  const [files, bumps] = start
    ? await Promise.all([filesInCommit(repo, start, pulled), readEdits(repo, ["HEAD", `^${start}`], new Set(pulled))])
    : [[], []];
  return new Set([...files, ...[...bumps.values()].flat()].map(({ path, blob }) => `${blob} ${path}`));
}

async function uncommittedWork(repo: Repository) {
  const [uncommitted, brought] = await Promise.all([readUncommitted(repo), broughtByGit(repo)]);
  return uncommitted.filter(({ path }) => !brought.has(path));
}

/** The files that a merge in progress brings, or that a stopped rebase is replaying. Resolving them is no new work. */
export async function broughtByGit(repo: Repository): Promise<Set<string>> {
  const merging = await Promise.all(
    mergingCommits(repo).map(async (tip) => ({ tip, forks: await mergeBases(repo, tip, ["HEAD"]) })),
  );
  const replayed = branchBeingRebased(repo.gitDir) && (await resolveCommit(repo, "REBASE_HEAD"));
  const replaying = replayed ? [{ tip: replayed, forks: [`${replayed}^`] }] : [];
  const changes = await changesSince(repo, [...merging, ...replaying], EVERYTHING);
  return new Set(changes.flat().map(({ path }) => path));
}

interface CommittedWork {
  /** The latest edit of each file that the task's own commits changed and did not change back. */
  latest: Edit[];
  /** Every file's blob at the start, where history has been rewritten since. */
  atStart: Map<string, string | null>;
  damage: Finding[];
}

/** `tips` are the branches' commits when the task started; a record that came without its baseline has none. */
async function committedWork(
  repo: Repository,
  task: Task,
  now: Position,
  tips: readonly string[] | undefined,
): Promise<CommittedWork> {
  const none = { latest: [], atStart: new Map(), damage: [] };
  if (!now.head || now.head === task.head) return none;
  const start = tips ? task.head : task.head && (await resolveCommit(repo, task.head));
  if (!tips && !start) {
    const message = "names no starting commit that is here, so only uncommitted files are judged";
    return { ...none, damage: [warn("record", excerpt(task.id), message, `${START} --replace`)] };
  }
  const known = [...(start ? [start] : []), ...(tips ?? [])];
  const { all, own } = await ownCommits(repo, { branch: now.branch, startedOn: task.branch ?? null, known });
  const isRewritten = start && !all.some(({ parents }) => parents.includes(start));
  const old = isRewritten ? await resolveCommit(repo, start) : undefined;
  const [edits, oldEdits, files] = await Promise.all([
    editsByPath(
      repo,
      own.map(({ id }) => id),
      ["--no-walk=unsorted"],
    ),
    editsByPath(repo, old ? [old, `^${now.head}`] : []),
    old ? filesInCommit(repo, old) : [],
  ]);
  // A merge that joins two sides' edits of a file has changed nothing itself.
  const isWork = (edit: Edit) => !edit.isJoin && !oldEdits.get(edit.path)?.some((each) => isReplay(edit, each));
  const changed = [...edits.values()]
    .map((each) => each.filter(isWork))
    .filter((each) => each[0]?.blob !== each.at(-1)?.before || hasOtherMode(each));
  return {
    latest: await withoutUndone(repo, changed, own),
    atStart: new Map(files.map(({ path, blob }) => [path, blob])),
    damage: [],
  };
}

/** An edit that keeps the bytes turns the executable bit over. */
const hasOtherMode = (edits: readonly Edit[]): boolean =>
  edits.filter(({ blob, before }) => blob === before).length % 2 === 1;

async function editsByPath(repo: Repository, revisions: readonly string[], flags: readonly string[] = []) {
  const edits: Edit[] = [];
  if (revisions.length > 0) await walkEdits(repo, { revisions, flags }, (edit) => edits.push(edit));
  return groupBy(edits, ({ path }) => path);
}

/** A rebase makes new commits out of those from before the task; an amendment keeps what a commit starts from. */
const isReplay = ({ blob, before, commit }: Edit, old: Edit): boolean =>
  old.blob === blob ||
  (old.before !== before && old.commit.authoredAt === commit.authoredAt && old.commit.subject === commit.subject);

/** Each file's latest edit, unless it undid an earlier one by going back to a version that a merge had brought. */
async function withoutUndone(repo: Repository, changed: readonly Edit[][], own: readonly ListedCommit[]) {
  const place = new Map(own.map(({ id }, index) => [id, index]));
  const merged = own.flatMap(({ parents }, index) => parents.slice(1).map((tip) => ({ tip, index })));
  const candidates = changed.flatMap(([latest, earlier]) => {
    if (!latest) return [];
    const before = earlier ? merged.filter(({ index }) => index > (place.get(latest.commit.id) ?? 0)) : [];
    return [{ latest, versions: before.map(({ tip }) => `${tip}:${latest.path}`) }];
  });
  const blobs = await blobsNamed(repo, unique(candidates.flatMap(({ versions }) => versions)));
  return candidates.flatMap(({ latest, versions }) =>
    versions.some((version) => latest.blob && blobs.get(version) === latest.blob) ? [] : [latest],
  );
}
