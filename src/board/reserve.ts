import { setTimeout as sleep } from "node:timers/promises";
import type { Finding } from "../core/report.ts";
import { timestamp } from "../core/time.ts";
import { readLineage } from "../git/lineage.ts";
import { idOfMessage, listRemoteRefs, pushMessages } from "../git/message-refs.ts";
import { markCheckout } from "../git/whereabouts.ts";
import type { Project } from "../project/project.ts";
import { randomHex } from "../system/digest.ts";
import { serialized } from "../system/records.ts";
import { createFile, replaceFile } from "../system/write.ts";
import { isRefusal, refreshSnapshot, refusedBy, unreachable } from "./exchange.ts";
import type { Reservation } from "./formats.ts";
import { requireCloneId, reservationMessage } from "./published.ts";
import { readReservations, reservationFile } from "./reservations.ts";
import { BOARD_REFS, reservationRef } from "./snapshot.ts";

export interface ReserveRequest {
  dir: string;
  branch: string | undefined;
  /** The path of the document that a number is for, when its name is known. */
  documentAt?: (number: string) => string;
  /** The remote that decides, when this command's exchange reached it. */
  remote: string | undefined;
}

export interface Reserved {
  /** Undefined when every candidate was taken. */
  number: string | undefined;
  findings: Finding[];
}

/** Takes the first of `candidates` that nobody has. link(2) decides within the clone, and the remote between clones. */
export async function reserveFirstOf(
  project: Project,
  request: ReserveRequest,
  candidates: Iterable<string>,
): Promise<Reserved> {
  const { repo } = project;
  markCheckout(repo);
  const race = request.remote ? raceOn(project, request.remote) : undefined;
  for (const number of candidates) {
    const reservation: Reservation = {
      version: 1,
      checkout: repo.root,
      branch: request.branch ?? null,
      dir: request.dir,
      number,
      document: request.documentAt?.(number) ?? null,
      token: randomHex(12),
      reserved_at: timestamp(),
    };
    const file = reservationFile(repo, reservation);
    if (await race?.isKnownTaken(reservation)) continue;
    // On disk before the push, so that a kill between the push and its answer leaves the number spent here too.
    if (!createFile(file, serialized({ ...reservation, ...(race && { provisional: true }) }))) continue;
    if (await race?.loses(reservation)) continue;
    if (race) replaceFile(file, serialized(reservation));
    await retireLostClaims(project, reservation);
    return { number, findings: (await race?.finish()) ?? [] };
  }
  return { number: undefined, findings: (await race?.finish()) ?? [] };
}

/** An owner who reserves again has heard of the numbers that it lost. One for a document is named while that is there. */
async function retireLostClaims(project: Project, { dir, branch, checkout }: Reservation): Promise<void> {
  const claims = project.policy.board.remote
    ? readReservations(project, dir).lost.filter((each) => !each.provisional && !each.document)
    : [];
  const names = branch && claims.length > 0 ? (await readLineage(project.repo, branch)).names : [];
  for (const lost of claims) {
    if (lost.branch ? !names.includes(lost.branch) : lost.checkout !== checkout) continue;
    replaceFile(reservationFile(project.repo, lost), serialized({ ...lost, provisional: true }));
  }
}

/** One caller's attempts at a number on the remote. Once the remote fails, it is not asked again and nothing is lost. */
export interface Race {
  isKnownTaken(reservation: Reservation): Promise<boolean>;
  loses(reservation: Reservation): Promise<boolean>;
  /** Learns who won what this caller lost, and says whether its claim is only local. */
  finish(): Promise<Finding[]>;
}

const MOST_PUSHES = 4;
const LONGEST_PAUSE = 8000;

function raceOn(project: Project, remote: string): Race {
  const { repo } = project;
  let listing = new Map<string, string>();
  let failure: Finding | undefined;
  let losses = 0;
  let pause = 0;

  const online = async (step: () => Promise<unknown>) => {
    if (failure) return;
    await step().catch((error) => {
      failure = unreachable(remote, error);
    });
  };
  const relist = async () => {
    listing = await listRemoteRefs(repo, remote, BOARD_REFS);
  };

  /** Pushes until the ref exists, whoever made it: a ref that is still being written by another rejects a push too. */
  const settle = async (ref: string, message: string) => {
    for (let pushes = 1; !failure; pushes++) {
      const objection = await pushMessages(repo, remote, [{ ref, message, expected: undefined }]);
      await relist();
      if (listing.has(ref)) return;
      if (isRefusal(objection) || pushes === MOST_PUSHES) failure = refusedBy(remote, objection);
      else await sleep(100 * pushes);
    }
  };

  return {
    isKnownTaken: async (reservation) => {
      // Callers that lost together would meet again at the next number, so each waits a while of its own.
      if (pause > 0) await sleep(Math.random() * pause).then(() => online(relist));
      pause = 0;
      return listing.has(reservationRef(reservation));
    },
    loses: async (reservation) => {
      const [ref, message] = [reservationRef(reservation), reservationMessage(reservation, requireCloneId(repo))];
      const started = Date.now();
      await online(() => settle(ref, message));
      // A lost race and a refusal look alike, so only the token that the ref now holds says who won.
      if (!listing.has(ref) || listing.get(ref) === idOfMessage(repo, message)) return false;
      pause = Math.min(LONGEST_PAUSE, (Date.now() - started) * 2 ** ++losses);
      return true;
    },
    finish: async () => {
      const local = failure ? [failure] : [];
      if (losses > 0) await online(() => refreshSnapshot(project, remote, listing));
      return local;
    },
  };
}
