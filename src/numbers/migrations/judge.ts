// A migration is refused for what its framework would refuse once the head is merged, and the base alone does not have.

import { once, unique } from "../../core/collections.ts";
import { compareNumbers } from "../../core/numbered-name.ts";
import type { Finding } from "../../core/report.ts";
import type { Clone } from "../../holders/clone.ts";
import { NOTHING_GIVES_WAY } from "../../holders/way-out.ts";
import type { Claim } from "../claims.ts";
import { documentsIn } from "../documents.ts";
import { type Docket, isRefused, type MigrationRuling, type Ruling } from "../ruling.ts";
import { isVersionUnique, type Judge, judgeOf, settingsAbove, sharesVersions, worthReading } from "./folders.ts";
import type { Fault } from "./framework.ts";
import { faultsOfMerge, type Merge, mergeOf, rivalryIn } from "./merge.ts";
import { readSources } from "./reading.ts";
import { withRepair } from "./repair.ts";

/** Takes the rulings by number on each folder of migrations, and gives them as its framework sees them. */
export async function ruleOnMigrations(
  clone: Clone,
  byNumber: ReadonlyMap<Docket, Ruling[]>,
  unmergedIn: (docket: Docket) => Claim[],
) {
  const found = { rulings: new Map<Docket, Ruling[]>(), unread: [] as Finding[] };
  const dockets = [...byNumber.keys()].filter(({ sequence }) => sequence.kind === "migrations");
  if (dockets.length === 0) return found;
  const merges = await Promise.all(dockets.map((docket) => mergeOf(docket, unmergedIn(docket))));
  const wanted = merges.map(({ docket: { sequence, view }, everywhere, base, merged }) => [
    ...unique([base, merged].flatMap((sources) => worthReading(sequence, sources))),
    ...settingsAbove(sequence, everywhere, view.head.root),
  ]);
  const others = merges.flatMap(({ elsewhere }) => elsewhere.flat().map(({ source }) => source));
  const readingOf = await readSources(clone, [...wanted.flat(), ...others]);
  for (const [index, merge] of merges.entries()) {
    const { docket, everywhere } = merge;
    const around = once(() => [...everywhere.keys()]);
    const judge = judgeOf(docket.sequence, wanted[index] ?? [], readingOf, around);
    const { faults, unread } = faultsOfMerge(merge, judge, readingOf);
    const rulings = rulingsOn(merge, judge, byNumber.get(docket) ?? [], faults);
    found.rulings.set(docket, await withRepair(merge, judge, rulings));
    found.unread.push(...unread);
  }
  return found;
}

/** Each migration keeps one objection: a refusal before a warning, and its version before anything else. */
function rulingsOn(merge: Merge, judge: Judge, byNumber: readonly Ruling[], faults: readonly Fault[]): Ruling[] {
  const { docket, base, touched, gained } = merge;
  const { sequence, view } = docket;
  const { framework } = judge;
  const inBase = documentsIn(sequence, base.keys());
  // Where versions are shared, only one that both sides have taken anew is a clash.
  const isShared = sharesVersions(framework, inBase);
  const atFork = new Set(documentsIn(sequence, isShared ? merge.files.atFork.keys() : []).map(({ number }) => number));
  const migration: MigrationRuling = { framework, home: "", isBehind: gained.length > 0, redone: [], removed: [] };
  const rulings = new Map(
    byNumber.map((ruling): [string, Ruling] => {
      const { document, rivals } = ruling;
      const counts = isVersionUnique(framework, document, inBase) && !(isShared && atFork.has(document.number));
      const kept = rivals.filter(
        ({ written, isOwn }) => (counts && !(isShared && isOwn)) || written?.document.stem === document.stem,
      );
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
    const ruling = rulings.get(path) ?? rulingOnChange(merge, path);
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
  for (const { fault, refuses } of [...lateIn(merge, judge), ...unwrittenIn(merge, judge)]) object(fault, refuses);
  const rivalry = isOpen() ? rivalryIn(merge, judge) : undefined;
  if (rivalry) object(rivalry.fault, false, rivalry.rivals);
  return [...rulings.values()];
}

/** For a fault that the head makes by changing or removing a file. */
function rulingOnChange({ docket: { view, sequence }, files }: Merge, path: string): Ruling {
  const nameless = { prefix: "", written: "", rest: "", number: "", value: 0, width: 0 };
  const [document = { ...nameless, path, stem: path, files: [path], isAttachment: false }] = documentsIn(sequence, [
    path,
  ]);
  const isCommitted = !files.uncommitted.has(path);
  const standing = { isCommitted, isInBase: files.atFork.has(path), isShared: false, origin: undefined, rivals: [] };
  return { view, sequence, document, use: "migration", givingWay: NOTHING_GIVES_WAY, catchUp: "merge", ...standing };
}

/** The head's migrations that come before the base's last. Where a counted one is in sight, as after a rebase, that may be meant. */
function lateIn({ docket: { sequence, documents }, base, merged, gained }: Merge, { framework }: Judge) {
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

/** A write whose text is not given, or not understood, can follow only what the head has seen. */
function unwrittenIn({ docket, merged, gained }: Merge, { framework, factsOf }: Judge) {
  const drafts = framework?.keysOn === "parents" && gained.length > 0 ? docket.documents : [];
  return drafts.flatMap(({ path }) => {
    const fault: Fault = { kind: "heads", key: "", paths: [path, ...gained.slice(-1)], text: "2 heads" };
    const source = merged.get(path);
    return !source || (source.text !== undefined && !factsOf(source)) ? { fault, refuses: true } : [];
  });
}
