// The results of the checks, as facts: whichever hook meets one first, it is the same fact.

import { overlapWarnings, sharedWith } from "../../board/board.ts";
import type { Peer } from "../../board/entries.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { type Fact, factAbout } from "../../core/fact.ts";
import type { Reader } from "../../holders/reader.ts";
import { findingsOn } from "../../numbers/findings.ts";
import type { Ruling } from "../../numbers/ruling.ts";
import type { PathCheck } from "../../paths/check.ts";
import { findingsFor } from "../../paths/findings.ts";

export function pathFacts(check: PathCheck, reader: Reader): Fact[] {
  const claimsOn = groupBy(
    [...check.collisions, ...check.nearCopies, ...check.sharedFolders],
    ({ subject }) => subject,
  );
  return findingsFor(check, reader).map((finding) => {
    const claims = claimsOn.get(finding.subject);
    return claims ? factAbout(unique(claims.map(({ holder }) => holder.name)), finding) : finding;
  });
}

/** A rival that refuses nothing leaves a person nothing to do. An agent has to be told so, or it mends it anyway. */
export function numberFacts(ruling: Ruling, reader: Reader): Fact[] {
  const { rivals, migration } = ruling;
  const goOn = migration
    ? `go on; if theirs merges first, ${reader.program} number check gives the commands`
    : "keep your number";
  const about = [
    ...rivals.map(({ holder, written }) => written?.side.holder.name ?? holder),
    ...(migration?.fault ? [migration.fault.kind] : []),
  ];
  return findingsOn(ruling, reader).map((finding) => ({
    ...factAbout(about, { remedy: goOn, ...finding }),
    group: `number ${finding.subject}`,
  }));
}

/** That a peer has announced a folder is one fact, however many files in it are written. */
export const overlapFacts = (peers: readonly Peer[], files: readonly string[]): Fact[] =>
  peers.flatMap((peer) =>
    overlapWarnings([peer], files).map((finding) => ({
      ...finding,
      keys: peer.entry.scope
        .filter((item) => sharedWith({ ...peer, entry: { ...peer.entry, scope: [item] } }, files).length > 0)
        .map((item) => `announced ${peer.id} ${item}`),
    })),
  );
