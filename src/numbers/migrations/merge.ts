// What a folder of migrations would be once the head is merged, and what is then wrong with it that was not before.

import { groupBy, unique } from "../../core/collections.ts";
import { LIMITS, shownSize } from "../../core/limits.ts";
import { shownPath } from "../../core/paths.ts";
import { fail, isFailure, warn } from "../../core/report.ts";
import type { HeadFiles } from "../../holders/head.ts";
import type { Claim } from "../claims.ts";
import { documentsIn } from "../documents.ts";
import type { Docket } from "../ruling.ts";
import { type Judge, mayNameParents, type Sources, storedIn } from "./folders.ts";
import type { Fault } from "./framework.ts";
import type { Reading, Source } from "./reading.ts";

/** One head's folder, beside the base's. */
export interface Merge {
  docket: Docket;
  files: HeadFiles;
  /** Every file of the head or the base: `status` knows of a head only its sequences. */
  everywhere: ReadonlyMap<string, string | undefined>;
  base: Sources;
  merged: Sources;
  /** The paths that the head has added, changed or removed. */
  touched: string[];
  /** Those that the base has added since, and the head has not seen. */
  gained: string[];
  /** Of each unmerged holder, the migrations that the merge would lack. */
  elsewhere: { claim: Claim; source: Source }[][];
}

export async function mergeOf(docket: Docket, unmerged: readonly Claim[]): Promise<Merge> {
  const { sequence, view, documents } = docket;
  const { clone, head } = view;
  const [files, baseFiles] = await Promise.all([head.files(), clone.baseFiles()]);
  const [base, ours, atFork] = [
    storedIn(sequence, baseFiles),
    storedIn(sequence, files.present),
    storedIn(sequence, files.atFork),
  ];
  const touched = unique([...ours.keys(), ...atFork.keys()]).filter(
    (path) => !atFork.has(path) || ours.get(path)?.blob !== atFork.get(path)?.blob,
  );
  const merged = new Map(base);
  for (const path of touched) {
    const source = ours.get(path);
    const root = source?.blob ? undefined : head.root;
    if (source) merged.set(path, { ...source, root, text: head.texts?.get(path) });
    else merged.delete(path);
  }
  const isGained = (path: string) => !atFork.has(path) && !ours.has(path);
  const gained = unique([
    ...documentsIn(sequence, base.keys()).flatMap(({ path, files: [file = path] }) => (isGained(file) ? path : [])),
    ...[...base.keys()].filter((path) => mayNameParents({ path }) && isGained(path)),
  ]);
  const theirs = (documents.some(mayNameParents) ? unmerged : []).flatMap((claim) => {
    const { side, document } = claim.written ?? {};
    const version = document && !merged.has(document.path) ? side?.versions.get(document.path) : undefined;
    return version
      ? { claim, source: { path: version.path, blob: version.blob, root: version.uncommitted && side?.root } }
      : [];
  });
  const elsewhere = [...groupBy(theirs, ({ claim }) => claim.written?.side).values()];
  return {
    docket,
    files,
    everywhere: new Map([...baseFiles, ...files.present]),
    base,
    merged,
    touched,
    gained,
    elsewhere,
  };
}

const isWorse = (before: readonly Fault[]) => (fault: Fault) =>
  fault.kind !== "unread" &&
  !before.some(
    ({ kind, key, paths }) => kind === fault.kind && key === fault.key && paths.length >= fault.paths.length,
  );

export function faultsOfMerge(merge: Merge, judge: Judge, readingOf: (source: Source) => Reading) {
  const { docket, files, base, merged, touched } = merge;
  const combined = touched.flatMap((path) => {
    const [ours, theirs] = [judge.factsOf(merged.get(path)), judge.factsOf(base.get(path))];
    const isBoth = ours && theirs && base.get(path)?.blob !== files.atFork.get(path);
    return isBoth ? [[path, judge.framework?.combine?.(ours, theirs) ?? ours] as const] : [];
  });
  const all = judge.faultsIn(merged, new Map(combined));
  const unread = all.flatMap(({ kind, paths: [path = ""], text, isTolerated }) => {
    const source = merged.get(path);
    if (kind !== "unread" || !source) return [];
    const [why, remedy] = obstacleTo(source, readingOf(source), text);
    // One that both sides have had all along, and that another follows, is the same before the merge and after.
    const isOld = isTolerated && source.blob !== undefined && source.blob === files.atFork.get(path);
    const sequel = isOld
      ? "it is left out"
      : `${shownPath(docket.sequence.dir)} is not checked as ${judge.framework?.name} would`;
    return (isOld ? warn : fail)("number", path, `${why}, so ${sequel}`, remedy);
  });
  const faults = all.filter(isWorse(judge.faultsIn(base)));
  const isBlind = unread.some(isFailure);
  return { faults: isBlind ? faults.filter(({ kind }) => kind === "twice") : faults, unread };
}

function obstacleTo({ blob }: Source, { obstacle }: Reading, part: string): [why: string, remedy: string] {
  const leave = "or give its folder kind: none under the policy's sequences";
  if (obstacle === "missing" && blob) return ["is missing from this partial clone", `git cat-file -e ${blob}`];
  if (obstacle === "too large")
    return [`is larger than the limit of ${shownSize(LIMITS.file)}`, `make it smaller, ${leave}`];
  if (obstacle) return ["cannot be read as text", `make it a readable UTF-8 file, ${leave}`];
  return [`cannot be understood: ${part}`, `mend that, ${leave}`];
}

/** The first fault that the merge would have with an unmerged holder's migrations, and neither has alone; and all who make one. */
export function rivalryIn(
  { base, merged, elsewhere }: Merge,
  judge: Judge,
): { fault: Fault; rivals: Claim[] } | undefined {
  const alone = elsewhere.length > 0 ? judge.faultsIn(merged) : [];
  const met = elsewhere.flatMap((theirs) => {
    const withTheirs = (sources: Sources) =>
      new Map([...sources, ...theirs.map(({ source }) => [source.path, source] as const)]);
    return judge
      .faultsIn(withTheirs(merged))
      .filter(isWorse([...judge.faultsIn(withTheirs(base)), ...alone]))
      .flatMap((fault) =>
        theirs.flatMap(({ claim, source }) => (fault.paths.includes(source.path) ? { fault, claim } : [])),
      );
  });
  return met[0] && { fault: met[0].fault, rivals: unique(met.map(({ claim }) => claim)) };
}
