// What is too dear to read for every verdict: the files' text, what each side removed, and the branches' reflogs. It is
// read for the meetings that would fail without it, in a number of processes that does not grow with them.

import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { type Content, contentOnDisk, readTexts } from "../git/contents.ts";
import type { Clone } from "./clone.ts";
import { type Lines, linesOf } from "./likeness.ts";
import { readOwnCopies } from "./own-copies.ts";
import { readRemovals } from "./removals.ts";
import type { OpenSide } from "./sides.ts";
import { areBothNew, comparedBlobsOf, type Facts, type Meeting, type Version } from "./verdict.ts";
import type { Work } from "./work.ts";

export interface OpenMeeting extends Meeting {
  head: OpenSide;
  holder: OpenSide;
}

/** `facts`, with a closer look at `failing`. `whole` are works that were read with all of their deletions. */
export async function lookCloser(
  clone: Clone,
  facts: Facts,
  failing: readonly OpenMeeting[],
  whole: readonly Work[] = [],
): Promise<Facts> {
  if (failing.length === 0) return facts;
  const additions = failing.filter(areBothNew);
  const [isOwnCopy, formerFilesOf] = await Promise.all([
    readOwnCopies(clone, sidesIn(failing)),
    readRemovals(clone, sidesIn(additions), whole),
  ]);
  const formers = additions.flatMap(({ head, holder, theirs }) =>
    // A head is also asked what it moved alone, so that its way out does not delete that.
    [holder, ...(head.head ? [head] : [])].flatMap((other) =>
      formerFilesOf({ head, holder: other }, theirs.path).map(([, blob]) => blob),
    ),
  );
  const lines = await readLines(clone, additions, formers);
  return { ...facts, closer: { isOwnCopy, formerFilesOf, linesOf: (blob) => lines.get(blob ?? "") } };
}

const sidesIn = (meetings: readonly OpenMeeting[]) => unique(meetings.flatMap(({ head, holder }) => [head, holder]));

async function readLines({ repo }: Clone, meetings: readonly OpenMeeting[], formers: readonly string[]) {
  const lines = new Map<string, Lines>();
  const keep = (blob: string, content: Content) =>
    typeof content === "object" && lines.set(blob, linesOf(content.text));
  const stored = new Set(formers);
  const open = async (side: OpenSide, version: Version) => {
    const [{ head, root = "" }, { path, blob, uncommitted }] = [side, version];
    for (const earlier of comparedBlobsOf(side, version)) if (earlier !== blob) stored.add(earlier);
    if (!blob || lines.has(blob)) return;
    const text = head?.texts?.get(path);
    const isOnDisk = head ? !(await head.files()).present.get(path) : uncommitted;
    if (text !== undefined) keep(blob, { text });
    else if (isOnDisk) keep(blob, contentOnDisk(join(root, path)));
    else stored.add(blob);
  };
  for (const { head, holder, ours, theirs } of meetings) {
    if (ours) await open(head, ours);
    await open(holder, theirs);
  }
  return new Map([...lines, ...(await readTexts(repo, stored, linesOf))]);
}
