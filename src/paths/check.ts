// Who holds these paths? Every command asks here, and words the answer for its reader with findings.ts.

import type { Hold } from "../board/holds.ts";
import { unique } from "../core/collections.ts";
import { fixedPart, folded, foldersAbove, isGlob } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { type Filter, filterOf, type PathOptions } from "../holders/filter.ts";
import { baseHolder, type Holder } from "../holders/holder.ts";
import type { View } from "../holders/view.ts";
import type { WayOut } from "../holders/way-out.ts";
import { lookFor, readWork, type Work } from "../holders/work.ts";
import { waysOut } from "./building-on.ts";
import { claimsAgainst, clashesWith, clashesWithPatterns, isCollision, isNearCopy, type PathClaim } from "./claims.ts";
import { bySubject, type Collision, excusesFor } from "./excuses.ts";

export type PathQuestion =
  /** Files that the head adds, or is about to, and the new folders above them. `holds` are other checkouts', on those. */
  | { files: readonly string[]; folders?: readonly string[]; holds?: readonly Hold[] }
  /** Files, folders and globs that a person names. `withChanges` lets a path that exists collide with changes to it. */
  | { patterns: readonly string[]; withChanges: boolean };

export interface PathCheck {
  /** By subject. One with an excuse only warns. */
  collisions: Collision[];
  /** How the head builds on a claim's holder. */
  waysOut: ReadonlyMap<PathClaim, WayOut>;
  /** Claims that another row of the verdict table fits. */
  passed: PathClaim[];
  /** Those of them that are worth a warning. */
  nearCopies: PathClaim[];
  /** New folders that a holder fills with other files. */
  sharedFolders: PathClaim[];
  /** Asked paths that the head's merge base already has. */
  existing: string[];
  /** Asked paths that it has only in another letter case, each with its spelling there. */
  respelled: Map<string, string>;
  gaps: Finding[];
  /** Acceptances that could not be read. */
  damage: Finding[];
}

export async function checkPaths(view: View, question: PathQuestion, options: PathOptions = {}): Promise<PathCheck> {
  const { clone } = view;
  const filter = filterOf(clone, options);
  const found = await ("files" in question ? onFiles(view, filter, question) : onPatterns(view, filter, question));
  const { claims, sharedFolders = [], existing = [], respelled = new Map() } = found;
  const colliding = claims.filter(isCollision);
  const { excused, damage } = await excusesFor(
    view,
    [...colliding, ...sharedFolders, ...claims.filter(isNearCopy)],
    options,
  );
  const collisions = colliding.map(excused).sort(bySubject);
  const nearCopies = claims.filter((claim) => isNearCopy(claim) && !excused(claim).excuse);
  const ofBase = nearCopies.filter(({ holder }) => holder.kind === "base");
  return {
    collisions,
    waysOut: await waysOut(view, [...collisions.filter(({ excuse }) => !excuse), ...ofBase], claims),
    passed: claims.filter((claim) => !isCollision(claim)),
    nearCopies,
    sharedFolders: sharedFolders.filter((claim) => !excused(claim).excuse),
    existing,
    respelled,
    gaps: clone.gaps(),
    damage,
  };
}

/** Whether it has nothing to say, as is usual. */
export const isClear = ({ collisions, nearCopies, sharedFolders, damage }: PathCheck): boolean =>
  collisions.length + nearCopies.length + sharedFolders.length + damage.length === 0;

const withBase = ({ clone, holders }: View): Holder[] => [baseHolder(clone.base), ...holders()];

type Found = { claims: PathClaim[] } & Partial<Pick<PathCheck, "sharedFolders" | "existing" | "respelled">>;

async function onFiles(
  view: View,
  filter: Filter,
  { files, folders = [], holds = [] }: Extract<PathQuestion, { files: unknown }>,
): Promise<Found> {
  const { clone, head } = view;
  const newFolders = new Set(folders);
  const newFolderOf = (path: string) => foldersAbove(path).find((folder) => newFolders.has(folder));
  const wanted = [...folders, ...files.filter((path) => !newFolderOf(path))];
  const forks = await head.forks();
  const { holders, paths, onDisk } = await lookFor(clone, withBase(view), wanted, { ...filter, forks });
  if (holders.length === 0 && holds.length === 0) return { claims: [] };

  const subjectsOf = clashesWith([...files, ...folders]);
  const keep = ({ kind, path }: FileChange) =>
    kind === "added" && !filter.isIgnored(path) && subjectsOf(path).length > 0;
  const works = await readWork(clone, holders, { paths, keep, onDisk, forks });
  const held = holds.flatMap((hold) => (filter.isIgnored(hold.path) ? [] : workHeld(view, hold, works)));
  const all = await claimsAgainst(view, [...works, ...held.filter(({ holder }) => filter.isIn(holder))], subjectsOf);

  // A file of the merge base that is deleted and written again is not new.
  const inherited = all.length > 0 ? (await head.files()).atFork : new Set<string>();
  const claims = all.filter(({ subject }) => !newFolders.has(subject) && !inherited.has(subject));
  // A holder that collides on a file needs no warning about the folder as well.
  const placeOf = ({ holder, subject }: PathClaim) => `${holder.name}\0${newFolderOf(subject) ?? subject}`;
  const named = new Set(all.filter((claim) => isCollision(claim) && !newFolders.has(claim.subject)).map(placeOf));
  const sharedFolders = all.filter(
    (claim) => newFolders.has(claim.subject) && isCollision(claim) && !named.has(placeOf(claim)),
  );
  return { claims, sharedFolders };
}

/** A hold counts as the file that it stands for, unless that has been written meanwhile. */
function workHeld(view: View, { root, path }: Hold, found: readonly Work[]): Work[] {
  const holder = view.holders().find(({ checkout }) => checkout?.root === root);
  if (!holder || found.some((work) => work.holder === holder && work.changes.some((each) => each.path === path)))
    return [];
  return [{ holder, changes: [{ path, kind: "added", before: undefined, blob: undefined, uncommitted: "hold" }] }];
}

/** The outermost folder above each of `files` that none of `existing` lies in. */
export function newFoldersAbove(files: readonly string[], existing: Iterable<string>): string[] {
  const parents = new Set<string>();
  for (const path of existing) parents.add(path.slice(0, path.lastIndexOf("/") + 1));
  const known = new Set([...parents].flatMap((parent) => foldersAbove(folded(parent))));
  return unique(files.flatMap((path) => foldersAbove(path).find((folder) => !known.has(folded(folder))) ?? []));
}

async function onPatterns(
  view: View,
  filter: Filter,
  { patterns, withChanges }: Extract<PathQuestion, { patterns: unknown }>,
): Promise<Found> {
  const { clone, head } = view;
  const forks = await head.forks();
  const look = await lookFor(clone, withBase(view), unique([...patterns, ...patterns.map(fixedPart)]), {
    ...filter,
    forks,
    readsForks: true,
  });
  const existing = new Set(patterns.filter((pattern) => look.atFork.has(pattern)));
  const fresh = patterns.filter((pattern) => !existing.has(pattern));
  const known = { existing: [...existing], respelled: spellingsOf(fresh, look.atFork) };

  const asked = withChanges ? patterns : fresh;
  const subjectsOf = clashesWithPatterns(asked);
  // A holder that deleted an existing path has nothing there to be seen.
  const seen = withChanges ? unique([...look.paths, ...look.atFork]) : look.paths;
  const paths = asked.some(isGlob) ? seen : seen.filter((path) => subjectsOf(path).length > 0);
  if (paths.length === 0) return { ...known, claims: [] };

  const { present, atFork, settled } = await head.files();
  const counts = ({ kind, path }: FileChange) =>
    withChanges ? kind === "added" || present.has(path) || atFork.has(path) : kind === "added" && !atFork.has(path);
  const keep = (change: FileChange) =>
    counts(change) &&
    !(change.kind === "added" && settled.has(change.path)) &&
    !filter.isIgnored(change.path) &&
    subjectsOf(change.path).length > 0;
  const works = await (withChanges
    ? readWork(clone, look.suspects, { paths, keep, forks })
    : readWork(clone, look.holders, { paths, keep, forks, onDisk: look.onDisk }));
  return { ...known, claims: await claimsAgainst(view, works, subjectsOf, existing) };
}

function spellingsOf(paths: readonly string[], among: Iterable<string>): Map<string, string> {
  const spellings = new Map([...among].map((path) => [folded(path), path]));
  return new Map(
    paths.flatMap((path) => {
      const spelling = spellings.get(folded(path));
      return spelling ? [[path, spelling] as const] : [];
    }),
  );
}
