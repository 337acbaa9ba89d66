import * as z from "zod/mini";
import { table } from "../../core/columns.ts";
import { requireNote } from "../../core/limits.ts";
import { misuse, refused } from "../../core/problem.ts";
import { info, ok, type Report, report } from "../../core/report.ts";
import { excerpt, oneLine, quoted } from "../../core/text.ts";
import { timestamp } from "../../core/time.ts";
import type { Repository } from "../../git/repository.ts";
import { exclusively } from "../../system/lock.ts";
import { readRecords, serialized, timeSchema } from "../../system/records.ts";
import { createFile } from "../../system/write.ts";
import { appendEvent, identityShape, openState } from "../ledger.ts";
import { statePath, storedPath } from "../spare.ts";
import { isRecordOf, ownTaskIfAny } from "../task/record.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    number: z.int(),
    task: z.nullable(z.string()),
    text: z.string(),
    asked_at: timeSchema(),
    answer: z.nullable(z.string()),
    ...identityShape(),
  });

const fileOf = (repo: Repository, number: number) => statePath(repo, "questions", `${number}.json`);

/** Those that were copied here from another checkout are left out, unless their task came along and was adopted. */
export function readQuestions(repo: Repository) {
  const { records, damage } = readRecords(storedPath(repo, "questions"), schema);
  const task = records.length > 0 ? ownTaskIfAny(repo.root) : undefined;
  const isOurs = (question: (typeof records)[number]) => isRecordOf(repo.root, question) || question.task === task?.id;
  const questions = records.filter(isOurs).sort((one, other) => one.number - other.number);
  return { questions, foreign: records.filter((question) => !isOurs(question)), damage };
}

export async function askQuestion(repo: Repository, typed: string): Promise<Report> {
  const text = requireNote("question", typed);
  const identity = await openState(repo);
  const task = ownTaskIfAny(repo.root)?.id ?? null;
  const recordOf = (number: number) =>
    serialized({ version: 1, number, task, text, asked_at: timestamp(), answer: null, ...identity });
  let number = (readQuestions(repo).questions.at(-1)?.number ?? 0) + 1;
  while (!createFile(fileOf(repo, number), recordOf(number))) number++;
  appendEvent(repo, identity, { event: "question.asked", task, text: `${number}. ${text}` });
  return report([ok("question", String(number), `is open${task ? `, and keeps ${task} from completing` : ""}`)], {
    number,
    task,
  });
}

export async function resolveQuestion(repo: Repository, typed: string, typedAnswer: string): Promise<Report> {
  const answer = requireNote("--answer", typedAnswer);
  const { number } = openQuestion(repo, typed);
  const identity = await openState(repo);
  await exclusively(statePath(repo, "questions.lock"), (lock) => {
    const question = openQuestion(repo, typed);
    const { task, text } = question;
    lock.replace(fileOf(repo, number), serialized({ ...question, answer }));
    appendEvent(repo, identity, { event: "question.resolved", task, text: `${number}. ${text}`, why: answer });
  });
  return report([ok("question", String(number), "is resolved")], { number });
}

function openQuestion(repo: Repository, typed: string) {
  const { questions, foreign } = readQuestions(repo);
  const isAsked = ({ number }: { number: number }) => number === Number(typed);
  const [question, elsewhere] = [questions.find(isAsked), foreign.find(isAsked)];
  if (elsewhere)
    throw refused("question", typed, `belongs to ${elsewhere.worktree}, not this checkout`, "resolve it there");
  if (!question) throw misuse(excerpt(typed), "is no question in this checkout", "majordomus question list");
  if (question.answer === null) return question;
  throw refused("question", typed, `was already answered: ${quoted(question.answer)}`, "majordomus question add TEXT");
}

export function listQuestions(repo: Repository): Report {
  const { questions, damage } = readQuestions(repo);
  const rows = questions.map(({ number, text, answer }) => [
    String(number),
    answer === null ? "open" : "resolved",
    oneLine(answer === null ? text : `${text} → ${answer}`),
  ]);
  const none = questions.length === 0 ? [info("question", "none", "no question was asked in this checkout")] : [];
  return { ...report([...none, ...damage], { questions }), body: table(rows) };
}
