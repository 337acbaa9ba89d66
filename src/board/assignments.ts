// The issues that an agent was prompted with: all that is kept of a prompt. They stay on this machine.

import * as z from "zod/mini";
import { unique } from "../core/collections.ts";
import { DAY } from "../core/time.ts";
import { branchInHeadFile } from "../git/checkouts.ts";
import { type CheckoutLocation, gitDirOf } from "../git/whereabouts.ts";
import type { Project } from "../project/project.ts";
import { quickNameFor } from "../system/digest.ts";
import { readText } from "../system/read.ts";
import { type Parsed, parseRecord, readRecords, serialized } from "../system/records.ts";
import { removeFile, removeOlderThan, replaceFile } from "../system/write.ts";
import { recencyIn } from "./entries.ts";
import { boardPath } from "./folders.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    agent: z.string(),
    checkout: z.string(),
    issues: z.array(z.string()),
    /** The branch that it has written on since. Once the checkout has left that, the work there is another. */
    written_on: z.optional(z.string()),
  });

type Stored = Parsed<typeof schema>;

export interface Assignment extends Pick<Stored, "agent" | "checkout" | "issues"> {
  branch: string | null;
  /** The agent's last activity, which is the file's time. */
  activeAt: number;
}

/** A long session moves on from issue to issue. */
const MOST_ISSUES = 3;

export const assignmentFile = (checkout: CheckoutLocation, agent: string): string =>
  boardPath(checkout, "assignments", `${quickNameFor(agent)}.json`);

function storedFor(checkout: CheckoutLocation, agent: string): Stored | undefined {
  const text = readText(assignmentFile(checkout, agent));
  const record = text === undefined ? undefined : parseRecord(schema, text);
  return record && placeOf(record) ? record : undefined;
}

/** Undefined once the checkout is gone, or has gone on to other work. */
function placeOf({ checkout, written_on }: Stored): { branch: string | null } | undefined {
  const gitDir = gitDirOf(checkout);
  const branch = gitDir && branchInHeadFile(gitDir);
  return gitDir && (!written_on || !branch || branch === written_on) ? { branch: branch ?? null } : undefined;
}

const store = (checkout: CheckoutLocation, record: Stored): void =>
  replaceFile(assignmentFile(checkout, record.agent), serialized(record), { fsync: false });

export function assign(checkout: CheckoutLocation, agent: string, issues: readonly string[]): void {
  if (issues.length === 0) return;
  const earlier = storedFor(checkout, agent);
  const latest = unique([...issues, ...(earlier?.issues ?? [])]).slice(0, MOST_ISSUES);
  store(checkout, { version: 1, agent, checkout: checkout.root, ...earlier, issues: latest });
}

export const isAssigned = (checkout: CheckoutLocation, agent: string): boolean => !!storedFor(checkout, agent);

/** Notes where the agent is writing. `branch` is undefined on the base, from which it may yet take its work to another. */
export function placeAssignment(checkout: CheckoutLocation, agent: string, branch: string | undefined): void {
  const record = storedFor(checkout, agent);
  if (record && (record.checkout !== checkout.root || record.written_on !== branch))
    store(checkout, { ...record, checkout: checkout.root, written_on: branch });
}

export const dropAssignment = (checkout: CheckoutLocation, agent: string): void =>
  removeFile(assignmentFile(checkout, agent));

/** Those of the agents that are at work, or were until recently. */
export function readAssignments(project: Project): Assignment[] {
  return readRecords(boardPath(project.repo, "assignments"), schema).stored.flatMap(({ record, modifiedAt }) => {
    const { agent, checkout, issues } = record;
    const place = Date.now() - modifiedAt < recencyIn(project) && placeOf(record);
    return place ? { agent, checkout, issues, ...place, activeAt: modifiedAt } : [];
  });
}

export const removeOldAssignments = (checkout: CheckoutLocation): void =>
  removeOlderThan(DAY, boardPath(checkout, "assignments"));
