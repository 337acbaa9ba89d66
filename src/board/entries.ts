import { basename } from "node:path";
import { byText } from "../core/collections.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { misuse } from "../core/problem.ts";
import { type Finding, warn } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { DAY, durationOf, timestamp } from "../core/time.ts";
import { branchInHeadFile, lastMoveOf } from "../git/checkouts.ts";
import { markCheckout, whereIsNow } from "../git/whereabouts.ts";
import type { Project } from "../project/project.ts";
import { nameFor } from "../system/digest.ts";
import { readRecords, serialized } from "../system/records.ts";
import { isAllowed, removeFile, replaceFile } from "../system/write.ts";
import { boardPath } from "./folders.ts";
import { type Entry, entrySchema } from "./formats.ts";
import { cloneId, entryIn, readSnapshot } from "./snapshot.ts";

/** An entry as it stands now. */
export interface Peer {
  id: string;
  entry: Entry;
  activeAt: number;
  /** Infinity when entries never lapse. */
  lapsesAt: number;
  isLapsed: boolean;
  /** Where it is stored; undefined for an entry from another clone. */
  file: string | undefined;
}

const USUAL_LIFE = durationOf("4h");

/** How long after its last activity a checkout, or an agent that never said goodbye, still counts as at work. */
export const recencyIn = ({ policy }: Pick<Project, "policy">): number =>
  Math.min(policy.board.expiresAfter ?? USUAL_LIFE, DAY);

/** A lapsed entry is shown for a day, and may then be removed. */
export const isForgotten = (lapsesAt: number): boolean => Date.now() > lapsesAt + DAY;

/** This clone's entries, forgotten ones too. Each names the folder and the branch that its checkout has now. */
export function readLocalPeers({ repo, policy }: Project): { peers: Peer[]; damage: Finding[] } {
  const { stored, damage } = readRecords(boardPath(repo, "entries"), entrySchema);
  const peers = stored.map(({ record: { checkout_id, ...stored }, file, modifiedAt }) => {
    const now = whereIsNow(repo, { root: stored.checkout, id: checkout_id, time: stored.announced_at });
    const gitDir = now?.gitDir;
    const entry = now
      ? { ...stored, checkout: now.root, branch: branchInHeadFile(now.gitDir) ?? stored.branch }
      : stored;
    const activeAt = Math.floor(Math.max(modifiedAt, lastMoveOf({ gitDir })));
    // When a checkout went is not known, only that it was after its last activity.
    const lapsesAt = activeAt + (gitDir ? (policy.board.expiresAfter ?? USUAL_LIFE) : 0);
    return { id: basename(file, ".json"), entry, activeAt, lapsesAt, isLapsed: !gitDir || Date.now() > lapsesAt, file };
  });
  return { peers, damage };
}

/** Everyone on the board, oldest first: this clone's entries, and what was last fetched of the others'. */
export function readPeers(project: Project): { peers: Peer[]; damage: Finding[] } {
  const local = readLocalPeers(project);
  const here = project.policy.board.remote && cloneId(project.repo);
  const snapshot = readSnapshot(project);
  const elsewhere = snapshot.refs.flatMap((fetched): Peer[] => {
    const entry = entryIn(fetched);
    if (!entry || entry.clone === here) return [];
    const lapsesAt = entry.lapses_at ? Date.parse(entry.lapses_at) : Number.POSITIVE_INFINITY;
    const activeAt = Date.parse(entry.active_at);
    return [{ id: basename(fetched.ref), entry, activeAt, lapsesAt, isLapsed: Date.now() > lapsesAt, file: undefined }];
  });
  const peers = [...local.peers, ...elsewhere].filter(({ lapsesAt }) => !isForgotten(lapsesAt));
  return {
    peers: peers.sort((one, other) => byText(one.entry.announced_at, other.entry.announced_at)),
    damage: [...local.damage, ...snapshot.damage],
  };
}

/** "feature at /work/feature", or "feature at app on build-3" for a record from another clone. */
export function originOf({ checkout, branch, machine }: Pick<Entry, "checkout" | "branch" | "machine">): string {
  const place = machine ? `${excerpt(checkout)} on ${excerpt(machine)}` : checkout;
  return `${excerpt(branch ?? "a detached head")} at ${place}`;
}

export const describePeer = (entry: Entry): string =>
  entry.name ? `${excerpt(entry.name)}, ${originOf(entry)}` : originOf(entry);

/** A peer's times, as they are published and reported. */
export const timesOf = ({ activeAt, lapsesAt }: Peer) => ({
  active_at: timestamp(activeAt),
  lapses_at: Number.isFinite(lapsesAt) ? timestamp(lapsesAt) : null,
});

/** A checkout has one task, whichever agent started it; every other entry is one agent's, under one name. */
export const slotOf = ({ checkout, agent, name, task }: Entry): string =>
  task ? nameFor(checkout) : nameFor(checkout, agent, name ?? "");

/** A published entry gains a few keys, and must still be within the limit for those who fetch it. */
const ROOM_TO_PUBLISH = 1024;

/** Each entry is a file of its own, so writers never meet. */
export function postEntry(project: Project, entry: Entry): void {
  const id = markCheckout(project.repo);
  const text = serialized({ ...entry, checkout_id: id });
  if (Buffer.byteLength(text) > LIMITS.boardRecord - ROOM_TO_PUBLISH) {
    throw misuse(
      "scope",
      `makes the entry larger than the limit of ${shownSize(LIMITS.boardRecord)}`,
      "name folders or globs",
    );
  }
  const file = boardPath(project.repo, "entries", `${nameFor(slotOf(entry), id ?? "")}.json`);
  replaceFile(file, text);
  // An entry that was posted before its checkout moved has another file.
  removeEntries(project, (other, its) => its !== file && slotOf(other) === slotOf(entry));
}

/** Removes and returns the entries that `matches`. Forgotten ones go with them. */
export function removeEntries(project: Project, matches: (entry: Entry, file: string) => boolean): Entry[] {
  return readLocalPeers(project).peers.flatMap(({ entry, file, lapsesAt }) => {
    const isMatch = file !== undefined && matches(entry, file);
    if (file && (isMatch || isForgotten(lapsesAt))) removeFile(file);
    return isMatch ? [entry] : [];
  });
}

/** What to say when a sandbox keeps a command from writing to the board. */
export const readOnlyWarning = (undone: string, tool: string): Finding =>
  warn("board", "git directory", `is read-only here, so nothing was ${undone}`, `call the MCP tool ${tool}, which can`);

/** The warning for a board that a sandbox keeps read-only; undefined when the write went through. */
export const writingBoard = (write: () => void, undone: string, tool: string): Finding | undefined =>
  isAllowed(write) ? undefined : readOnlyWarning(undone, tool);
