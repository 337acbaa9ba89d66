import { attempt } from "../../core/problem.ts";
import { Exit, type Finding, fail, isFailure, isNotable, ok, report } from "../../core/report.ts";
import { excerpt, shellWord } from "../../core/text.ts";
import { ago, span } from "../../core/time.ts";
import { checkGenerated } from "../../generate/check.ts";
import { readLineage } from "../../git/lineage.ts";
import { requireCheckout } from "../../git/repository.ts";
import type { Project } from "../../project/project.ts";
import { readLedger } from "../ledger.ts";
import { judgeScope } from "./check.ts";
import { isOver, landedNotice } from "./landed.ts";
import { absenceOf, readTask, type Task } from "./record.ts";

/** Reports drift once: scope, a changed branch, an overdue checkpoint, stale generated files. */
export async function watch(project: Project) {
  requireCheckout(project.repo);
  const record = readTask(project.repo.root);
  const [ofTask, generated] = await Promise.all([
    record.state === "own" ? driftOf(project, record.task) : [absenceOf(record)],
    attempt(() => checkGenerated(project)),
  ]);
  const findings = [...ofTask, ...generated.findings.filter(isNotable)];
  const isUnmeasured = generated.exit === Exit.unmeasured;
  const drift = (isUnmeasured ? ofTask : findings).filter(isFailure).length;
  if (record.state === "own" && !findings.some(isFailure))
    findings.push(ok("watch", excerpt(record.task.id), "no drift"));
  return report(
    findings,
    { task: record.state === "own" ? record.task.id : null, drift },
    drift > 0 ? Exit.collision : Exit.unmeasured,
  );
}

async function driftOf(project: Project, task: Task): Promise<Finding[]> {
  if (await isOver(project, task)) return [landedNotice(task)];
  const { findings, position } = await judgeScope(project, task);
  const isRenamed = async (from: string) =>
    position.branch !== null && (await readLineage(project.repo, position.branch)).names.includes(from);
  if (task.branch && task.branch !== position.branch && !(await isRenamed(task.branch))) {
    const message = `the task started on ${excerpt(task.branch)}, and this checkout is on ${position.branch ?? "a detached head"}`;
    findings.push(
      fail("branch", excerpt(task.id), message, `git switch ${shellWord(task.branch)}, or finish the task`),
    );
  }
  const { events, damage } = readLedger(
    project.repo,
    ({ event, task: id }) => event === "checkpoint" && id === task.id,
    1,
  );
  const last = events.at(-1)?.at ?? task.started_at;
  const { checkpointEvery } = project.policy;
  if (last && Date.now() - Date.parse(last) > checkpointEvery) {
    const message = `${events.length > 0 ? "the last checkpoint was" : "no checkpoint since it started"} ${ago(last)}; one is due every ${span(checkpointEvery)}`;
    findings.push(fail("checkpoint", excerpt(task.id), message, 'majordomus checkpoint "what is done"'));
  }
  return [...findings, ...damage];
}
