// Where a checkout has two documents at one number, which does "ADR-44" mean? The one that its author could see, or was writing.

import { entryOf, unique } from "../../core/collections.ts";
import { progress } from "../../core/progress.ts";
import { type Blamed, blame } from "../../git/blame.ts";
import { filesAt } from "../../git/changes.ts";
import { linesMatching } from "../../git/grep.ts";
import { type Commit, type Edit, walkEdits } from "../../git/history.ts";
import type { View } from "../../holders/view.ts";
import { mapOnCores } from "../../system/process.ts";
import { type Document, documentsIn, entryHolding, numberIn } from "../documents.ts";
import type { Sequence } from "../sequence.ts";

export interface Authorship {
  /** What ties a line, counted from 0, to the document and not to its rival. */
  tieOf(path: string, index: number): "came with it" | "saw only it" | undefined;
  /** Whether a file came with the document, and not with its rival. */
  isOwnFile(path: string): boolean;
}

/** One answer, where all that have one agree. */
const agreed = (answers: readonly (string | undefined)[]): string | undefined => {
  const given = unique(answers.filter((answer) => answer !== undefined));
  return given.length === 1 ? given[0] : undefined;
};

/** `mentions` has the lines of each file to ask about, and `pattern` finds a citation of the number. */
export async function readAuthorship(
  { clone: { repo }, head }: View,
  sequence: Sequence,
  document: Document,
  { mentions, pattern }: { mentions: ReadonlyMap<string, readonly number[]>; pattern: string },
): Promise<Authorship> {
  progress("reading who wrote each citation");
  const { present, uncommitted } = await head.files();
  const isAtNumber = ({ path }: { path: string }) => {
    const entry = entryHolding(sequence.dir, path);
    return entry !== undefined && numberIn(sequence, entry)?.number === document.number;
  };
  const stemsOf = (paths: Iterable<string>) =>
    documentsIn(sequence, paths).flatMap(({ number, stem, isAttachment }) =>
      number === document.number && !isAttachment ? stem : [],
    );
  const additions = async (flags: string[]) => {
    const edits: Edit[] = [];
    await walkEdits(repo, { revisions: head.commits, flags, paths: [sequence.dir] }, (edit) => edits.push(edit));
    return edits.filter(({ kind }) => kind === "added");
  };
  const tracked = [...mentions].filter(([path]) => present.has(path) && !uncommitted.has(path));
  const [made, landed, blames] = await Promise.all([
    additions([]),
    additions(["--first-parent", "--diff-merges=first-parent"]),
    mapOnCores(tracked, async ([path, lines]) => {
      const [written, brought] = await Promise.all([
        blame(repo, path, lines),
        blame(repo, path, lines, { firstParent: true }),
      ]);
      return [path, { written, brought }] as const;
    }).then((entries) => new Map(entries)),
  ]);
  const authors = [...blames].flatMap(
    ([path, { written }]) => mentions.get(path)?.flatMap((line) => written?.get(line) ?? []) ?? [],
  );
  const commits = unique(authors.map(({ id }) => id));
  const trees = await filesAt(repo, commits, { paths: [sequence.dir], keep: isAtNumber });
  const inSightOf = new Map([...trees].map(([id, stored]) => [id, stemsOf(stored.map(({ path }) => path))]));

  const mains = new Map(
    documentsIn(sequence, present.keys()).flatMap(({ number, stem, files }) =>
      number === document.number ? files.map((file) => [file, stem]) : [],
    ),
  );
  const addedBy = (edits: readonly Edit[], isIt: (commit: Commit) => boolean) =>
    agreed(edits.map(({ commit, path }) => (isIt(commit) ? mains.get(path) : undefined)));
  const inNoCommit = agreed([...mains].map(([file, stem]) => (uncommitted.has(file) ? stem : undefined)));

  function tieOf(written: Blamed, brought: Blamed | undefined) {
    const [inSight, rival] = inSightOf.get(written.id) ?? [];
    // A rebase gives all the commits of a branch one time.
    const isRebasedWith = ({ committedAt }: Commit) =>
      written.authoredAt < committedAt && written.committedAt === committedAt;
    const cameWith = [
      addedBy(made, ({ id }) => id === written.id) ?? addedBy(made, isRebasedWith),
      addedBy(landed, ({ id }) => id === brought?.id),
    ];
    if (agreed([...cameWith, rival ? undefined : inSight]) !== document.stem) return undefined;
    return cameWith.some(Boolean) ? "came with it" : "saw only it";
  }

  // With both in sight, a line that took the place of a citation may be that citation, reworded.
  const greps = new Map<string, Promise<Map<string, string[]>>>();
  const linesIn = async (id: string, path: string) =>
    ((await entryOf(greps, id, () => linesMatching(repo, pattern, id))).get(path) ?? []).map((line) =>
      line.replace(/\s+/g, ""),
    );
  const reworded = new Set<Blamed>();
  for (const [path, { written, brought }] of blames) {
    for (const line of mentions.get(path) ?? []) {
      const author = written?.get(line);
      if (!author?.parent || inSightOf.get(author.id)?.length === 1 || !tieOf(author, brought?.get(line))) continue;
      const now = new Set(await linesIn(author.id, author.path));
      if ((await linesIn(author.parent.id, author.parent.path)).some((each) => !now.has(each))) reworded.add(author);
    }
  }

  return {
    tieOf(path, index) {
      const { written, brought } = blames.get(path) ?? {};
      const author = written?.get(index);
      if (author) return reworded.has(author) ? undefined : tieOf(author, brought?.get(index));
      const isInNoCommit = written !== undefined || uncommitted.has(path);
      return isInNoCommit && inNoCommit === document.stem ? "came with it" : undefined;
    },
    isOwnFile(path) {
      const cameWith = (edits: readonly Edit[]) =>
        addedBy(edits, ({ id }) => id === edits.find((edit) => edit.path === path)?.commit.id);
      return (uncommitted.has(path) ? inNoCommit : (cameWith(made) ?? cameWith(landed))) === document.stem;
    },
  };
}
