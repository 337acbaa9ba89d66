import { type Caller, overlapWarnings, readBoard, sharedWith } from "../../board/board.ts";
import { postEntry, readPeers, removeEntries, slotOf, writingBoard } from "../../board/entries.ts";
import { exchange } from "../../board/exchange.ts";
import type { Entry } from "../../board/formats.ts";
import { currentAgent } from "../../clients/clients.ts";
import { uniqueBy } from "../../core/collections.ts";
import { plainFinding } from "../../core/fact.ts";
import { requireNote } from "../../core/limits.ts";
import { shownPath } from "../../core/paths.ts";
import { attempt, Problem, tolerating, warningsOf } from "../../core/problem.ts";
import { asWarning, Exit, type Finding, info, lineOf, ok, type Report, report } from "../../core/report.ts";
import { count, listed, quoted } from "../../core/text.ts";
import { timestamp } from "../../core/time.ts";
import { requireCheckout } from "../../git/repository.ts";
import type { Clone } from "../../holders/clone.ts";
import { positionIn } from "../../holders/listing.ts";
import { readerOf } from "../../holders/reader.ts";
import { viewFrom } from "../../holders/view.ts";
import { exchangeFindings } from "../../numbers/lost.ts";
import { checkPaths } from "../../paths/check.ts";
import { warningsFor } from "../../paths/findings.ts";
import { sameWorkWarnings } from "../../similar/similar.ts";
import { attemptsAt } from "../task/attempts.ts";
import { changingTask, ownTaskIfAny, type Task } from "../task/record.ts";
import { shownScope } from "../task/scope.ts";
import { reserveAnnounced } from "./numbers.ts";
import { peerData } from "./peers.ts";

export interface Announcement extends Caller {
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
export async function announce(clone: Clone, request: Announcement) {
  const { repo } = clone;
  requireCheckout(repo);
  const { scope, news = scope, offline = false } = request;
  const intent = requireNote("intent", request.intent);
  const name = request.name === undefined ? null : requireNote("--name", request.name);
  const [reserved, { branch }, inGit] = await Promise.all([
    reserveAnnounced(clone, intent, request.numbers ?? [], offline),
    positionIn(repo, clone.listing),
    claimsInGit(clone, news),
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
  const refusal = await post(clone, entry);
  const exchanged = await exchange(clone, { offline: offline || reserved.isRemoteDown });
  const board = readBoard(clone);
  const others = board.othersThan(entry);
  const { agent, task } = entry;
  // A change of scope brings no new title.
  const sameWork = request.news ? [] : await sameWorkWarnings(clone, { text: intent, caller: { agent, name, task } });
  const overlapping = others.filter((peer) => sharedWith(peer, scope).length > 0);

  const where = scope.length > 0 ? `in ${shownScope(entry)}` : "with no scope";
  const company =
    others.length > 0
      ? `overlaps ${overlapping.length} of ${count(others.length, "peer")}`
      : "nobody else is on the board";
  const posted = ok("board", quoted(intent, 60), `announced ${where}; ${company}`);
  const findings = [
    ...overlapWarnings(overlapping, news),
    ...inGit,
    ...sameWork,
    ...(request.news ? [] : attemptsAt(repo, [intent], scope).map(plainFinding)),
    ...reserved.findings,
    ...(await exchangeFindings(clone, exchanged)),
    ...board.damage,
    refusal ?? posted,
  ];
  const data = { announced: !refusal, entry, overlaps: overlapping.map(peerData), next: reserved.next ?? null };
  return { exit: reserved.exit, findings: uniqueBy(findings, lineOf), data };
}

/** Puts a task on the board. What others have there informs, and never undoes the change to the task. */
export async function announceTask(
  clone: Clone,
  { id, title, scope }: Pick<Task, "id" | "title" | "scope">,
  { agent, offline, news }: Pick<Announcement, "agent" | "offline" | "news">,
  own: Finding[],
): Promise<Report> {
  const { exit, findings, data } = await attempt(() =>
    announce(clone, { intent: title || id, scope, task: id, agent, offline, news }),
  );
  // A board that could not be written, as on a full disk, is more than news.
  if (exit === Exit.unmeasured) throw new Problem(exit, ...findings);
  const heard = findings.filter(({ level, category }) => level !== "OK" || category !== "board").map(asWarning);
  return report([...heard, ...own], { id, title, scope: scope.map(shownPath), overlaps: data.overlaps ?? [] });
}

/** A task's entry follows its record, which another process may have changed or closed meanwhile. */
async function post(clone: Clone, entry: Entry): Promise<Finding | undefined> {
  const writing = (write: () => void) => writingBoard(write, "announced", "majordomus_announce");
  if (!entry.task) return writing(() => postEntry(clone, entry));
  return changingTask(clone.repo, (hold) => {
    const task = ownTaskIfAny(clone.repo.root);
    const refusal = writing(() =>
      task
        ? postEntry(clone, { ...entry, task: task.id, intent: task.title || task.id, scope: task.scope })
        : removeEntries(clone, (other) => slotOf(other) === slotOf(entry)),
    );
    hold.confirm();
    return refusal;
  });
}

function claimsInGit(clone: Clone, patterns: readonly string[]): Promise<Finding[]> {
  return tolerating(async () => {
    if (patterns.length === 0) return [];
    return warningsFor(await checkPaths(await viewFrom(clone), { patterns, withChanges: true }), readerOf(clone));
  }, warningsOf);
}

export async function withdraw(clone: Clone, { name, agent = currentAgent(), offline }: Caller): Promise<Report> {
  const here = readPeers(clone).peers.flatMap(({ entry, file }) =>
    file && entry.checkout === clone.repo.root ? [entry] : [],
  );
  const named = here.filter((entry) => entry.name === (name?.trim() ?? null));
  // A name outlives the process that announced under it, so it is enough where only one entry has it.
  const own = name !== undefined && named.length === 1 ? named : named.filter((entry) => entry.agent === agent);
  // A task that goes on stays announced, unless its entry is all that there is to take back.
  const targets = own.some(({ task }) => !task) ? own.filter(({ task }) => !task) : own;
  const ids = targets.map(slotOf);
  const refusal = writingBoard(
    () => removeEntries(clone, (entry) => ids.includes(slotOf(entry))),
    "withdrawn",
    "majordomus_withdraw",
  );
  const exchanged = await exchange(clone, { offline });
  const names = here.flatMap((entry) => (entry.name ? [quoted(entry.name)] : []));
  const outcome =
    targets.length > 0
      ? targets.map(({ intent }) => ok("board", quoted(intent, 60), "withdrawn"))
      : [
          info(
            "board",
            "no entry",
            "this agent has announced nothing here",
            names.length > 0 ? `add --name, one of ${listed(names)}` : undefined,
          ),
        ];
  return report([...(await exchangeFindings(clone, exchanged)), ...(refusal ? [refusal] : outcome)], {
    withdrawn: refusal ? 0 : targets.length,
  });
}
