import { readAssignments } from "../board/assignments.ts";
import type { Peer } from "../board/entries.ts";
import { groupBy, unique } from "../core/collections.ts";
import { parentOf } from "../core/paths.ts";
import { ifPossible, tolerating } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { DAY, timestamp } from "../core/time.ts";
import { lastMoveOf } from "../git/checkouts.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { lastEditIn } from "../git/status.ts";
import type { Clone } from "../holders/clone.ts";
import { lastSubjectsOf } from "../holders/subjects.ts";
import { activeSessionsIn } from "../tasks/session/sessions.ts";
import { readTask } from "../tasks/task/record.ts";
import { type CheckoutWork, notedIn } from "./checkouts.ts";
import type { CheckoutRow, PeerRow } from "./picture.ts";

const LONGEST_NOTE = 300;

export async function checkoutRows(
  clone: Clone,
  { works, graph }: { works: readonly CheckoutWork[]; graph: UnmergedGraph | undefined },
  peers: readonly Peer[],
  warnings: Finding[],
): Promise<CheckoutRow[]> {
  const tips = unique(works.flatMap(({ checkout }) => checkout.commit ?? []));
  const [behind, subjects] = await Promise.all([
    graph?.behind(tips),
    graph && tolerating(() => lastSubjectsOf(clone, tips), notedIn(warnings)),
  ]);
  const assigned = groupBy(tolerating(() => readAssignments(clone), notedIn(warnings)) ?? [], (each) => each.checkout);
  const announced = groupBy(
    peers.filter(({ file }) => file),
    ({ entry }) => entry.checkout,
  );
  const rowOf = ({ name, checkout, changes, uncommitted }: CheckoutWork): CheckoutRow => {
    const { root, commit, gitDir } = checkout;
    const own = announced.get(root) ?? [];
    const task = gitDir ? tolerating(() => taskIn(root), notedIn(warnings, name)) : undefined;
    const edited = tolerating(() => lastEditIn(root, uncommitted), notedIn(warnings)) ?? 0;
    const agents = [
      ...own,
      ...(assigned.get(root) ?? []),
      ...(ifPossible(() => activeSessionsIn(checkout, DAY)) ?? []),
    ];
    const activeAt = Math.max(lastMoveOf(checkout), edited, ...agents.map((each) => each.activeAt));
    const changed = graph ? changes : uncommitted;
    return {
      name,
      path: root,
      branch: checkout.branch ?? null,
      here: checkout === clone.listing.here,
      state: gitDir ? "present" : checkout.absence === "gone" ? "gone" : "unreadable",
      task: task ?? null,
      intents: own
        .filter(({ entry }) => !task || entry.task !== task.id)
        .map(({ entry }) => ({ name: entry.name, intent: excerpt(entry.intent, LONGEST_NOTE), scope: entry.scope })),
      agents: unique(own.flatMap(({ entry }) => (entry.name ? excerpt(entry.name) : []))),
      issues: unique((assigned.get(root) ?? []).flatMap(({ issues }) => issues)),
      subject: excerpt(subjects?.get(commit ?? "") ?? "", LONGEST_NOTE) || null,
      ahead: graph && commit ? graph.commitsOf([commit]).size : null,
      behind: behind?.get(commit ?? "") ?? null,
      uncommitted: gitDir ? uncommitted.length : null,
      active_at: activeAt > 0 ? timestamp(activeAt) : null,
      folders: [...groupBy<{ path: string }, string>(changed, ({ path }) => parentOf(path))].map(([path, files]) => ({
        path,
        files: files.length,
      })),
    };
  };
  return works.map(rowOf);
}

/** A record that was copied here from another checkout is not this one's task. */
function taskIn(root: string): CheckoutRow["task"] {
  const record = readTask(root);
  if (record.state !== "own") return null;
  const { id, title, scope } = record.task;
  return { id, title: excerpt(title, LONGEST_NOTE), scope };
}

export const nameElsewhere = ({ entry }: Peer): string =>
  `${excerpt(entry.name ?? entry.branch ?? entry.checkout)} on ${excerpt(entry.machine ?? "another machine")}`;

export const peerRows = (peers: readonly Peer[]): PeerRow[] =>
  peers
    .filter(({ file }) => !file)
    .map((peer) => ({
      name: nameElsewhere(peer),
      machine: excerpt(peer.entry.machine ?? ""),
      branch: peer.entry.branch,
      intent: excerpt(peer.entry.intent, LONGEST_NOTE),
      scope: peer.entry.scope,
      active_at: timestamp(peer.activeAt),
    }));
