import { resolve } from "node:path";
import { writingBoard } from "../../board/entries.ts";
import { LIMITS, requireNote } from "../../core/limits.ts";
import { ifPossible, misuse, refused, unmeasured } from "../../core/problem.ts";
import { type Finding, ok, type Report, report, warn } from "../../core/report.ts";
import { shellWord, withLineFeeds } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import type { Clone } from "../../holders/clone.ts";
import { readText } from "../../system/read.ts";
import { createFile, replaceFile } from "../../system/write.ts";
import { openState } from "../ledger.ts";
import { keepSpare, statePath } from "../spare.ts";
import { addToLastAttempt } from "../task/attempts.ts";
import { finishTask } from "../task/finish.ts";
import { ownTaskIfAny, readTask, requireOwnTask } from "../task/record.ts";
import { deriveHandover } from "./derive.ts";
import { findHandover, NO_HANDOVER } from "./find.ts";
import {
  type Handover,
  handoverText,
  missingSections,
  putOnBoard,
  readHandoverFile,
  SECTIONS,
  storeHandover,
} from "./store.ts";

export interface HandoverRequest {
  /** Undefined derives it from the records. */
  text: string | undefined;
  /** For a derived one with no task: the commit that the work started from. */
  since?: string | undefined;
  share?: boolean | undefined;
  /** Also ends the active task, as partial. */
  close?: boolean | undefined;
  agent?: string | undefined;
}

export async function writeHandover(clone: Clone, request: HandoverRequest): Promise<Report> {
  const { repo } = clone;
  const { share, close, agent } = request;
  const task = close && readTask(repo.root).state !== "none" ? requireOwnTask(repo.root) : ownTaskIfAny(repo.root);
  const identity = await openState(repo);
  const body =
    request.text === undefined
      ? await deriveHandover(repo, identity, task, {
          since: task?.head ?? request.since,
          closedAs: close ? "partial" : undefined,
        })
      : checked(repo, request.text);
  const { handover, path } = await storeHandover(
    repo,
    identity,
    { task: task?.id ?? null, derived: request.text === undefined, body },
    agent,
  );

  const obstacle = share ? shareHandover(repo, handover) : undefined;
  const isShared = Boolean(share) && !obstacle;
  const isOfAttempt = !task && !handover.derived && ifPossible(() => addToLastAttempt(repo, handover));
  const reach = isOfAttempt
    ? "goes with the task that failed here, to whoever retries it in this clone"
    : isShared
      ? `is on the board for ${identity.branch}, where it outlives this checkout`
      : "stays in this checkout; --share leaves one on the board, and --export FILE carries it to another machine";
  const closed = close && task ? (await finishTask(clone, { outcome: "partial", agent })).findings : [];
  return report([...(obstacle ? [obstacle] : []), ok("handover", handover.id, reach), ...closed], {
    id: handover.id,
    path,
    shared: isShared,
    closed: closed.length > 0,
  });
}

/** Says why, when it could not be shared. */
export function shareHandover(repo: Repository, handover: Handover): Finding | undefined {
  const { id, branch } = handover;
  if (!branch) return warn("handover", id, "was not shared: a detached head has no branch", "git switch -c NAME");
  return writingBoard(() => putOnBoard(repo, branch, handover), "shared", "majordomus_handover");
}

/** Text from a pipe cannot be typed again, so one that is refused is kept. */
function checked(repo: Repository, text: string): string {
  const body = text.trim() && withLineFeeds(requireNote("handover", text, LIMITS.handover));
  const missing = missingSections(body);
  if (missing.length === 0) return body;
  const draft = statePath(repo, "handover-draft.md");
  if (body) replaceFile(draft, `${body}\n`);
  keepSpare(repo);
  const remedy = `write "# ${SECTIONS.join('", "# ')}", each with some text, or use --derive${body ? `; your text is kept in ${draft}` : ""}`;
  throw misuse("handover", `has nothing under ${missing.join(", ")}`, remedy);
}

export async function exportHandover(clone: Clone, typed: string): Promise<Report> {
  const { repo } = clone;
  const { found, damage } = await findHandover(clone);
  if (!found) throw unmeasured("handover", "none", NO_HANDOVER, "write one first: majordomus handover --derive");
  const [path, text] = [resolve(repo.cwd, typed), handoverText(found.handover)];
  if (!createFile(path, text) && readText(path) !== text)
    throw refused("handover", path, "already exists", "name a new file, or remove that one");
  return report(
    [
      ...damage,
      ok("handover", path, `written; on the other machine: majordomus handover --import ${shellWord(typed)}`),
    ],
    { path },
  );
}

export async function importHandover(repo: Repository, typed: string): Promise<Report> {
  const source = readHandoverFile(resolve(repo.cwd, typed));
  if (!source) throw misuse(typed, "is no file", "name a file from majordomus handover --export");
  const identity = await openState(repo);
  const { created_at, head } = source.original ?? source;
  const { handover, path } = await storeHandover(repo, identity, {
    task: null,
    derived: source.derived,
    body: requireNote("handover", source.body, LIMITS.handover),
    original: { created_at, head },
  });
  const strange =
    (source.repository_id ?? identity.repository_id) === identity.repository_id
      ? []
      : [warn("handover", typed, "was written in a repository with another history")];
  const done = ok(
    "handover",
    handover.id,
    `imported for ${identity.branch ?? "this checkout"}; majordomus handover --resolve shows it`,
  );
  return report([...strange, done], { id: handover.id, path });
}
