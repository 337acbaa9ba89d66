import { stripVTControlCharacters } from "node:util";
import type { Caller } from "../../board/board.ts";
import { exchange } from "../../board/exchange.ts";
import { refused } from "../../core/problem.ts";
import { progress } from "../../core/progress.ts";
import { type Finding, fail, isFailure, ok, type Report, report } from "../../core/report.ts";
import { excerpt, quoted } from "../../core/text.ts";
import { neutralEnvironment } from "../../git/run.ts";
import type { Clone } from "../../holders/clone.ts";
import { exchangeFindings } from "../../numbers/lost.ts";
import { run } from "../../system/process.ts";
import { deriveHandover } from "../handover/derive.ts";
import { findHandover } from "../handover/find.ts";
import { type Handover, storeHandover } from "../handover/store.ts";
import { type Identity, openState } from "../ledger.ts";
import { readQuestions } from "../notes/questions.ts";
import { judgeScope } from "./check.ts";
import { closeTask, type TaskOutcome } from "./close.ts";
import { isOver } from "./landed.ts";
import { changingTask, requireOwnTask, type Task } from "./record.ts";

export interface Finish extends Caller {
  outcome: TaskOutcome;
  /** In place of the policy's `verify`. Only a person's command line may give one. */
  verifyCommand?: string | undefined;
}

export async function finishTask(clone: Clone, request: Finish): Promise<Report> {
  const { repo, policy } = clone;
  const { outcome, agent } = request;
  const task = requireOwnTask(repo.root);
  const verify = outcome === "completed" ? request.verifyCommand?.trim() || policy.verify : undefined;
  const objections = outcome === "completed" ? await objectionsTo(clone, task) : [];
  if (verify && !objections.some(isFailure)) objections.push(...(await verified(repo.root, verify)));
  if (objections.some(isFailure)) return report(objections, { id: task.id, outcome: null, active: true });

  const identity = await openState(repo);
  const handover = outcome === "failed" ? await handoverOf(clone, identity, task, agent) : undefined;
  const refusal = await changingTask(repo, (lock) => {
    const current = requireOwnTask(repo.root);
    if (current.id !== task.id)
      throw refused("task", excerpt(task.id), "was replaced while it was being verified", "majordomus context");
    return closeTask(clone, lock, identity, current, { outcome, verify, handover, agent });
  });
  const exchanged = await exchange(clone, request);
  const proof = verify ? `${quoted(verify, 60)} passed` : "no verify command is set, so none ran";
  const sequel =
    outcome === "completed"
      ? `; ${proof}`
      : handover && !refusal
        ? "; a retry in this clone is told of it, and of its handover"
        : "";
  const findings = [
    ...objections,
    ...(await exchangeFindings(clone, exchanged)),
    ...(refusal ? [refusal] : []),
    ok("task", excerpt(task.id), `finished as ${outcome}${sequel}`),
  ];
  return report(findings, { id: task.id, outcome, active: false });
}

/** The one that was written for the task, or else what its records say. */
async function handoverOf(clone: Clone, identity: Identity, task: Task, agent: string | undefined): Promise<Handover> {
  const { handover } = (await findHandover(clone)).found ?? {};
  if (handover?.task === task.id && !handover.derived) return handover;
  const body = await deriveHandover(clone.repo, identity, task, { since: task.head, closedAs: "failed" });
  return (await storeHandover(clone.repo, identity, { task: task.id, derived: true, body }, agent)).handover;
}

async function objectionsTo(clone: Clone, task: Task): Promise<Finding[]> {
  const { questions, damage } = readQuestions(clone.repo);
  const open = questions.filter((question) => question.task === task.id && question.answer === null);
  return [
    // What the checkout has done since is its next job's.
    ...((await isOver(clone, task)) ? [] : (await judgeScope(clone, task)).findings),
    ...open.map(({ number, text }) =>
      fail(
        "question",
        String(number),
        `${quoted(text)} is still open`,
        `majordomus question resolve ${number} --answer TEXT`,
      ),
    ),
    // A question that cannot be read may be an open one.
    ...damage.map((finding) => ({ ...finding, level: "FAIL" as const })),
  ];
}

const TAIL = 600;

async function verified(root: string, command: string): Promise<Finding[]> {
  progress(`running ${excerpt(command)}`);
  let output = "";
  const onOutput = (chunk: Buffer) => {
    output = (output + chunk).slice(-TAIL);
  };
  const { status, code, stderr } = await run(command, [], {
    cwd: root,
    env: neutralEnvironment(),
    shell: true,
    onOutput,
  });
  if (code === 0) return [];
  const ending = stripVTControlCharacters(output + stderr)
    .trim()
    .slice(-TAIL);
  const fate = status === "killed" ? "was killed" : `exited with ${code}`;
  const message = `${fate}${ending ? `, ending in ${quoted(ending, TAIL)}` : ""}`;
  return [fail("verify", excerpt(command), message, "make it pass, or finish with --outcome partial")];
}
