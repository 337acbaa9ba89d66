// Each sequence's line of numbers: who holds each, and which is next.

import { originOf } from "../board/entries.ts";
import { everyLocalReservation } from "../board/reservations.ts";
import { readSnapshot, reservationIn } from "../board/snapshot.ts";
import { byText, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { compareNumbers } from "../core/numbered-name.ts";
import { isWithin, shownPath } from "../core/paths.ts";
import { ifPossible } from "../core/problem.ts";
import type { Clone } from "../holders/clone.ts";
import { isReservedBy, reservationSource } from "../numbers/claims.ts";
import { paddedLike, textFileOf } from "../numbers/documents.ts";
import { isNumberedPath, numberedSequenceAt, sequencesAmong } from "../numbers/folders.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { distinctDocuments, namesakesOfBase, type Written } from "../numbers/written.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import type { ClaimRow, FileSide, SequenceRow } from "./picture.ts";

/** Those that `added` has a number in. With `isEvery`, also the base's, and those that are only reserved in so far. */
export async function sequencesShown(clone: Clone, added: readonly string[], isEvery = false): Promise<Sequence[]> {
  if (!isEvery && !added.some(isNumberedPath)) return [];
  const paths = unique([...(await clone.baseFiles()).keys(), ...added]);
  const found = await sequencesAmong(clone, paths, isEvery ? undefined : added);
  const reservations = isEvery
    ? [...everyLocalReservation(clone.repo), ...readSnapshot(clone).refs.flatMap((ref) => reservationIn(ref) ?? [])]
    : [];
  const begun = unique(reservations.map(({ dir }) => dir))
    .filter((dir) => !found.some((sequence) => sequence.dir === dir))
    .flatMap((dir) => ifPossible(() => numberedSequenceAt(clone, dir, paths)) ?? []);
  // Timestamps make no line.
  return [...found, ...begun]
    .filter(({ isByDate, dir }) => !isByDate || added.some((path) => isWithin(path, dir)))
    .sort((one, other) => byText(one.dir, other.dir));
}

export interface SidedClaim extends ClaimRow {
  number: string;
  side?: FileSide | undefined;
  /** Whether an earlier claim is for this very document. */
  isCopy?: boolean;
}

export interface Line {
  claims: Map<string, SidedClaim[]>;
  padded(number: string): string;
  /** Undefined for a folder whose files are not counted. */
  rowWith(contested: ReadonlySet<string>, next: string | null): SequenceRow | undefined;
}

export function lineOf(clone: Clone, works: readonly CheckoutWork[], sequence: Sequence, written: Written): Line {
  const nameOf = namer(clone, works);
  // Everyone has the base's documents.
  const distinct = distinctDocuments(written, sequence).map((copies) => (copies[0].side.isBase ? [copies[0]] : copies));
  const namesakes = namesakesOfBase(written, sequence).map((each) => [each]);
  const documents = [...distinct, ...namesakes].flatMap((copies) =>
    uniqueBy(copies, ({ side }) => nameOf(side.holder)).map((each, index) => ({ ...each, isCopy: index > 0 })),
  );
  const held = documents.map(({ side: { holder, isBase, versions }, document, isCopy }): SidedClaim => {
    const version = versions.get(textFileOf(document)) ?? versions.get(document.files[0] ?? "");
    return {
      number: document.number,
      holder: nameOf(holder),
      state: isBase ? "merged" : "unmerged",
      path: document.path,
      abandoned: false,
      side: version && sideOf(nameOf(holder), holder.checkout, version),
      isCopy,
    };
  });
  const claims = groupBy([...held, ...unwrittenIn(clone, works, sequence, held)], ({ number }) => number);

  const counted = documents
    .flatMap(({ document }) => (document.form ? [] : document))
    .sort((one, other) => other.value - one.value);
  const uncounted = new Set(documents.flatMap(({ document }) => (document.form ? document.number : [])));
  const width = paddedLike(counted, 0).length;
  const padded = (number: string) => number.replace(/^\d+/, (digits) => digits.padStart(width, "0"));
  const rowWith: Line["rowWith"] = (contested, next) => {
    const numbers = [...claims]
      .filter(([number]) => !uncounted.has(number))
      .sort(([one], [other]) => compareNumbers(one, other))
      .map(([number, here]) => ({
        number: padded(number),
        contested: contested.has(number) || hasNamesakes(here, works),
        claims: here.map(({ holder, state, path, abandoned }) => ({ holder, state, path, abandoned })),
      }));
    return numbers.length === 0 && uncounted.size > 0 ? undefined : { dir: shownPath(sequence.dir), next, numbers };
  };
  return { claims, padded, rowWith };
}

/** One name that a checkout and another have each written. Its concern is a collision of paths. */
const hasNamesakes = (claims: readonly SidedClaim[], works: readonly CheckoutWork[]): boolean =>
  [...groupBy(claims, ({ side }) => side?.path)].some(
    ([path, alike]) =>
      path &&
      alike.filter(({ isCopy }) => !isCopy).length > 1 &&
      alike.some(({ holder }) => works.some(({ name }) => name === holder)),
  );

/** The reservations that have no document yet. */
function unwrittenIn(clone: Clone, works: readonly CheckoutWork[], sequence: Sequence, held: readonly SidedClaim[]) {
  const written = groupBy(held, ({ number }) => number);
  return reservationSource(clone, sequence).claims.flatMap((claim): SidedClaim[] => {
    const { number, reservation } = claim;
    if (!reservation) return [];
    const { machine, branch, checkout, document } = reservation;
    const own = works.find((work) => !machine && work.checkout.gitDir && isReservedBy(clone, claim, work.checkout));
    const holder = machine ? originOf(reservation) : (own?.name ?? branch ?? checkout);
    const isWritten = written
      .get(number)
      ?.some((row) => row.state === "merged" || row.holder === holder || row.path === document);
    return isWritten ? [] : [{ number, holder, state: "reserved", path: document, abandoned: !machine && !own }];
  });
}
