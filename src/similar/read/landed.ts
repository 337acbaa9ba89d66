// Which unmerged commits have reached the base under another id: squashed, rebased or picked.

import { entryOf, groupBy } from "../../core/collections.ts";
import { type LoggedCommit, walkCommits } from "../../git/commits.ts";
import { type FileChange, MOST_PATHSPECS } from "../../git/raw-diff.ts";
import { pathspec } from "../../git/trees.ts";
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

const subjectOf = (message: string): string => message.trimStart().split("\n", 1)[0]?.trimEnd() ?? "";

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

/** A forge ends a squashed pull request's subject with its number, and lists its commits' subjects below. */
function subjectsSquashedInto(message: string): string[] {
  const [, title] = /^(.*) \([#!]\d+\)$/.exec(subjectOf(message)) ?? [];
  return title ? [title, ...(message.match(/(?<=^\* ).*/gm) ?? [])] : [];
}

/** Many commits are called "Update index.ts" or "fix tests". */
const saysWhat = ({ subject }: Trace): boolean => wordsOfTitle(subject).length > 1;

/** One walk of the base, back to the oldest of `commits`, answers for any branch of them. */
export async function readLanded({ repo, base }: Clone, commits: readonly Trace[]) {
  const bySubject = groupBy(commits, ({ subject }) => subject);
  const wanted = new Set(commits.flatMap(({ versions }) => versions));
  const paths = new Set(commits.flatMap((commit) => commit.paths));
  const oldest = commits.reduce((least, { authoredAt }) => Math.min(least, authoredAt), Number.POSITIVE_INFINITY);
  const flags = [
    `--max-age=${Math.max(0, Math.floor(oldest / 1000))}`,
    ...(paths.size <= MOST_PATHSPECS ? ["--full-history", ...pathspec([...paths])] : []),
  ];

  /** By version and path: when the base's latest commit to put it there was written. */
  const arrivals = new Map<number, Map<string, number>>();
  const copies = new Map<string, string>();
  const walk = {
    revisions: paths.size > 0 ? [base.commit] : [],
    flags,
    keep: ({ path }: FileChange) => paths.has(path),
  };
  await walkCommits(repo, walk, ({ id, authoredAt, message, changes }) => {
    for (const change of changes) {
      const version = versionOf(change);
      const times = wanted.has(version) ? entryOf(arrivals, version, () => new Map()) : undefined;
      times?.set(change.path, Math.max(authoredAt, times.get(change.path) ?? 0));
    }
    const rewritten = (bySubject.get(subjectOf(message)) ?? []).filter((each) => each.authoredAt === authoredAt);
    const squashed = subjectsSquashedInto(message)
      .flatMap((subject) => bySubject.get(subject) ?? [])
      .filter(saysWhat);
    for (const commit of [...rewritten, ...squashed.filter((each) => each.authoredAt <= authoredAt)]) {
      if (changes.some(({ path }) => commit.paths.includes(path))) copies.set(commit.id, id);
    }
  });

  /** `branch` is newest first. Once a version of a file has landed, so have those that led to it. */
  return (branch: readonly Trace[]): Landed => {
    const begun = Math.min(...branch.map(({ authoredAt }) => authoredAt));
    const inBase = new Set<string>();
    const found: Landed = { landed: [], copies: [] };
    for (const { id, paths, versions } of branch) {
      for (const [index, version] of versions.entries()) {
        const path = paths[index] ?? "";
        if ((arrivals.get(version)?.get(path) ?? -1) >= begun) inBase.add(path);
      }
      const copy = copies.get(id);
      if (paths.filter((path) => inBase.has(path)).length * 2 > paths.length) found.landed.push(id);
      else if (copy) found.copies.push([id, copy]);
    }
    return found;
  };
}
