import { hostname } from "node:os";
import * as z from "zod/mini";
import { type Finding, warn } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { nameFor } from "../system/digest.ts";
import { readText } from "../system/read.ts";
import { type Parsed, parseRecord } from "../system/records.ts";
import { boardPath } from "./folders.ts";
import { publishedEntrySchema, type Reservation, reservationSchema } from "./formats.ts";

export const BOARD_REFS = "refs/majordomus/";
export const ENTRY_REFS = `${BOARD_REFS}entries/`;
export const NUMBER_REFS = `${BOARD_REFS}numbers/`;

/** A folder's path as one name that every disk and git accept. */
export function folderKey(dir: string): string {
  const escaped = (dir || ".").replace(/[^a-z0-9_-]/gu, (letter) =>
    Buffer.from(letter).toString("hex").replace(/../g, "%$&"),
  );
  return escaped.length <= 120 ? escaped : nameFor(dir);
}

export const reservationRef = ({ dir, number }: Pick<Reservation, "dir" | "number">): string =>
  `${NUMBER_REFS}${folderKey(dir)}/${number}`;

const snapshotSchema = () =>
  z.object({
    version: z.literal(1),
    refs: z.array(z.object({ ref: z.string(), id: z.string(), message: z.nullable(z.string()) })),
  });

/** One of the remote's refs, as last fetched. It has no message when its object was too large, or no commit. */
export type FetchedRef = Parsed<typeof snapshotSchema>["refs"][number];

const SNAPSHOT_LIMIT = 128 * 1024 * 1024;

/** A damaged snapshot reads as an empty one, and is named until the next exchange has fetched it all again. */
export function readSnapshot({ repo, policy }: Project): { refs: FetchedRef[]; damage: Finding[] } {
  const file = boardPath(repo, "remote.json");
  const text = policy.board.remote && readText(file, SNAPSHOT_LIMIT);
  const refs = text === undefined ? [] : parseRecord(snapshotSchema, text)?.refs;
  const message = "is damaged, so what other machines have announced and reserved is not known";
  return { refs: refs ?? [], damage: refs ? [] : [warn("record", file, message, "majordomus sync")] };
}

export const entryIn = ({ ref, message }: FetchedRef) =>
  ref.startsWith(ENTRY_REFS) && message ? parseRecord(publishedEntrySchema, message) : undefined;

export function reservationIn({ ref, message }: FetchedRef): Reservation | undefined {
  const reservation = ref.startsWith(NUMBER_REFS) && message ? parseRecord(reservationSchema, message) : undefined;
  return reservation && reservationRef(reservation) === ref ? reservation : undefined;
}

/** What tells this clone's records from all others on the remote, a copy's too. Undefined before its first exchange. */
export function cloneId(repo: Repository): string | undefined {
  const seed = readText(boardPath(repo, "clone-id"))?.trim();
  return seed && nameFor(seed, hostname(), repo.commonDir);
}
