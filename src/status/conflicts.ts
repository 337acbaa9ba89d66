// The merges that git would stop on, as concerns.

import { contestsIn } from "../board/acceptances.ts";
import { byText, groupBy, once, unique, uniqueBy } from "../core/collections.ts";
import { listed, shellWord, together } from "../core/text.ts";
import { stoppedOperationIn } from "../git/checkouts.ts";
import type { Versions } from "../git/merge-forecast.ts";
import type { Clone } from "../holders/clone.ts";
import { isAdrIndex, KEEP_BOTH_ROWS } from "../numbers/indexes.ts";
import type { Explains } from "./causes.ts";
import { baseName, type CheckoutWork } from "./checkouts.ts";
import { circlesOf, isEachWithEach } from "./circles.ts";
import { readConflictLines } from "./conflict-lines.ts";
import type { Trial } from "./forecast.ts";
import {
  type Concern,
  type ConflictingPair,
  type ContestedFile,
  describeLines,
  type FileSide,
  type LineRange,
  subjectOf,
} from "./picture.ts";
import type { Renames } from "./renames.ts";

/** One merge that stops. `other` is undefined for the base. */
interface Conflict extends Pick<Trial, "one" | "other"> {
  holders: [string, string];
  files: ConflictingFile[];
}

interface ConflictingFile extends Pick<ConflictingPair, "lines"> {
  path: string;
  /** Its path before anyone renamed it. */
  origin: string;
  /** Of the first holder. */
  blob: string | undefined;
  sides: FileSide[];
}

interface ConflictChoice {
  renames: Renames;
  isExplained?: Explains;
  /** One concern for each pair. */
  verbose?: boolean | undefined;
}

const MOST_APART = 3;

/** Checkouts that conflict with each other in the same files are one concern. So are many that do with the base. */
export async function conflictConcerns(clone: Clone, trials: readonly Trial[], choice: ConflictChoice) {
  const conflicts = await conflictsAmong(clone, trials, choice);
  const alike = groupBy(conflicts, ({ other, files }) => [!other, ...files.map(({ origin }) => origin)].join("\0"));
  return [...alike.values()]
    .flatMap((some) => {
      if (choice.verbose) return some.map((each) => [each]);
      if (some[0]?.other) return circlesOf(some, ({ holders }) => holders);
      // Stacked branches have one version, and so one conflict with the base.
      const versions = [...groupBy(some, ({ files }) => files.map(({ blob }) => blob).join()).values()];
      return versions.length <= MOST_APART ? versions : [some];
    })
    .map((circle) => concernOf(clone, circle));
}

async function conflictsAmong(clone: Clone, trials: readonly Trial[], { renames, isExplained }: ConflictChoice) {
  // Of attempts that compete, only one is merged.
  const { between } = contestsIn(clone.repo);
  const open = trials.flatMap(({ one, other, forecast: { verdict, versions = new Map<string, Versions>() } }) => {
    if (verdict !== "conflict" || between(one.checkout.branch, other?.checkout.branch)) return [];
    const holders: Conflict["holders"] = [one.name, other?.name ?? baseName(clone)];
    const files = [...versions].filter(([path]) => !isExplained?.(holders, path));
    return files.length > 0 || versions.size === 0 ? { one, other, holders, files } : [];
  });
  const [linesOf, sidesOf] = await Promise.all([
    readConflictLines(
      clone.repo,
      open.flatMap(({ files }) => files.map(([, versions]) => versions)),
    ),
    sideFinder(clone, renames),
  ]);
  const origins = new Map([...renames].map(([from, to]) => [to.path, from.path]));
  return open.map(
    ({ files, ...pair }): Conflict => ({
      ...pair,
      files: files
        .map(([path, merged]) => {
          // A checkout is merged into the base, and so is "theirs" there.
          const versions = pair.other ? merged : { ...merged, ours: merged.theirs, theirs: merged.ours };
          const sides = sidesOf(pair.one, pair.other, path, versions);
          return { path, origin: origins.get(path) ?? path, blob: versions.ours, sides, lines: linesOf(versions) };
        })
        .sort((one, other) => byText(one.origin, other.origin)),
    }),
  );
}

/** Git names a file as the merge would. Each side may know it by another name. */
async function sideFinder(clone: Clone, renames: Renames) {
  const inBase = await clone.baseFiles();
  const pathsInBase = once(() => new Map([...inBase].map(([path, blob]) => [blob, path])));
  const pathIn = (work: CheckoutWork | undefined, names: readonly string[], blob: string | undefined) => {
    const changes = work?.changes ?? [];
    const alike = changes.filter((change) => blob && change.blob === blob).map((change) => change.path);
    const renamed = changes.flatMap((change) => (names.includes(change.path) && renames.get(change)?.path) || []);
    if (blob && names.some((name) => alike.includes(name) || inBase.get(name) === blob)) return names[0];
    return alike[0] ?? renamed[0] ?? (blob && (work ? names[0] : (pathsInBase().get(blob) ?? names[0])));
  };
  return (one: CheckoutWork, other: CheckoutWork | undefined, path: string, { ours, theirs }: Versions) => {
    const former = [...renames].flatMap(([from, to]) => (to.path === path ? from.path : []));
    return [one, other].map((work, index): FileSide => {
      const blob = index === 0 ? ours : theirs;
      const own = pathIn(work, blob ? [path] : [path, ...former], blob);
      const object = own ? `${work?.checkout.commit ?? clone.base.commit}:${own}` : null;
      return { holder: work?.name ?? baseName(clone), path: own ?? path, checkout: null, object };
    });
  };
}

function concernOf(clone: Clone, circle: readonly Conflict[]): Concern {
  const [first] = circle as [Conflict];
  const files = first.files.map(({ path }, index): ContestedFile => {
    const each = circle.flatMap(({ holders, files }) =>
      files.slice(index, index + 1).map((file) => ({ holders, file })),
    );
    return {
      path,
      sides: uniqueBy(
        each.flatMap(({ file }) => file.sides),
        ({ holder }) => holder,
      ),
      pairs: each.map(({ holders, file }) => ({ holders, lines: file.lines })),
    };
  });
  const advice = files.some(({ path }) => isAdrIndex(clone.policy, path))
    ? `; in the index of decisions, ${KEEP_BOTH_ROWS}`
    : "";
  return {
    kind: "conflict",
    urgent: true,
    subject: subjectOf(files) || "a renamed folder",
    message: whoConflicts(circle) + advice,
    remedy: remedyFor(clone, circle),
    holders: unique(circle.flatMap(({ holders }) => holders)),
    files,
  };
}

/** "a, b and c would conflict at line 3"; or, where some of them merge, "a would conflict with b and c at line 3; …". */
function whoConflicts(circle: readonly Conflict[]): string {
  const holders = unique(circle.flatMap((each) => each.holders));
  const sideAt = (some: readonly Conflict[], index: number) => together(some.map((each) => each.holders[index] ?? ""));
  if (!circle[0]?.other) return `${sideAt(circle, 0)} would conflict with ${circle[0]?.holders[1]}${where(circle)}`;
  if (isEachWithEach(circle.length, holders.length)) return `${together(holders)} would conflict${where(circle)}`;
  const clauses = [...groupBy(circle, (each) => each.holders[0])].map(
    ([name, some], index) => `${name} ${index === 0 ? "would conflict " : ""}with ${sideAt(some, 1)}${where(some)}`,
  );
  return listed(clauses, 4, "; ");
}

/** The lines, as the first of each pair has them. Those of several files would be too many for a sentence. */
function where(conflicts: readonly Conflict[]): string {
  const ranges = conflicts.flatMap(({ files }) => (files.length === 1 ? (files[0]?.lines[0] ?? []) : []));
  const joined: LineRange[] = [];
  for (const [first, last] of ranges.toSorted(([one], [other]) => one - other)) {
    const before = joined.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else joined.push([first, last]);
  }
  return joined.length > 0 ? ` at ${describeLines(joined)}` : "";
}

function remedyFor({ base }: Clone, circle: readonly Conflict[]): string {
  const [{ one, other }] = circle as [Conflict];
  const isDirty = circle.some((each) => (each.other ?? each.one).uncommitted.length > 0);
  const merge = `merge ${shellWord(base.name)}${isDirty ? " --autostash" : ""}`;
  const stopped = !other && one.checkout.gitDir && stoppedOperationIn(one.checkout.gitDir);
  if (stopped && circle.length === 1) return `finish the ${stopped} that has stopped there: git -C ${one.at} status`;
  if (circle.length > 1)
    return `${other ? "land one, then resolve it in the others" : "resolve it in each"}: git ${merge}`;
  return other
    ? `land the first, then resolve it in the second: git -C ${other.at} ${merge}`
    : `git -C ${one.at} ${merge}`;
}
