import { entryOf, unique } from "../core/collections.ts";
import { folded, foldersAbove, isGlob } from "../core/paths.ts";
import { matcherOf } from "../core/patterns.ts";
import { onlyAt } from "../git/changes.ts";
import type { Edit } from "../git/history.ts";
import type { Clone } from "../holders/clone.ts";
import { lookCloser, type OpenMeeting } from "../holders/closer-look.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import type { Holder } from "../holders/holder.ts";
import type { Likeness } from "../holders/likeness.ts";
import { type HolderSide, type OpenSide, readSides } from "../holders/sides.ts";
import {
  areKin,
  type Facts,
  formerPathIn,
  nearCopyIn,
  type Side,
  shareTheAddition,
  type Verdict,
  type Version,
  verdictOn,
} from "../holders/verdict.ts";
import type { View } from "../holders/view.ts";
import { readWork, type Work } from "../holders/work.ts";

/** One holder's file, against one path of the head's. */
export interface PathClaim {
  subject: string;
  holder: Holder;
  verdict: Verdict;
  theirs: Version;
  /** The head's file that meets it. */
  ours?: Version | undefined;
  /** Where the head had that file before. */
  movedFrom?: string | undefined;
  /** For a near copy. */
  likeness?: Likeness | undefined;
  /** The holder's last commit on that file. */
  lastEdit: Edit | undefined;
  /** When the last commit of its branch was made. */
  time: number | undefined;
}

export const isCollision = ({ verdict }: PathClaim): boolean => verdict === "collision";

export const isNearCopy = ({ verdict }: PathClaim): boolean => verdict === "near copy";

export function claimOf(side: HolderSide, theirs: Version, subject: string, verdict: Verdict): PathClaim {
  return { subject, holder: side.holder, verdict, theirs, lastEdit: side.editsOf(theirs.path)[0], time: side.time };
}

type SubjectsOf = (path: string) => string[];

/** A verdict on each file of each work, for each subject that it gets in the way of. */
export async function claimsAgainst(
  { clone, head }: View,
  found: readonly Work[],
  subjectsOf: SubjectsOf,
  existing: ReadonlySet<string> = new Set(),
): Promise<PathClaim[]> {
  // What the base or a trunk changed has landed. It holds only the paths that it gained.
  const works = found
    .map(({ holder, changes }) => ({
      holder,
      changes: holder.kind === "base" || holder.trunk ? changes.filter(({ kind }) => kind === "added") : changes,
    }))
    .filter(({ changes }) => changes.length > 0);
  if (works.length === 0) return [];
  const { present, added } = await head.files();
  const shared = unique(works.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const couldBeCopies = shared.some((path) => present.has(path));
  const elsewhere = couldBeCopies ? added.filter((path) => subjectsOf(path).length === 0) : [];
  const sides = await readSides(clone, {
    works: await withAdditionsAt(clone, works, elsewhere, await head.forks()),
    heads: [head],
    alsoPaths: shared.flatMap(subjectsOf).filter((subject) => present.has(subject)),
  });
  const ours = sides.sideOf(head);
  const meetings = sides.holders.map((side) => meetingsOf(ours, side, subjectsOf));
  const failing = meetings.flat().filter((meeting) => verdictOn(meeting, sides.facts) === "collision");
  const facts = await lookCloser(clone, sides.facts, failing);
  return sides.holders.flatMap((side, index) => claimsOf(side, ours, meetings[index] ?? [], facts, existing));
}

type SubjectMeeting = OpenMeeting & { subject: string };

const meetingsOf = (head: OpenSide, holder: HolderSide, subjectsOf: SubjectsOf): SubjectMeeting[] =>
  [...holder.versions.values()].flatMap((theirs) =>
    subjectsOf(theirs.path).map((subject) => {
      const bothDeleted = theirs.kind === "deleted" ? theirs : undefined;
      const ours = head.versions.get(theirs.path) ?? head.versions.get(subject) ?? bothDeleted;
      return { subject, head, holder, ours, theirs };
    }),
  );

function claimsOf(
  side: HolderSide,
  head: Side,
  meetings: readonly SubjectMeeting[],
  facts: Facts,
  existing: ReadonlySet<string>,
) {
  const claims = meetings.map((meeting): PathClaim => {
    const verdict = verdictOn(meeting, facts);
    return {
      ...claimOf(side, meeting.theirs, meeting.subject, verdict),
      ours: meeting.ours,
      movedFrom: formerPathIn(meeting, facts),
      likeness: verdict === "near copy" ? nearCopyIn(meeting, facts) : undefined,
    };
  });
  const both = { head, holder: side };
  // The same bytes alone may be an empty file that two strangers wrote.
  const isOneWork = ({ verdict, theirs }: PathClaim) =>
    verdict === "same"
      ? shareTheAddition(both, theirs.path) || areKin(both, facts)
      : ["stacked", "copy", "near copy"].includes(verdict);
  const begunTogether = new Set(claims.filter(isOneWork).map(({ subject }) => subject));
  // A file that the head lacks is no news when the base put it in an old folder, or the head's own work in a new one.
  const isNoNews = (claim: PathClaim) =>
    isCollision(claim) &&
    !head.versions.has(claim.theirs.path) &&
    (existing.has(claim.subject) ? side.isBase : begunTogether.has(claim.subject));
  return claims.filter((claim) => !isNoNews(claim));
}

/** Adds what each holder has at the head's other new paths, where an identical file would show it to be a copy. */
async function withAdditionsAt(clone: Clone, works: readonly Work[], paths: readonly string[], forks: string[]) {
  if (paths.length === 0) return works;
  const holders = works.map(({ holder }) => holder);
  const isSuspect = await mayHaveChanged(clone, holders, paths, forks[0]);
  const suspects = holders.filter((holder) => holder.checkout || isSuspect(holder));
  const found = await readWork(clone, suspects, { ...onlyAt(paths, "added"), forks });
  const additions = new Map(found.map(({ holder, changes }) => [holder, changes]));
  return works.map(({ holder, changes }) => ({ holder, changes: [...changes, ...(additions.get(holder) ?? [])] }));
}

/**
 * For a holder's file, the subjects that it gets in the way of: itself in any letter case, a folder that holds it,
 * and a path that needs a folder where it stands.
 */
export function clashesWith(subjects: readonly string[]): (path: string) => string[] {
  const at = new Map<string, string[]>();
  const below = new Map<string, string[]>();
  for (const subject of subjects) {
    entryOf(at, folded(subject), () => []).push(subject);
    for (const folder of foldersAbove(folded(subject))) entryOf(below, folder, () => []).push(subject);
  }
  return (path) => {
    const key = folded(path);
    return [...["", ...foldersAbove(key), key].flatMap((each) => at.get(each) ?? []), ...(below.get(key) ?? [])];
  };
}

/** The same for what a person typed, where a subject may be a glob: then it is the file that matches. */
export function clashesWithPatterns(patterns: readonly string[]): (path: string) => string[] {
  const literally = clashesWith(patterns);
  const matchesGlob = matcherOf(patterns.filter(isGlob).map(folded));
  return (path) => {
    const subjects = literally(path);
    return subjects.length === 0 && matchesGlob(folded(path)) ? [path] : subjects;
  };
}
