// Which unmerged commits have reached the base under another id: squashed, rebased or picked.

import { entryOf } from "../../core/collections.ts";
import { type LoggedCommit, walkCommits } from "../../git/commits.ts";
import type { Clone } from "../../holders/clone.ts";

export interface Landed {
  /** The commits whose versions of their files the base has had since. */
  landed: string[];
  /** The commits that the base has in a form with other bytes, each with the base's commit. */
  copies: [commit: string, copy: string][];
}

const subjectOf = (message: string): string => message.trimStart().split("\n", 1)[0]?.trimEnd() ?? "";

/** A forge ends a squashed pull request's subject with its number, and lists its commits' subjects below. */
function subjectsSquashedInto(message: string): string[] {
  const [, title] = /^(.*) \([#!]\d+\)$/.exec(subjectOf(message)) ?? [];
  return title ? [title, ...(message.match(/(?<=^\* ).*/gm) ?? [])] : [];
}

/** One walk of the base, back to the oldest of `commits`, answers for any branch of them. */
export async function readLanded({ repo, base }: Clone, commits: ReadonlyMap<string, LoggedCommit>) {
  const bySubject = new Map<string, LoggedCommit[]>();
  /** By blob: the paths that it is wanted at, and when the base's latest commit to put it there was written. */
  const arrivals = new Map<string, Map<string, number>>();
  let oldest = Number.POSITIVE_INFINITY;
  for (const commit of commits.values()) {
    oldest = Math.min(oldest, commit.authoredAt);
    entryOf(bySubject, subjectOf(commit.message), () => []).push(commit);
  }
  const blobs = new Set<string | undefined>();
  for (const { changes } of commits.values()) for (const { blob, before } of changes) blobs.add(blob ?? before);

  const copies = new Map<string, string>();
  const since = `--max-age=${Math.max(0, Math.floor(oldest / 1000))}`;
  await walkCommits(repo, commits.size > 0 ? [base.commit] : [], [since], ({ id, authoredAt, message, changes }) => {
    for (const { path, blob, before } of changes) {
      if (!blobs.has(blob ?? before)) continue;
      const paths = entryOf(arrivals, blob ?? `-${before}`, () => new Map<string, number>());
      paths.set(path, Math.max(authoredAt, paths.get(path) ?? 0));
    }
    const rewritten = (bySubject.get(subjectOf(message)) ?? []).filter((each) => each.authoredAt === authoredAt);
    const squashed = subjectsSquashedInto(message).flatMap((subject) => bySubject.get(subject) ?? []);
    for (const commit of [...rewritten, ...squashed.filter((each) => each.authoredAt <= authoredAt)]) {
      if (commit.changes.some(({ path }) => changes.some((change) => change.path === path))) copies.set(commit.id, id);
    }
  });

  /** `branch` is newest first. Once a version of a file has landed, so have those that led to it. */
  return (branch: readonly LoggedCommit[]): Landed => {
    const begun = Math.min(...branch.map(({ authoredAt }) => authoredAt));
    const paths = new Set<string>();
    const found: Landed = { landed: [], copies: [] };
    for (const { id, changes } of branch) {
      for (const { path, blob, before } of changes) {
        if ((arrivals.get(blob ?? `-${before}`)?.get(path) ?? -1) >= begun) paths.add(path);
      }
      const copy = copies.get(id);
      if (changes.filter(({ path }) => paths.has(path)).length * 2 > changes.length) found.landed.push(id);
      else if (copy) found.copies.push([id, copy]);
    }
    return found;
  };
}
