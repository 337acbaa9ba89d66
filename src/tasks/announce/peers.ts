import { readBoard } from "../../board/board.ts";
import { describePeer, type Peer, timesOf } from "../../board/entries.ts";
import { exchange } from "../../board/exchange.ts";
import { UNNAMED } from "../../clients/clients.ts";
import { shownPath } from "../../core/paths.ts";
import { Exit, type Finding, info, ok, type Report, report, warn } from "../../core/report.ts";
import { count, excerpt, listed, quoted } from "../../core/text.ts";
import { ago, span } from "../../core/time.ts";
import type { Clone } from "../../holders/clone.ts";
import { LAYER } from "../../layer/layout.ts";
import { exchangeFindings, lostInUse } from "../../numbers/lost.ts";
import { shownScope } from "../task/scope.ts";
import { describeUnannounced, unannouncedPeers } from "./unannounced.ts";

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

export async function peers(clone: Clone, { offline = false } = {}): Promise<Report> {
  const exchanged = await exchange(clone, { offline });
  const board = readBoard(clone);
  const { peers: all, damage } = board;
  const overlaps = board.overlaps().map((overlap) => ({ ...overlap, paths: overlap.paths.map(shownPath) }));
  const findings = overlaps.map(({ one, other, paths }) =>
    warn("overlap", listed(paths), `announced by both ${describePeer(one.entry)} and ${describePeer(other.entry)}`),
  );
  const unannounced = await unannouncedPeers(clone, board);
  if (all.length + unannounced.length === 0)
    findings.push(info("board", "empty", "nobody has announced anything", "majordomus announce INTENT --scope PATH"));
  const data = {
    peers: all.map(peerData),
    unannounced,
    overlaps: overlaps.map(({ one, other, paths }) => ({ peers: [one.id, other.id], paths })),
  };
  return {
    ...report([...findings, ...(await exchangeFindings(clone, exchanged)), ...damage], data),
    body: [...all.map(describe), ...unannounced.map((peer) => `${describeUnannounced(peer)}; not announced`)].join(
      "\n",
    ),
  };
}

/** An exchange on demand. Here it is the whole job, so a remote that is down, or a lost number that is in use, fails it. */
export async function sync(clone: Clone): Promise<Report> {
  const { remote, gap } = clone.policy.board;
  if (gap) return report([{ ...gap, level: "FAIL" }], { remote: null }, Exit.unmeasured);
  if (!remote) {
    return report(
      [info("remote", "none", "the board is local to this clone", `to share it, set board.remote in ${LAYER.policy}`)],
      { remote: null },
    );
  }
  const exchanged = await exchange(clone);
  const faults = [...exchanged.gaps, ...(await lostInUse(clone, exchanged)).map(({ finding }) => finding)];
  const findings = [...faults.map((finding): Finding => ({ ...finding, level: "FAIL" })), ...exchanged.damage];
  const elsewhere = readBoard(clone).live.filter(({ file }) => !file).length;
  if (exchanged.remote) findings.push(ok("remote", remote, `exchanged; ${count(elsewhere, "peer")} elsewhere`));
  return report(
    findings,
    { remote, reached: exchanged.remote !== undefined, peers_elsewhere: elsewhere },
    exchanged.remote ? Exit.broken : Exit.unmeasured,
  );
}
