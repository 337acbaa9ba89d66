import { accessSync, constants } from "node:fs";
import { unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { progress } from "../core/progress.ts";
import { type Finding, warn } from "../core/report.ts";
import { excerpt, shellWord } from "../core/text.ts";
import {
  fetchMessages,
  idOfMessage,
  listRemoteRefs,
  pushMessages,
  type RefUpdate,
  RemoteUnreachable,
} from "../git/message-refs.ts";
import type { Project } from "../project/project.ts";
import { serialized } from "../system/records.ts";
import { isReadOnly, replaceFile } from "../system/write.ts";
import type { Caller } from "./board.ts";
import { isForgotten, readLocalPeers } from "./entries.ts";
import { boardPath } from "./folders.ts";
import type { Reservation } from "./formats.ts";
import { entryMessage, requireCloneId, reservationMessage } from "./published.ts";
import { everyLocalReservation } from "./reservations.ts";
import {
  BOARD_REFS,
  ENTRY_REFS,
  entryIn,
  type FetchedRef,
  NUMBER_REFS,
  readSnapshot,
  reservationIn,
  reservationRef,
} from "./snapshot.ts";

export interface Exchange {
  /** The remote, when it answered and took what it was sent. Once it has not, a command does not try it again. */
  remote: string | undefined;
  /** Why claims made here are only local. */
  gaps: Finding[];
  lost: LostNumber[];
  /** The remote's refs that are no records. */
  damage: Finding[];
}

/** A number that was issued here while the remote was away, and that it gave to another. */
export interface LostNumber {
  ours: Reservation;
  winner: Reservation;
}

const unexchanged = (gap: Finding | undefined): Exchange => ({
  remote: undefined,
  gaps: gap ? [gap] : [],
  lost: [],
  damage: [],
});

/** Exchanges the board where the policy names a remote. Otherwise nothing leaves the machine. */
export async function exchange(project: Project, { offline }: Pick<Caller, "offline"> = {}): Promise<Exchange> {
  const { remote, gap } = project.policy.board;
  return !remote || offline ? unexchanged(gap) : exchangeWith(project, remote);
}

/** Each ref is two arguments to git; the rest go with the next exchange. */
const MOST_UPDATES = 200;

/** Publishes this clone's entries and reservations and fetches the others', in at most four round trips. */
async function exchangeWith(project: Project, remote: string): Promise<Exchange> {
  const { repo } = project;
  progress(`exchanging the board with ${remote}`);
  try {
    accessSync(repo.commonDir, constants.W_OK);
    let listing = await listRemoteRefs(repo, remote, BOARD_REFS);
    // Read after the listing, so that an entry which another process has just published is not taken for withdrawn.
    const reservations = everyLocalReservation(repo);
    const updates = plannedUpdates(project, reservations, listing).slice(0, MOST_UPDATES);
    const objection = updates.length > 0 ? await pushMessages(repo, remote, updates) : "";
    if (updates.length > 0) listing = await listRemoteRefs(repo, remote, BOARD_REFS);
    const fetched = await refreshSnapshot(project, remote, listing);
    const found = { lost: lostAmong(reservations, fetched), damage: malformedIn(fetched, remote) };
    const isRefused = isRefusal(objection) && updates.some(({ ref, expected }) => listing.get(ref) === expected);
    return isRefused ? { ...unexchanged(refusedBy(remote, objection)), ...found } : { remote, gaps: [], ...found };
  } catch (error) {
    return unexchanged(unreachable(remote, error));
  }
}

/** A ref that someone else is updating in the same instant is rejected too, but in these words. */
export const isRefusal = (objection: string): boolean =>
  objection !== "" && !/stale info|failed to update ref|cannot lock|already exists|incorrect old value/.test(objection);

const staysLocal = (remote: string, why: string): Finding =>
  warn(
    "remote",
    remote,
    `${why}; claims made here are local until the next exchange`,
    "see board.remote in the policy and git remote -v; once it answers: majordomus sync",
  );

export const refusedBy = (remote: string, objection: string): Finding =>
  staysLocal(remote, `refused ${BOARD_REFS} (${excerpt(objection)})`);

export function unreachable(remote: string, error: unknown): Finding {
  if (isReadOnly(error)) return staysLocal(remote, "was not asked, because the git directory is read-only here");
  if (error instanceof RemoteUnreachable) return staysLocal(remote, `could not be reached (${error.message})`);
  throw error;
}

function plannedUpdates(
  project: Project,
  reservations: readonly Reservation[],
  listing: Map<string, string>,
): RefUpdate[] {
  const clone = requireCloneId(project.repo);
  const known = readSnapshot(project).refs;
  const wanted = new Map<string, string | undefined>();
  for (const reservation of reservations) {
    if (!listing.has(reservationRef(reservation)))
      wanted.set(reservationRef(reservation), reservationMessage(reservation, clone));
  }
  for (const fetched of known) {
    const { ref, id, message } = fetched;
    // `git push --mirror` deletes reservations; whoever remembers one puts it back.
    if (!listing.has(ref) && message && reservationIn(fetched)) wanted.set(ref, message);
    const lapsesAt = listing.get(ref) === id && entryIn(fetched)?.lapses_at;
    if (lapsesAt && isForgotten(Date.parse(lapsesAt))) wanted.set(ref, undefined);
  }
  const ownRefs = `${ENTRY_REFS}${clone}-`;
  for (const ref of listing.keys()) if (ref.startsWith(ownRefs)) wanted.set(ref, undefined);
  for (const peer of readLocalPeers(project).peers) {
    if (!isForgotten(peer.lapsesAt)) wanted.set(ownRefs + peer.id, entryMessage(peer, clone));
  }
  return [...wanted]
    .map(([ref, message]) => ({ ref, message, expected: listing.get(ref) }))
    .filter(({ message, expected }) => !message || idOfMessage(project.repo, message) !== expected);
}

/** Stores what the remote holds, for offline checks. A reservation that has vanished there stays spent here. */
export async function refreshSnapshot(
  project: Project,
  remote: string,
  listing: Map<string, string>,
): Promise<FetchedRef[]> {
  const { refs: known, damage } = readSnapshot(project);
  const messages = new Map(known.map(({ id, message }) => [id, message]));
  const listed = [...listing].filter(([ref]) => ref.startsWith(ENTRY_REFS) || ref.startsWith(NUMBER_REFS));
  const news = unique(listed.map(([, id]) => id)).filter((id) => !messages.has(id));
  const fetched = await fetchMessages(project.repo, remote, news, LIMITS.boardRecord);
  const refs = [
    ...listed.map(([ref, id]) => ({ ref, id, message: fetched.get(id) ?? messages.get(id) ?? null })),
    ...known.filter((old) => !listing.has(old.ref) && reservationIn(old)),
  ];
  if (damage.length > 0 || JSON.stringify(refs) !== JSON.stringify(known)) {
    replaceFile(boardPath(project.repo, "remote.json"), serialized({ version: 1, refs }));
  }
  return refs;
}

function lostAmong(reservations: readonly Reservation[], fetched: readonly FetchedRef[]): LostNumber[] {
  const published = new Map(fetched.map((each) => [each.ref, each]));
  return reservations.flatMap((ours) => {
    if (ours.provisional) return [];
    const there = published.get(reservationRef(ours));
    const winner = there && reservationIn(there);
    return winner && winner.token !== ours.token ? [{ ours, winner }] : [];
  });
}

function malformedIn(fetched: readonly FetchedRef[], remote: string): Finding[] {
  return fetched
    .filter((each) => !entryIn(each) && !reservationIn(each))
    .map(({ ref, message }) => {
      const fault = message === null ? "is oversized or no board record" : "is malformed, or of a newer format";
      return warn(
        "record",
        excerpt(ref, 160),
        `${fault}, and was skipped`,
        `git push ${shellWord(remote)} --delete ${shellWord(ref)}`,
      );
    });
}
