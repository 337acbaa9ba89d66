import { byText, unique } from "../../core/collections.ts";
import type { Finding } from "../../core/report.ts";
import { changesSince } from "../../git/changes.ts";
import { branchBeingRebased, mergingCommits } from "../../git/checkouts.ts";
import { type Position, positionOf } from "../../git/position.ts";
import { mergeBases, resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { readUncommitted } from "../../git/status.ts";
import { readWorkingVersions, submodulesAmong } from "../../git/submodules.ts";
import { filesInCommit } from "../../git/trees.ts";
import { readBaseline } from "./baseline.ts";
import { committedWork } from "./committed-work.ts";
import type { Task } from "./record.ts";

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
  const atStart = new Map([...(await commitsAtStart(repo, task, submodules)), ...commits.atStart, ...dirty]);
  const versions = await readWorkingVersions(
    repo,
    unique([...paths.filter((path) => atStart.has(path)), ...submodules]),
  );
  const isAsAtStart = (path: string, blob: string | undefined) => atStart.get(path) === (blob ?? null);

  const touched = new Map<string, Touched>();
  for (const { path, onDisk } of uncommitted) {
    const { id, edits } = versions.get(path) ?? {};
    if (!isAsAtStart(path, id)) touched.set(path, { path, isCommitted: false, isDeleted: !onDisk, edits });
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
async function commitsAtStart(repo: Repository, { head }: Task, submodules: readonly string[]) {
  const start = head && submodules.length > 0 ? await resolveCommit(repo, head) : undefined;
  return (start ? await filesInCommit(repo, start, submodules) : []).map(({ path, blob }) => [path, blob] as const);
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
  const changes = await changesSince(repo, [...merging, ...replaying], { paths: [""], keep: () => true });
  return new Set(changes.flat().map(({ path }) => path));
}
