// A task that failed is the best briefing for its retry, which is mostly another agent's, in another checkout. So the
// board keeps it, with its handover.

import * as z from "zod/mini";
import { boardPath } from "../../board/folders.ts";
import { byText } from "../../core/collections.ts";
import type { Fact } from "../../core/fact.ts";
import { shownPath } from "../../core/paths.ts";
import { warn } from "../../core/report.ts";
import { excerpt, quoted, shellWord } from "../../core/text.ts";
import { ago, DAY, timestamp } from "../../core/time.ts";
import type { Repository } from "../../git/repository.ts";
import { issuesIn, withoutIssues } from "../../similar/text/issues.ts";
import { wordsOfTitle } from "../../similar/traits.ts";
import { nameFor } from "../../system/digest.ts";
import { type Parsed, readRecords, serialized, timeSchema } from "../../system/records.ts";
import { removeFile, replaceFile } from "../../system/write.ts";
import { type Handover, handoverText, sectionIn } from "../handover/store.ts";
import { type Identity, readLedger } from "../ledger.ts";
import type { Task } from "./record.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    task: z.string(),
    title: z.string(),
    scope: z.array(z.string()),
    checkout: z.string(),
    branch: z.nullable(z.string()),
    failed_at: timeSchema(),
    /** The start of its handover's "Current State". The whole handover is the file beside this one. */
    state: z.string(),
  });
type Attempt = Parsed<typeof schema>;

const KEPT = 90 * DAY;
const MOST_TOLD = 2;
const MOST_SCOPE = 50;

const fileOf = (repo: Repository, task: string, ending: "json" | "md") =>
  boardPath(repo, "attempts", `${nameFor(task)}.${ending}`);

const readAttempts = (repo: Repository) => readRecords(boardPath(repo, "attempts"), schema);

const isOld = ({ failed_at }: Attempt): boolean => Date.now() - Date.parse(failed_at) > KEPT;

function write(repo: Repository, attempt: Omit<Attempt, "state">, handover: Handover): void {
  replaceFile(fileOf(repo, attempt.task, "md"), handoverText(handover));
  const state = excerpt(sectionIn(handover.body, "Current State"), 200);
  replaceFile(fileOf(repo, attempt.task, "json"), serialized({ ...attempt, state }));
}

export function recordAttempt(
  repo: Repository,
  { branch }: Identity,
  { id, title, scope }: { id: string; title: string; scope: string[] },
  handover: Handover,
): void {
  forget(repo, isOld);
  const where = { scope: scope.slice(0, MOST_SCOPE).map(shownPath), checkout: repo.root, branch };
  write(repo, { version: 1, task: id, title, ...where, failed_at: timestamp() }, handover);
}

/** A handover that is written right after the failure is about that. Says whether it was. */
export function addToLastAttempt(repo: Repository, handover: Handover): boolean {
  const ours = readAttempts(repo).records.filter(
    ({ checkout, branch }) => checkout === repo.root && branch === handover.branch,
  );
  const [last] = ours.length > 0 ? readLedger(repo, ({ event }) => !!event?.startsWith("task."), 1).events : [];
  const attempt = ours.find(({ task }) => task === last?.task);
  if (attempt) write(repo, attempt, handover);
  return attempt !== undefined;
}

/** Once the work is done, how it failed before is nobody's news. */
export const forgetAttemptsAt = (repo: Repository, { title }: Task): void =>
  forget(repo, (attempt) => isOld(attempt) || saysTheSame(title, attempt.title));

function forget(repo: Repository, isDone: (attempt: Attempt) => boolean): void {
  for (const { task } of readAttempts(repo).records.filter(isDone)) {
    for (const ending of ["json", "md"] as const) removeFile(fileOf(repo, task, ending));
  }
}

function wordsShared(one: string, other: string) {
  const [ours, theirs] = [one, other].map((text) => new Set(wordsOfTitle(withoutIssues(text)))) as [
    Set<string>,
    Set<string>,
  ];
  return {
    shared: [...ours].filter((word) => theirs.has(word)).length,
    fewer: Math.min(ours.size, theirs.size),
    more: Math.max(ours.size, theirs.size),
  };
}

/** By their issues where both name one, and else by two words in three. */
function saysTheSame(one: string, other: string): boolean {
  const [ours, theirs] = [issuesIn(one), issuesIn(other)];
  if (ours.length > 0 && theirs.length > 0) return ours.some((issue) => theirs.includes(issue));
  const { shared, fewer, more } = wordsShared(one, other);
  return (
    one.toLowerCase() === other.toLowerCase() || (shared >= Math.min(2, more) && shared > 0 && shared * 3 >= fewer * 2)
  );
}

/** In one and the same scope, a word in common is enough, and below a top folder even that is not needed. */
function isRetry(attempt: Attempt, titles: readonly string[], scope: readonly string[]): boolean {
  const isSameScope = scope.length > 0 && scope.map(shownPath).sort().join() === attempt.scope.toSorted().join();
  const isNarrow = scope.every((path) => /[^*]\/[^*]/.test(path));
  return titles.some(
    (title) =>
      saysTheSame(title, attempt.title) || (isSameScope && (isNarrow || wordsShared(title, attempt.title).shared > 0)),
  );
}

/** The latest failed attempts at the work that any of `titles` names. */
export function attemptsAt(repo: Repository, titles: readonly string[], scope: readonly string[] = []): Fact[] {
  const { records, damage } = readAttempts(repo);
  const facts = records
    .filter((attempt) => !isOld(attempt) && isRetry(attempt, titles, scope))
    .sort((one, other) => byText(other.failed_at, one.failed_at))
    .slice(0, MOST_TOLD)
    .map(({ task, title, branch, checkout, failed_at, state }): Fact => {
      const message = `${quoted(title, 60)} was tried ${branch ? `on ${branch}` : `in ${checkout}`} and failed ${ago(failed_at)}; its handover says ${quoted(state, 200)}`;
      const clear = branch
        ? `; if its files are in the way: majordomus accept --holder ${shellWord(branch)} --why failed`
        : "";
      const remedy = `read that handover (cat ${shellWord(fileOf(repo, task, "md"))}), then begin${clear}`;
      return { ...warn("attempt", excerpt(task), message, remedy), keys: [`attempt ${task}`] };
    });
  return [...facts, ...damage];
}
