import type { Finding } from "../core/report.ts";
import { timestamp } from "../core/time.ts";
import { markCheckout } from "../git/whereabouts.ts";
import type { Project } from "../project/project.ts";
import { randomHex } from "../system/digest.ts";
import { serialized } from "../system/records.ts";
import { createFile, replaceFile } from "../system/write.ts";
import type { Reservation } from "./formats.ts";
import { raceOn } from "./race.ts";
import { readReservations, reservationFile } from "./reservations.ts";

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
    retireLostClaims(project, reservation);
    return { number, findings: (await race?.finish()) ?? [] };
  }
  return { number: undefined, findings: (await race?.finish()) ?? [] };
}

/** An owner who reserves again has heard of the numbers that it lost, so later exchanges stop naming them. */
function retireLostClaims(project: Project, { dir, branch, checkout }: Reservation): void {
  if (!project.policy.board.remote) return;
  for (const lost of readReservations(project, dir).lost) {
    if (lost.provisional || lost.branch !== branch || lost.checkout !== checkout) continue;
    replaceFile(reservationFile(project.repo, lost), serialized({ ...lost, provisional: true }));
  }
}
