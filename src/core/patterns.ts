import picomatch from "picomatch/posix";
import { fixedPart, foldersAbove, isGlob, isWithin } from "./paths.ts";

export type Matcher = (path: string) => boolean;

/** Matches a name that is one of `patterns`, or that one of them matches as a glob. */
export function nameMatcherOf(patterns: readonly string[]): Matcher {
  const plain = new Set(patterns);
  const globs = patterns.filter(isGlob).map((glob) => glob.replace(/[[\]()!+@|]/g, "\\$&"));
  const matchesGlob = globs.length > 0 ? picomatch(globs, { dot: true }) : () => false;
  return (name) => plain.has(name) || matchesGlob(name);
}

/** Matches a path that one of `patterns` names: as a file, as a folder above it, or as a glob for either. */
export function matcherOf(patterns: readonly string[]): Matcher {
  if (patterns.length === 0 || patterns.includes("")) return () => patterns.length > 0;
  const matches = nameMatcherOf(patterns);
  return (path) => matches(path) || foldersAbove(path).some(matches);
}

/** Whether some path could match both. It errs towards yes only where two wildcards meet. */
export const patternsOverlap = (one: string, other: string): boolean =>
  branchesOf(one).some((ours) => branchesOf(other).some((theirs) => branchesOverlap(ours, theirs)));

/** "{src/a,lib}/x" is two patterns, since its choices differ in depth. */
function branchesOf(pattern: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^{}]*\/[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  return choices?.includes(",") ? choices.split(",").map((choice) => before + choice + after) : [pattern];
}

function branchesOverlap(one: string, other: string): boolean {
  if (!isWithin(fixedPart(one), fixedPart(other)) && !isWithin(fixedPart(other), fixedPart(one))) return false;
  if (!isGlob(one) && !isGlob(other)) return true;
  if (matcherOf([one])(other) || matcherOf([other])(one)) return true;
  const [ours, theirs] = [one.split("/"), other.split("/")];
  for (const [depth, part] of ours.entries()) {
    const rival = theirs[depth];
    if (rival === undefined) break;
    if (part === "**" || rival === "**") return !namesOneFile(one) && !namesOneFile(other) && endsAgree(ours, theirs);
    if (!partsAgree(part, rival)) return false;
  }
  return true;
}

const namesOneFile = (pattern: string): boolean => !isGlob(pattern) && /[^/]\.\w+$/.test(pattern);

function endsAgree(ours: string[], theirs: string[]): boolean {
  const [end = "", rivalEnd = ""] = [ours.at(-1), theirs.at(-1)];
  return !isGlob(end) || !isGlob(rivalEnd) || partsAgree(end, rivalEnd);
}

function partsAgree(part: string, rival: string): boolean {
  if (!isGlob(part)) return matcherOf([rival])(part);
  if (!isGlob(rival)) return matcherOf([part])(rival);
  const [ours, theirs] = [part.split(/[*?{}]/), rival.split(/[*?{}]/)];
  const [start = "", rivalStart = "", end = "", rivalEnd = ""] = [ours[0], theirs[0], ours.at(-1), theirs.at(-1)];
  return (
    (start.startsWith(rivalStart) || rivalStart.startsWith(start)) && (end.endsWith(rivalEnd) || rivalEnd.endsWith(end))
  );
}
