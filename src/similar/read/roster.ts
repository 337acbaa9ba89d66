// Every effort as far as titles and file names tell, which is cheap enough for thousands.

import { unique } from "../../core/collections.ts";
import { tolerating, warningsOf } from "../../core/problem.ts";
import type { Finding } from "../../core/report.ts";
import { isMidway } from "../../git/checkouts.ts";
import type { Uncommitted } from "../../git/status.ts";
import type { Clone } from "../../holders/clone.ts";
import { mapOnCores } from "../../system/process.ts";
import { type Effort, type FileEdit, isGeneratedByName, type Step } from "../effort.ts";
import { type Traits, traitsOf } from "../traits.ts";
import { readCommitSketches, readRecent, readSketches } from "./sketches.ts";

export interface Listed {
  effort: Effort;
  /** Its step that is no commit, if it has one. */
  loose: Step[];
  /** Its commits that are the base's now. */
  landed: ReadonlySet<string>;
  traits: Traits;
  /** Milliseconds from its last commit to the base's newest; 0 while it has work on disk or an intent. */
  idleFor: number;
}

/** Those of `efforts` that have any work. */
export async function readRoster(clone: Clone, efforts: readonly Effort[], lacks: ReadonlySet<string>) {
  const gaps: Finding[] = [];
  const checkouts = efforts.flatMap(({ checkout }) => checkout ?? []);
  const [ofTips, ofGains, { recent, now }, statuses] = await Promise.all([
    readSketches(clone, unique(efforts.flatMap(({ tips }) => tips))),
    readCommitSketches(
      clone,
      efforts.flatMap(({ gain }) => gain ?? []),
    ),
    readRecent(clone),
    mapOnCores(checkouts, (checkout) =>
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

  const roster = efforts.flatMap((effort): Listed[] => {
    const sketches = (effort.gain ? [ofGains.get(effort.gain)] : effort.tips.map((tip) => ofTips.get(tip))).flatMap(
      (sketch) => sketch ?? [],
    );
    const copied = sketches.flatMap(({ copies }) =>
      copies.flatMap(([commit, copy]) => (lacks.has(copy) ? [] : commit)),
    );
    const uncommitted = (effort.checkout && !isMidway(effort.checkout) && statusOf.get(effort.checkout)) || [];
    const loose = looseStepOf(effort, uncommitted);
    const hasCommits = sketches.reduce((sum, { commits }) => sum + commits, 0) > copied.length;
    const isLive = loose.length > 0 || effort.intents.length > 0;
    // Only the head's branch counts by its name alone: another's may be long merged.
    const isNamedForWork = effort.kind === "head" && effort.branch !== undefined;
    if (!hasCommits && !isLive && !isNamedForWork) return [];

    const traits = traitsOf(effort, loose);
    for (const sketch of hasCommits ? sketches : []) {
      for (const kind of ["issues", "titles", "files", "words"] as const)
        traits[kind] = traits[kind].concat(sketch.traits[kind]);
    }
    const landed = new Set([...sketches.flatMap((sketch) => sketch.landed), ...copied]);
    const idleFor = isLive || !hasCommits ? 0 : now - Math.max(...sketches.map(({ time }) => time));
    return [{ effort, loose, landed, traits, idleFor }];
  });
  return { roster, recent, gaps };
}

const MOST_LOOSE = 300;
/** Until it is committed, a new dotfile is a tool's setting or a secret, and no work. */
const LOCAL_SETTING = /(?:^|\/)\.(?!github\/|gitlab)/;

/** What a checkout has on disk, or a pull request on its forge, as far as file names tell. */
function looseStepOf({ checkout, pullRequest, tips }: Effort, uncommitted: readonly Uncommitted[]): Step[] {
  const unknown = { before: undefined, blob: undefined };
  const onDisk = uncommitted.flatMap(({ path, inHead, onDisk }): FileEdit[] =>
    checkout && (inHead || (onDisk && !LOCAL_SETTING.test(path)))
      ? [{ path, kind: !onDisk ? "deleted" : inHead ? "changed" : "added", root: checkout.root, ...unknown }]
      : [],
  );
  const onForge = (tips.length === 0 ? (pullRequest?.paths ?? []) : []).map(
    (path): FileEdit => ({ path, kind: "changed", ...unknown }),
  );
  const edits = [...onDisk, ...onForge].filter(({ path }) => !isGeneratedByName(path));
  return edits.length > 0
    ? [{ subject: "", body: "", edits: edits.slice(0, MOST_LOOSE), isCut: edits.length > MOST_LOOSE }]
    : [];
}
