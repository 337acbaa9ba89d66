import { readPeers } from "../board/entries.ts";
import { exchange } from "../board/sync.ts";
import { Exit, info, ok, type Report, report } from "../core/report.ts";
import { count } from "../core/text.ts";
import { LAYER } from "../layer/layout.ts";
import type { Project } from "../project/project.ts";

/** An exchange on demand. Here it is the whole job, so a remote that is down, or a number that was lost, fails it. */
export async function sync(project: Project): Promise<Report> {
  const { remote, gap } = project.policy.board;
  if (gap) return report([{ ...gap, level: "FAIL" }], { remote: null }, Exit.unmeasured);
  if (!remote) {
    return report(
      [info("remote", "none", "the board is local to this clone", `to share it, set board.remote in ${LAYER.policy}`)],
      { remote: null },
    );
  }
  const exchanged = await exchange(project);
  const findings = exchanged.findings.map((finding) =>
    finding.category === "record" ? finding : { ...finding, level: "FAIL" as const },
  );
  const elsewhere = readPeers(project).peers.filter(({ file, isLapsed }) => !file && !isLapsed).length;
  if (exchanged.remote) findings.push(ok("remote", remote, `exchanged; ${count(elsewhere, "peer")} elsewhere`));
  return report(
    findings,
    { remote, reached: exchanged.remote !== undefined, peers_elsewhere: elsewhere },
    exchanged.remote ? Exit.broken : Exit.unmeasured,
  );
}
