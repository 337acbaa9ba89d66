// A migration is refused for what its framework would refuse once the head is merged, and the base alone does not have.

import { groupBy, once, unique } from "../../core/collections.ts";
import { LIMITS, shownSize } from "../../core/limits.ts";
import { isDrizzleRecord } from "../../core/migration-name.ts";
import { compareNumbers } from "../../core/numbered-name.ts";
import { shownPath } from "../../core/paths.ts";
import { type Finding, fail, warn } from "../../core/report.ts";
import type { Clone } from "../../holders/clone.ts";
import type { HeadFiles } from "../../holders/head.ts";
import { givingWay, NOTHING_GIVES_WAY } from "../../holders/way-out.ts";
import type { Claim } from "../claims.ts";
import { type Document, documentsIn } from "../documents.ts";
import { type Docket, isRefused, type MigrationRuling, type Ruling } from "../ruling.ts";
import {
  homeOf,
  isVersionUnique,
  type Judge,
  judgeOf,
  mayNameParents,
  type Sources,
  storedIn,
  worthReading,
} from "./folders.ts";
import type { Fault } from "./framework.ts";
import { type Reading, readSources, type Source } from "./reading.ts";

/** One head's folder. */
interface Folder {
  docket: Docket;
  files: HeadFiles;
  base: Sources;
  merged: Sources;
  /** The paths that the head has added, changed or removed. */
  touched: string[];
  /** Those that the base has added since, and the head has not seen. */
  gained: string[];
  /** Of each unmerged holder, the migrations that the merge would lack. */
  elsewhere: { claim: Claim; source: Source }[][];
}

/** Takes the rulings by number on each folder of migrations, and gives them as its framework sees them. */
export async function ruleOnMigrations(
  clone: Clone,
  byNumber: ReadonlyMap<Docket, Ruling[]>,
  unmergedIn: (docket: Docket) => Claim[],
) {
  const found = { rulings: new Map<Docket, Ruling[]>(), unread: [] as Finding[] };
  const dockets = [...byNumber.keys()].filter(({ sequence }) => sequence.kind === "migrations");
  if (dockets.length === 0) return found;
  const folders = await Promise.all(dockets.map((docket) => folderOf(docket, unmergedIn(docket))));
  const wanted = folders.map(({ docket: { sequence }, base, merged }) =>
    unique([base, merged].flatMap((sources) => worthReading(sequence, sources))),
  );
  const others = folders.flatMap(({ elsewhere }) => elsewhere.flat().map(({ source }) => source));
  const readingOf = await readSources(clone, [...wanted.flat(), ...others]);
  for (const [index, folder] of folders.entries()) {
    const { docket, files } = folder;
    const around = once(() => [...files.present.keys()]);
    const judge = judgeOf(docket.sequence, wanted[index] ?? [], readingOf, around);
    const { faults, unread } = faultsOfMerge(folder, judge, readingOf);
    const rulings = rulingsOn(folder, judge, byNumber.get(docket) ?? [], faults);
    found.rulings.set(docket, await withRepair(folder, judge, rulings));
    found.unread.push(...unread);
  }
  return found;
}

async function folderOf(docket: Docket, unmerged: readonly Claim[]): Promise<Folder> {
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
    const root = source?.blob ? undefined : (head.checkout?.root ?? clone.repo.root);
    if (source) merged.set(path, { ...source, root, text: head.texts?.get(path) });
    else merged.delete(path);
  }
  const gained = documentsIn(sequence, base.keys()).flatMap(({ path, files: [file = path] }) =>
    atFork.has(file) || ours.has(file) ? [] : path,
  );
  const theirs = (documents.some(mayNameParents) ? unmerged : []).flatMap((claim) => {
    const { side, document } = claim.written ?? {};
    const version = document && !merged.has(document.path) ? side?.versions.get(document.path) : undefined;
    return version
      ? { claim, source: { path: version.path, blob: version.blob, root: version.uncommitted && side?.root } }
      : [];
  });
  const elsewhere = [...groupBy(theirs, ({ claim }) => claim.written?.side).values()];
  return { docket, files, base, merged, touched, gained, elsewhere };
}

const isWorse = (before: readonly Fault[]) => (fault: Fault) =>
  fault.kind !== "unread" &&
  !before.some(
    ({ kind, key, paths }) => kind === fault.kind && key === fault.key && paths.length >= fault.paths.length,
  );

function faultsOfMerge(folder: Folder, judge: Judge, readingOf: (source: Source) => Reading) {
  const { docket, files, base, merged, touched } = folder;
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
  const isBlind = unread.some(({ level }) => level === "FAIL");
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

/** Each migration keeps one objection: a refusal before a warning, and its version before anything else. */
function rulingsOn(folder: Folder, judge: Judge, byNumber: readonly Ruling[], faults: readonly Fault[]): Ruling[] {
  const { docket, base, merged, touched, gained } = folder;
  const { sequence, view } = docket;
  const { framework } = judge;
  const inBase = documentsIn(sequence, base.keys());
  const migration: MigrationRuling = { framework, home: "", isBehind: gained.length > 0, redone: [] };
  const rulings = new Map(
    byNumber.map((ruling): [string, Ruling] => {
      const { document, rivals } = ruling;
      const counts = isVersionUnique(framework, document, inBase);
      const kept = rivals.filter(({ written }) => counts || written?.document.stem === document.stem);
      return [document.path, { ...ruling, rivals: kept, migration }];
    }),
  );
  const claimOn = (path: string): Claim => {
    const isOwn = !base.has(path) && !inBase.some((each) => each.path === path);
    const holder = isOwn ? "this branch" : `the base ${view.clone.base.name}`;
    return { number: "", value: 0, path, holder, isOwn, state: isOwn ? "committed" : "merged" };
  };
  const object = (fault: Fault, refuses: boolean, others: readonly Claim[] = []) => {
    const own = docket.documents.map(({ path }) => path);
    const path =
      [own, touched].map((some) => some.findLast((each) => fault.paths.includes(each))).find(Boolean) ??
      own[0] ??
      touched[0] ??
      "";
    const ruling = rulings.get(path) ?? rulingOnChange(folder, path);
    if (isRefused(ruling) || (!refuses && (ruling.rivals.length > 0 || ruling.migration?.fault))) return;
    const parties = fault.paths
      .filter((each) => each !== path)
      .sort((one, other) => Number(gained.includes(other)) - Number(gained.includes(one)));
    const rivals = others.length > 0 ? [...others] : parties.map(claimOn);
    rulings.set(path, { ...ruling, rivals, migration: { ...migration, fault: { ...fault, isRefused: refuses } } });
  };

  // One repair mends the folder, so one reason is enough.
  const isOpen = () => ![...rulings.values()].some(isRefused);
  for (const fault of faults) if (isOpen()) object(fault, !fault.isTolerated);
  for (const { fault, refuses } of [...lateIn(folder, judge), ...unwrittenIn(folder, judge)]) object(fault, refuses);
  const rivalries = (isOpen() ? folder.elsewhere : []).flatMap((theirs) => {
    const withTheirs = (sources: Sources) =>
      new Map([...sources, ...theirs.map(({ source }) => [source.path, source] as const)]);
    const before = [...judge.faultsIn(withTheirs(base)), ...judge.faultsIn(merged)];
    return judge
      .faultsIn(withTheirs(merged))
      .filter(isWorse(before))
      .flatMap((fault) =>
        theirs.flatMap(({ claim, source }) => (fault.paths.includes(source.path) ? { fault, claim } : [])),
      );
  });
  if (rivalries[0]) object(rivalries[0].fault, false, unique(rivalries.map(({ claim }) => claim)));
  return [...rulings.values()];
}

/** For a fault that the head makes by changing or removing a file. */
function rulingOnChange({ docket: { view, sequence }, files }: Folder, path: string): Ruling {
  const nameless = { prefix: "", written: "", rest: "", number: "", value: 0, width: 0 };
  const [document = { ...nameless, path, stem: path, files: [path], isAttachment: false }] = documentsIn(sequence, [
    path,
  ]);
  const isCommitted = !files.uncommitted.has(path);
  const standing = { isCommitted, isInBase: files.atFork.has(path), isShared: false, origin: undefined, rivals: [] };
  return { view, sequence, document, use: "migration", givingWay: NOTHING_GIVES_WAY, catchUp: "merge", ...standing };
}

/** The head's migrations that come before the base's last. Where a counted one is in sight, as after a rebase, that may be meant. */
function lateIn({ docket: { sequence, documents }, base, merged, gained }: Folder, { framework }: Judge) {
  if (framework?.keysOn === "parents") return [];
  const landed = documentsIn(
    sequence,
    [...base.keys()].filter((path) => merged.has(path)),
  );
  return documents.flatMap(({ path, number, form, files }) => {
    const last = landed.findLast((each) => each.form === form);
    const minds = form === "timestamp" ? framework?.late : form === undefined;
    if (!last || !minds || files.some((file) => base.has(file)) || compareNumbers(number, last.number) >= 0) return [];
    const fault: Fault = { kind: "late", key: "", paths: [path, last.path], text: "a migration out of order" };
    return { fault, refuses: minds === "refuses" || (minds === true && gained.includes(last.path)) };
  });
}

/** A write whose tool does not give its text can follow only what the head has seen. */
function unwrittenIn({ docket, merged, gained }: Folder, { framework }: Judge) {
  const drafts = framework?.keysOn === "parents" && gained.length > 0 ? docket.documents : [];
  return drafts.flatMap(({ path }) => {
    const fault: Fault = { kind: "heads", key: "", paths: [path, ...gained.slice(-1)], text: "2 heads" };
    return merged.has(path) ? [] : { fault, refuses: true };
  });
}

/** What follows a migration that is generated again has to follow the new one. */
async function withRepair({ docket, files, base, touched }: Folder, { framework }: Judge, rulings: Ruling[]) {
  const { sequence, view } = docket;
  const objected = rulings.filter((ruling) => isRefused(ruling) || ruling.migration?.fault);
  const first = objected.find(isRefused) ?? objected[0];
  if (!first) return rulings;
  const isOwn = ({ path, files: [file = path] }: Document) =>
    !base.has(file) || objected.some(({ document }) => document.path === path);
  const added = documentsIn(
    sequence,
    touched.filter((path) => !files.atFork.has(path)),
  ).filter(isOwn);
  const redone = added
    .filter(({ number }) => framework?.read || compareNumbers(number, first.document.number) >= 0)
    .filter(({ path }) => !first.rivals.some((rival) => rival.isOwn && rival.path === path) || framework?.read);
  const records = touched.filter(isDrizzleRecord);
  const [fork] = await view.head.forks();
  const restored = records.filter((path) => files.atFork.has(path));
  const way = {
    ...givingWay(view.head, files, [
      ...redone.flatMap((each) => each.files),
      ...records.filter((path) => !files.atFork.has(path)),
    ]),
    restored: fork && restored.length > 0 ? { revision: fork, paths: restored } : undefined,
  };
  const home = homeOf(framework, sequence, [...files.present.keys()]);
  return rulings.map((ruling) =>
    objected.includes(ruling) && ruling.migration
      ? { ...ruling, givingWay: way, migration: { ...ruling.migration, home, redone } }
      : ruling,
  );
}
