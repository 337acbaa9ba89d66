// Rules on the documents that heads add: reads every claim on their numbers, and weighs it by ruling.ts.

import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { isWithin } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import { lookCloser, type OpenMeeting } from "../holders/closer-look.ts";
import type { HeadFiles } from "../holders/head.ts";
import type { Holder } from "../holders/holder.ts";
import type { Facts, Side } from "../holders/verdict.ts";
import type { View } from "../holders/view.ts";
import { canRebase, givingWay } from "../holders/way-out.ts";
import { type Claim, isReservedBy, reservationSource } from "./claims.ts";
import { type Document, documentsIn, isPlaceholder } from "./documents.ts";
import { changedRecords, mayNameParents } from "./migrations/folders.ts";
import { ruleOnMigrations } from "./migrations/judge.ts";
import { parentsThatMoved } from "./parents.ts";
import { type Docket, isRefused, originIn, type Ruling } from "./ruling.ts";
import type { Sequence } from "./sequence.ts";
import { isDifferent, meetingsWith, readWritten, type Written, type WrittenRequest } from "./written.ts";

/** What each head adds to each of `sequences`. */
export async function docketsOf(views: readonly View[], sequences: readonly Sequence[]): Promise<Docket[]> {
  const dockets: Docket[] = [];
  for (const view of views) {
    const files = await view.head.files();
    const changed = sequences.some(({ kind }) => kind === "migrations") ? changedRecords(files) : [];
    for (const sequence of sequences) {
      const documents = documentsAdded(files, sequence);
      const isChanged = sequence.kind === "migrations" && changed.some((path) => isWithin(path, sequence.dir));
      if (documents.length > 0 || isChanged) dockets.push({ view, sequence, documents });
    }
  }
  return dockets;
}

/** The documents that the head brings, without those that it only renamed, and the folders that it adds files to. */
function documentsAdded({ present, atFork }: HeadFiles, sequence: Sequence): Document[] {
  const byNumber = (paths: Iterable<string>) => groupBy(documentsIn(sequence, paths), ({ number }) => number);
  const isAmong = (documents: readonly Document[], { stem }: Document) => documents.some((each) => each.stem === stem);
  const isGrownFolder = ({ files, path }: Document) => !files.includes(path) && files.some((file) => !atFork.has(file));
  const before = byNumber(atFork.keys());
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
  // Where migrations name their parents, any that has not landed may be a rival.
  const graphs = unique(dockets.flatMap(({ sequence, documents }) => (documents.some(mayNameParents) ? sequence : [])));
  const basePaths = graphs.length > 0 ? [...(await clone.baseFiles()).keys()] : [];
  const landed = new Map(
    graphs.map((each) => [each, new Set(documentsIn(each, basePaths).map(({ number }) => number))]),
  );
  return {
    sequences: unique(dockets.map(({ sequence }) => sequence)),
    holders: [...unique(views.flatMap((view) => view.holders())), ...(await clone.tags())],
    heads: views.map(({ head }) => head),
    alsoPaths: dockets.flatMap(({ documents }) => documents.flatMap(({ files }) => files)),
    isWanted: (sequence, number) => numbers.has(keyOf(sequence, number)) || landed.get(sequence)?.has(number) === false,
  };
}

/**
 * Rules on every document of `dockets`. `known` is for a caller that has read at least `claimsNeededBy` them. `unread`
 * names the migrations that could not be understood: while one is a FAIL, finding nothing proves nothing.
 */
export async function ruleOn(clone: Clone, dockets: readonly Docket[], known?: Written) {
  const damage: Finding[] = [];
  if (dockets.length === 0) return { rulings: [] as Ruling[], damage, unread: [] as Finding[] };
  const written = known ?? (await readWritten(clone, await claimsNeededBy(clone, dockets)));
  const facts = await lookCloser(
    clone,
    written.sides.facts,
    dockets.flatMap((docket) => failingIn(docket, written)),
  );
  const byNumber = new Map<Docket, Ruling[]>();
  for (const [sequence, alike] of groupBy(dockets, (docket) => docket.sequence)) {
    const reservations = reservationSource(clone, sequence);
    const table = { written, facts, reserved: new Map(reservations.claims.map((claim) => [claim.number, claim])) };
    for (const docket of alike) byNumber.set(docket, rulingsOn(docket, await docket.view.head.files(), table));
    damage.push(...reservations.damage);
  }
  const unmerged = (docket: Docket) =>
    [...written.claimsIn(docket.sequence).keys()]
      .flatMap(claimsOn(docket, written))
      .filter(({ state }) => state !== "merged");
  const migrations = await ruleOnMigrations(clone, byNumber, unmerged);
  const rulings = [...byNumber].flatMap(([docket, plain]) => migrations.rulings.get(docket) ?? plain);

  const contested = rulings.filter(({ rivals, migration }) => rivals.length > 0 || migration?.fault);
  for (const [view, alike] of groupBy(contested, (ruling) => ruling.view)) {
    if (await canRebase(view)) for (const ruling of alike) ruling.catchUp = "rebase";
  }
  const movable = rulings.filter((ruling) => !ruling.migration && isRefused(ruling));
  for (const [ruling, holder] of await parentsThatMoved(clone, movable)) ruling.movedBy = holder;
  return { rulings, damage, unread: migrations.unread };
}

/** The claims at a number that are not the head's own. */
function claimsOn({ view, sequence }: Docket, written: Written): (number: string) => Claim[] {
  const inView = new Set(view.holders());
  const isOthers = (holder: Holder) => holder.kind === "base" || holder.kind === "tag" || inView.has(holder);
  return (number) =>
    (written.claimsIn(sequence).get(number) ?? []).filter(
      (claim) => claim.written && isOthers(claim.written.side.holder),
    );
}

function failingIn(docket: Docket, written: Written): OpenMeeting[] {
  const { facts, sideOf } = written.sides;
  const [ours, claimsAt] = [sideOf(docket.view.head), claimsOn(docket, written)];
  return docket.documents.flatMap((document) =>
    claimsAt(document.number).flatMap((claim) =>
      isDifferent(document, ours, claim, facts) ? meetingsWith(document, ours, claim) : [],
    ),
  );
}

interface ClaimTable {
  written: Written;
  facts: Facts;
  reserved: ReadonlyMap<string, Claim>;
}

function rulingsOn(docket: Docket, files: HeadFiles, { written, facts, reserved }: ClaimTable): Ruling[] {
  const { view, sequence, documents } = docket;
  const { clone, head } = view;
  const [ours, claimsAt] = [written.sides.sideOf(head), claimsOn(docket, written)];
  const inherited = new Set(documentsIn(sequence, files.atFork.keys()).map(({ stem }) => stem));
  const isCommitted = (document: Document) =>
    document.files.some((path) => files.present.has(path) && !files.uncommitted.has(path));
  const atNumber = groupBy(documents, ({ number }) => number);

  return documents.map((document) => {
    const { number, value, stem, path } = document;
    const isInBase = inherited.has(stem);
    const claims = claimsAt(number).filter((claim) => !(isInBase && inherited.has(claim.written?.document.stem ?? "")));
    const different = claims.filter((claim) => isDifferent(document, ours, claim, facts));
    const alike = claims.filter((claim) => claim.written?.document.stem === stem && !different.includes(claim));
    // The base has this very document, squashed or rebased in.
    const hasLanded = alike.some(({ state }) => state === "merged");
    const others = uniqueBy(
      different,
      (claim) => `${claim.written?.side.holder.name}\0${claim.written?.document.stem}`,
    );

    const reservation = reserved.get(number);
    const caller = { root: head.root, branch: head.branch };
    const isReserved = reservation !== undefined && isReservedBy(clone, reservation, caller, path);
    if (reservation && !isReserved && !isInBase && !isWritten(reservation, claims, ours, path))
      others.push(reservation);
    const rivals = hasLanded ? [] : others;

    // Of the head's own new documents at one number, the first that is committed keeps it.
    const peers = atNumber.get(number) ?? [];
    const keeper = peers.find(isCommitted) ?? peers[0] ?? document;
    if (keeper !== document && !isInBase && !rivals.some((rival) => rival.path === keeper.path))
      rivals.unshift({ number, value, state: "committed", holder: "this branch", path: keeper.path, isOwn: true });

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
      catchUp: "merge",
    };
  });
}

/** Once its document is written, by anyone, the document speaks for a reservation. */
const isWritten = ({ reservation }: Claim, claims: readonly Claim[], head: Side, path: string): boolean =>
  claims.some(
    ({ written }) =>
      written?.side.holder.branch === reservation?.branch ||
      written?.document.path === reservation?.document ||
      (reservation?.document === path && head.versions.has(path)),
  );
