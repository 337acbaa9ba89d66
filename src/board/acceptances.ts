import { basename } from "node:path";
import * as z from "zod/mini";
import { nameMatcherOf } from "../core/patterns.ts";
import { branchMarkSchema } from "../git/lineage.ts";
import type { Repository } from "../git/repository.ts";
import { nameFor } from "../system/digest.ts";
import { type Parsed, readRecords, serialized, timeSchema } from "../system/records.ts";
import { replaceFile } from "../system/write.ts";
import { boardPath } from "./folders.ts";

/** Tells a branch, or a detached checkout, from a later one of its name. The base needs none. */
const markSchema = () => z.extend(branchMarkSchema(), { checkout_id: z.optional(z.string()) });
export type Mark = Parsed<typeof markSchema>;

const acceptanceSchema = () =>
  z.object({
    version: z.literal(1),
    holder: z.string(),
    /** The branch (or detached checkout) and path that it is for. Both null: all that the holder has, for everyone. */
    owner: z.nullable(z.string()),
    path: z.nullable(z.string()),
    holder_mark: z.optional(markSchema()),
    owner_mark: z.optional(markSchema()),
    why: z.string(),
    accepted_at: timeSchema(),
  });
export type Acceptance = Parsed<typeof acceptanceSchema>;

const contestSchema = () =>
  z.object({
    version: z.literal(1),
    /** Branches, by name or glob. They need not exist yet. */
    among: z.array(z.string()),
    why: z.string(),
    accepted_at: timeSchema(),
  });
/** Attempts that are meant to compete. */
export type Contest = Parsed<typeof contestSchema>;

export const readAcceptances = (repo: Repository) => readRecords(boardPath(repo, "accepted"), acceptanceSchema);

export const readContests = (repo: Repository) => readRecords(boardPath(repo, "contests"), contestSchema);

/** The start of its file's name. */
export const idOfAcceptance = (file: string): string => basename(file, ".json").slice(0, 8);

/** Gives its id. */
export function recordAcceptance(repo: Repository, acceptance: Acceptance): string {
  const { holder, owner, path, holder_mark, owner_mark } = acceptance;
  // One of the same names may be for branches that have been renamed since.
  const births = [holder_mark, owner_mark].map((mark) => mark?.checkout_id ?? mark?.born ?? "");
  return stored(boardPath(repo, "accepted", `${nameFor(holder, owner ?? "", path ?? "", ...births)}.json`), acceptance);
}

export const recordContest = (repo: Repository, contest: Contest): string =>
  stored(boardPath(repo, "contests", `${nameFor(...contest.among.toSorted())}.json`), contest);

function stored(file: string, record: Acceptance | Contest): string {
  replaceFile(file, serialized(record));
  return idOfAcceptance(file);
}

type Branch = string | null | undefined;

/** Tells the contest that two branches are both in. */
export function contestsIn(repo: Repository) {
  const { records, damage } = readContests(repo);
  const contests = records.map((contest) => ({ contest, has: nameMatcherOf(contest.among) }));
  const between = (one: Branch, other: Branch): Contest | undefined =>
    one && other && one !== other ? contests.find(({ has }) => has(one) && has(other))?.contest : undefined;
  return { between, damage };
}
