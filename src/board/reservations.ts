import { join } from "node:path";
import type { Finding } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { entriesOf } from "../system/read.ts";
import { readRecords } from "../system/records.ts";
import { boardPath } from "./folders.ts";
import { type Reservation, reservationSchema } from "./formats.ts";
import { folderKey, NUMBER_REFS, readSnapshot, reservationIn } from "./snapshot.ts";

export const reservationFile = (repo: Repository, { dir, number }: Pick<Reservation, "dir" | "number">): string =>
  boardPath(repo, "reservations", folderKey(dir), `${number}.json`);

export function everyLocalReservation(repo: Repository): Reservation[] {
  const folder = boardPath(repo, "reservations");
  return entriesOf(folder).flatMap(({ name }) => readRecords(join(folder, name), reservationSchema).records);
}

export interface Reservations {
  /** Where this clone and the remote disagree, the remote decided. */
  byNumber: Map<string, Reservation>;
  /** This clone's claims that the remote decided against. */
  lost: Reservation[];
  damage: Finding[];
}

export function readReservations(project: Project, dir: string): Reservations {
  const { records, damage } = readRecords(boardPath(project.repo, "reservations", folderKey(dir)), reservationSchema);
  const byNumber = new Map(records.map((record) => [record.number, record]));
  const prefix = `${NUMBER_REFS}${folderKey(dir)}/`;
  const snapshot = readSnapshot(project);
  for (const fetched of snapshot.refs) {
    const published = fetched.ref.startsWith(prefix) ? reservationIn(fetched) : undefined;
    if (published && byNumber.get(published.number)?.token !== published.token)
      byNumber.set(published.number, published);
  }
  return {
    byNumber,
    lost: records.filter((record) => byNumber.get(record.number) !== record),
    damage: [...damage, ...snapshot.damage],
  };
}
