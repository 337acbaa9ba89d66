// Which unmerged commits have reached the base under another id: squashed, rebased or picked.

import { entryOf, groupBy } from "../../core/collections.ts";
import { type LoggedCommit, subjectOf, subjectsSquashedInto, walkCommitsSince } from "../../git/commits.ts";
import type { FileChange } from "../../git/raw-diff.ts";
import type { Clone } from "../../holders/clone.ts";
import { wordsOfTitle } from "../traits.ts";

export interface Landed {
  /** The commits whose versions of their files the base has had since. */
  landed: string[];
  /** The commits that the base has in a form with other bytes, each with the base's commit. */
  copies: [commit: string, copy: string][];
}

/** As much of a commit as shows it again. Tens of thousands are held at once. */
export interface Trace {
  id: string;
  authoredAt: number;
  subject: string;
  paths: string[];
  /** One for each path. */
  versions: number[];
}

/** 48 bits of the blob's id; for a deletion, the negative of the one that went. */
const versionOf = ({ blob, before = "" }: FileChange): number =>
  (blob ? 1 : -1) * Number.parseInt((blob ?? before).slice(0, 12), 16);

/** `known` holds each path once, for all the commits that change it. */
export const traceOf = ({ id, authoredAt, message, changes }: LoggedCommit, known: Map<string, string>): Trace => ({
  id,
  authoredAt,
  subject: subjectOf(message),
  paths: changes.map(({ path }) => entryOf(known, path, () => path)),
  versions: changes.map(versionOf),
});

/** Many commits are called "Update index.ts" or "fix tests". */
const saysWhat = ({ subject }: Trace): boolean => wordsOfTitle(subject).length > 1;

/** What the base has made of one commit since it was written. */
interface Fate {
  /** The files whose version it has had, each with when the commit that brought it was written. */
  arrivals?: [path: string, authoredAt: number][];
  copy?: string;
}

/** Enough for every unmerged commit, so that a branch which moves costs a walk back to its new commits only. */
const CARRIED = 16 * 1024 * 1024;

/** One walk of the base, back to the oldest of `commits`. */
async function readFates({ repo, merged }: Clone, commits: readonly Trace[]): Promise<Map<string, Fate>> {
  const bySubject = groupBy(commits, ({ subject }) => subject);
  const byVersion = new Map<number, Trace[]>();
  for (const commit of commits)
    for (const version of commit.versions) entryOf(byVersion, version, () => []).push(commit);
  const paths = new Set(commits.flatMap((commit) => commit.paths));
  const oldest = commits.reduce((least, { authoredAt }) => Math.min(least, authoredAt), Number.POSITIVE_INFINITY);
  const walk = { tips: merged, time: oldest, paths };

  const fates = new Map(commits.map(({ id }): [string, Fate] => [id, {}]));
  await walkCommitsSince(repo, walk, ({ id, authoredAt, committedAt, message, changes }) => {
    const fateOf = (commit: Trace) => (commit.authoredAt <= committedAt && fates.get(commit.id)) || {};
    for (const change of changes) {
      const version = versionOf(change);
      for (const commit of byVersion.get(version) ?? []) {
        if (commit.versions[commit.paths.indexOf(change.path)] !== version) continue;
        const fate = fateOf(commit);
        fate.arrivals = [...(fate.arrivals ?? []), [change.path, authoredAt]];
      }
    }
    const rewritten = (bySubject.get(subjectOf(message)) ?? []).filter((each) => each.authoredAt === authoredAt);
    const squashed = subjectsSquashedInto(message).flatMap((subject) => bySubject.get(subject) ?? []);
    for (const commit of [
      ...rewritten,
      ...squashed.filter((each) => each.authoredAt <= authoredAt && saysWhat(each)),
    ]) {
      if (changes.some(({ path }) => commit.paths.includes(path))) fateOf(commit).copy = id;
    }
  });
  return fates;
}

/** Answers for any branch of `commits`, newest first. Once a version of a file has landed, so have those that led to it. */
export async function readLanded(clone: Clone, commits: ReadonlyMap<string, Trace>) {
  const fates = await clone
    .cachedByBase<Fate>("fates", { carries: CARRIED })
    .rememberAll([...commits.keys()], (missing) =>
      readFates(
        clone,
        missing.flatMap((id) => commits.get(id) ?? []),
      ),
    );
  return (branch: readonly Trace[]): Landed => {
    const begun = Math.min(...branch.map(({ authoredAt }) => authoredAt));
    const inBase = new Set<string>();
    const found: Landed = { landed: [], copies: [] };
    for (const { id, paths } of branch) {
      const { arrivals = [], copy } = fates.get(id) ?? {};
      // What was written before the branch began is somebody else's same fix.
      for (const [path, authoredAt] of arrivals) if (authoredAt >= begun) inBase.add(path);
      if (paths.filter((path) => inBase.has(path)).length * 2 > paths.length) found.landed.push(id);
      else if (copy) found.copies.push([id, copy]);
    }
    return found;
  };
}
