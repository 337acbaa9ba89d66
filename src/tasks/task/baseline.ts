import * as z from "zod/mini";
import { unique } from "../../core/collections.ts";
import { type Finding, warn } from "../../core/report.ts";
import { localBranchTips } from "../../git/position.ts";
import type { Repository } from "../../git/repository.ts";
import { readWorkingVersions } from "../../git/submodules.ts";
import type { Clone } from "../../holders/clone.ts";
import { readText } from "../../system/read.ts";
import { type Parsed, parseRecord } from "../../system/records.ts";
import { statePath, storedPath } from "../spare.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    /** Every local branch's commit: whatever they held then is not this task's work. */
    tips: z.array(z.string().check(z.regex(/^[0-9a-f]+$/))),
    /** Each uncommitted file with its blob; null for one that was deleted. */
    dirty: z.array(z.tuple([z.string(), z.nullable(z.string())])),
  });

/** What was already there when a task started. It can be long, so it is kept out of the record that every edit reads. */
export type Baseline = Parsed<typeof schema>;

const nameOf = (id: string): string => `baselines/${encodeURIComponent(id)}.json`;

export const baselineFile = (repo: Repository, id: string): string => statePath(repo, nameOf(id));

export async function takeBaseline(clone: Clone): Promise<Baseline> {
  const { repo, listing } = clone;
  const listed = listing.branches.flatMap(({ remote, commit }) => (remote ? [] : commit));
  const [tips, uncommitted] = await Promise.all([
    listing.failure ? localBranchTips(repo) : listed,
    clone.uncommittedHere(),
  ]);
  const paths = uncommitted.map(({ path }) => path);
  const versions = await readWorkingVersions(repo, paths);
  return { version: 1, tips: unique(tips), dirty: paths.map((path) => [path, versions.get(path)?.id ?? null]) };
}

const BASELINE_LIMIT = 128 * 1024 * 1024;

export function readBaseline(repo: Repository, id: string) {
  const text = readText(storedPath(repo, nameOf(id)), BASELINE_LIMIT);
  const baseline = text === undefined ? undefined : parseRecord(schema, text);
  const message = "is damaged, so files that were dirty before the task count as touched";
  const damage: Finding[] = text !== undefined && !baseline ? [warn("record", baselineFile(repo, id), message)] : [];
  return { tips: baseline?.tips, dirty: baseline?.dirty ?? [], damage };
}
