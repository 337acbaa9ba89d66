import { table } from "../../core/columns.ts";
import { requireNote } from "../../core/limits.ts";
import { info, ok, type Report, report } from "../../core/report.ts";
import { excerpt, oneLine } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import { appendEvent, type LedgerEvent, type NewEvent, openState, readLedger } from "../ledger.ts";
import { ownTaskIfAny } from "../task/record.ts";

async function note(repo: Repository, event: Omit<NewEvent, "task">): Promise<Report> {
  const identity = await openState(repo);
  const task = ownTaskIfAny(repo.root)?.id ?? null;
  appendEvent(repo, identity, { ...event, task });
  return report([ok(event.event, task ?? "no task", "noted in this checkout's ledger")], { ...event, task });
}

export const checkpoint = (repo: Repository, text: string): Promise<Report> =>
  note(repo, { event: "checkpoint", text: text.trim() && requireNote("checkpoint", text) });

export const addDecision = (repo: Repository, text: string, why: string): Promise<Report> =>
  note(repo, { event: "decision", text: requireNote("decision", text), why: requireNote("--why", why) });

export const saidIn = ({ text = "", why }: LedgerEvent): string => oneLine(why ? `${text} — ${why}` : text);

const dateOf = ({ at = "" }: LedgerEvent): string => oneLine(at.slice(0, 16).replace("T", " "));

export function listNotedDecisions(repo: Repository): Report {
  const { events, damage } = readLedger(repo, ({ event }) => event === "decision");
  const none = events.length === 0 ? [info("decision", "none", "no decision was noted in this checkout")] : [];
  return {
    ...report([...none, ...damage], { decisions: events }),
    body: table(events.map((event) => [dateOf(event), saidIn(event)])),
  };
}

const MOST_SHOWN = 200;

export interface HistoryRequest {
  task?: string | undefined;
  limit?: number | undefined;
  /** With no limit: every event, and not only the newest. */
  verbose?: boolean;
  /** A program gets every event too, and no table of them. */
  json?: boolean;
}

export function listHistory(repo: Repository, { task, limit, verbose, json }: HistoryRequest): Report {
  const isAsked = (event: LedgerEvent) => task === undefined || event.task === task;
  const { events, total, damage } = readLedger(repo, isAsked, limit ?? (verbose || json ? undefined : MOST_SHOWN));
  const findings = [...damage];
  const where = task === undefined ? "in this checkout" : `for the task ${excerpt(task)}`;
  if (total === 0) findings.push(info("history", "empty", `nothing was recorded ${where}`));
  if (limit === undefined && events.length < total)
    findings.push(info("history", `${total - events.length} earlier`, "--verbose lists them"));
  return { ...report(findings, { events, total }), ...(!json && { body: table(events.map(rowOf)) }) };
}

const rowOf = (event: LedgerEvent): string[] => [
  dateOf(event),
  oneLine(event.event ?? "").slice(0, 24),
  oneLine(event.task ?? "-").slice(0, 24),
  // A line of the older layout has no text of its own.
  event.text === undefined ? oneLine(JSON.stringify(event)) : saidIn(event),
];
