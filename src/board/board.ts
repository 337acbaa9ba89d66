// The questions that commands ask of the board: whose entry is this, and where do entries overlap?

import { UNNAMED } from "../clients/clients.ts";
import { entryOf, unique } from "../core/collections.ts";
import { fixedPart, folded, foldersAbove, shownPath } from "../core/paths.ts";
import { patternsOverlap } from "../core/patterns.ts";
import { type Finding, warn } from "../core/report.ts";
import { listed, quoted } from "../core/text.ts";
import { ago } from "../core/time.ts";
import type { Project } from "../project/project.ts";
import { describePeer, type Peer, readPeers } from "./entries.ts";
import type { Entry } from "./formats.ts";

/** Who is asking. */
export interface Caller {
  agent?: string | undefined;
  /** Tells apart agents that share a checkout and that no client names. */
  name?: string | undefined;
  offline?: boolean | undefined;
}

/** As much as is known of a caller. What is undefined may be anything. */
type Whose = Pick<Entry, "checkout"> & Partial<Pick<Entry, "agent" | "name" | "task" | "clone">>;

/** A checkout's task is every agent's there, so an agent that announces a part of it is no peer of that task. */
function isOwn(entry: Entry, { checkout, clone, agent, name, task }: Whose): boolean {
  if (entry.checkout !== checkout || entry.clone !== clone) return false;
  if (entry.task || task) return true;
  return (agent === undefined || entry.agent === agent) && (name === undefined || entry.name === name);
}

function othersAmong(peers: readonly Peer[], me: Whose): Peer[] {
  // Callers that no client names differ only by the names that they give. Among several, one who gives none is a stranger.
  const names = peers.filter(({ entry }) => entry.name && isOwn(entry, me)).length;
  const known = me.agent === UNNAMED && me.name === undefined && names > 1 ? { ...me, name: null } : me;
  return peers.filter(({ entry }) => !isOwn(entry, known));
}

/** Two live entries, the older first, and the part of its scope that the other overlaps. */
export interface Overlap {
  one: Peer;
  other: Peer;
  paths: string[];
}

export interface Board {
  /** Oldest first, lapsed ones too. */
  peers: Peer[];
  live: Peer[];
  damage: Finding[];
  /** The live entries that are not the caller's own. */
  othersThan(me: Whose): Peer[];
  overlaps(): Overlap[];
}

export function readBoard(project: Project): Board {
  const { peers, damage } = readPeers(project);
  const live = peers.filter(({ isLapsed }) => !isLapsed);
  return {
    peers,
    live,
    damage,
    othersThan: (me) => othersAmong(live, me),
    overlaps: () => overlapsAmong(live),
  };
}

/** Two patterns can overlap only when one's fixed part lies in the other's, so only those are compared. */
function overlapsAmong(peers: readonly Peer[]): Overlap[] {
  const keysOf = ({ entry }: Peer) => unique(entry.scope.map((pattern) => folded(fixedPart(pattern))));
  const at = new Map<string, number[]>();
  for (const [index, peer] of peers.entries()) for (const key of keysOf(peer)) entryOf(at, key, () => []).push(index);
  const near = peers.map(() => new Set<number>());
  for (const [index, peer] of peers.entries()) {
    const above = unique(keysOf(peer).flatMap((key) => ["", ...foldersAbove(key), key]));
    for (const other of above.flatMap((key) => at.get(key) ?? []))
      if (other !== index) near[Math.min(index, other)]?.add(Math.max(index, other));
  }
  return peers.flatMap((one, index) =>
    [...(near[index] ?? [])]
      .sort((first, second) => first - second)
      .flatMap((position) => {
        const other = peers[position] as Peer;
        const paths = isOwn(one.entry, other.entry) ? [] : sharedWith(other, one.entry.scope);
        return paths.length > 0 ? [{ one, other, paths }] : [];
      }),
  );
}

/** Those of `paths` that a peer's scope overlaps. */
export function sharedWith({ entry }: Peer, paths: readonly string[]): string[] {
  const scope = entry.scope.map(folded);
  return paths.filter((path) => scope.some((claimed) => patternsOverlap(folded(path), claimed)));
}

export function overlapWarnings(peers: readonly Peer[], paths: readonly string[]): Finding[] {
  return peers.flatMap((peer) => {
    const shared = sharedWith(peer, paths);
    if (shared.length === 0) return [];
    const { entry } = peer;
    const message = `${describePeer(entry)} announced ${quoted(entry.intent)} there ${ago(entry.announced_at)}`;
    return [warn("overlap", listed(shared.map(shownPath)), message, "agree who builds it: majordomus peers")];
  });
}
