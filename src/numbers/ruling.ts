// Is this number free? The table below says so for every command.

import { byText, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { compareNumbers } from "../core/numbered-name.ts";
import type { Finding } from "../core/report.ts";
import type { Commit } from "../git/history.ts";
import type { Clone } from "../holders/clone.ts";
import { lookCloser, type OpenMeeting } from "../holders/closer-look.ts";
import type { HeadFiles } from "../holders/head.ts";
import type { Holder } from "../holders/holder.ts";
import type { Facts, Side } from "../holders/verdict.ts";
import type { View } from "../holders/view.ts";
import { canRebase, type GivingWay, givingWay } from "../holders/way-out.ts";
import { type Claim, type ClaimState, isReservedBy, reservationSource } from "./claims.ts";
import { type Document, documentsIn, isPlaceholder } from "./documents.ts";
import { parentsThatMoved } from "./parents.ts";
import type { Sequence } from "./sequence.ts";
import { isDifferent, meetingsWith, readWritten, type Written, type WrittenRequest } from "./written.ts";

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
  /** For a migration, the base's last one if this would run before it. In sight, as after a rebase, that may be meant. */
  precedes: { path: string; isInSight: boolean } | undefined;
}

export const isRefused = ({ rivals, use }: Ruling): boolean => refusing(rivals, use).length > 0;

/** What each head adds to each of `sequences`. */
export async function docketsOf(views: readonly View[], sequences: readonly Sequence[]): Promise<Docket[]> {
  const dockets: Docket[] = [];
  for (const view of views) {
    const files = await view.head.files();
    for (const sequence of sequences) dockets.push({ view, sequence, documents: documentsAdded(files, sequence) });
  }
  return dockets.filter(({ documents }) => documents.length > 0);
}

/** The documents that the head brings, without those that it only renamed, and the folders that it adds files to. */
function documentsAdded({ present, atFork }: HeadFiles, sequence: Sequence): Document[] {
  const byNumber = (paths: Iterable<string>) => groupBy(documentsIn(sequence, paths), ({ number }) => number);
  const isAmong = (documents: readonly Document[], { stem }: Document) => documents.some((each) => each.stem === stem);
  const isGrownFolder = ({ files, path }: Document) => !files.includes(path) && files.some((file) => !atFork.has(file));
  const before = byNumber(atFork);
  // Drizzle's first migration is 0000.
  const claimsANumber = (document: Document) => sequence.kind === "migrations" || !isPlaceholder(document);
  return [...byNumber(present.keys())].flatMap(([number, now]) => {
    const old = before.get(number) ?? [];
    const renamed = old.filter((each) => !isAmong(now, each)).length;
    const fresh = now.filter((each) => !isAmong(old, each)).slice(renamed);
    return [...fresh, ...now.filter((each) => isAmong(old, each) && isGrownFolder(each))].filter(claimsANumber);
  });
}

/** What `readWritten` has to read for rulings on `dockets`. */
export async function claimsNeededBy(clone: Clone, dockets: readonly Docket[]): Promise<WrittenRequest> {
  const keyOf = ({ dir }: Sequence, number: string) => `${dir}/${number}`;
  const numbers = new Set(
    dockets.flatMap(({ sequence, documents }) => documents.map(({ number }) => keyOf(sequence, number))),
  );
  const views = unique(dockets.map(({ view }) => view));
  return {
    sequences: unique(dockets.map(({ sequence }) => sequence)),
    holders: [...unique(views.flatMap((view) => view.holders())), ...(await clone.tags())],
    heads: views.map(({ head }) => head),
    alsoPaths: dockets.flatMap(({ documents }) => documents.flatMap(({ files }) => files)),
    isWanted: (sequence, number) => numbers.has(keyOf(sequence, number)),
  };
}

/** Rules on every document of `dockets`. `known` is for a caller that has read at least `claimsNeededBy` them. */
export async function ruleOn(clone: Clone, dockets: readonly Docket[], known?: Written) {
  const found = { rulings: [] as Ruling[], damage: [] as Finding[] };
  if (dockets.length === 0) return found;
  const written = known ?? (await readWritten(clone, await claimsNeededBy(clone, dockets)));
  const basePaths = [...(await clone.baseFiles()).keys()];
  const facts = await lookCloser(
    clone,
    written.sides.facts,
    dockets.flatMap((docket) => failingIn(docket, written)),
  );
  for (const [sequence, alike] of groupBy(dockets, (docket) => docket.sequence)) {
    const { claims, damage } = reservationSource(clone, sequence);
    const last = sequence.kind === "migrations" ? documentsIn(sequence, basePaths).at(-1) : undefined;
    const table = { written, facts, reserved: new Map(claims.map((claim) => [claim.number, claim])), last };
    for (const docket of alike) {
      const rulings = rulingsOn(docket, await docket.view.head.files(), table);
      const isStraight =
        rulings.some(({ rivals, precedes }) => rivals.length > 0 || precedes) && (await canRebase(docket.view));
      found.rulings.push(...rulings.map((ruling): Ruling => ({ ...ruling, catchUp: isStraight ? "rebase" : "merge" })));
    }
    found.damage.push(...damage);
  }
  for (const [ruling, holder] of await parentsThatMoved(clone, found.rulings.filter(isRefused)))
    ruling.movedBy = holder;
  return found;
}

/** The claims at a document's number that are not the head's own. */
function claimsOn({ view, sequence }: Docket, written: Written): (document: Document) => Claim[] {
  const inView = new Set(view.holders());
  const isOthers = (holder: Holder) => holder.kind === "base" || holder.kind === "tag" || inView.has(holder);
  return ({ number }) =>
    (written.claimsIn(sequence).get(number) ?? []).filter(
      (claim) => claim.written && isOthers(claim.written.side.holder),
    );
}

function failingIn(docket: Docket, written: Written): OpenMeeting[] {
  const { facts, sideOf } = written.sides;
  const [ours, claimsAt] = [sideOf(docket.view.head), claimsOn(docket, written)];
  return docket.documents.flatMap((document) =>
    claimsAt(document).flatMap((claim) =>
      isDifferent(document, ours, claim, facts) ? meetingsWith(document, ours, claim) : [],
    ),
  );
}

interface ClaimTable {
  written: Written;
  facts: Facts;
  reserved: ReadonlyMap<string, Claim>;
  /** The base's last migration. */
  last: Document | undefined;
}

function rulingsOn(
  docket: Docket,
  files: HeadFiles,
  { written, facts, reserved, last }: ClaimTable,
): Omit<Ruling, "catchUp">[] {
  const { view, sequence, documents } = docket;
  const { clone, head } = view;
  const [ours, claimsAt] = [written.sides.sideOf(head), claimsOn(docket, written)];
  const inherited = new Set(documentsIn(sequence, files.atFork).map(({ stem }) => stem));
  const isCommitted = (document: Document) =>
    document.files.some((path) => files.present.has(path) && !files.uncommitted.has(path));
  const atNumber = groupBy(documents, ({ number }) => number);

  return documents.map((document) => {
    const { number, value, stem, path } = document;
    const isInBase = inherited.has(stem);
    const claims = claimsAt(document).filter(
      (claim) => !(isInBase && inherited.has(claim.written?.document.stem ?? "")),
    );
    const different = claims.filter((claim) => isDifferent(document, ours, claim, facts));
    const alike = claims.filter((claim) => claim.written?.document.stem === stem && !different.includes(claim));
    // The base has this very document, squashed or rebased in.
    const hasLanded = alike.some(({ state }) => state === "merged");
    const others = uniqueBy(
      different,
      (claim) => `${claim.written?.side.holder.name}\0${claim.written?.document.stem}`,
    );

    const reservation = reserved.get(number);
    const caller = { root: head.checkout?.root ?? clone.repo.root, branch: head.branch };
    const isReserved = reservation !== undefined && isReservedBy(clone, reservation, caller, path);
    if (reservation && !isReserved && !isInBase && !isWritten(reservation, claims, ours, path))
      others.push(reservation);
    const rivals = hasLanded ? [] : others;

    // Of the head's own new documents at one number, the first that is committed keeps it.
    const peers = atNumber.get(number) ?? [];
    const keeper = peers.find(isCommitted) ?? peers[0] ?? document;
    if (keeper !== document && !isInBase && !rivals.some((rival) => rival.path === keeper.path))
      rivals.unshift({ number, value, state: "committed", holder: "this branch", path: keeper.path, isOwn: true });

    const isEarly =
      last && !hasLanded && !rivals.some(({ state }) => state === "merged") && compareNumbers(number, last.number) < 0;
    const isSecured = isCommitted(document) || isReserved;
    const isSettled = document.files.some((file) => files.settled.has(file));
    return {
      view,
      sequence,
      document,
      use: sequence.kind === "migrations" ? "migration" : isSettled ? "settled" : isSecured ? "secured" : "unsecured",
      isCommitted: isCommitted(document),
      isInBase,
      isShared: alike.length > 0,
      givingWay: givingWay(head, files, document.files),
      origin: originIn(ours, document),
      rivals,
      precedes: isEarly ? { path: last.path, isInSight: files.present.has(last.path) } : undefined,
    };
  });
}

/** Once its document is written, by its branch or as the head's own, the document speaks for a reservation. */
const isWritten = ({ reservation }: Claim, claims: readonly Claim[], head: Side, path: string): boolean =>
  claims.some(
    ({ written }) =>
      written?.side.holder.branch === reservation?.branch ||
      (reservation?.document === path && head.versions.has(path)),
  );

function originIn(side: Side, { files }: Document): Commit | undefined {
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
