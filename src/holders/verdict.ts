import { isLockFile, nameOf } from "../core/paths.ts";
import type { Edit } from "../git/history.ts";
import { EMPTY_BLOBS } from "../git/objects.ts";
import type { Landings } from "./clone.ts";
import type { Change } from "./work.ts";

/** The head's own branch is never read as a holder, so "own" needs no verdict. */
export type Verdict = "derived" | "landed" | "same" | "stacked" | "copy" | "collision";

/** What the head or a holder has at one path. */
export interface Version extends Pick<Change, "path" | "kind" | "uncommitted"> {
  /** Undefined when it does not have the path. */
  blob: string | undefined;
}

/** The head or a holder, as far as the shared paths go. */
export interface Side {
  isBase: boolean;
  branch: string | undefined;
  /** Whether it is the remote copy of that branch. */
  isCopy: boolean;
  versions: ReadonlyMap<string, Version>;
  /** Its unmerged commits that touched a path, newest first; for the base, all that did. */
  editsOf(path: string): readonly Edit[];
}

export interface Facts extends Pick<Landings, "hasLanded"> {
  isDerived(path: string): boolean;
  /** Whether the base has these bytes now, under any name. */
  isInBase(blob: string): boolean;
}

/** Two sides that meet at a path, or at two paths that cannot both exist: by letter case, or as file and folder. */
export interface Meeting {
  head: Side;
  holder: Side;
  /** Undefined before the head has the path. */
  ours: Version | undefined;
  theirs: Version;
}

/** The first row that fits decides. */
export function verdictOn(meeting: Meeting, facts: Facts): Verdict {
  const { holder, ours, theirs } = meeting;
  const isOnePath = ours?.path === theirs.path;
  if (facts.isDerived(theirs.path)) return "derived";
  if (!holder.isBase && facts.hasLanded(theirs)) return "landed";
  if (isOnePath && ours.blob === theirs.blob) return "same";
  if (isStacked(meeting)) return "stacked";
  if (isOnePath && (shareAVersion(meeting, facts) || isRewritten(meeting, facts))) return "copy";
  return "collision";
}

/** Commits are read once, so one commit is one object on both sides. */
function sharedEdits({ head, holder }: Pick<Meeting, "head" | "holder">, path: string): Edit[] {
  const ours = new Set(head.editsOf(path));
  return holder.editsOf(path).filter((edit) => ours.has(edit));
}

export const shareTheAddition = (sides: Pick<Meeting, "head" | "holder">, path: string): boolean =>
  sharedEdits(sides, path).some(({ kind }) => kind === "added");

function isStacked(meeting: Meeting): boolean {
  const { holder, ours, theirs } = meeting;
  if (shareTheAddition(meeting, theirs.path) || (ours && shareTheAddition(meeting, ours.path))) return true;
  // Of a file that was there before, what counts is whether the head has the holder's latest change.
  const [latest] = holder.editsOf(theirs.path);
  return (
    theirs.kind !== "added" && !theirs.uncommitted && !!latest && sharedEdits(meeting, theirs.path).includes(latest)
  );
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
  return !!one && one.authoredAt === other?.authoredAt && one.subject === other.subject;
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

const isScaffolding = (path: string): boolean => SCAFFOLDING.test(nameOf(path)) || isLockFile(path);
