import { relative } from "node:path";
import { originOf } from "../board/entries.ts";
import { groupBy, unique } from "../core/collections.ts";
import { compareNumbers } from "../core/numbered-name.ts";
import { isWithin, nameOf, shownPath } from "../core/paths.ts";
import { asWarning } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { headsWithin } from "../holders/head.ts";
import { type Reader, readerOf } from "../holders/reader.ts";
import { type View, viewOf } from "../holders/view.ts";
import { type Claim, reservationSource } from "../numbers/claims.ts";
import { textFileOf } from "../numbers/documents.ts";
import { clashIn, findingsOn } from "../numbers/findings.ts";
import { isNumberedPath, sequencesAmong } from "../numbers/folders.ts";
import { claimsNeededBy, docketsOf, hasToMove, isRefused, type Ruling, ruleOn } from "../numbers/ruling.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { distinctDocuments, readWritten, type Written } from "../numbers/written.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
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
  const sequences =
    everySequence || added.some(isNumberedPath)
      ? await sequencesAmong(clone, await paths(), everySequence ? undefined : added)
      : [];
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
  const { rulings, damage } = await ruleOn(clone, dockets, written);

  const tables = sequences.map((sequence) => {
    const colliding = rulings.filter((ruling) => ruling.sequence === sequence && hasRivalOfOtherName(ruling));
    const byNumber = groupBy(colliding, ({ document }) => document.number);
    return tableOf(clone, works, sequence, written, byNumber);
  });
  return {
    sequences: tables.map(({ row }) => row),
    concerns: tables.flatMap(({ concerns }) => concerns),
    findings: [...rulings.flatMap((ruling) => findingsOn(ruling, readerIn(ruling.view))).map(asWarning), ...damage],
    damage,
  };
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
): { row: SequenceRow; concerns: Concern[] } {
  const documents = distinctDocuments(written, sequence);
  const rows = groupBy(rowsOf(clone, works, sequence, documents), ({ number }) => number);
  const width = (documents.findLast(({ side }) => !side.isBase) ?? documents.at(-1))?.document.width ?? 4;
  const padded = (number: string) => number.replace(/^\d+/, (digits) => digits.padStart(width, "0"));
  const nameOfHead = ({ head }: View) => works.find(({ checkout }) => checkout === head.checkout)?.name ?? head.name;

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
      remedy: (mover && clashIn(mover, readerIn(mover.view))[0]?.remedy) ?? null,
      holders: unique([...rulings.map(({ view }) => nameOfHead(view)), ...rivals.map(({ holder }) => holder)]),
      files: [{ path: rulings[0]?.document.path ?? sequence.dir, sides: rivals.flatMap(({ side }) => side ?? []) }],
    };
  });
  const numbers = [...rows]
    .sort(([one], [other]) => compareNumbers(one, other))
    .map(([number, here]) => ({
      number: padded(number),
      contested: contested.has(number),
      claims: here.map(({ holder, state, path }) => ({ holder, state, path })),
    }));
  return { row: { dir: shownPath(sequence.dir), numbers }, concerns };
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
