import { count, excerpt, listed, quoted } from "../../core/text.ts";
import { createdAt, readLineage } from "../../git/lineage.ts";
import { ownCommits } from "../../git/own-commits.ts";
import { commitsSince } from "../../git/position.ts";
import type { Repository } from "../../git/repository.ts";
import { readUncommitted } from "../../git/status.ts";
import { type Identity, type LedgerEvent, readLedger } from "../ledger.ts";
import { saidIn } from "../notes/notes.ts";
import { readQuestions } from "../notes/questions.ts";
import type { Task } from "../task/record.ts";
import { shownScope } from "../task/scope.ts";

const MOST = 10;

/** A handover's text, from the records and git alone. */
export async function deriveHandover(
  repo: Repository,
  identity: Identity,
  task: Task | undefined,
  { since, closedAs }: { since: string | undefined; closedAs: "partial" | "failed" | undefined },
): Promise<string> {
  const [commits, uncommitted] = await Promise.all([commitsOf(repo, identity, task, since), readUncommitted(repo)]);
  const lineage = identity.branch === null ? undefined : await readLineage(repo, identity.branch);
  const isOfBranch = ({ branch, at = "" }: LedgerEvent) =>
    lineage ? lineage.names.includes(branch ?? "") && Date.parse(at) >= createdAt(lineage) : branch === null;
  const isNote = (event: LedgerEvent) =>
    Boolean(event.text) &&
    ["checkpoint", "decision", "task.finished"].includes(event.event ?? "") &&
    (task ? event.task === task.id : isOfBranch(event));
  const notes = readLedger(repo, isNote, MOST).events;
  const open = readQuestions(repo).questions.filter(({ answer }) => answer === null);
  const branch = identity.branch ?? "a detached head";

  const state = [
    `On ${branch}${identity.head ? ` at ${identity.head.slice(0, 8)}` : ""}, with ${count(uncommitted.length, "uncommitted file")}.`,
    ...(uncommitted.length > 0
      ? [
          `- uncommitted: ${listed(
            uncommitted.map(({ path }) => excerpt(path, 200)),
            MOST,
          )}`,
        ]
      : []),
    ...commits.map(({ id, subject }) => `- commit ${id.slice(0, 8)} ${quoted(subject)}`),
    ...notes.map((event) => `- ${event.event}: ${excerpt(saidIn(event), 300)}`),
  ];
  const next = [
    ...open.slice(0, MOST).map(({ number, text }) => `- Answer question ${number}: ${excerpt(text, 300)}`),
    ...(uncommitted.length > 0 ? ["- Review the uncommitted files, and commit or drop them."] : []),
    stepFor(task, closedAs),
  ];
  const objective = task
    ? `${excerpt(task.title, 300)} (${task.id}, in ${shownScope(task)})`
    : `The work on ${branch}.`;
  return `# Objective\n${objective}\n\n# Current State\n${state.join("\n")}\n\n# Next Action\n${next.join("\n")}`;
}

function stepFor(task: Task | undefined, closedAs: string | undefined): string {
  if (!task) return "- No task is active: start one with `majordomus start`.";
  if (closedAs) return `- The task was closed as ${closedAs}: take up the rest with \`majordomus start\`.`;
  return "- Go on with the task, and close it with `majordomus finish --outcome OUTCOME`.";
}

/** The work's own commits; where its start is not known, the last few. */
async function commitsOf(repo: Repository, { branch, head }: Identity, task: Task | undefined, since?: string) {
  if (!head) return [];
  if (!since) return commitsSince(repo, [], ["--first-parent", "--max-count=3"]);
  const startedOn = task ? (task.branch ?? null) : branch;
  return (await ownCommits(repo, { branch, startedOn, known: [since] })).own.slice(0, MOST);
}
