import { entryOf, unique, uniqueBy } from "../core/collections.ts";
import { folded, foldersAbove } from "../core/paths.ts";
import { onlyAt } from "../git/changes.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Clone } from "../holders/clone.ts";
import { lookCloser } from "../holders/closer-look.ts";
import { type Filter, filterOf, type PathOptions } from "../holders/filter.ts";
import type { Holder } from "../holders/holder.ts";
import { readSides, type Sides } from "../holders/sides.ts";
import { type Facts, nearCopyIn, verdictOn } from "../holders/verdict.ts";
import { type Change, lookFor, readWork, type Work, workOfBase } from "../holders/work.ts";
import type { PathCheck } from "./check.ts";
import { claimOf, clashesWith, type PathClaim } from "./claims.ts";
import { bySubject, excusesAmong } from "./excuses.ts";
import { type Addition, type Crowd, crowdsOf, onePairEach, type Pair, pairsWith } from "./pairing.ts";

/**
 * Every holder against the others and the base: each one that collides is named. With `isInFocus`, every collision that
 * one of those holders is in, and no other.
 */
export async function checkAllPairs(
  clone: Clone,
  options: PathOptions,
  isInFocus?: (holder: Holder) => boolean,
): Promise<PathCheck> {
  const filter = filterOf(clone, options);
  const focus = isInFocus && clone.holders().filter(isInFocus).filter(filter.isIn);
  const { pairs, nearCopies, excuseOf, damage } = await collidingPairs(clone, filter, focus);
  // A pair only warns when either side is excused by the other.
  const sides = pairs.flatMap(([one, other]) =>
    [one, other].map((claim) => ({ ...claim, excuse: excuseOf(one, other) })),
  );
  const blockingFirst = [...sides.filter(({ excuse }) => !excuse), ...sides.filter(({ excuse }) => excuse)];
  const collisions = uniqueBy(blockingFirst, ({ subject, holder, theirs }) =>
    [subject, holder.name, theirs.path].join("\0"),
  ).sort(bySubject);
  return {
    collisions,
    waysOut: new Map(),
    passed: [],
    nearCopies,
    sharedFolders: [],
    existing: [],
    respelled: new Map(),
    gaps: clone.gaps(),
    damage,
  };
}

/** The base is never the first of a pair. */
async function collidingPairs(clone: Clone, filter: Filter, focus: readonly Holder[] | undefined) {
  const [inBase, read] = await Promise.all([clone.baseFiles(), readAdditions(clone, filter, focus)]);
  const everyWork = await withCopiesApart(clone, read);
  const isOpen = ({ kind, path, blob, uncommitted }: Change) =>
    kind === "added" && (!!uncommitted || inBase.get(path) !== blob);
  const works = sharedAmong([
    ...everyWork.map(({ holder, changes }) => ({ holder, changes: changes.filter(isOpen) })),
    await workOfBase(clone),
  ]);
  const parties = works.map(({ holder }) => holder);
  const [sides, { excuseOf, damage }] = await Promise.all([
    readSides(clone, { works, heads: [] }),
    excusesAmong(clone, parties),
  ]);

  const changesOf = new Map(everyWork.map(({ holder, changes }) => [holder, changes]));
  const collideBy =
    (facts: Facts) =>
    (...pair: Pair): boolean => {
      const meeting = meetingOf(pair);
      const { head, holder, ours, theirs } = meeting;
      if (head.holder.name === holder.holder.name) return false;
      // A holder that renames a file of the base's in letter case, or makes a folder of it, is not its rival.
      const isRemoved = ({ kind, path }: Change) => kind === "deleted" && path === theirs.path;
      if (holder.isBase && ours.path !== theirs.path && changesOf.get(head.holder)?.some(isRemoved)) return false;
      return verdictOn(meeting, facts) === "collision";
    };
  const focused = new Set(focus?.map(({ revision }) => revision));
  const pairsIn = (crowd: Crowd, facts: Facts) =>
    focus
      ? pairsWith(crowd, ({ holder }) => focused.has(holder.revision), collideBy(facts))
      : onePairEach(crowd, collideBy(facts), excuseOf);

  // Every claim that collides with any is in one of these pairs, so the closer look covers whichever it is paired with next.
  const suspects = crowdsOf(additionsIn(sides)).map((crowd) => ({ crowd, pairs: pairsIn(crowd, sides.facts) }));
  const failing = suspects.flatMap(({ pairs }) => pairs);
  const whole = everyWork.filter(({ holder }) => !focus || focused.has(holder.revision));
  const facts = await lookCloser(clone, sides.facts, failing.map(meetingOf), whole);
  const pairs = suspects.flatMap(({ crowd, pairs }) =>
    pairs.length > 0 ? underOneSpelling(pairsIn(crowd, facts)) : [],
  );
  const nearCopies = failing.flatMap((pair) => {
    if (verdictOn(meetingOf(pair), facts) !== "near copy" || excuseOf(...pair)) return [];
    return pair.map(
      (claim): PathClaim => ({ ...claim, verdict: "near copy", likeness: nearCopyIn(meetingOf(pair), facts) }),
    );
  });
  return { pairs, nearCopies, excuseOf, damage };
}

function meetingOf(pair: Pair) {
  const [one, other] = baseLast(pair);
  return { head: one.side, holder: other.side, ours: one.theirs, theirs: other.theirs };
}

/** Of several spellings of one path, the first names them all. */
function underOneSpelling(pairs: readonly Pair[]): Pair[] {
  const spellings = new Map<string, string>();
  return pairs.map(baseLast).map(([one, other]) => {
    const subject = entryOf(spellings, folded(one.subject), () => one.subject);
    return [
      { ...one, subject },
      { ...other, subject },
    ];
  });
}

/** What someone else pushed to a branch's remote copy is a holder of its own, which may collide with that branch. */
async function withCopiesApart(clone: Clone, works: readonly Work[]): Promise<Work[]> {
  const locals = new Set(works.flatMap(({ holder }) => (holder.copyOf ? [] : holder.name)));
  const copies = works.filter(({ holder }) => holder.copyOf && locals.has(holder.name));
  const paths = copies.flatMap(({ changes }) => changes.map(({ path }) => path));
  const pushed = await readWork(
    clone,
    copies.map(({ holder }) => ({ ...holder, name: holder.revision })),
    onlyAt(paths, "added"),
  );
  const taken = new Map(
    pushed.map(({ holder, changes }) => [holder.revision, new Set(changes.map(({ path }) => path))]),
  );
  const rest = works.map(({ holder, changes }) => ({
    holder,
    changes: changes.filter(({ path }) => !taken.get(holder.revision)?.has(path)),
  }));
  return [...rest, ...pushed];
}

const baseLast = ([one, other]: Pair): Pair =>
  one.side.isBase || (one.side.isTrunk && !other.side.isBase) ? [other, one] : [one, other];

const additionsIn = ({ holders, facts }: Sides): Addition[] =>
  holders.flatMap((side) =>
    [...side.versions.values()]
      .filter((theirs) => !facts.isDerived(theirs.path) && (side.isBase || side.isTrunk || !facts.hasLanded(theirs)))
      .map((theirs) => ({ ...claimOf(side, theirs, theirs.path, "collision"), side })),
  );

async function readAdditions(clone: Clone, { isIn, isIgnored }: Filter, focus?: readonly Holder[]): Promise<Work[]> {
  const keep = ({ kind, path }: FileChange) => kind !== "changed" && !isIgnored(path);
  const works = await readWork(clone, focus ?? clone.holders().filter(isIn), { paths: [""], keep });
  if (!focus) return works;

  const added = unique(
    works.flatMap(({ changes }) => changes.flatMap(({ kind, path }) => (kind === "added" ? [path] : []))),
  );
  const focused = new Set(focus);
  const look = await lookFor(clone, clone.holders(), added, { isIn: (holder) => !focused.has(holder) && isIn(holder) });
  const clashes = clashesWith(added);
  const isClash = (change: FileChange) => keep(change) && clashes(change.path).length > 0;
  return [
    ...works,
    ...(await readWork(clone, look.holders, { paths: look.paths, keep: isClash, onDisk: look.onDisk })),
  ];
}

/** Narrows each work to the paths at which it meets another holder's. */
function sharedAmong(works: readonly Work[]): Work[] {
  const files = new Map<string, Set<string>>();
  for (const { holder, changes } of works) {
    for (const { path } of changes) entryOf(files, folded(path), () => new Set()).add(holder.name);
  }
  const shared = new Set<string>();
  for (const [key, names] of files) {
    const filesAbove = foldersAbove(key).filter((folder) => files.has(folder));
    if (names.size > 1 || filesAbove.length > 0) shared.add(key);
    for (const file of filesAbove) shared.add(file);
  }
  return works
    .map(({ holder, changes }) => ({ holder, changes: changes.filter(({ path }) => shared.has(folded(path))) }))
    .filter(({ changes }) => changes.length > 0);
}
