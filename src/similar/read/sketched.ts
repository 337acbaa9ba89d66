// Every effort as far as titles and file names tell, which is cheap enough for thousands.

import { availableParallelism } from "node:os";
import { mapConcurrently, unique } from "../../core/collections.ts";
import { tolerating, warningsOf } from "../../core/problem.ts";
import type { Finding } from "../../core/report.ts";
import type { Clone } from "../../holders/clone.ts";
import type { Effort } from "../effort.ts";
import { type Traits, traitsOf } from "../traits.ts";
import { readCommitSketches, readRecent, readSketches } from "./sketches.ts";
import { type Closed, stepsWithoutCommit } from "./steps.ts";

export interface Sketched extends Closed {
  traits: Traits;
  /** Milliseconds from its last commit to the base's newest; 0 while it has work on disk or an intent. */
  idleFor: number;
}

/** Those of `efforts` that have any work. */
export async function sketchEfforts(clone: Clone, efforts: readonly Effort[], lacks: ReadonlySet<string>) {
  const gaps: Finding[] = [];
  const checkouts = efforts.flatMap(({ checkout }) => checkout ?? []);
  const [ofTips, ofGains, { outlines, now }, statuses] = await Promise.all([
    readSketches(clone, unique(efforts.flatMap(({ tips }) => tips))),
    readCommitSketches(
      clone,
      efforts.flatMap(({ gain }) => gain ?? []),
    ),
    readRecent(clone),
    mapConcurrently(checkouts, availableParallelism() + 1, (checkout) =>
      tolerating(
        () => clone.uncommittedIn(checkout),
        (problem) => {
          gaps.push(...warningsOf(problem).map((gap) => ({ ...gap, subject: `${gap.subject} in ${checkout.root}` })));
          return [];
        },
      ),
    ),
  ]);
  const statusOf = new Map(checkouts.map((checkout, index) => [checkout, statuses[index]]));

  const sketched = efforts.flatMap((effort): Sketched[] => {
    const sketches = (effort.gain ? [ofGains.get(effort.gain)] : effort.tips.map((tip) => ofTips.get(tip))).flatMap(
      (sketch) => sketch ?? [],
    );
    const copied = sketches.flatMap(({ copies }) =>
      copies.flatMap(([commit, copy]) => (lacks.has(copy) ? [] : commit)),
    );
    const uncommitted = (effort.checkout && statusOf.get(effort.checkout)) ?? [];
    const loose = stepsWithoutCommit({ effort, uncommitted });
    const hasCommits = sketches.reduce((sum, { commits }) => sum + commits, 0) > copied.length;
    const isLive = loose.length > 0 || effort.intents.length > 0;
    if (!hasCommits && !isLive && !effort.isNamedForWork) return [];

    const traits = traitsOf(effort, loose);
    for (const { outline } of hasCommits ? sketches : []) {
      for (const kind of ["issues", "titles", "files", "words"] as const) traits[kind].push(...outline[kind]);
    }
    const landed = new Set([...sketches.flatMap((sketch) => sketch.landed), ...copied]);
    const idleFor = isLive || !hasCommits ? 0 : now - Math.max(...sketches.map(({ time }) => time));
    return [{ effort, uncommitted, landed, traits, idleFor }];
  });
  return { sketched, recent: outlines, gaps };
}
