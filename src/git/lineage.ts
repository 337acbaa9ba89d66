// Whether a branch is the one that a record was written for. Its name does not say: it can be renamed, and given to
// another. Its reflog goes with it through a rename and ends with it, and its commits outlast both.

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { groupBy, unique } from "../core/collections.ts";
import { DAY } from "../core/time.ts";
import { nameFor, randomHex } from "../system/digest.ts";
import { configValue, readConfig } from "./config.ts";
import type { UnmergedGraph } from "./graph.ts";
import { type Move, readMoves } from "./reflog.ts";
import { resolveCommit } from "./refs.ts";
import { answerOf, asLines, git, linesOf, type Place, tryGit } from "./run.ts";

/** What a record keeps beside a branch's name. */
export interface BranchMark {
  /**
   * Where its reflog began: "created TIME COMMIT", or "logged TIME COMMIT" where the creation is not in it. For a
   * branch that had no reflog: "noted 0 TOKEN", which is also in its section of the configuration.
   */
  born: string | null;
  /** Its last commit, by what a rebase keeps of it. */
  work: string | null;
}

/** What a local branch's reflog says of it. */
export interface Lineage {
  /** Its name, and those that it had before. */
  names: string[];
  born: string | null;
}

export async function readLineages(place: Place, branches: readonly string[]): Promise<Map<string, Lineage>> {
  const moves = await readMoves(
    place,
    branches.map((name) => `refs/heads/${name}`),
  );
  const logs = groupBy(moves, ({ ref }) => ref);
  const lineages = new Map(branches.map((name) => [name, lineageOf(name, logs.get(`refs/heads/${name}`) ?? [])]));
  const undated = [...lineages].filter(([, lineage]) => !createdAt(lineage));
  const config = undated.length > 0 ? await readConfig(place) : new Map();
  for (const [name, lineage] of undated) lineage.born = configValue(config, noteKeyOf(name)) ?? lineage.born;
  return lineages;
}

export const readLineage = async (place: Place, branch: string): Promise<Lineage> =>
  (await readLineages(place, [branch])).get(branch) ?? lineageOf(branch, []);

const noteKeyOf = (branch: string): string => `branch.${branch}.majordomus`;

/** A bare repository starts no reflog. Git renames and deletes a branch's settings with it, so a note there serves. */
async function noteUnlogged(place: Place, lineages: ReadonlyMap<string, Lineage>): Promise<void> {
  const unlogged = [...lineages].filter(([, { born }]) => born === null);
  if (unlogged.length === 0 || (await answerOf(place, ["config", "--type=bool", "core.bare"])) !== "true") return;
  for (const [name, lineage] of unlogged) {
    if (!(await resolveCommit(place, `refs/heads/${name}`))) continue;
    const note = `noted 0 ${randomHex(8)}`;
    // In a sandbox the name has to do.
    if ((await tryGit(place, ["config", "--local", noteKeyOf(name), note])).code === 0) lineage.born = note;
  }
}

function lineageOf(name: string, log: readonly Move[]): Lineage {
  const names = [name];
  for (const { action, time, commit } of log) {
    const former = /^Branch: renamed refs\/heads\/(\S+) to /.exec(action)?.[1];
    if (former) names.push(former);
    // `git switch -C` and `git worktree add -B` start a name afresh, unless they only catch up with its remote copy.
    const isRestart = action.startsWith("branch: Reset to ") && !action.endsWith(`/${names.at(-1)}`);
    if (isRestart || /^(branch: Created |Branch: copied |clone: |fetch.*: storing head$)/.test(action)) {
      return { names, born: `created ${time} ${commit}` };
    }
  }
  // A bare repository logs no creation, and a log that is old has lost it.
  const first = log.at(-1);
  const isFirstOfAll =
    !first || first.action.startsWith("commit (initial)") || first.action.startsWith("Branch: renamed");
  return { names, born: isFirstOfAll ? null : `logged ${first.time} ${first.commit}` };
}

const timeIn = (born: string | null): number => Number(born?.split(" ")[1] ?? 0) * 1000;

/** When the branch was created, in milliseconds; 0 when its log does not say. */
export const createdAt = ({ born }: Lineage): number => (born?.startsWith("created") ? timeIn(born) : 0);

/** Git keeps every entry of a reflog at least this long. */
const LOG_KEPT = 30 * DAY;

/** Whether this is the branch that had `name` and `mark`. Without evidence of a later one, it is. */
export function isLineageOf({ names, born }: Lineage, name: string, mark: BranchMark | undefined): boolean {
  if (!names.includes(name)) return false;
  if (!mark || born === mark.born) return true;
  if (mark.born?.startsWith("noted")) return false;
  const wouldStillBeLogged = mark.born?.startsWith("logged") && Date.now() - timeIn(mark.born) < LOG_KEPT;
  return !born?.startsWith("created") && !wouldStillBeLogged;
}

async function readFingerprints(place: Place, commits: readonly string[]) {
  const args = ["rev-list", "--no-walk", "--no-commit-header", "--format=%H %at %s", "--stdin"];
  const lines = commits.length > 0 ? linesOf(await git(place, args, { input: asLines(commits) })) : [];
  return new Map(
    lines.map((line) => {
      const [id = "", time] = line.split(" ", 2);
      return [id, { work: nameFor(line.slice(id.length)), authoredAt: Number(time) * 1000 }];
    }),
  );
}

/** The `work` of each unmerged commit of each tip: a branch that was made again from its remote copy still has it. */
export async function readWorkOn(
  place: Place,
  graph: UnmergedGraph,
  tips: readonly string[],
): Promise<Map<string, Set<string>>> {
  await graph.cover(tips);
  const prints = await readFingerprints(place, [...graph.commitsOf(tips)]);
  const workOn = (tip: string) => new Set([...graph.commitsOf([tip])].flatMap((id) => prints.get(id)?.work ?? []));
  return new Map(tips.map((tip) => [tip, workOn(tip)]));
}

/** A mark for each branch, by its name without a remote. */
export async function markBranches(
  place: Place,
  tips: ReadonlyMap<string, string | undefined>,
): Promise<Map<string, BranchMark>> {
  const [lineages, prints] = await Promise.all([
    readLineages(place, [...tips.keys()]),
    readFingerprints(place, unique([...tips.values()].flatMap((tip) => tip ?? []))),
  ]);
  await noteUnlogged(place, lineages);
  // Git's times are whole seconds, so a later branch that was begun within this one would get the same mark.
  const times = [
    ...[...lineages.values()].map(({ born }) => timeIn(born)),
    ...[...prints.values()].map(({ authoredAt }) => authoredAt),
  ];
  const wait = Math.max(0, ...times.map((time) => time + 1020 - Date.now()).filter((left) => left <= 1020));
  if (wait > 0) await sleep(wait);
  return new Map(
    [...tips].map(([name, tip]) => [
      name,
      { born: lineages.get(name)?.born ?? null, work: prints.get(tip ?? "")?.work ?? null },
    ]),
  );
}

export const branchMarkSchema = () =>
  z.object({
    born: z._default(z.nullable(z.string()), null),
    work: z._default(z.nullable(z.string()), null),
  });
