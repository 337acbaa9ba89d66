import { describePeer, type Peer, readPeers, timesOf } from "../board/entries.ts";
import { isOneWorker, sharedWith } from "../board/overlaps.ts";
import { exchange } from "../board/sync.ts";
import { UNNAMED } from "../clients/clients.ts";
import { shownPath } from "../core/paths.ts";
import { info, type Report, report, warn } from "../core/report.ts";
import { excerpt, listed, quoted } from "../core/text.ts";
import { ago, span } from "../core/time.ts";
import type { Project } from "../project/project.ts";
import { shownScope } from "./scope.ts";

export function peerData(peer: Peer) {
  const { version: _, ...entry } = peer.entry;
  return {
    id: peer.id,
    ...entry,
    machine: entry.machine ?? null,
    ...timesOf(peer),
    lapsed: peer.isLapsed,
  };
}

function describe({ entry, lapsesAt, isLapsed }: Peer): string {
  const who = entry.agent === UNNAMED ? "" : ` (agent ${excerpt(entry.agent, 13)})`;
  const life = isLapsed
    ? "lapsed"
    : Number.isFinite(lapsesAt)
      ? `lapses in ${span(lapsesAt - Date.now(), Math.round)}`
      : "never lapses";
  const claims = [
    shownScope(entry),
    ...entry.numbers.map(({ dir, number }) => excerpt(`${shownPath(dir)} ${number}`)),
  ].filter(Boolean);
  return `${describePeer(entry)}${who}: ${quoted(entry.intent)}\n  ${[...claims, `announced ${ago(entry.announced_at)}`, life].join("; ")}`;
}

export async function peers(project: Project, { offline = false } = {}): Promise<Report> {
  const exchanged = await exchange(project, { offline });
  const { peers: all, damage } = readPeers(project);
  const live = all.filter(({ isLapsed }) => !isLapsed);
  const overlaps = live.flatMap((one, index) =>
    live.slice(index + 1).flatMap((other) => {
      const paths = isOneWorker(one.entry, other.entry) ? [] : sharedWith(other, one.entry.scope);
      return paths.length > 0 ? [{ one, other, paths: paths.map(shownPath) }] : [];
    }),
  );
  const findings = overlaps.map(({ one, other, paths }) =>
    warn("overlap", listed(paths), `announced by both ${describePeer(one.entry)} and ${describePeer(other.entry)}`),
  );
  if (all.length === 0)
    findings.push(info("board", "empty", "nobody has announced anything", "majordomus announce INTENT --scope PATH"));
  const data = {
    peers: all.map(peerData),
    overlaps: overlaps.map(({ one, other, paths }) => ({ peers: [one.id, other.id], paths })),
  };
  return { ...report([...findings, ...exchanged.findings, ...damage], data), body: all.map(describe).join("\n") };
}
