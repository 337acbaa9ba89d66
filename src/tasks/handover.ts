import { writingBoard } from "../board/post.ts";
import { LIMITS, requireNote } from "../core/limits.ts";
import { misuse } from "../core/problem.ts";
import { type Finding, ok, type Report, report, warn } from "../core/report.ts";
import { withLineFeeds } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { replaceFile } from "../system/write.ts";
import { deriveHandover } from "./derive.ts";
import { finishTask } from "./finish.ts";
import { type Handover, missingSections, SECTIONS } from "./handover-file.ts";
import { putOnBoard, storeHandover } from "./handover-store.ts";
import { ownTaskIfAny, readTask, requireOwnTask } from "./record.ts";
import { keepSpare, statePath } from "./spare.ts";
import { openState } from "./state.ts";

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
      ? await deriveHandover(repo, identity, task, { since: task?.head ?? request.since, isClosing: Boolean(close) })
      : checked(repo, request.text);
  const { handover, path } = await storeHandover(
    repo,
    identity,
    { task: task?.id ?? null, derived: request.text === undefined, body },
    agent,
  );

  const obstacle = share ? shareHandover(repo, handover) : undefined;
  const isShared = Boolean(share) && !obstacle;
  const reach = isShared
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
