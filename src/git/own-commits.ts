import { groupBy } from "../core/collections.ts";
import { commitsSince, type ListedCommit } from "./position.ts";
import { type Move, readMoves } from "./reflog.ts";
import type { Place } from "./run.ts";

/** A stretch of work in one checkout. A branch is null for a detached head. */
export interface Stretch {
  branch: string | null;
  startedOn: string | null;
  /** The commits that were there before it. */
  known: readonly string[];
}

/**
 * The commits that HEAD gained in a stretch of work, newest first: `all` of them, and its `own`, without those that a
 * merge, a rebase, a pull or a reset brought. Reachability alone cannot tell, since the base holds both what it gave a
 * branch and what it took from it. So a commit is own when the reflog says so, or when no other branch has it.
 */
export async function ownCommits(place: Place, stretch: Stretch): Promise<Record<"all" | "own", ListedCommit[]>> {
  const { branch, startedOn, known } = stretch;
  const logs = [...refOf(branch), ...(branch === startedOn ? [] : [...refOf(startedOn), "HEAD"])];
  const [all, moves] = await Promise.all([commitsSince(place, known), readMoves(place, logs)]);
  const fork = moves.find(({ ref, kind }) => kind === "created" && refOf(branch).includes(ref))?.commit;
  // A rebase leaves the fork out of HEAD's history, and with it the way back to what was written before it.
  const isForkLost = fork && branch !== startedOn && !known.includes(fork) && !all.some(({ id }) => id === fork);
  const logged = loggedAsOwn(isForkLost ? await commitsSince(place, known, [fork]) : all, moves, stretch, fork);
  if (all.every(({ id }) => logged.has(id))) return { all, own: all };

  const brought = moves.flatMap(({ ref, kind, commit, onto }) =>
    ref === "HEAD" ? [] : (onto ?? (kind === "brought" || kind === "created" ? commit : [])),
  );
  const others = ["--not", ...(branch ? [`--exclude=${branch}`] : []), "--branches", "--remotes"];
  for (const { id } of await commitsSince(place, [...known, ...brought], ["--first-parent", ...others])) logged.add(id);
  return { all, own: all.filter(({ id }) => logged.has(id)) };
}

/** Of a commit that was written on a branch: whether the branch has amended or rebased it since. */
type Fate = "made" | "rewritten";

/** For each of `refs`, the commits that its reflog shows were written on it. */
export async function readMadeCommits(place: Place, refs: readonly string[]) {
  const logs = [...groupBy(await readMoves(place, refs), ({ ref }) => ref)];
  return new Map(logs.map(([ref, moves]) => [ref, madeIn(moves)]));
}

function madeIn(newestFirst: readonly Move[]): Map<string, Fate> {
  const made = new Map<string, Fate>();
  let fate: Fate = "made";
  for (const { kind, action, commit, onto } of newestFirst) {
    if (kind === "made" || (kind === "rebased" && commit !== onto)) made.set(commit, fate);
    if (kind === "rebased" || action.startsWith("commit (amend)")) fate = "rewritten";
    else if (kind !== "made") fate = "made";
    // What came before a fresh start is an earlier branch's.
    if (action.startsWith("branch: Reset to ")) break;
  }
  return made;
}

const refOf = (branch: string | null): string[] => (branch ? [`refs/heads/${branch}`] : []);

function loggedAsOwn(
  commits: readonly ListedCommit[],
  moves: readonly Move[],
  stretch: Stretch,
  fork?: string,
): Set<string> {
  const parentOf = new Map(commits.map(({ id, parents }) => [id, parents[0]]));
  const lineFrom = (tip: string, end?: string): string[] => {
    const line: string[] = [];
    for (let id: string | undefined = tip; id && id !== end && parentOf.has(id); id = parentOf.get(id)) line.push(id);
    return line;
  };
  const movesOf = (ref: string | undefined) => moves.filter((move) => move.ref === ref);
  const madeOn = (ref: string | undefined) =>
    movesOf(ref).flatMap(({ kind, commit, onto }) => (onto ? lineFrom(commit, onto) : kind === "made" ? [commit] : []));

  const [[current], [first]] = [refOf(stretch.branch), refOf(stretch.startedOn)];
  // A new branch takes along what this checkout had written by then. What the first branch gains later is not its own.
  const writtenHere = new Set(madeOn("HEAD"));
  const earlier = fork ? lineFrom(fork).filter((id) => writtenHere.has(id)) : madeOn(first);
  return new Set([...madeOn(current), ...earlier]);
}
