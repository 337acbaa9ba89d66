// Commits with their messages and the files that they changed, in bounded memory whatever a commit holds.

import { changeOf, type FileChange, MOST_PATHSPECS, RAW_LOG } from "./raw-diff.ts";
import { asLines, git, gitBytes, linesOf, type Place } from "./run.ts";
import { pathspec } from "./trees.ts";

export interface LoggedCommit {
  id: string;
  /** When it was first written, in milliseconds. A rebase keeps this. */
  authoredAt: number;
  committedAt: number;
  /** Its start. */
  message: string;
  /** The first of them. */
  changes: (FileChange & { isSubmodule?: true })[];
  hasMoreChanges: boolean;
}

const LONGEST_FIELD = 4096;
const MOST_CHANGES = 300;
const SUBMODULE = /^:(?:\d+ )?160000/;

// No message can hold a NUL, so nothing in one can pass for the next field.
const LOG = [...RAW_LOG, "--no-merges", "--format=%H %at %ct%x00%B"];

interface Walk {
  revisions: readonly string[];
  flags: readonly string[];
  /** The files that count. */
  keep?: (path: string) => boolean;
}

/** Hands over each commit of the walk that is no merge. */
export async function walkCommits(
  place: Place,
  { revisions, flags, keep }: Walk,
  take: (commit: LoggedCommit) => void,
): Promise<void> {
  if (revisions.length === 0) return;
  let commit: LoggedCommit | undefined;
  /** The field that the next one belongs to. */
  let lead: string | undefined;
  const onField = (field: string) => {
    if (lead === undefined) {
      lead = field.trimStart() || undefined;
      return;
    }
    if (!lead.startsWith(":")) {
      if (commit) take(commit);
      const [id = "", authoredAt, committedAt] = lead.split(" ");
      const times = { authoredAt: Number(authoredAt) * 1000, committedAt: Number(committedAt) * 1000 };
      commit = { id, ...times, message: field, changes: [], hasMoreChanges: false };
    } else if (commit && commit.changes.length < MOST_CHANGES) {
      const change = (keep?.(field) ?? true) && changeOf(lead, field);
      if (change) commit.changes.push(SUBMODULE.test(lead) ? { ...change, isSubmodule: true } : change);
    } else if (commit) commit.hasMoreChanges = true;
    lead = undefined;
  };
  await gitBytes(place, [...LOG, ...flags], { input: asLines(revisions), onOutput: fieldParser(onField) });
  if (commit) take(commit);
}

/** What the history of `tips` has done to `paths` since `time`, newest first. It is where unmerged work would have landed. */
export async function walkCommitsSince(
  place: Place,
  { tips, time, paths }: { tips: readonly string[]; time: number; paths: ReadonlySet<string> },
  take: (commit: LoggedCommit) => void,
): Promise<void> {
  if (paths.size === 0) return;
  const flags = [
    `--max-age=${Math.max(0, Math.floor(time / 1000))}`,
    ...(paths.size <= MOST_PATHSPECS ? ["--full-history", ...pathspec([...paths])] : []),
  ];
  await walkCommits(place, { revisions: tips, flags, keep: (path) => paths.has(path) }, take);
}

/** Reads `-z` output in chunks cut anywhere, and keeps the start of each field. */
function fieldParser(onField: (field: string) => void): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
    let start = 0;
    for (let end = bytes.indexOf(0); end !== -1; end = bytes.indexOf(0, start)) {
      onField(bytes.toString("utf8", start, Math.min(end, start + LONGEST_FIELD)));
      start = end + 1;
    }
    pending = bytes.subarray(start, start + LONGEST_FIELD);
  };
}

/** What `digest` makes of each of the commits, while git is still reading the rest. */
export async function readCommits<Value>(
  place: Place,
  ids: readonly string[],
  digest: (commit: LoggedCommit) => Value,
) {
  const commits = new Map<string, Value>();
  await walkCommits(place, { revisions: ids, flags: ["--no-walk=unsorted"] }, (commit) =>
    commits.set(commit.id, digest(commit)),
  );
  return commits;
}

/** Ends a walk at each of `commits`. */
export const without = (commits: readonly string[]): string[] => commits.map((commit) => `^${commit}`);

/** The commits of a walk, newest first, without opening them. */
export async function listCommits(place: Place, revisions: readonly string[], flags: readonly string[] = []) {
  const output = await git(place, ["rev-list", "--timestamp", "--parents", ...flags, "--stdin"], {
    input: asLines(revisions),
  });
  return linesOf(output).map((line) => {
    const [time, id = "", ...parents] = line.split(" ");
    return { id, parents, time: Number(time) * 1000 };
  });
}

export const subjectOf = (message: string): string => message.trimStart().split("\n", 1)[0]?.trimEnd() ?? "";

/** A forge ends a squashed pull request's subject with its number, and lists its commits' subjects below. */
export function subjectsSquashedInto(message: string): string[] {
  const [, title] = /^(.*) \([#!]\d+\)$/.exec(subjectOf(message)) ?? [];
  return title ? [title, ...(message.match(/(?<=^\* ).*/gm) ?? [])] : [];
}
