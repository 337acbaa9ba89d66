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
  z.object({ version: z.literal(1), agent: z.string(), checkout: z.string(), issues: z.array(z.string()) });

type Stored = Parsed<typeof schema>;

export interface Assignment extends Omit<Stored, "version"> {
  branch: string | null;
  /** The agent's last activity, which is the file's time. */
  activeAt: number;
}

/** A long session moves on from issue to issue. */
const MOST_ISSUES = 3;

export const assignmentFile = (checkout: CheckoutLocation, agent: string): string =>
  boardPath(checkout, "assignments", `${quickNameFor(agent)}.json`);

/** Adds `issues` to the agent's, and notes that it works on them in `checkout`. */
export function assign(checkout: CheckoutLocation, agent: string, issues: readonly string[] = []): void {
  const file = assignmentFile(checkout, agent);
  const text = readText(file);
  const earlier = text === undefined ? undefined : parseRecord(schema, text);
  if (issues.length === 0 && (!earlier || earlier.checkout === checkout.root)) return;
  const latest = unique([...issues, ...(earlier?.issues ?? [])]).slice(0, MOST_ISSUES);
  const record: Stored = { version: 1, agent, checkout: checkout.root, issues: latest };
  replaceFile(file, serialized(record), { fsync: false });
}

export const dropAssignment = (checkout: CheckoutLocation, agent: string): void =>
  removeFile(assignmentFile(checkout, agent));

/** Those of the agents that are at work, or were until recently. */
export function readAssignments(project: Project): Assignment[] {
  return readRecords(boardPath(project.repo, "assignments"), schema).stored.flatMap(({ record, modifiedAt }) => {
    const { version: _, ...rest } = record;
    const gitDir = Date.now() - modifiedAt < recencyIn(project) && gitDirOf(record.checkout);
    return gitDir ? { ...rest, branch: branchInHeadFile(gitDir) ?? null, activeAt: modifiedAt } : [];
  });
}

export const removeOldAssignments = (checkout: CheckoutLocation): void =>
  removeOlderThan(DAY, boardPath(checkout, "assignments"));
