import { relative } from "node:path";
import { originOf } from "../board/entries.ts";
import { groupBy, unique } from "../core/collections.ts";
import { compareNumbers } from "../core/numbered-name.ts";
import { isWithin, nameOf, shownPath } from "../core/paths.ts";
import { asWarning, isFailure } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { headsWithin } from "../holders/head.ts";
import { type Reader, readerOf } from "../holders/reader.ts";
import { type View, viewOf } from "../holders/view.ts";
import { type Claim, reservationSource } from "../numbers/claims.ts";
import { claimsNeededBy, docketsOf, ruleOn } from "../numbers/dockets.ts";
import { textFileOf } from "../numbers/documents.ts";
import { landedDuplicates } from "../numbers/duplicates.ts";
import { findingsOn } from "../numbers/findings.ts";
import { isNumberedPath, sequencesAmong } from "../numbers/folders.ts";
import { hasToMove, isRefused, type Ruling } from "../numbers/ruling.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { distinctDocuments, readWritten, type Written } from "../numbers/written.ts";
import { baseName, type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import type { ClaimRow, Concern, FileSide, SequenceRow } from "./picture.ts";

interface SidedRow extends ClaimRow {
  number: string;
  side?: FileSide;
}

/** Who holds each number, and the number collisions that a checkout is in. Only a checkout's additions can make one. */
export async function readNumbers(clone: Clone, works: readonly CheckoutWork[], everySequence: boolean | undefined) {
  const addedBy = ({ changes }: CheckoutWork) => changes.flatMap(({ kind, path }) => (kind === "added" ? [path] : []));
  const added = works.flatMap(addedBy);
  const paths = () => clone.baseFiles().then((files) => unique([...files.keys(), ...added]));
  const found =
    everySequence || added.some(isNumberedPath)
      ? await sequencesAmong(clone, await paths(), everySequence ? undefined : added)
      : [];
  // Timestamps make no table.
  const sequences = found.filter(({ isByDate, dir }) => !isByDate || added.some((path) => isWithin(path, dir)));
  if (sequences.length === 0) return undefined;

  // What `number check` would say in each checkout, from one reading.
  const dirs = sequences.map(({ dir }) => dir);
  const adders = works.filter((work) => addedBy(work).some((path) => dirs.some((dir) => isWithin(path, dir))));
  const heads = await headsWithin(
    clone,
    adders.map(({ checkout }) => checkout),
    dirs,
  );
  const dockets = await docketsOf(
    heads.map((head) => viewOf(clone, head)),
    sequences,
  );
  const needed = await claimsNeededBy(clone, dockets);
  const holders = unique([...clone.holders(), ...needed.holders]);
  const written = await readWritten(clone, { ...needed, sequences, holders, isWanted: undefined });
  const { rulings, damage, unread } = await ruleOn(clone, dockets, written);

  const tables = sequences.map((sequence) => {
    const colliding = rulings.filter(
      (ruling) => ruling.sequence === sequence && !ruling.migration?.fault && hasRivalOfOtherName(ruling),
    );
    const byNumber = groupBy(colliding, ({ document }) => document.number);
    return tableOf(clone, works, sequence, written, byNumber);
  });
  return {
    sequences: tables.flatMap(({ row }) => row ?? []),
    concerns: [...tables.flatMap(({ concerns }) => concerns), ...faultConcerns(works, rulings)],
    gaps: unread.filter(isFailure).map(asWarning),
    findings: [...rulings.flatMap((ruling) => findingsOn(ruling, readerIn(ruling.view))).map(asWarning), ...damage],
    damage,
  };
}

const nameOfHead = (works: readonly CheckoutWork[], { head }: View): string =>
  works.find(({ checkout }) => checkout === head.checkout)?.name ?? head.name;

/** Migrations that clash over something else than a version. Two checkouts that meet are one concern. */
function faultConcerns(works: readonly CheckoutWork[], rulings: readonly Ruling[]): Concern[] {
  const faulty = rulings.filter(({ migration }) => migration?.fault);
  const keyOf = (ruling: Ruling) =>
    isRefused(ruling) ? ruling : `${ruling.sequence.dir} ${ruling.migration?.fault?.kind}`;
  return [...groupBy(faulty, keyOf).values()].flatMap((alike) =>
    alike.slice(0, 1).flatMap((ruling) =>
      findingsOn(ruling, readerIn(ruling.view)).map(
        ({ subject, message, remedy }): Concern => ({
          kind: "number",
          urgent: isRefused(ruling),
          subject,
          message,
          remedy: remedy ?? null,
          holders: alike.map(({ view }) => nameOfHead(works, view)),
          files: [],
        }),
      ),
    ),
  );
}

/** The duplicates that have just landed in the base. */
export async function landedConcerns(clone: Clone) {
  const duplicates = await landedDuplicates(clone, readerOf(clone));
  const holder = baseName(clone);
  const concerns = duplicates.map(({ sequence, number, paths, finding }): Concern => {
    const sides = paths.map((path) => ({ holder, path, checkout: null, object: `${clone.base.commit}:${path}` }));
    return {
      kind: "number",
      urgent: true,
      subject: [shownPath(sequence.dir), ...(number ? [number] : [])].join(" "),
      message: finding.message,
      remedy: finding.remedy ?? null,
      holders: [holder],
      files: [{ path: paths[0] ?? sequence.dir, sides }],
    };
  });
  return { concerns, findings: duplicates.map(({ finding }) => finding) };
}

/** Two documents of one name are shown once, as a collision of paths. */
const hasRivalOfOtherName = ({ document, rivals }: Ruling): boolean =>
  rivals.some(({ written }) => written?.document.stem !== document.stem);

/** The reader stands here, and the document is in another checkout. */
function readerIn({ clone, head }: View): Reader {
  const program = `majordomus --repo ${shellWord(relative(clone.repo.cwd, head.checkout?.root ?? ".") || ".")}`;
  return {
    ...readerOf(clone, "person", false, head),
    program,
    inside: (path) => typedPath({ ...clone.repo, cwd: clone.repo.root }, path),
  };
}

function tableOf(
  clone: Clone,
  works: readonly CheckoutWork[],
  sequence: Sequence,
  written: Written,
  contested: ReadonlyMap<string, Ruling[]>,
): { row: SequenceRow | undefined; concerns: Concern[] } {
  const documents = distinctDocuments(written, sequence).map(([first]) => first);
  const rows = groupBy(rowsOf(clone, works, sequence, documents), ({ number }) => number);
  const counted = documents.filter(({ document }) => !document.form);
  const uncounted = new Set(documents.flatMap(({ document }) => (document.form ? document.number : [])));
  const width = (counted.findLast(({ side }) => !side.isBase) ?? counted.at(-1))?.document.width ?? 4;
  const padded = (number: string) => number.replace(/^\d+/, (digits) => digits.padStart(width, "0"));

  const concerns = [...contested].map(([number, rulings]): Concern => {
    const rivals = rows.get(number) ?? [];
    const refused = rulings.filter(isRefused);
    const mover = refused.find(hasToMove) ?? refused[0];
    const described = ({ holder, path, state }: SidedRow) =>
      state === "reserved" ? `reserved by ${holder}` : `${nameOf(path ?? "")} in ${holder}`;
    return {
      kind: "number",
      urgent: refused.length > 0 || sequence.kind !== "migrations",
      subject: `${shownPath(sequence.dir)} ${padded(number)}`,
      message: listed(rivals.map(described), 4, "; "),
      remedy: (mover && findingsOn(mover, readerIn(mover.view))[0]?.remedy) ?? null,
      holders: unique([...rulings.map(({ view }) => nameOfHead(works, view)), ...rivals.map(({ holder }) => holder)]),
      files: [{ path: rulings[0]?.document.path ?? sequence.dir, sides: rivals.flatMap(({ side }) => side ?? []) }],
    };
  });
  const numbers = [...rows]
    .filter(([number]) => !uncounted.has(number))
    .sort(([one], [other]) => compareNumbers(one, other))
    .map(([number, here]) => ({
      number: padded(number),
      contested: contested.has(number),
      claims: here.map(({ holder, state, path }) => ({ holder, state, path })),
    }));
  return {
    row: numbers.length === 0 && uncounted.size > 0 ? undefined : { dir: shownPath(sequence.dir), numbers },
    concerns,
  };
}

function rowsOf(
  clone: Clone,
  works: readonly CheckoutWork[],
  sequence: Sequence,
  documents: readonly NonNullable<Claim["written"]>[],
): SidedRow[] {
  const nameOfHolder = namer(clone, works);
  const rows = documents.map(({ side: { holder, isBase, versions }, document }): SidedRow => {
    const name = nameOfHolder(holder);
    const version = versions.get(textFileOf(document)) ?? versions.get(document.files[0] ?? "");
    const state = isBase ? "merged" : "unmerged";
    return {
      number: document.number,
      holder: name,
      state,
      path: document.path,
      side: version && sideOf(name, holder.checkout, version),
    };
  });

  const names = new Map(works.map(({ checkout, name }) => [checkout.root, name]));
  const written = groupBy(rows, ({ number }) => number);
  const reservations = reservationSource(clone, sequence).claims.flatMap(({ number, reservation }): SidedRow[] => {
    if (!reservation) return [];
    const { machine, branch, checkout, document } = reservation;
    const holder = machine ? originOf(reservation) : (branch ?? names.get(checkout) ?? checkout);
    const isWritten = written
      .get(number)
      ?.some((row) => row.state === "merged" || row.holder === holder || row.path === document);
    return isWritten ? [] : [{ number, holder, state: "reserved", path: document }];
  });
  return [...rows, ...reservations];
}
