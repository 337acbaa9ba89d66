// Is this number free? The table below says so for every command.

import { byText } from "../core/collections.ts";
import { isWithin } from "../core/paths.ts";
import type { Commit } from "../git/history.ts";
import type { Holder } from "../holders/holder.ts";
import type { Side } from "../holders/verdict.ts";
import type { View } from "../holders/view.ts";
import type { GivingWay } from "../holders/way-out.ts";
import type { Claim, ClaimState } from "./claims.ts";
import type { Document } from "./documents.ts";
import type { Fault, Framework } from "./migrations/framework.ts";
import type { Sequence } from "./sequence.ts";

/**
 * What a number is wanted for. A document that is committed, or whose number is reserved, is `secured`. One that the head
 * has from a trunk is `settled`, and moves for no branch.
 */
export type Use = "migration" | "settled" | "secured" | "unsecured" | "no document";

/** A check that stays offline reads no `proposed` claim. Only who has yet to choose a document loses a `spent` number. */
const REFUSED_BY: Record<Use, readonly ClaimState[]> = {
  migration: ["merged"],
  settled: ["merged"],
  secured: ["merged", "committed", "proposed"],
  unsecured: ["merged", "committed", "proposed", "uncommitted", "reserved"],
  "no document": ["merged", "committed", "proposed", "uncommitted", "reserved", "spent"],
};

export const refusing = (claims: readonly Claim[], use: Use): Claim[] =>
  claims.filter(({ state, isOwn }) => isOwn || REFUSED_BY[use].includes(state));

/** Documents of one head, written or about to be. */
export interface Docket {
  view: View;
  sequence: Sequence;
  documents: readonly Document[];
}

/** How one of those documents stands. */
export interface Ruling {
  view: View;
  sequence: Sequence;
  document: Document;
  use: Use;
  isCommitted: boolean;
  /** Whether it is a folder of the merge base that the head adds to. Only a rival that came since then counts. */
  isInBase: boolean;
  /** Whether a holder has this very document, and so the number for it. */
  isShared: boolean;
  /** What its files need before the base's can take their place. */
  givingWay: GivingWay;
  /** How the head catches up with the base, where a finding has to say. */
  catchUp: "rebase" | "merge";
  /** The branch that the head has it from, where that has moved it since. */
  movedBy?: Holder | undefined;
  /** The commit that first had it. */
  origin: Commit | undefined;
  /** Other documents, and a reservation, at its number. */
  rivals: Claim[];
  migration?: MigrationRuling;
}

export interface MigrationRuling {
  framework: Framework | undefined;
  /** Where its commands are run. */
  home: string;
  /** What is wrong, where that is not one version twice. The ruling's rivals are then those that have a part in it. */
  fault?: (Omit<Fault, "key" | "paths"> & { isRefused: boolean }) | undefined;
  /** Whether the base has migrations here that the head has not seen. */
  isBehind: boolean;
  /** The head's migrations that have to be generated again with this one, in order. */
  redone: readonly Document[];
  /** Whether an agent is only about to write it. */
  isUnwritten?: boolean;
  /** The base's migrations that the head has removed or renamed. */
  removed: readonly string[];
}

export const isRefused = ({ rivals, use, migration }: Ruling): boolean =>
  migration?.fault?.isRefused ?? refusing(rivals, use).length > 0;

/** The rivals that stand beside a refused document, among the head's own `files`. */
export const rivalsAmong = (ruling: Ruling, files: readonly string[]): string[] =>
  isRefused(ruling) && ruling.migration?.fault?.kind !== "late"
    ? ruling.rivals.flatMap(({ path }) =>
        path && path !== ruling.document.path && files.some((file) => isWithin(file, path)) ? path : [],
      )
    : [];

export function originIn(side: Side, { files }: Document): Commit | undefined {
  const commits = files.flatMap((path) => side.editsOf(path)).map(({ commit }) => commit);
  return commits.sort((one, other) => one.authoredAt - other.authoredAt || byText(one.id, other.id))[0];
}

/** Both sides reach the same answer, so that exactly one of them moves. */
export function cameFirst({ document, origin, isInBase }: Ruling, { state, written }: Claim): boolean {
  if (isInBase) return true;
  if (state !== "committed" || !written || written.side.isTrunk || !origin) return false;
  const theirs = originIn(written.side, written.document);
  const order =
    origin.authoredAt - (theirs?.authoredAt ?? 0) ||
    byText(document.path, written.document.path) ||
    byText(origin.id, theirs?.id ?? "");
  return order < 0;
}

/** Of a refused document, whether it is the one to take another number. A tag cannot. */
export function hasToMove(ruling: Ruling): boolean {
  const refusals = refusing(ruling.rivals, ruling.use);
  if (refusals.every(({ state }) => state === "uncommitted")) return true;
  const isTag = ({ written }: Claim) => written?.side.holder.kind === "tag";
  return !ruling.isInBase && refusals.some((rival) => !cameFirst(ruling, rival) || isTag(rival));
}
