import { unique } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import type { Commit, Edit } from "../git/history.ts";
import { EMPTY_BLOBS } from "../git/objects.ts";
import type { Landings } from "./clone.ts";
import { isNearCopy, isSuccessor, type Likeness, type Lines, likenessOf } from "./likeness.ts";
import type { OwnCopyTest } from "./own-copies.ts";
import type { Change } from "./work.ts";

/** Programs see a near copy as a copy. */
export type Verdict = "own" | "derived" | "landed" | "same" | "stacked" | "copy" | "near copy" | "collision";

/** What the head or a holder has at one path. */
export interface Version extends Pick<Change, "path" | "kind" | "uncommitted"> {
  /** Undefined when it does not have the path. */
  blob: string | undefined;
}

/** The head or a holder, as far as the shared paths go. */
export interface Side {
  isBase: boolean;
  isTrunk: boolean;
  branch: string | undefined;
  /** The local branch that it is, in full. */
  ref: string | undefined;
  commit: string | undefined;
  /** Whether it is the remote copy of that branch. */
  isCopy: boolean;
  versions: ReadonlyMap<string, Version>;
  /** Its unmerged commits that touched a path, newest first; for the base, all that did. */
  editsOf(path: string): readonly Edit[];
}

export interface Facts extends Pick<Landings, "hasLanded"> {
  /** Whether it is a lock file, or has the attribute `merge=derived`. */
  isDerived(path: string): boolean;
  /** Whether the base has these bytes now, under any name. */
  isInBase(blob: string): boolean;
  editsInBase(path: string): readonly Edit[];
  /** Read only for what would fail without it. Whatever it lacks, such as a blob of a partial clone, excuses nothing. */
  closer?: CloserLook;
}

export interface CloserLook {
  linesOf(blob: string | undefined): Lines | undefined;
  /** The files that both sides removed, and that `path` may have been. */
  formerFilesOf(sides: Pick<Meeting, "head" | "holder">, path: string): [path: string, blob: string][];
  isOwnCopy: OwnCopyTest;
}

/** Two sides that meet at a path, or at two paths that cannot both exist: by letter case, or as file and folder. */
export interface Meeting {
  head: Side;
  holder: Side;
  /** Undefined before the head has the path. */
  ours: Version | undefined;
  theirs: Version;
}

/** The first row that fits decides. The head's own branch and its twins are no holders, and never come here. */
export function verdictOn(meeting: Meeting, facts: Facts): Verdict {
  const { head, holder, ours, theirs } = meeting;
  const isOnePath = ours?.path === theirs.path;
  if (isFormerWorkOf(head, holder, theirs, facts)) return "own";
  if (facts.isDerived(theirs.path)) return "derived";
  if (!holder.isBase && !holder.isTrunk && facts.hasLanded(theirs)) return "landed";
  if (isOnePath && (ours.blob === theirs.blob || likenessBetween(ours.blob, theirs.blob, facts)?.isSameText))
    return "same";
  if (isStacked(meeting, facts) || isCarried(meeting, facts)) return "stacked";
  if (isOnePath && (shareAVersion(meeting, facts) || isRewritten(meeting, facts) || bothMoved(meeting, facts)))
    return "copy";
  if (nearCopyIn(meeting, facts)) return "near copy";
  return "collision";
}

export const areBothNew = ({ ours, theirs }: Meeting): boolean =>
  ours?.path === theirs.path && ours.kind === "added" && theirs.kind === "added";

/** The edit with which a side first had a file. */
export const additionOf = (side: Side, path: string): Edit | undefined => side.editsOf(path).findLast(isAddition);

/** A side's version of a file, and the one that it began with: a copy grows apart as it is worked on. */
export const comparedBlobsOf = (side: Side, { path, blob }: Version): string[] =>
  unique([blob, additionOf(side, path)?.blob].flatMap((each) => each ?? []));

const likenessBetween = (one: string | undefined, other: string | undefined, { closer }: Facts) =>
  likenessOf(closer?.linesOf(one), closer?.linesOf(other));

/** The first two versions of the sides' new files that are near copies. */
export function nearCopyIn(meeting: Meeting, facts: Facts): Likeness | undefined {
  const { head, holder, ours, theirs } = meeting;
  if (!ours || !facts.closer || !areBothNew(meeting)) return undefined;
  return comparedBlobsOf(head, ours)
    .flatMap((one) => comparedBlobsOf(holder, theirs).map((other) => likenessBetween(one, other, facts)))
    .find(isNearCopy);
}

/** Whether `other` has its version from `maker`: pushed under another name, or kept from before an amendment. */
export function isFormerWorkOf(maker: Side, other: Side, version: Version, { closer }: Facts): boolean {
  if (!closer || other.isBase || other.isTrunk || version.uncommitted) return false;
  const commits = [other.commit, other.editsOf(version.path)[0]?.commit.id];
  return commits.some((commit) => closer.isOwnCopy(maker, commit, other.ref));
}

/** Commits are read once, so one commit is one object on both sides. */
function sharedEdits({ head, holder }: Pick<Meeting, "head" | "holder">, path: string): Edit[] {
  const ours = new Set(head.editsOf(path));
  return holder.editsOf(path).filter((edit) => ours.has(edit));
}

const haveOneOrigin = (one: Commit, other: Commit): boolean =>
  one.authoredAt === other.authoredAt && one.subject === other.subject;

/** Two agents can write "wip" in one second. Only an amendment, a rebase or a pick gives a commit a later date of its own. */
const areCopies = ({ commit: one }: Edit, { commit: other }: Edit): boolean =>
  one.id === other.id ||
  (haveOneOrigin(one, other) && [one, other].some(({ authoredAt, committedAt }) => authoredAt !== committedAt));

const isAddition = ({ kind }: Edit): boolean => kind === "added";

const haveOneAddition = (ours: readonly Edit[], theirs: readonly Edit[]): boolean =>
  ours.filter(isAddition).some((one) => theirs.some((other) => isAddition(other) && areCopies(one, other)));

export const shareTheAddition = ({ head, holder }: Pick<Meeting, "head" | "holder">, path: string): boolean =>
  haveOneAddition(head.editsOf(path), holder.editsOf(path));

function isStacked(meeting: Meeting, facts: Facts): boolean {
  const { head, holder, ours, theirs } = meeting;
  if (shareTheAddition(meeting, theirs.path) || (ours && shareTheAddition(meeting, ours.path))) return true;
  if (ours && areBothNew(meeting) && isFormerWorkOf(holder, head, ours, facts)) return true;
  // Of a file that was there before, what counts is whether the head has the holder's latest change.
  const [latest] = theirs.kind === "added" || theirs.uncommitted ? [] : holder.editsOf(theirs.path);
  return !!latest && head.editsOf(theirs.path).some((edit) => areCopies(edit, latest));
}

/** A copy of one of the base's commits is no work of the side that carries it. */
function isCarried(meeting: Meeting, facts: Facts): boolean {
  const { head, holder, ours, theirs } = meeting;
  if (!ours || !areBothNew(meeting)) return false;
  const hasItsCommit = (side: Side) =>
    !side.isBase && haveOneAddition(side.editsOf(theirs.path), facts.editsInBase(theirs.path));
  // The base deleted it, and a merge kept it.
  const isKept =
    !ours.uncommitted &&
    head.editsOf(ours.path).length === 0 &&
    facts.editsInBase(ours.path).some(({ blob }) => blob === ours.blob);
  return hasItsCommit(head) || hasItsCommit(holder) || (!holder.isBase && isKept);
}

const isMovedFrom = (former: string, version: Version | undefined, facts: Facts): boolean =>
  former === version?.blob || isSuccessor(likenessBetween(former, version?.blob, facts));

function bothMoved(meeting: Meeting, facts: Facts): boolean {
  const { ours, theirs } = meeting;
  const formers = (areBothNew(meeting) && facts.closer?.formerFilesOf(meeting, theirs.path)) || [];
  return formers.some(([, former]) => isMovedFrom(former, ours, facts) && isMovedFrom(former, theirs, facts));
}

/** The file that the head moved to its path, if it did. */
export function formerPathIn({ head, ours }: Meeting, facts: Facts): string | undefined {
  const formers = (ours && facts.closer?.formerFilesOf({ head, holder: head }, ours.path)) || [];
  return formers.find(([, former]) => isMovedFrom(former, ours, facts))?.[0];
}

function shareAVersion(meeting: Meeting, facts: Facts): boolean {
  const { head, holder, theirs } = meeting;
  const inherited = new Set(sharedEdits(meeting, theirs.path).map(({ blob }) => blob));
  const ourBlobs = blobsOf(head, theirs.path);
  return [...blobsOf(holder, theirs.path)].some(
    (blob) =>
      ourBlobs.has(blob) && !inherited.has(blob) && (theirs.kind === "added" || !facts.hasLanded({ ...theirs, blob })),
  );
}

/** Every version of a path that a side has had, except an empty one. */
export const blobsOf = (side: Side, path: string): Set<string> =>
  new Set(
    [side.versions.get(path), ...side.editsOf(path)].flatMap((each) =>
      each?.blob && !EMPTY_BLOBS.has(each.blob) ? [each.blob] : [],
    ),
  );

/** A branch and its remote copy are alike on other files as a matter of course. There, only the file's own commit tells. */
function isRewritten(meeting: Meeting, facts: Facts): boolean {
  const { head, holder, theirs } = meeting;
  if (head.branch !== holder.branch || !(head.isCopy || holder.isCopy)) return areKin(meeting, facts);
  const [one, other] = [head, holder].map((side) => side.editsOf(theirs.path).at(-1)?.commit);
  return !!one && !!other && haveOneOrigin(one, other);
}

const kinship = new WeakMap<Side, WeakMap<Side, boolean>>();

/** Whether the sides are byte-identical on a file that the head adds, in a way that two strangers would not be. */
export function areKin({ head, holder }: Pick<Meeting, "head" | "holder">, facts: Facts): boolean {
  const known = kinship.get(head) ?? new WeakMap<Side, boolean>();
  const isEvidence = ({ path, blob }: Version) => {
    const ours = head.versions.get(path);
    if (ours?.kind !== "added" || !blob || ours.blob !== blob) return false;
    const isInherited = sharedEdits({ head, holder }, path).some((edit) => edit.blob === blob);
    const isInBase = facts.isInBase(blob) || facts.hasLanded(ours);
    return !(EMPTY_BLOBS.has(blob) || facts.isDerived(path) || isInherited || isInBase || isScaffolding(path));
  };
  const result = known.get(holder) ?? [...holder.versions.values()].some(isEvidence);
  kinship.set(head, known.set(holder, result));
  return result;
}

const SCAFFOLDING =
  /^(\..*|__init__\.pyi?|py\.typed|index\..*|mod\.rs|(un)?licen[cs]e([-.].*)?|copying(\..*)?|[jt]sconfig(\..*)?\.json)$/i;

const isScaffolding = (path: string): boolean => SCAFFOLDING.test(nameOf(path));
