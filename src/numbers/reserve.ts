import { readOnlyWarning } from "../board/entries.ts";
import { reserveFirstOf } from "../board/reserve.ts";
import type { Finding } from "../core/report.ts";
import { isReadOnly } from "../system/write.ts";
import { type Claim, isReservedBy, reservationSource } from "./claims.ts";
import { refusing } from "./ruling.ts";
import { nextFree, numberAfter, type Survey } from "./survey.ts";

export interface Taken {
  number: string;
  /** False where the board is read-only: the number is free, but nothing keeps it so. */
  isReserved: boolean;
  findings: Finding[];
}

export interface TakenBy {
  rival: Claim;
  next: number;
}

async function reserve(result: Survey, candidates: Iterable<string>, documentAt?: (number: string) => string) {
  const { clone, sequence, exchanged } = result;
  try {
    const reserved = await reserveFirstOf(
      clone,
      {
        dir: sequence.dir,
        branch: clone.listing.here?.branch,
        remote: exchanged.remote,
        ...(documentAt && { documentAt }),
      },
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

const isOwn = ({ clone }: Survey, claim: Claim, document?: string): boolean =>
  isReservedBy(clone, claim, { root: clone.repo.root, branch: clone.listing.here?.branch }, document);

/** Takes one number that the caller chose, or says whose reservation has it and what is free after that. */
export async function reserveExactly(result: Survey, number: string, document?: string): Promise<Taken | TakenBy> {
  const outcome = await reserve(result, [number], document ? () => document : undefined);
  if (outcome.number || !outcome.isReserved) return { ...outcome, number };
  const { claims } = reservationSource(result.clone, result.sequence);
  const unread: Claim = { number, value: Number.parseInt(number, 10), state: "reserved", holder: "a reservation" };
  const rival = claims.find((claim) => claim.number === number) ?? unread;
  if (isOwn(result, rival, document)) return { ...outcome, number };
  return { rival, next: nextFree(result.sequence, [rival, ...claims, ...result.claims]) };
}

/** Who has or had a number, if anyone. A reservation of this branch's is no obstacle: it is its own to use. */
export function obstacleTo(result: Survey, number: string): TakenBy | undefined {
  const others = result.claims.filter((claim) => claim.number === number && !isOwn(result, claim));
  const [rival] = refusing(others, "no document");
  return rival && { rival, next: result.next };
}

export const takeIfFree = async (result: Survey, number: string, document?: string): Promise<Taken | TakenBy> =>
  obstacleTo(result, number) ?? reserveExactly(result, number, document);
