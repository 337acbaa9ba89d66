import { join } from "node:path";
import { originOf } from "../board/entries.ts";
import { readReservations } from "../board/reservations.ts";
import { uniqueBy } from "../core/collections.ts";
import type { NumberedName } from "../core/numbered-name.ts";
import { childOf } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import { count } from "../core/text.ts";
import { entriesOf } from "../system/read.ts";
import { isPlaceholder, numberIn } from "./documents.ts";
import type { HeldName } from "./history.ts";
import type { Shelf } from "./shelf.ts";

/** A number that someone has, or once had. */
export interface Sighted extends Pick<NumberedName, "number" | "value"> {
  holder: string;
  /** Its file or folder; undefined for a number that is only reserved or spoken of. */
  path?: string | undefined;
  name?: NumberedName;
}

export interface Source {
  name: "this checkout" | "other checkouts" | "refs" | "reservations" | "pull requests";
  claims: Sighted[];
  /** What was read: "297 branches". Empty where that goes without saying. */
  extent: string;
  /** Why it was not reached, or not all of it. */
  gap?: string | undefined;
  isReached: boolean;
  /** Whether it is not in use here at all. */
  isAbsent?: boolean;
}

/** A placeholder is a real number only where the base has it, or as Drizzle's first migration. */
function claimsAmong({ sequence, inBase }: Shelf, names: readonly HeldName[]): Sighted[] {
  const isReal = ({ value }: NumberedName) =>
    (sequence.kind === "migrations" && value === 0) || inBase.some((each) => each.value === value);
  return names.flatMap((entry) => {
    const name = numberIn(sequence, entry);
    if (!name || (isPlaceholder(name) && !isReal(name))) return [];
    return {
      number: name.number,
      value: name.value,
      holder: entry.holder,
      path: childOf(sequence.dir, entry.name),
      name,
    };
  });
}

/** What is on disk, committed or not. */
export function checkoutSources(shelf: Shelf): Source[] {
  const { repo, clone, sequence } = shelf;
  const namesIn = (root: string, holder: string): HeldName[] =>
    entriesOf(join(root, sequence.dir)).map((entry) => ({ name: entry.name, isFolder: entry.isDirectory(), holder }));
  const siblings = clone.checkouts.filter(({ root, gitDir }) => gitDir && root !== repo.root);
  const own = repo.hasCheckout ? namesIn(repo.root, "this checkout") : [];
  const others = uniqueBy(
    siblings.flatMap(({ root }) => namesIn(root, `the checkout ${root}`)),
    ({ name }) => name,
  );
  const extent = count(Number(repo.hasCheckout) + siblings.length, "checkout");
  return [
    { name: "this checkout", claims: claimsAmong(shelf, own), extent: "", isReached: true },
    { name: "other checkouts", claims: claimsAmong(shelf, others), extent, isReached: true },
  ];
}

export async function refSource(shelf: Shelf): Promise<Source> {
  const extent = count(new Set(shelf.clone.branches.map(({ short }) => short)).size, "branch", "branches");
  return { name: "refs", claims: claimsAmong(shelf, await shelf.history()), extent, isReached: true };
}

export function reservationSource(shelf: Shelf): { source: Source; damage: Finding[] } {
  const { held, damage } = readReservations(shelf, shelf.sequence.dir);
  const claims = [...held].map(([number, reservation]) => ({
    number,
    value: Number.parseInt(number, 10),
    holder: `a reservation by ${originOf(reservation)}`,
  }));
  const extent = claims.length > 0 ? count(claims.length, "reservation") : "";
  return { source: { name: "reservations", claims, extent, isReached: true }, damage };
}
