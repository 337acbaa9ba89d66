// What two efforts have in common because one was built on the other, or copied from it. That is one piece of work.

import { bothWays, entryOf } from "../core/collections.ts";
import { editsOf, type FileEdit, type Step, withoutSilent } from "./effort.ts";

/** Marks by path: 1 for a line that some steps add in the end, and -1 for one that they remove. */
export type NetLines = Map<string, Map<number, number>>;

export function netLinesOf(steps: readonly Step[]): NetLines {
  const net: NetLines = new Map();
  for (const { path, patch } of editsOf({ steps })) {
    const marks = entryOf(net, path, () => new Map<number, number>());
    for (const mark of patch?.added ?? []) marks.set(mark, (marks.get(mark) ?? 0) + 1);
    for (const mark of patch?.removed ?? []) marks.set(mark, (marks.get(mark) ?? 0) - 1);
  }
  for (const marks of net.values()) for (const [mark, sum] of marks) if (sum === 0) marks.delete(mark);
  return net;
}

/** How many lines `net` has and adds, and the share of them all for which `holds`. */
export function shareOf(net: NetLines, holds: (path: string, mark: number, isAdded: boolean) => boolean) {
  let [lines, added, held] = [0, 0, 0];
  for (const [path, marks] of net) {
    lines += marks.size;
    for (const [mark, sum] of marks) {
      added += Number(sum > 0);
      held += Number(holds(path, mark, sum > 0));
    }
  }
  return { lines, added, share: lines > 0 ? held / lines : 0 };
}

function shareIn(step: Step, steps: readonly Step[]) {
  const whole = netLinesOf([step]);
  return shareOf(
    netLinesOf(steps),
    (path, mark, isAdded) => Math.sign(whole.get(path)?.get(mark) ?? 0) === (isAdded ? 1 : -1),
  );
}

export const NEARLY_ALL = 0.9;
/** Two strangers may well make the same small fix or delete the same block, and that is just what to find. */
const TOO_MANY_FOR_CHANCE = 20;

/** An amended commit may have another subject. It still has the author's date, and this many lines. */
const FEW = 3;

/** A rebase keeps the author's date and the subject, and a conflict changes some lines. Agents share seconds and subjects. */
function isCopy(one: Step, other: Step, isLanding: boolean): boolean {
  if (!one.commit || !other.commit) return false;
  if (other.body.includes(one.commit.id)) return true;
  const isSameDate = one.commit.authoredAt === other.commit.authoredAt;
  const isSameSubject = one.subject === other.subject;
  if (!isSameDate && !(isLanding && isSameSubject && other.commit.authoredAt > one.commit.authoredAt)) return false;
  const { lines, added, share } = shareIn(other, [one]);
  if (!isSameSubject) return added >= FEW && share >= NEARLY_ALL;
  return lines > 0 ? share >= 0.5 : one.edits.every(({ path }) => other.edits.some((edit) => edit.path === path));
}

const hasSameNewFile = (squash: Step, steps: readonly Step[]): boolean =>
  squash.edits.some(
    ({ kind, path, blob, patch }) =>
      kind === "added" &&
      (patch?.added.length ?? 0) >= FEW &&
      steps.some(({ edits }) => edits.some((edit) => edit.path === path && edit.blob === blob)),
  );

/** The oldest of `steps`, which are newest first, as far as `squash` holds them all. */
function squashedInto(squash: Step, steps: readonly Step[], isLanding: boolean): Step[] {
  const oldest = steps.at(-1);
  const paths = new Set(squash.edits.map(({ path }) => path));
  if (!squash.commit || !oldest?.commit || squash.commit.authoredAt < oldest.commit.authoredAt) return [];
  if (!oldest.edits.some(({ path }) => paths.has(path))) return [];
  for (let from = steps.findIndex(({ commit }) => commit); from < steps.length; from++) {
    const { added, share } = shareIn(squash, steps.slice(from));
    if (share >= NEARLY_ALL && (isLanding || hasSameNewFile(squash, steps.slice(from)) || added >= TOO_MANY_FOR_CHANCE))
      return steps.slice(from);
  }
  return [];
}

export interface History {
  steps: readonly Step[];
  /** Whether its history has that commit, which may be older than the steps that were read. */
  has(commit: string): boolean;
  /** Whether it is a change of the base, and so how another's work may have landed. */
  isGain: boolean;
}

/** The new files that both have with the same lines. They were copied: by hand, or by whatever set two worktrees up. */
function copiedFiles(one: History, other: History): string[] {
  const newIn = (side: History) => editsOf(side).filter(({ kind, patch }) => kind === "added" && patch);
  const theirs = new Map(newIn(other).map(({ path, patch }) => [path, patch]));
  return newIn(one).flatMap(({ path, patch }) =>
    theirs.has(path) && theirs.get(path)?.added.join() === patch?.added.join() ? path : [],
  );
}

/** The steps of each that are its own. */
export function ownSteps(one: History, other: History): [Step[], Step[]] {
  const shared = new Set<Step>();
  const rest = ({ steps }: History) => steps.filter((step) => !shared.has(step));
  for (const [side, rival] of bothWays(one, other)) {
    for (const step of side.steps) {
      const copy = rival.steps.find((each) => isCopy(step, each, rival.isGain));
      if (copy) shared.add(copy);
      if (copy || (step.commit && rival.has(step.commit.id))) shared.add(step);
    }
  }
  for (const [side, rival] of bothWays(one, other)) {
    const squash = rest(rival).at(-1);
    const squashed = squash && !side.isGain ? squashedInto(squash, rest(side), rival.isGain) : [];
    if (squash && squashed.length > 0) for (const step of [squash, ...squashed]) shared.add(step);
  }
  // Each may go on with a file that they began together.
  const begun = editsOf({ steps: [...shared] }).flatMap(({ kind, path }) => (kind === "added" ? path : []));
  const common = new Set([...begun, ...copiedFiles(one, other)]);
  const isCommon = ({ path }: FileEdit) => common.has(path);
  const own = (side: History) =>
    rest(side).flatMap((step) => (step.edits.some(isCommon) ? withoutSilent(step, isCommon) : step));
  return [own(one), own(other)];
}
