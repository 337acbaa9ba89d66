import { utimesSync } from "node:fs";
import { type CheckoutLocation, checkoutIdOf, ownPath } from "../git/whereabouts.ts";
import { readText } from "../system/read.ts";
import { recordFilesIn } from "../system/records.ts";

/** Those that hold no document of a person's. */
export const BOOKKEEPING = [
  "entries",
  "reservations",
  "holds",
  "assignments",
  "shells",
  "accepted",
  "contests",
  "remote.json",
  "clone-id",
] as const;

type Part = (typeof BOOKKEEPING)[number] | "attempts" | "handovers";

/** The board is under the git directory that all checkouts share, so it is never committed and outlives each of them. */
export const boardPath = ({ commonDir }: { commonDir: string }, part: Part, ...names: string[]): string =>
  ownPath(commonDir, part, ...names);

/** Marks a checkout as active: an entry's file time is its last activity. It runs on every edit, and never fails. */
export function keepAlive(checkout: CheckoutLocation): void {
  const now = new Date();
  const isOwn = (text = "") =>
    text.includes('"checkout_id":')
      ? text.includes(`"checkout_id":"${checkoutIdOf(checkout.gitDir)}"`)
      : text.includes(`"checkout":${JSON.stringify(checkout.root)}`);
  for (const file of recordFilesIn(boardPath(checkout, "entries"))) {
    try {
      if (isOwn(readText(file))) utimesSync(file, now, now);
    } catch {
      // Withdrawn meanwhile, or the board is read-only here.
    }
  }
}
