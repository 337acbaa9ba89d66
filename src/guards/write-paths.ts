import { join } from "node:path";
import { readPeers } from "../board/entries.ts";
import { overlapWarnings } from "../board/overlaps.ts";
import { contestFiles } from "../collisions/contest.ts";
import { fieldOf } from "../collisions/field.ts";
import { findingsOfContest } from "../collisions/findings.ts";
import { readingCommand } from "../collisions/remedies.ts";
import type { Collision } from "../collisions/wording.ts";
import { unique } from "../core/collections.ts";
import { foldersAbove } from "../core/paths.ts";
import { type Finding, isFailure } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { absolutePath } from "../git/repository.ts";
import type { Standpoint } from "../holders/standpoint.ts";
import { entriesOf } from "../system/read.ts";
import { unchecked } from "./write-mode.ts";

/** Blocks a new file that a holder has. A new folder that a holder also creates, or a peer's scope, is a note. */
export async function guardPaths(standpoint: Standpoint, paths: readonly string[]): Promise<Finding[]> {
  const { repo, head, base, holders } = standpoint;
  const newFolders = unique(
    paths.flatMap((path) => foldersAbove(path).find((folder) => holdsNoFile(absolutePath(repo, folder))) ?? []),
  );
  const contest = await contestFiles(standpoint, fieldOf(standpoint, holders), paths, newFolders);
  // A file of the merge base that is deleted and written again is not new.
  const inherited = contest.judgements.length > 0 ? (await head.files()).atFork : new Set<string>();
  const judgements = contest.judgements.filter(({ subject }) => !inherited.has(subject));
  const { collisions, findings } = await findingsOfContest(standpoint, { ...contest, judgements });
  const advised = findings.map((finding) => {
    const blocking = collisions.filter(({ subject, excuse }) => subject === finding.subject && !excuse);
    const first = blocking.find(({ holder }) => holder.kind === "base") ?? blocking[0];
    return first && isFailure(finding) ? { ...finding, remedy: adviceOn(first, base.name) } : finding;
  });
  // An entry of this checkout may be the agent's own, made through a server or a shell that knows it by another id.
  const { peers, damage } = readPeers(standpoint);
  const others = peers.filter(({ entry, file }) => !file || entry.checkout !== repo.root);
  return [...advised, ...overlapWarnings(others, paths), ...damage.map(unchecked)];
}

/** Absent, or only made ready: agents often run mkdir first. */
const holdsNoFile = (folder: string): boolean =>
  entriesOf(folder).every((entry) => entry.isDirectory() && holdsNoFile(join(folder, entry.name)));

/** An agent takes the shortest way round a block, so none is offered that would only hide the duplicate. */
function adviceOn(collision: Collision, base: string): string {
  const how = collision.holder.kind === "base" ? ` (git rebase ${shellWord(base)})` : "";
  const read = `read that work (${readingCommand(collision, base)}) and build on it${how}`;
  const ask = "stop and ask the user, who can allow both with majordomus accept";
  return `${read}, or ${ask}. Do not write it elsewhere: the duplicate is the work itself`;
}
