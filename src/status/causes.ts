// One cause is one concern. Two who add one file also conflict in it, and their work is alike.

import { entryOf, groupBy } from "../core/collections.ts";
import { isDrizzleRecord } from "../core/migration-name.ts";
import { foldersAbove, parentOf } from "../core/paths.ts";
import { listed } from "../core/text.ts";
import type { Concern } from "./picture.ts";

/** Whether another concern accounts for these holders' meeting at a path. */
export type Explains = (holders: readonly string[], path: string) => boolean;

/** Holders whose migrations clash have each written Drizzle's records for theirs, and making one again mends those too. */
export function explainedBy(concerns: readonly Concern[], ofMigrations: ReadonlyMap<Concern, string>): Explains {
  const at = new Map<string, Concern[]>();
  for (const concern of concerns) {
    for (const { path, sides } of concern.files)
      for (const each of [path, ...sides.map((side) => side.path)]) entryOf(at, each, () => []).push(concern);
  }
  return (holders, path) => {
    const records = isDrizzleRecord(path) ? parentOf(parentOf(path)) : undefined;
    const causes = [
      ...[...foldersAbove(path), path].flatMap((each) => at.get(each) ?? []),
      ...[...ofMigrations].flatMap(([concern, dir]) => (dir === records ? concern : [])),
    ];
    return causes.some((cause) => isAmong(holders, cause));
  };
}

export const isAmong = (holders: readonly string[], concern: Concern): boolean =>
  holders.every((name) => concern.holders.includes(name));

/** Two who mend one thing in one place also conflict there. Git is sure of the conflict, so that says both. */
export function withSameWork(concerns: readonly Concern[], sameWork: readonly Concern[]): Concern[] {
  const within = groupBy(sameWork, ({ holders }) =>
    concerns.find((each) => each.kind === "conflict" && isAmong(holders, each)),
  );
  const joined = concerns.map((conflict) => {
    const alike = within.get(conflict) ?? [];
    const ofAll = alike.find(({ holders }) => holders.length === conflict.holders.length);
    if (ofAll) return { ...conflict, message: `${conflict.message}, and are ${ofAll.message}`, remedy: ofAll.remedy };
    const who = listed(
      alike.map(({ subject }) => subject),
      2,
      "; ",
    );
    return who ? { ...conflict, message: `${conflict.message}; likely the same work: ${who}` } : conflict;
  });
  return [...joined, ...(within.get(undefined) ?? [])];
}
