// Most agents never announce. Their checkouts show them all the same.

import { readAssignments } from "../../board/assignments.ts";
import type { Board } from "../../board/board.ts";
import { originOf, recencyIn } from "../../board/entries.ts";
import { unique } from "../../core/collections.ts";
import { tolerating } from "../../core/problem.ts";
import { count, quoted } from "../../core/text.ts";
import { ago, timestamp } from "../../core/time.ts";
import { type Checkout, lastMoveOf } from "../../git/checkouts.ts";
import { lastEditIn } from "../../git/status.ts";
import type { Clone } from "../../holders/clone.ts";
import { lastSubjectsOf } from "../../holders/subjects.ts";
import { mapOnCores } from "../../system/process.ts";
import { activeSessionsIn } from "../session/sessions.ts";

/** Another checkout with an open session or recent changes, and no entry on the board. */
export interface UnannouncedPeer {
  checkout: string;
  branch: string | null;
  /** Of its last commit, unless that is the base's. */
  subject: string | null;
  /** Those that its agents were prompted with. */
  issues: string[];
  uncommitted: number;
  sessions: number;
  active_at: string;
}

/** The most recently active first. A checkout that cannot be read shows no work; `status` names it. */
export async function unannouncedPeers(clone: Clone, board: Board): Promise<UnannouncedPeer[]> {
  const { listing } = clone;
  const announced = new Set(board.live.flatMap(({ entry, file }) => (file ? entry.checkout : [])));
  const others = listing.checkouts.filter((each) => each.gitDir && each !== listing.here && !announced.has(each.root));
  if (others.length === 0) return [];
  const [recency, assignments] = [recencyIn(clone), readAssignments(clone)];
  const tips = unique(others.flatMap(({ commit }) => commit ?? []));
  const subjects = await tolerating(
    () => lastSubjectsOf(clone, tips),
    () => new Map<string, string>(),
  );
  const peerIn = async (checkout: Checkout): Promise<UnannouncedPeer[]> => {
    const { root, branch = null, commit = "" } = checkout;
    const [uncommitted, sessions] = [await clone.uncommittedIn(checkout), activeSessionsIn(checkout, recency)];
    const assigned = assignments.filter((each) => each.checkout === root);
    const activeAt = Math.max(
      lastEditIn(root, uncommitted),
      subjects.has(commit) || uncommitted.length > 0 ? lastMoveOf(checkout) : 0,
      ...[...sessions, ...assigned].map((each) => each.activeAt),
    );
    if (Date.now() - activeAt >= recency) return [];
    const [subject, issues] = [subjects.get(commit) ?? null, unique(assigned.flatMap((each) => each.issues))];
    const counts = { uncommitted: uncommitted.length, sessions: sessions.length };
    return [{ checkout: root, branch, subject, issues, ...counts, active_at: timestamp(activeAt) }];
  };
  const peers = await mapOnCores(others, (checkout) =>
    tolerating(
      () => peerIn(checkout),
      () => [],
    ),
  );
  return peers.flat().sort((one, other) => Date.parse(other.active_at) - Date.parse(one.active_at));
}

export function describeUnannounced(peer: UnannouncedPeer): string {
  const { subject, issues, uncommitted, sessions, active_at } = peer;
  const signs = [
    ...(issues.length > 0 ? [`given ${issues.join(", ")}`] : []),
    ...(subject === null ? [] : [`last commit ${quoted(subject)}`]),
    ...(uncommitted > 0 ? [count(uncommitted, "uncommitted file")] : []),
    ...(sessions > 0 ? [count(sessions, "open session")] : []),
  ];
  return `${originOf(peer)}: ${[...signs, `active ${ago(active_at)}`].join(", ")}`;
}
