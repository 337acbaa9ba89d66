import { basename } from "node:path";
import * as z from "zod/mini";
import { currentAgent, UNNAMED } from "../../clients/clients.ts";
import { byText, unique } from "../../core/collections.ts";
import { table } from "../../core/columns.ts";
import { misuse } from "../../core/problem.ts";
import { info, ok, type Report, report } from "../../core/report.ts";
import { count, excerpt, quoted } from "../../core/text.ts";
import { ago, timestamp } from "../../core/time.ts";
import { ownCommits } from "../../git/own-commits.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import type { Place } from "../../git/run.ts";
import { readUncommitted } from "../../git/status.ts";
import { nameFor } from "../../system/digest.ts";
import { entryAt, readText } from "../../system/read.ts";
import { type Parsed, readRecords, recordFilesIn, serialized, timeSchema } from "../../system/records.ts";
import { createFile, removeFile, replaceFile, touchFile } from "../../system/write.ts";
import { appendEvent, identityShape, newId, openState, readLedger } from "../ledger.ts";
import { saidIn } from "../notes/notes.ts";
import { statePath, storedPath } from "../spare.ts";
import { isRecordOf, ownTaskIfAny } from "../task/record.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    id: z.string().check(z.regex(/^[\w-]+$/)),
    agent: z.string(),
    started_at: timeSchema(),
    /** A digest of the uncommitted files at the start, to tell later whether any changed. */
    uncommitted: z.string(),
    tasks: z.array(z.string()),
    closed_at: z.optional(timeSchema()),
    commits: z.optional(z.array(z.object({ id: z.string(), subject: z.string() }))),
    notes: z.optional(z.array(z.object({ event: z.string(), text: z.string() }))),
    ...identityShape(),
  });

/** One agent's run. */
export type Session = Parsed<typeof schema>;

const MOST_LISTED = 200;
const SESSION_LIMIT = 1024 * 1024;

function sessionsIn(repo: Place, folder: "open" | "closed") {
  const { stored, damage } = readRecords(storedPath(repo, "sessions", folder), schema, SESSION_LIMIT);
  const ours = stored.filter(({ record }) => isRecordOf(repo.root, record));
  return { stored: ours.sort((one, other) => byText(one.record.started_at, other.record.started_at)), damage };
}

/** An open session's file time is its agent's last activity: one that was killed never closes it. */
export function keepSessionAlive(checkout: Place, agent: string): void {
  for (const file of recordFilesIn(statePath(checkout, "sessions", "open")))
    if (readText(file)?.includes(`"agent":${JSON.stringify(agent)}`)) touchFile(file);
}

/** The sessions that are open in a checkout, and have been active within `milliseconds`. */
export const activeSessionsIn = (checkout: Place, milliseconds: number) =>
  sessionsIn(checkout, "open").stored.flatMap(({ record: { id, agent }, modifiedAt: activeAt }) =>
    Date.now() - activeAt < milliseconds ? { id, agent, activeAt } : [],
  );

const uncommittedDigest = async (repo: Repository): Promise<string> =>
  nameFor(
    (await readUncommitted(repo)).map(({ path }) => `${path} ${entryAt(absolutePath(repo, path))?.mtimeMs}`).join(),
  );

/** An agent that its client names has one session, however often it resumes. Each unnamed start opens another. */
export async function startSession(repo: Repository, agent = currentAgent()): Promise<Report> {
  const identity = await openState(repo);
  const task = ownTaskIfAny(repo.root)?.id ?? null;
  const session: Session = {
    version: 1,
    id: newId("s"),
    agent,
    started_at: timestamp(),
    uncommitted: await uncommittedDigest(repo),
    tasks: task ? [task] : [],
    ...identity,
  };
  // One that was opened before this checkout was moved has another file name.
  const resumed =
    agent === UNNAMED ? undefined : sessionsIn(repo, "open").stored.find(({ record }) => record.agent === agent);
  const file =
    resumed?.file ??
    statePath(repo, "sessions", "open", `${nameFor(repo.root, agent === UNNAMED ? session.id : agent)}.json`);
  if (!createFile(file, serialized(session))) {
    const id = sessionsIn(repo, "open").stored.find((open) => open.file === file)?.record.id ?? null;
    return report([info("session", id ?? file, "is already open for this agent")], { id });
  }
  appendEvent(repo, identity, { event: "session.started", task, text: session.id, agent });
  return report([ok("session", session.id, "is open")], { id: session.id });
}

/** Closes the session `id`, or else this agent's newest. */
export async function closeSession(
  repo: Repository,
  { id, agent = currentAgent() }: { id?: string | undefined; agent?: string | undefined },
) {
  const { stored, damage } = sessionsIn(repo, "open");
  const open = stored.findLast(({ record }) => (id ? record.id === id : record.agent === agent));
  if (!open && id) throw misuse(excerpt(id), "is no open session in this checkout", "majordomus session list");
  if (!open)
    return report([info("session", "none", "this agent has no open session here"), ...damage], {
      session: null,
      worked: false,
    });

  const { record, file } = open;
  const identity = await openState(repo);
  const isOfSession = (by = UNNAMED) => by === record.agent || by === UNNAMED || record.agent === UNNAMED;
  const ledger = readLedger(
    repo,
    ({ at = "", agent: by, event }) => at >= record.started_at && isOfSession(by) && !event?.startsWith("session."),
  );
  const stretch = {
    branch: identity.branch,
    startedOn: record.branch ?? null,
    known: record.head ? [record.head] : [],
  };
  const commits = identity.head ? (await ownCommits(repo, stretch)).own.slice(0, MOST_LISTED) : [];
  const tasks = unique([...record.tasks, ...ledger.events.flatMap(({ task }) => task ?? [])]).slice(-MOST_LISTED);
  const notes = ledger.events
    .slice(-MOST_LISTED)
    .map((event) => ({ event: event.event ?? "", text: excerpt(saidIn(event), 300) }));
  const session = {
    ...record,
    closed_at: timestamp(),
    tasks,
    commits: commits.map(({ id, subject }) => ({ id, subject: excerpt(subject) })),
    notes,
  };
  replaceFile(statePath(repo, "sessions", "closed", `${record.id}.json`), serialized(session));
  removeFile(statePath(repo, "sessions", "open", basename(file)));
  appendEvent(repo, identity, { event: "session.closed", task: null, text: record.id, agent: record.agent });

  const worked = commits.length + notes.length > 0 || record.uncommitted !== (await uncommittedDigest(repo));
  const rows = [
    ...tasks.map((task) => ["task", task]),
    ...commits.map((commit) => ["commit", `${commit.id.slice(0, 8)} ${quoted(commit.subject)}`]),
    ...notes.map(({ event, text }) => [event, text]),
  ];
  const summary = `closed with ${count(tasks.length, "task")}, ${count(commits.length, "commit")} and ${count(notes.length, "note")}`;
  return {
    ...report([...damage, ...ledger.damage, ok("session", record.id, summary)], { session, worked }),
    body: table(rows),
  };
}

export function listSessions(repo: Repository): Report {
  const [closed, open] = [sessionsIn(repo, "closed"), sessionsIn(repo, "open")];
  const sessions = [...closed.stored, ...open.stored].map(({ record }) => record);
  const rows = sessions.map(({ id, agent, started_at, closed_at }) => [
    id,
    closed_at ? "closed" : "open",
    `started ${ago(started_at)}`,
    excerpt(agent, 40),
  ]);
  const none = sessions.length === 0 ? [info("session", "none", "no session was opened in this checkout")] : [];
  return { ...report([...none, ...closed.damage, ...open.damage], { sessions }), body: table(rows) };
}
