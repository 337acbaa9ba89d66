import { readBoard } from "../board/board.ts";
import { exchange, lostWarning } from "../board/exchange.ts";
import type { Finding } from "../core/report.ts";
import { Exit, info, ok, type Report, report } from "../core/report.ts";
import { count } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { LAYER } from "../layer/layout.ts";

/** An exchange on demand. Here it is the whole job, so a remote that is down, or a number that was lost, fails it. */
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
  const faults = [...exchanged.gaps, ...exchanged.lost.map(lostWarning)];
  const findings = [...faults.map((finding): Finding => ({ ...finding, level: "FAIL" })), ...exchanged.damage];
  const elsewhere = readBoard(clone).live.filter(({ file }) => !file).length;
  if (exchanged.remote) findings.push(ok("remote", remote, `exchanged; ${count(elsewhere, "peer")} elsewhere`));
  return report(
    findings,
    { remote, reached: exchanged.remote !== undefined, peers_elsewhere: elsewhere },
    exchanged.remote ? Exit.broken : Exit.unmeasured,
  );
}
