import { readOnlyWarning } from "../board/post.ts";
import { isHeldBy, readReservations } from "../board/reservations.ts";
import { reserveFirstOf } from "../board/reserve.ts";
import type { Finding } from "../core/report.ts";
import { isReadOnly } from "../system/write.ts";
import { reservationSource, type Sighted } from "./sources.ts";
import { numberAfter, type Survey } from "./survey.ts";

export interface Taken {
  number: string;
  /** False where the board is read-only: the number is free, but nothing keeps it so. */
  isReserved: boolean;
  findings: Finding[];
}

export interface Obstacle {
  rival: Sighted;
  next: number;
}

async function reserve(result: Survey, candidates: Iterable<string>, documentAt?: (number: string) => string) {
  const { sequence, claimant, remote } = result;
  try {
    const reserved = await reserveFirstOf(
      result,
      { dir: sequence.dir, branch: claimant.branch, remote, ...(documentAt && { documentAt }) },
      candidates,
    );
    return { ...reserved, isReserved: true };
  } catch (error) {
    if (!isReadOnly(error)) throw error;
    return { number: undefined, isReserved: false, findings: [readOnlyWarning("reserved", "majordomus_number_next")] };
  }
}

/** Takes the next number, or the first after it that no other caller got to first. */
export async function reserveNext(result: Survey, documentAt?: (number: string) => string): Promise<Taken> {
  function* upwards() {
    for (let value = result.next; ; value = numberAfter(result.sequence, value)) yield String(value);
  }
  const { number = String(result.next), ...rest } = await reserve(result, upwards(), documentAt);
  return { number, ...rest };
}

function hasReserved(result: Survey, number: string, document?: string): boolean {
  const reservation = readReservations(result, result.sequence.dir).held.get(number);
  return reservation !== undefined && isHeldBy(reservation, result.claimant, document);
}

/** Takes one number that the caller chose, or says whose reservation has it and what is free after that. */
export async function reserveExactly(result: Survey, number: string, document?: string): Promise<Taken | Obstacle> {
  const outcome = await reserve(result, [number], document ? () => document : undefined);
  if (outcome.number || !outcome.isReserved || hasReserved(result, number, document)) return { ...outcome, number };
  const { claims } = reservationSource(result).source;
  const value = Number.parseInt(number, 10);
  const rival = claims.find((claim) => claim.number === number) ?? { number, value, holder: "a reservation" };
  const followed = [rival, ...claims].filter((claim) => !result.sequence.ignore.includes(claim.value));
  return {
    rival,
    next: followed.reduce((next, claim) => Math.max(next, numberAfter(result.sequence, claim.value)), result.next),
  };
}

/** Who has or had a number, if anyone. A reservation of this branch's is no obstacle: it is its own to use. */
export function obstacleTo(result: Survey, number: string): Obstacle | undefined {
  const own = hasReserved(result, number) ? result.sources.find(({ name }) => name === "reservations")?.claims : [];
  const rival = result.claims.find((claim) => claim.number === number && !own?.includes(claim));
  return rival && { rival, next: result.next };
}

export const takeIfFree = async (result: Survey, number: string, document?: string): Promise<Taken | Obstacle> =>
  obstacleTo(result, number) ?? reserveExactly(result, number, document);
