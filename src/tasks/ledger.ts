import * as z from "zod/mini";
import { keepAlive } from "../board/folders.ts";
import { currentAgent } from "../clients/clients.ts";
import { LIMITS } from "../core/limits.ts";
import { type Finding, warn } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { timestamp } from "../core/time.ts";
import { firstCommitOf, type Position, positionOf } from "../git/position.ts";
import { type Repository, requireCheckout } from "../git/repository.ts";
import { LAYER } from "../layer/layout.ts";
import { nameFor, randomHex } from "../system/digest.ts";
import { appendLine, linesIn } from "../system/lines.ts";
import { keepSpare, LEDGER, restoreState, statePath, storedPath } from "./spare.ts";

/** What every record carries. It is computed from git, and never taken from input. */
export interface Identity extends Position {
  repository_id: string;
  worktree: string;
}

export const identityShape = () => ({
  repository_id: z.string(),
  worktree: z.optional(z.string()),
  branch: z.nullish(z.string()),
  head: z.nullish(z.string()),
});

/** Readies this checkout's state for a write, and says who is writing. */
export async function openState(repo: Repository): Promise<Identity> {
  requireCheckout(repo);
  restoreState(repo);
  const [position, firstCommit] = await Promise.all([positionOf(repo), firstCommitOf(repo)]);
  return { repository_id: firstCommit ?? nameFor(repo.commonDir), worktree: repo.root, ...position };
}

/** "t-20260903193012-a4f1". */
export const newId = (kind: "t" | "s" | "h"): string =>
  `${kind}-${timestamp().replace(/\D/g, "").slice(0, 14)}-${randomHex(2)}`;

type EventName =
  | `task.${"started" | "adopted" | "replaced" | "scope" | "finished"}`
  | "checkpoint"
  | "decision"
  | `question.${"asked" | "resolved"}`
  | "handover"
  | `session.${"started" | "closed"}`;

export interface NewEvent {
  event: EventName;
  task: string | null;
  text: string;
  agent?: string | undefined;
  /** A decision's reason, or a question's answer. */
  why?: string;
}

/** A line of the ledger. Those of the older layout have other keys, which are kept. */
export type LedgerEvent = Partial<Identity & Omit<NewEvent, "event">> & { event?: string; at?: string };

/** Every change of the state ends with its event, so this is also where the spare is kept. */
export function appendEvent(
  repo: Repository,
  identity: Identity,
  { agent = currentAgent(), ...event }: NewEvent,
): void {
  appendLine(statePath(repo, LEDGER), JSON.stringify({ version: 1, at: timestamp(), ...event, agent, ...identity }));
  keepSpare(repo);
  keepAlive(repo);
}

/**
 * The newest `most` of the events that `keep` takes, oldest first, and their `total`. A torn or damaged line is named,
 * and hides no other.
 */
export function readLedger(
  { root }: { root: string },
  keep: (event: LedgerEvent) => boolean = () => true,
  most = Number.POSITIVE_INFINITY,
) {
  const events: LedgerEvent[] = [];
  const damaged: string[] = [];
  let [number, total] = [0, 0];
  for (const line of linesIn(storedPath({ root }, LEDGER), LIMITS.settings)) {
    number++;
    if (line.trim() === "") continue;
    const event = eventIn(line);
    if (!event) damaged.push(String(number));
    if (!event || !keep(event)) continue;
    total++;
    if (events.push(event) > 2 * most) events.splice(0, most);
  }
  return { events: events.slice(-most), total, damage: damaged.length > 0 ? [damageAt(damaged)] : [] };
}

function damageAt(lines: readonly string[]): Finding {
  const which = lines.length > 1 ? `lines ${listed(lines, 5)} are` : `line ${lines[0]} is`;
  return warn(
    "record",
    `${LAYER.ledger}:${lines[0]}`,
    `${which} torn or damaged, and left out`,
    "mend or delete it there",
  );
}

const TEXT_KEYS = ["event", "at", "text", "why", "task", "agent", "worktree"] as const;

function eventIn(line: string): LedgerEvent | undefined {
  try {
    const event = /^\s*\{/.test(line) ? (JSON.parse(line) as LedgerEvent) : undefined;
    return event && TEXT_KEYS.every((key) => typeof (event[key] ?? "") === "string") ? event : undefined;
  } catch {
    return undefined;
  }
}
