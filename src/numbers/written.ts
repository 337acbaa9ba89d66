import { entryOf, groupBy } from "../core/collections.ts";
import { childOf, foldersAbove } from "../core/paths.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Clone } from "../holders/clone.ts";
import type { OpenMeeting } from "../holders/closer-look.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import type { Head } from "../holders/head.ts";
import { describeHolder, type Holder } from "../holders/holder.ts";
import { type OpenSide, readSides, type Sides } from "../holders/sides.ts";
import { blobsOf, type Facts, isFormerWorkOf, type Side, shareTheAddition, verdictOn } from "../holders/verdict.ts";
import { type Change, readWork, type Work, workOfBase } from "../holders/work.ts";
import { type Claim, namesOnDisk } from "./claims.ts";
import { type Document, documentsIn, type EntryName, entryHolding, numberIn } from "./documents.ts";
import type { Sequence } from "./sequence.ts";

/** The documents that the base has, and those that a branch, tag or checkout has added and not landed. */
export interface Written {
  /** By number, the base's first. */
  claimsIn(sequence: Sequence): Map<string, Claim[]>;
  /** The history that tells one document from another. */
  sides: Sides;
}

export interface WrittenRequest {
  sequences: readonly Sequence[];
  holders: readonly Holder[];
  /** The heads that will be ruled on, and their documents' files. */
  heads?: readonly Head[];
  alsoPaths?: readonly string[];
  /** By default, every number. */
  isWanted?: (sequence: Sequence, number: string) => boolean;
}

/** Reads them for any number of sequences and heads at once. */
export async function readWritten(clone: Clone, request: WrittenRequest): Promise<Written> {
  const { sequences, holders, heads = [], alsoPaths, isWanted = () => true } = request;
  const isWantedEntry = (sequence: Sequence, entry: EntryName | undefined) => {
    const name = entry && numberIn(sequence, entry);
    return name !== undefined && isWanted(sequence, name.number);
  };
  const keep = ({ path, kind }: FileChange) =>
    kind !== "changed" && sequences.some((sequence) => isWantedEntry(sequence, entryHolding(sequence.dir, path)));
  const dirs = sequences.map(({ dir }) => dir);
  const [inBase, isSuspect] = await Promise.all([workOfBase(clone), mayHaveChanged(clone, holders, dirs)]);
  const merged = { ...inBase, changes: inBase.changes.filter(keep) };

  // Listing a folder is far cheaper than asking git for a checkout's status.
  const mergedPaths = new Set(merged.changes.flatMap(({ path }) => [...foldersAbove(path), path]));
  const hasNews = (root: string, sequence: Sequence) =>
    namesOnDisk(root, sequence.dir).some(
      (entry) => isWantedEntry(sequence, entry) && !mergedPaths.has(childOf(sequence.dir, entry.name)),
    );
  const onDisk = new Set(
    holders.filter(({ checkout }) => checkout?.gitDir && sequences.some((each) => hasNews(checkout.root, each))),
  );
  const suspects = holders.filter((holder) => onDisk.has(holder) || isSuspect(holder));
  const found = await readWork(clone, suspects, { paths: dirs, keep, onDisk });
  const basePaths = merged.changes.map(({ path }) => path);
  const inBaseAt = new Map(
    sequences.map((each) => [each, new Set(documentsIn(each, basePaths).map(({ number }) => number))]),
  );
  const works = [merged, ...found.map((work) => additionsIn(work, inBaseAt))].filter(
    ({ changes }) => changes.length > 0,
  );
  const sides = await readSides(clone, { works, heads, alsoPaths });

  const tables = new Map<Sequence, Map<string, Claim[]>>();
  return { sides, claimsIn: (sequence) => entryOf(tables, sequence, () => tableOf(sequence, sides)) };
}

/** A holder that deleted one document and added another at a number that the base has, has only renamed it. */
function additionsIn({ holder, changes }: Work, inBaseAt: ReadonlyMap<Sequence, ReadonlySet<string>>): Work {
  const pathsOf = (kind: Change["kind"]) => changes.flatMap((change) => (change.kind === kind ? [change.path] : []));
  const added = new Set(
    [...inBaseAt].flatMap(([sequence, merged]) => {
      const deleted = documentsIn(sequence, pathsOf("deleted")).filter(({ isAttachment }) => !isAttachment);
      const renamed = new Set(deleted.map(({ number }) => number).filter((number) => merged.has(number)));
      return documentsIn(sequence, pathsOf("added")).flatMap(({ number, files }) => (renamed.has(number) ? [] : files));
    }),
  );
  return { holder, changes: changes.filter(({ path }) => added.has(path)) };
}

function tableOf(sequence: Sequence, { holders, facts }: Sides): Map<string, Claim[]> {
  const table = new Map<string, Claim[]>();
  for (const side of holders) {
    for (const document of documentsIn(sequence, side.versions.keys())) {
      const { number, value, path, files, stem, isAttachment } = document;
      const here = entryOf(table, number, () => []);
      // A holder's copy of, or attachment to, a document that the base has or once had is no claim of its own.
      const isEcho = () =>
        here.some(
          ({ written }) =>
            (written?.side.isBase || written?.side.isTrunk) && (isAttachment || written.document.stem === stem),
        ) ||
        (!side.isTrunk &&
          files.every((file) => facts.hasLanded({ path: file, kind: "added", blob: side.versions.get(file)?.blob })));
      if (!side.isBase && isEcho()) continue;
      const isCommitted = files.some((file) => side.versions.get(file)?.uncommitted !== "file");
      const state = side.isBase ? "merged" : isCommitted ? "committed" : "uncommitted";
      here.push({ number, value, state, holder: describeHolder(side.holder), path, written: { side, document } });
    }
  }
  return table;
}

export type WrittenDocument = NonNullable<Claim["written"]>;

/** Each document of a sequence once, as the holders that have it. One name that was written twice is two documents. */
export function distinctDocuments(written: Written, sequence: Sequence): [WrittenDocument, ...WrittenDocument[]][] {
  const held = [...written.claimsIn(sequence).values()]
    .flat()
    .flatMap((claim) => claim.written ?? [])
    .filter(({ side, document }) => side.isBase || !document.isAttachment);
  return [...groupBy(held, ({ document }) => document.stem).values()].flatMap((namesakes) => {
    const documents: [WrittenDocument, ...WrittenDocument[]][] = [];
    for (const each of namesakes) {
      const same = documents.find((copies) => copies.some((copy) => !areStrangers(each, copy, written.sides.facts)));
      if (same) same.push(each);
      else documents.push([each]);
    }
    return documents;
  });
}

/** What holders have written independently under a name that the base has too. Such a name is no claim of theirs. */
export function namesakesOfBase({ sides: { holders, facts } }: Written, sequence: Sequence): WrittenDocument[] {
  const held = holders.flatMap((side) =>
    documentsIn(sequence, side.versions.keys()).map((document) => ({ side, document })),
  );
  const merged = new Map(held.flatMap((each) => (each.side.isBase ? [[each.document.stem, each]] : [])));
  return held.filter((each) => {
    const theirs = merged.get(each.document.stem);
    const hasLanded = each.document.files.every((path) =>
      facts.hasLanded({ path, kind: "added", blob: each.side.versions.get(path)?.blob }),
    );
    return theirs && theirs !== each && !hasLanded && areStrangers(each, theirs, facts);
  });
}

const areStrangers = (one: WrittenDocument, other: WrittenDocument, facts: Facts): boolean =>
  meetingsWith(one.document, one.side, { written: other }).some((meeting) => verdictOn(meeting, facts) === "collision");

/** Where a claim's files meet the head's document. Under another name, they meet none of its files. */
export function meetingsWith(ours: Document, head: OpenSide, { written }: Pick<Claim, "written">): OpenMeeting[] {
  if (!written) return [];
  const { side: holder, document } = written;
  return document.files.flatMap((path) => {
    const [version, theirs] = [head.versions.get(path), holder.versions.get(path)];
    const isMet = theirs && (version || ours.files.includes(path) || ours.stem !== document.stem);
    return isMet ? { head, holder, ours: version, theirs } : [];
  });
}

/** Whether a claim is for another document than the head's, and not for a copy or an earlier name of it. */
export function isDifferent(ours: Document, head: OpenSide, claim: Claim, facts: Facts): boolean {
  if (!claim.written) return true;
  const { side: holder, document: theirs } = claim.written;
  const meetings = meetingsWith(ours, head, claim);
  if (ours.stem === theirs.stem) return meetings.some((meeting) => verdictOn(meeting, facts) === "collision");
  const isShared = (path: string) =>
    shareTheAddition({ head, holder }, path) ||
    [...blobsOf(head, path)].some((blob) => blobsOf(holder, path).has(blob));
  const hasRenamed = (side: Side, { files }: Document) =>
    files.every((path) => !side.versions.has(path)) && files.some(isShared);
  const isOwnEarlierName = meetings.every(
    (meeting) => !meeting.ours && isFormerWorkOf(head, holder, meeting.theirs, facts),
  );
  return !hasRenamed(head, theirs) && !hasRenamed(holder, ours) && !isOwnEarlierName;
}
