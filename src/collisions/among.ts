import { entryOf, unique } from "../core/collections.ts";
import { folded, foldersAbove } from "../core/paths.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Holder } from "../holders/holder.ts";
import type { Standpoint } from "../holders/standpoint.ts";
import { narrowedTo } from "../holders/standpoint.ts";
import { type Change, readWork, sight, type Work, workOfBase } from "../holders/work.ts";
import { clashesWith } from "./clashes.ts";
import { excusesAmong } from "./excuses.ts";
import type { Field } from "./field.ts";
import type { Judgement } from "./judge.ts";
import { type Claim, crowdsOf, onePairEach, type Pair, pairsWith } from "./pairing.ts";
import { acceptancesAmong } from "./parties.ts";
import { readSides, type Sides } from "./sides.ts";
import { verdictOn } from "./verdict.ts";

/** Two holders that collide at a path. The base is never the first. */
export type Rivalry = [Judgement, Judgement];

/**
 * Every holder against the others and the base: each one that collides is in at least one rivalry. With `focus`,
 * every rivalry that one of those holders is in, and no other.
 */
export async function rivalriesAmong(
  standpoint: Standpoint,
  field: Field,
  focus?: readonly Holder[],
): Promise<Rivalry[]> {
  const [inBase, { works: read, narrowed }] = await Promise.all([
    standpoint.baseFiles(),
    readAdditions(standpoint, field, focus),
  ]);
  const everyWork = await withCopiesApart(narrowed, read);
  const isOpen = ({ kind, path, blob, uncommitted }: Change) =>
    kind === "added" && (!!uncommitted || inBase.get(path) !== blob);
  const works = contestedIn([
    ...everyWork.map(({ holder, changes }) => ({ holder, changes: changes.filter(isOpen) })),
    await workOfBase(standpoint),
  ]);
  if (works.length === 0) return [];

  const sides = await readSides(narrowed, { works, attributesFrom: field.attributesFrom, withoutHead: true });
  const changesOf = new Map(everyWork.map(({ holder, changes }) => [holder, changes]));
  const collide = (...pair: Pair): boolean => {
    const [{ holder, side, theirs: ours }, other] = baseLast(pair);
    const { theirs } = other;
    if (holder.name === other.holder.name) return false;
    // A holder that renames a file of the base's in letter case, or makes a folder of it, is not its rival.
    const isRemoved = ({ kind, path }: Change) => kind === "deleted" && path === theirs.path;
    if (other.side.isBase && ours.path !== theirs.path && changesOf.get(holder)?.some(isRemoved)) return false;
    return verdictOn({ head: side, holder: other.side, ours, theirs }, sides.facts) === "collision";
  };
  const focused = new Set(focus?.map(({ revision }) => revision));
  const { records } = await acceptancesAmong(standpoint, focus ? [] : works.map(({ holder }) => holder));
  const excuseOf = excusesAmong(standpoint.policy, records);
  return crowdsOf(claimsIn(sides)).flatMap((crowd) => {
    const pairs = focus
      ? pairsWith(crowd, ({ holder }) => focused.has(holder.revision), collide)
      : onePairEach(crowd, collide, excuseOf);
    // Of several spellings of one path, the first names them all.
    const spellings = new Map<string, string>();
    return pairs.map(baseLast).map(([one, other]): Rivalry => {
      const subject = entryOf(spellings, folded(one.subject), () => one.subject);
      return [judged(one, subject), judged(other, subject)];
    });
  });
}

/** What someone else pushed to a branch's remote copy is a holder of its own, which may collide with that branch. */
async function withCopiesApart(standpoint: Standpoint, works: readonly Work[]): Promise<Work[]> {
  const locals = new Set(works.flatMap(({ holder }) => (holder.copyOf ? [] : holder.name)));
  const copies = works.filter(({ holder }) => holder.copyOf && locals.has(holder.name));
  const paths = new Set(copies.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const pushed = await readWork(
    standpoint,
    copies.map(({ holder }) => ({ ...holder, name: holder.revision })),
    { paths: [...paths], keep: ({ kind, path }) => kind === "added" && paths.has(path) },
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

const baseLast = ([one, other]: Pair): Pair => (one.side.isBase ? [other, one] : [one, other]);

const judged = ({ side: _, ...judgement }: Claim, subject: string): Judgement => ({ ...judgement, subject });

const claimsIn = ({ holders, facts }: Sides): Claim[] =>
  holders.flatMap((side) =>
    [...side.versions.values()]
      .filter((theirs) => !facts.isDerived(theirs.path) && (side.isBase || !facts.hasLanded(theirs)))
      .map((theirs) => {
        const lastEdit = side.editsOf(theirs.path)[0];
        return { subject: theirs.path, holder: side.holder, verdict: "collision", theirs, lastEdit, side };
      }),
  );

async function readAdditions(
  standpoint: Standpoint,
  { holders, isIgnored }: Field,
  focus?: readonly Holder[],
): Promise<{ works: Work[]; narrowed: Standpoint }> {
  const keep = ({ kind, path }: FileChange) => kind !== "changed" && !isIgnored(path);
  const works = await readWork(focus ? narrowedTo(standpoint, focus) : standpoint, focus ?? holders, {
    paths: [""],
    keep,
  });
  if (!focus) return { works, narrowed: standpoint };
  const added = unique(
    works.flatMap(({ changes }) => changes.flatMap(({ kind, path }) => (kind === "added" ? [path] : []))),
  );
  const focused = new Set(focus);
  const seen = await sight(
    standpoint,
    holders.filter((holder) => !focused.has(holder)),
    added,
  );
  const clashes = clashesWith(added);
  const filter = { paths: seen.paths, keep: (change: FileChange) => keep(change) && clashes(change.path).length > 0 };
  const narrowed = narrowedTo(standpoint, [...focus, ...seen.holders]);
  return { works: [...works, ...(await readWork(narrowed, seen.holders, filter, seen.onDisk))], narrowed };
}

/** Narrows each work to the paths at which it meets another holder's. */
function contestedIn(works: readonly Work[]): Work[] {
  const files = new Map<string, Set<string>>();
  for (const { holder, changes } of works) {
    for (const { path } of changes) entryOf(files, folded(path), () => new Set()).add(holder.name);
  }
  const contested = new Set<string>();
  for (const [key, names] of files) {
    const filesAbove = foldersAbove(key).filter((folder) => files.has(folder));
    if (names.size > 1 || filesAbove.length > 0) contested.add(key);
    for (const file of filesAbove) contested.add(file);
  }
  return works
    .map(({ holder, changes }) => ({ holder, changes: changes.filter(({ path }) => contested.has(folded(path))) }))
    .filter(({ changes }) => changes.length > 0);
}
