import { entryOf, unique } from "../core/collections.ts";
import { coarsened, coarsePathspec, type FileChange, MOST_PATHSPECS, RAW_LOG, streamRaw } from "./raw-diff.ts";
import { asLines, type Place } from "./run.ts";

export interface Commit {
  id: string;
  /** When it was first written, in milliseconds. A rebase keeps this. */
  authoredAt: number;
  committedAt: number;
  /** The revision through which the walk reached it. */
  source: string;
  subject: string;
}

export interface Edit extends FileChange {
  commit: Commit;
}

// A merge shows only the files that differ from every parent: those that were written in the merge itself.
const LOG = [...RAW_LOG, "--full-history", "-c", "--format=%H %at %ct %S %s"];

export interface Walk {
  /** Sent on standard input, so any number of them. */
  revisions?: readonly string[];
  flags?: readonly string[];
  paths?: readonly string[];
}

/** Each change that each commit of the walk made, newest first. */
export async function walkEdits(
  place: Place,
  { revisions = [], flags = [], paths = [] }: Walk,
  take: (edit: Edit) => void,
) {
  let commit: Commit;
  await streamRaw(
    place,
    [...LOG, ...flags, ...coarsePathspec(paths)],
    {
      onHeader: (header) => {
        commit = commitOf(header);
      },
      onChange: ({ path, kind, before, blob, isJoin }) => take({ path, kind, before, blob, isJoin, commit }),
    },
    { input: asLines(unique(revisions)) },
  );
}

function commitOf(header: string): Commit {
  const [, id = "", authoredAt, committedAt, source = "", subject = ""] =
    /^(\w+) (\d*) (\d*) (\S*) (.*)$/s.exec(header) ?? [];
  return {
    id,
    authoredAt: Number(authoredAt) * 1000,
    committedAt: Number(committedAt) * 1000,
    source,
    subject,
  };
}

/** Every edit of each of `paths` in a walk of `revisions`, newest first. */
export async function readEdits(
  place: Place,
  revisions: readonly string[],
  paths: ReadonlySet<string>,
): Promise<Map<string, Edit[]>> {
  const edits = new Map<string, Edit[]>();
  if (paths.size === 0) return edits;
  // A pathspec makes git log compare each commit twice, which pays only while it leaves most of the tree out.
  const where = paths.size > MOST_PATHSPECS ? coarsened([...paths], 1) : [...paths];
  await walkEdits(place, { revisions, paths: where }, (edit) => {
    if (paths.has(edit.path)) entryOf(edits, edit.path, () => []).push(edit);
  });
  return edits;
}
