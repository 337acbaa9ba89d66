// What subjects and file names say of each branch. One `git log` gives that for all, and it is cached by commit.

import { unique } from "../../core/collections.ts";
import { progress } from "../../core/progress.ts";
import { type LoggedCommit, listCommits, readCommits } from "../../git/commits.ts";
import type { Clone } from "../../holders/clone.ts";
import { isGeneratedByName, partsOfMessage, type Step, withoutSilent } from "../effort.ts";
import { issuesClosedBy } from "../text/issues.ts";
import { type Traits, traitsOf } from "../traits.ts";
import { type Landed, readLanded, traceOf } from "./landed.ts";

/** Of a branch, newest first. */
export const MOST_COMMITS = 50;
const MOST_TERMS = 48;
const RECENT_COMMITS = 200;

export type SketchTraits = Pick<Traits, "issues" | "titles" | "files" | "words">;

export interface Sketch extends Landed {
  traits: SketchTraits;
  /** How many commits it stands for. */
  commits: number;
  /** Of its tip, in milliseconds. */
  time: number;
}

export const stepOf = ({ id, authoredAt, message, changes, hasMoreChanges }: LoggedCommit): Step => ({
  isCut: hasMoreChanges,
  commit: { id, authoredAt },
  ...partsOfMessage(message),
  edits: changes.map((change) => (change.isSubmodule ? { ...change, before: undefined, blob: undefined } : change)),
});

export function traitsOfCommit(commit: LoggedCommit): SketchTraits {
  const [step] = withoutSilent(stepOf(commit), ({ path }) => isGeneratedByName(path));
  const steps = step ? [{ ...step, body: "", edits: step.edits.slice(0, MOST_TERMS) }] : [];
  const { issues, titles, files, words } = traitsOf({ intents: [], scope: [] }, steps);
  return { issues: [...issues, ...issuesClosedBy(step?.body ?? "")], titles, files, words };
}

function joined(all: readonly SketchTraits[]): SketchTraits {
  const first = (kind: keyof SketchTraits) => {
    const terms = new Set<string>();
    for (const traits of all) for (const term of traits[kind]) if (terms.size < MOST_TERMS) terms.add(term);
    return [...terms];
  };
  return { issues: first("issues"), titles: first("titles"), files: first("files"), words: first("words") };
}

export const sketchTable = (clone: Clone) => clone.cachedByBase<Sketch>("sketches");

/** Of each tip's unmerged commits, but for those that have landed. */
export function readSketches(clone: Clone, tips: readonly string[]): Promise<ReadonlyMap<string, Sketch>> {
  return sketchTable(clone).rememberAll(tips, async (missing) => {
    progress("reading what each branch says");
    const graph = await clone.graph(missing);
    const histories = missing.map((tip) => graph.latestOf([tip], MOST_COMMITS));
    const paths = new Map<string, string>();
    const commits = await readCommits(clone.repo, unique(histories.flat()), (commit) => ({
      ...traceOf(commit, paths),
      traits: traitsOfCommit(commit),
    }));
    const landedIn = await readLanded(clone, commits);
    return missing.map((tip, index) => {
      const history = (histories[index] ?? []).flatMap((id) => commits.get(id) ?? []);
      const { landed, copies } = landedIn(history);
      const own = history.filter(({ id }) => !landed.includes(id));
      const traits = joined(own.map((commit) => commit.traits));
      return [tip, { traits, commits: own.length, time: graph.timeOf(tip) ?? 0, landed, copies }];
    });
  });
}

/** Of single commits of the base. */
export const readCommitSketches = (clone: Clone, ids: readonly string[]): Promise<ReadonlyMap<string, Sketch>> =>
  clone.cached<Sketch>("commit-sketches").rememberAll(ids, (missing) =>
    readCommits(clone.repo, missing, (commit) => ({
      traits: joined([traitsOfCommit(commit)]),
      commits: 1,
      time: commit.committedAt,
      landed: [],
      copies: [],
    })),
  );

/** What the base's latest commits say, and when the newest was made. Every age is measured from that. */
export async function readRecent(clone: Clone): Promise<{ recent: SketchTraits[]; now: number }> {
  const commits = await listCommits(clone.repo, [clone.base.commit], [`--max-count=${RECENT_COMMITS}`]);
  // The first commit of a repository has all of its files, and tells nothing of what changes often.
  const ids = commits.flatMap(({ id, parents }) => (parents.length === 1 ? id : []));
  const sketches = await readCommitSketches(clone, ids);
  return { recent: ids.flatMap((id) => sketches.get(id)?.traits ?? []), now: commits[0]?.time ?? 0 };
}
