// What is too dear to read for every verdict: the files' text, what each side removed, and the branches' reflogs. It is
// read for the meetings that would fail without it, in a number of processes that does not grow with them.

import { join } from "node:path";
import { entryOf, groupBy, unique } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import { type Content, contentOnDisk, withContents } from "../git/contents.ts";
import { readMadeCommits } from "../git/own-commits.ts";
import type { Clone } from "./clone.ts";
import { type Lines, linesOf } from "./likeness.ts";
import type { OpenSide } from "./sides.ts";
import {
  areBothNew,
  type CloserLook,
  comparedBlobsOf,
  type Facts,
  type Meeting,
  type Side,
  type Version,
} from "./verdict.ts";
import { readWork, type Work } from "./work.ts";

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
  const [madeOn, formerFilesOf] = await Promise.all([
    readMakers(clone, sidesIn(failing)),
    readRemovals(clone, sidesIn(additions), whole),
  ]);
  const formers = additions.flatMap((meeting) => formerFilesOf(meeting, meeting.theirs.path));
  const lines = await readLines(clone, additions, formers);
  return { ...facts, closer: { madeOn, formerFilesOf, linesOf: (blob) => lines.get(blob ?? "") } };
}

const sidesIn = (meetings: readonly OpenMeeting[]) => unique(meetings.flatMap(({ head, holder }) => [head, holder]));

/** Tells the commits that each side's own branch made. */
export async function readMakers(
  { repo, base, trunks }: Clone,
  sides: readonly Pick<Side, "ref">[],
): Promise<CloserLook["madeOn"]> {
  // What is committed on the base's own branch and then pushed elsewhere has been handed over.
  const shared = [base, ...trunks].map(({ branch }) => `refs/heads/${branch?.short}`);
  const refs = unique(sides.flatMap(({ ref }) => (ref && !shared.includes(ref) ? ref : [])));
  const made = await readMadeCommits(repo, refs);
  return ({ ref }, commit) => made.get(ref ?? "")?.get(commit ?? "");
}

/** Where two sides removed more than these, a file is only compared with those of its name. */
const FEW_REMOVED = 20;

type Removed = Map<string, [path: string, blob: string][]>;

async function readRemovals(clone: Clone, sides: readonly OpenSide[], whole: readonly Work[]) {
  const removed = new Map<Side, Map<string, string | undefined>>();
  const take = (works: readonly Work[]) => {
    const changes = new Map(works.map((work) => [work.holder, work.changes]));
    for (const side of sides) {
      const deletions = (side.holder && changes.get(side.holder))?.filter(({ kind }) => kind === "deleted");
      if (deletions) removed.set(side, new Map(deletions.map(({ path, before }) => [path, before])));
    }
  };
  for (const side of sides) if (side.head) removed.set(side, (await side.head.files()).removed());
  take(whole);
  const wanted = new Set([...removed.values()].flatMap((files) => [...files.keys()]));
  const unread = sides.flatMap((side) => (wanted.size > 0 && !side.isBase && !removed.has(side) && side.holder) || []);
  take(await readWork(clone, unread, { paths: [...wanted], keep: ({ path }) => wanted.has(path) }));

  const inBase = await clone.baseFiles();
  const pairs = new Map<Side, Map<Side, Removed>>();
  const removedByBoth = (one: Side, other: Side) => {
    const theirs = removed.get(other);
    const files = [...(removed.get(one) ?? [])].flatMap(([path, blob]): [string, string][] => {
      const former = blob ?? theirs?.get(path) ?? inBase.get(path);
      return former && (other.isBase ? !inBase.has(path) : theirs?.has(path)) ? [[path, former]] : [];
    });
    return groupBy(files, ([path]) => (files.length > FEW_REMOVED ? stemOf(path) : ""));
  };
  return ({ head, holder }: Pick<Meeting, "head" | "holder">, path: string): string[] => {
    const files = entryOf(
      entryOf(pairs, head, () => new Map<Side, Removed>()),
      holder,
      () => removedByBoth(head, holder),
    );
    const nearestFirst = (files.get("") ?? files.get(stemOf(path)) ?? []).toSorted(
      ([one], [other]) => sharedEnding(other, path) - sharedEnding(one, path),
    );
    return nearestFirst.slice(0, FEW_REMOVED).map(([, blob]) => blob);
  };
}

const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\.[^.]*$/, "");

/** How many folders above two files have the same names. Of a moved tree's many index.ts, that tells each one's own. */
function sharedEnding(one: string, other: string): number {
  const [ours = [], theirs = []] = [one, other].map((path) => path.split("/").reverse().slice(1));
  return ours.concat("").findIndex((name, index) => name !== theirs[index]);
}

async function readLines({ repo }: Clone, meetings: readonly OpenMeeting[], formers: readonly string[]) {
  const lines = new Map<string, Lines>();
  const keep = (blob: string, content: Content | undefined) =>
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
  await withContents(
    repo,
    [...stored],
    (blob) => [blob],
    (blob, [content]) => keep(blob, content),
  );
  return lines;
}
