// Files that several checkouts are changing: those that would conflict, and then the rest.

import { byText, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import type { Change } from "../holders/work.ts";
import type { Explains } from "./causes.ts";
import { type CheckoutWork, sideOf } from "./checkouts.ts";
import { isEachWithEach } from "./circles.ts";
import { conflictConcerns } from "./conflicts.ts";
import type { Trial } from "./forecast.ts";
import { type Concern, subjectOf } from "./picture.ts";
import { readRenames } from "./renames.ts";

interface MeetingChoice {
  /** Nobody will merge these again. */
  landed: ReadonlySet<CheckoutWork>;
  isExplained?: Explains;
  verbose?: boolean | undefined;
}

interface CheckoutChange {
  work: CheckoutWork;
  change: Change;
}

export async function meetingConcerns(
  clone: Clone,
  everyWork: readonly CheckoutWork[],
  everyTrial: readonly Trial[],
  { landed, isExplained, verbose }: MeetingChoice,
): Promise<Concern[]> {
  const works = everyWork.filter((work) => !landed.has(work));
  const trials = everyTrial.filter(({ one, other }) => !landed.has(one) && !(other && landed.has(other)));
  const shared = await sharedAmong(clone, works);
  const contested = new Set([...shared.keys(), ...trials.flatMap(({ forecast }) => forecast.files)]);
  const renames = await readRenames(clone, works, contested);
  const conflicts = await conflictConcerns(clone, trials, { renames, isExplained, verbose });

  const shown = new Set(
    conflicts.flatMap(({ files }) =>
      files.flatMap(({ sides }) => sides.map(({ holder, path }) => `${holder}\0${path}`)),
    ),
  );
  const trialsOf = groupBy(trials, ({ one }) => one);
  const files = [...shared].flatMap(([path, here]) => {
    const sides = here.map(({ work, change }) => sideOf(work.name, work.checkout, renames.get(change) ?? change));
    const holders = sides.map(({ holder }) => holder);
    if (isExplained?.(holders, path) || sides.every((side) => shown.has(`${side.holder}\0${side.path}`))) return [];
    return { path, sides, holders, outlook: outlookOf(path, here, trialsOf) };
  });
  const alike = groupBy(files, ({ holders, outlook }) => [outlook, ...holders].join("\0"));
  return [...conflicts, ...[...alike.values()].map(sharedConcern)];
}

/** By path, the changes of the checkouts that each change it in their own way. */
async function sharedAmong(clone: Clone, works: readonly CheckoutWork[]): Promise<Map<string, CheckoutChange[]>> {
  const all = works.flatMap((work) => work.changes.map((change): CheckoutChange => ({ work, change })));
  const shared = [...groupBy(all, ({ change }) => change.path).values()].filter((here) => here.length > 1).flat();
  const committed = shared.flatMap(({ change }) => (change.uncommitted ? [] : change.path));
  const { hasLanded } = await clone.landingsAt(unique(committed));
  const edits = shared.filter(({ change }) => change.uncommitted || !hasLanded(change));
  // Stacked branches have each other's versions, and that is one change.
  const versionOf = ({ work, change }: CheckoutChange) => (change.uncommitted ? work : change.blob);
  return new Map(
    [...groupBy(edits, ({ change }) => change.path)]
      .filter(([, here]) => uniqueBy(here, versionOf).length > 1)
      .sort(([one], [other]) => byText(one, other)),
  );
}

const REMEDIES = {
  "not committed, so not forecast": "commit, and look again",
  "some of them conflict": "resolve that conflict first",
  "whether they conflict is not known": "try the merge in a spare worktree",
  "merges cleanly": "land them in any order",
  "the conflict is in another file": "resolve that conflict; this file merges",
};
type Outlook = keyof typeof REMEDIES;

function outlookOf(path: string, edits: readonly CheckoutChange[], trialsOf: Map<CheckoutWork, Trial[]>): Outlook {
  if (edits.some(({ change }) => change.uncommitted)) return "not committed, so not forecast";
  const works = new Set(edits.map(({ work }) => work));
  const among = [...works].flatMap((work) => trialsOf.get(work) ?? []).filter(({ other }) => other && works.has(other));
  const forecasts = among.map(({ forecast }) => forecast);
  if (forecasts.some(({ verdict, files }) => verdict === "conflict" && files.includes(path)))
    return "some of them conflict";
  if (!isEachWithEach(among.length, works.size) || forecasts.some(({ verdict }) => verdict === "unknown"))
    return "whether they conflict is not known";
  return forecasts.every(({ verdict }) => verdict === "clean") ? "merges cleanly" : "the conflict is in another file";
}

function sharedConcern(
  alike: readonly (Concern["files"][number] & { holders: string[]; outlook: Outlook })[],
): Concern {
  const { holders = [], outlook = "whether they conflict is not known" } = alike[0] ?? {};
  return {
    kind: "shared",
    urgent: false,
    subject: subjectOf(alike),
    message: `changed by ${together(holders)}; ${outlook}`,
    remedy: REMEDIES[outlook],
    holders,
    files: alike.map(({ path, sides }) => ({ path, sides })),
  };
}
