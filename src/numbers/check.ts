import { groupBy, once, unique } from "../core/collections.ts";
import { isWithin, shownPath } from "../core/paths.ts";
import { asWarning, Exit, type Finding, info, isFailure, ok, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { gapsIn } from "../holders/gaps.ts";
import type { HeadFiles } from "../holders/head.ts";
import { comparisonOf, type Standpoint, withTags } from "../holders/standpoint.ts";
import { type Document, documentsIn, isPlaceholder } from "./documents.ts";
import { duplicatesInBase, withOwnDuplicates } from "./duplicates.ts";
import { declaredAdrFolder, sequencesAmong } from "./folders.ts";
import { orderRuleFor } from "./migration-order.ts";
import { type Challenge, challengesTo } from "./rivals.ts";
import { rulingOn, settingOf } from "./ruling.ts";
import type { Sequence } from "./sequence.ts";

export interface NumberCheck {
  /** Only a document that no commit of the head has can fail: an older collision must not stop unrelated work. */
  onlyUncommittedFail?: boolean;
  /** The files that a merge into the base brings. With that, a number that the merge itself doubles fails too. */
  landing?: ReadonlySet<string> | undefined;
  inCi?: boolean;
}

/** The sequences in which the head adds a numbered name: no other can have a collision of its making. */
export async function sequencesAddedTo(standpoint: Standpoint): Promise<Sequence[]> {
  const { present, added } = await standpoint.head.files();
  return sequencesAmong(standpoint, [...present.keys()], added);
}

/** The documents that the head brings, without those that it only renamed, and the folders that it adds files to. */
async function documentsAddedBy({ head }: Standpoint, sequence: Sequence): Promise<Document[]> {
  const { present, atFork } = await head.files();
  const byNumber = (paths: Iterable<string>) => groupBy(documentsIn(sequence, paths), ({ number }) => number);
  const isAmong = (documents: readonly Document[], { stem }: Document) => documents.some((each) => each.stem === stem);
  const isGrownFolder = ({ files, path }: Document) => !files.includes(path) && files.some((file) => !atFork.has(file));
  const before = byNumber(atFork);
  return [...byNumber(present.keys())].flatMap(([number, now]) => {
    const old = before.get(number) ?? [];
    const renamed = old.filter((each) => !isAmong(now, each)).length;
    const fresh = now.filter((each) => !isAmong(old, each)).slice(renamed);
    return [...fresh, ...now.filter((each) => isAmong(old, each) && isGrownFolder(each))];
  });
}

/** Rules on each document that the head adds to `sequences`. */
export async function numberFindings(standpoint: Standpoint, sequences: readonly Sequence[], check: NumberCheck = {}) {
  const { uncommitted, present } = await standpoint.head.files();
  const isCommitted = ({ files }: Document) => files.some((path) => !uncommitted.has(path));
  const setting = settingOf(standpoint, check.inCi);
  const tagged = once(() => withTags(standpoint));
  const findings: Finding[] = [];
  const judged: Challenge[] = [];
  for (const sequence of sequences) {
    // Drizzle's first migration is 0000.
    const claimsANumber = (document: Document) => sequence.kind === "migrations" || !isPlaceholder(document);
    const added = (await documentsAddedBy(standpoint, sequence)).filter(claimsANumber);
    if (added.length === 0) continue;
    const { challenges, damage } = await challengesTo(await tagged(), sequence, added);
    const outOfOrder = await orderRuleFor(standpoint, sequence);
    for (const challenge of withOwnDuplicates(challenges, isCommitted)) {
      const hearing = { ...setting, sequence, isCommitted: isCommitted(challenge.document) };
      const ruling = [...rulingOn(challenge, hearing), ...outOfOrder(challenge)];
      const isOlder =
        check.onlyUncommittedFail && hearing.isCommitted && !isDoubledBy(check.landing, present, challenge);
      findings.push(...(isOlder ? ruling.map(asWarning) : ruling));
      judged.push(challenge);
    }
    findings.push(...damage);
  }
  return { findings, judged };
}

/** Whether, of two documents that a merge leaves at one number, it brings just one. */
function isDoubledBy(
  landing: ReadonlySet<string> | undefined,
  present: HeadFiles["present"],
  { document, rivals }: Challenge,
): boolean {
  if (!landing) return false;
  const isAmong = (files: Iterable<string>, path: string) => [...files].some((file) => isWithin(file, path));
  const isBrought = isAmong(landing, document.path);
  return rivals.some(({ path }) => path && isAmong(present.keys(), path) && isAmong(landing, path) !== isBrought);
}

/** `adr check` and `number check`: the head's documents, and the duplicates that the base already has. */
export async function checkNumbers(standpoint: Standpoint, sequences: readonly Sequence[], check: NumberCheck = {}) {
  const base = standpoint.base.name;
  const [{ findings, judged }, compared, baseFiles] = await Promise.all([
    numberFindings(standpoint, sequences, check),
    comparisonOf(standpoint),
    standpoint.baseFiles(),
  ]);
  const basePaths = [...baseFiles.keys()];
  const duplicates = sequences.flatMap((sequence) => duplicatesInBase(sequence, basePaths, base));
  const data = {
    base,
    sequences: sequences.map(({ dir }) => shownPath(dir)),
    added: judged.map(({ document }) => document.path),
    collisions: judged.flatMap(collisionData),
    duplicates: unique(duplicates.map(({ number }) => number)),
    compared: compared.data,
  };
  const { present } = await standpoint.head.files();
  const isNowhere = ({ dir }: Sequence) => ![...basePaths, ...present.keys()].some((path) => isWithin(path, dir));
  const misspelt = sequences
    .filter((sequence) => sequence.dir === declaredAdrFolder(standpoint) && isNowhere(sequence))
    .map(({ dir }) =>
      warn("adr", dir, "is named as the ADR folder, but has no file here or in the base", "check its spelling"),
    );
  const gaps = judged.length > 0 ? gapsIn(standpoint.clone) : [];
  const endingWith = (last: Finding[], failing?: Exit) =>
    report([...findings, ...misspelt, ...duplicates.map(({ finding }) => finding), ...last], data, failing);

  const subject = listed(data.sequences) || standpoint.head.name;
  if (findings.some(isFailure)) return endingWith([...gaps.map(asWarning), info("compared", subject, compared.text)]);
  if (gaps.some(isFailure)) return endingWith(gaps, Exit.unmeasured);
  const category = sequences.length > 0 && sequences.every(({ kind }) => kind === "adr") ? "adr" : "number";
  const verdict =
    judged.length > 0 ? `${count(judged.length, "new document")}, none refused` : "no new numbered document";
  return endingWith([...gaps, ok(category, subject, `${verdict} (${compared.text})`)]);
}

const collisionData = ({ document, rivals }: Challenge) =>
  rivals.map(({ standing, holder, path }) => ({
    number: document.written,
    path: document.path,
    holder,
    holder_path: path ?? null,
    standing,
  }));
