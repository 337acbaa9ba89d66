import { readPeers } from "../board/entries.ts";
import type { Entry } from "../board/formats.ts";
import { isOneWorker, overlapWarnings, sharedWith } from "../board/overlaps.ts";
import { postEntry, removeEntries, slotOf, writingBoard } from "../board/post.ts";
import { exchange } from "../board/sync.ts";
import { currentAgent } from "../clients/clients.ts";
import { contestPatterns } from "../collisions/contest.ts";
import { fieldOf } from "../collisions/field.ts";
import { findingsOfContest } from "../collisions/findings.ts";
import { uniqueBy } from "../core/collections.ts";
import { requireNote } from "../core/limits.ts";
import { lineOf } from "../core/lines.ts";
import { shownPath } from "../core/paths.ts";
import { attempt } from "../core/problem.ts";
import { asWarning, type Finding, ok, type Report, report } from "../core/report.ts";
import { count, quoted } from "../core/text.ts";
import { timestamp } from "../core/time.ts";
import { positionOf } from "../git/position.ts";
import { requireCheckout } from "../git/repository.ts";
import { gapsIn } from "../holders/gaps.ts";
import { takeStandpoint } from "../holders/standpoint.ts";
import type { Project } from "../project/project.ts";
import { reserveAnnounced } from "./announced-numbers.ts";
import { peerData } from "./peers.ts";
import { ownTaskIfAny, type Task } from "./record.ts";
import { shownScope } from "./scope.ts";
import type { Speaker } from "./speaker.ts";
import { changingTask } from "./store.ts";

export interface Announcement extends Speaker {
  intent: string;
  /** Repository paths and globs. */
  scope: readonly string[];
  /** As typed: "adr:61". */
  numbers?: readonly string[] | undefined;
  task?: string;
  /** The part of the scope to report on, when the rest has been reported before. */
  news?: readonly string[] | undefined;
}

/** Records an intent, and answers with who else is there. Only a number that is taken changes the exit code. */
export async function announce(project: Project, request: Announcement) {
  const { repo } = project;
  requireCheckout(repo);
  const { scope, news = scope, offline = false } = request;
  const intent = requireNote("intent", request.intent);
  const name = request.name === undefined ? null : requireNote("--name", request.name);
  const [reserved, { branch }, inGit] = await Promise.all([
    reserveAnnounced(project, intent, request.numbers ?? [], offline),
    positionOf(repo),
    heldInGit(project, news),
  ]);
  const entry: Entry = {
    version: 1,
    checkout: repo.root,
    branch,
    agent: request.agent ?? currentAgent(),
    name,
    task: request.task ?? null,
    intent,
    scope: [...scope],
    numbers: reserved.numbers,
    announced_at: timestamp(),
  };
  // Written before the others are read, so that of two simultaneous announcements at least one sees the other.
  const refusal = await post(project, entry);
  const exchanged = await exchange(project, { offline: offline || reserved.isRemoteDown });
  const { peers, damage } = readPeers(project);
  const others = peers.filter(
    (peer) => !peer.file || (slotOf(peer.entry) !== slotOf(entry) && !isOneWorker(peer.entry, entry)),
  );
  const overlapping = others.filter((peer) => sharedWith(peer, scope).length > 0);

  const where = scope.length > 0 ? `in ${shownScope(entry)}` : "with no scope";
  const live = others.filter(({ isLapsed }) => !isLapsed).length;
  const company = live > 0 ? `overlaps ${overlapping.length} of ${count(live, "peer")}` : "nobody else is on the board";
  const posted = ok("board", quoted(intent, 60), `announced ${where}; ${company}`);
  const findings = [
    ...overlapWarnings(overlapping, news),
    ...inGit,
    ...reserved.findings,
    ...exchanged.findings,
    ...damage,
    refusal ?? posted,
  ];
  const data = { announced: !refusal, entry, overlaps: overlapping.map(peerData), next: reserved.next ?? null };
  return { exit: reserved.exit, findings: uniqueBy(findings, lineOf), data };
}

/** Puts a task on the board. What others have there informs, and never undoes the change to the task. */
export async function announceTask(
  project: Project,
  { id, title, scope }: Pick<Task, "id" | "title" | "scope">,
  { agent, offline, news }: Pick<Announcement, "agent" | "offline" | "news">,
  own: Finding[],
): Promise<Report> {
  const { findings, data } = await attempt(() =>
    announce(project, { intent: title || id, scope, task: id, agent, offline, news }),
  );
  const heard = findings.filter(({ level, category }) => level !== "OK" || category !== "board").map(asWarning);
  return report([...heard, ...own], { id, title, scope: scope.map(shownPath), overlaps: data.overlaps ?? [] });
}

/** A task's entry follows its record, which another process may have changed or closed meanwhile. */
async function post(project: Project, entry: Entry): Promise<Finding | undefined> {
  const writing = (write: () => void) => writingBoard(write, "announced", "majordomus_announce");
  if (!entry.task) return writing(() => postEntry(project, entry));
  return changingTask(project.repo, (hold) => {
    const task = ownTaskIfAny(project.repo.root);
    const refusal = writing(() =>
      task
        ? postEntry(project, { ...entry, task: task.id, intent: task.title || task.id, scope: task.scope })
        : removeEntries(project, (other) => slotOf(other) === slotOf(entry)),
    );
    hold.confirm();
    return refusal;
  });
}

async function heldInGit(project: Project, scope: readonly string[]): Promise<Finding[]> {
  if (scope.length === 0) return [];
  const { findings } = await attempt(async () => {
    const standpoint = await takeStandpoint(project);
    const contest = await contestPatterns(standpoint, fieldOf(standpoint, standpoint.holders), scope, true);
    return report([...(await findingsOfContest(standpoint, contest)).findings, ...gapsIn(standpoint.clone)], {});
  });
  return findings.map(asWarning);
}
