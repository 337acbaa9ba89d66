// Opens the efforts on the shortlist: their messages, and the text of their edits, within limits that it names.

import { unique } from "../../core/collections.ts";
import { nameOf } from "../../core/paths.ts";
import { progress } from "../../core/progress.ts";
import { generatedAmong } from "../../git/attributes.ts";
import { blobsAt } from "../../git/changes.ts";
import { readCommits } from "../../git/commits.ts";
import type { Uncommitted } from "../../git/status.ts";
import type { Clone } from "../../holders/clone.ts";
import type { Filter } from "../../holders/filter.ts";
import { type Edit, type Effort, isGeneratedByName, type Step, withoutSilent } from "../effort.ts";
import { type Reading, readPatches, type Unread } from "./patches.ts";
import { MOST_COMMITS, stepOf } from "./sketches.ts";

export const MOST_EDITS = 60;
const MOST_UNCOMMITTED = 300;
/** A commit that only lays out this many files is a formatter's. */
const REFORMAT = 3;

export type Omission = Unread | "older commits" | "further files";

export interface Closed {
  effort: Effort;
  uncommitted: readonly Uncommitted[];
  /** Its commits that are the base's now. */
  landed: ReadonlySet<string>;
}

export interface Opened {
  /** Newest first. */
  steps: Step[];
  /** Whether it had steps, and each of them has landed or says nothing. */
  isSpent: boolean;
  omissions: Set<Omission>;
}

/** What a checkout has on disk, or a pull request on its forge, as far as file names tell. */
export function stepsWithoutCommit({ effort, uncommitted }: Omit<Closed, "landed">): Step[] {
  const { checkout, pullRequest, tips } = effort;
  const unknown = { before: undefined, blob: undefined };
  const edits: Edit[] = checkout
    ? uncommitted
        .filter(({ path, inHead, onDisk }) => (inHead || onDisk) && !isGeneratedByName(path))
        .map(({ path, inHead, onDisk }) => ({
          path,
          kind: !onDisk ? "deleted" : inHead ? "changed" : "added",
          root: checkout.root,
          ...unknown,
        }))
    : (tips.length === 0 ? (pullRequest?.paths ?? []) : []).map((path) => ({ path, kind: "changed", ...unknown }));
  return edits.length > 0 ? [{ subject: "", body: "", edits: edits.slice(0, MOST_UNCOMMITTED) }] : [];
}

/** The files that `wanted` names are read first. */
export async function openEfforts(
  clone: Clone,
  closed: readonly Closed[],
  wanted: ReadonlySet<string>,
  { isIgnored, attributesFrom }: Filter,
): Promise<Opened[]> {
  const { repo, base } = clone;
  progress("reading the nearest changes");
  const graph = await clone.graph(closed.flatMap(({ effort }) => effort.tips));
  const histories = closed.map(({ effort: { gain, tips } }) =>
    gain ? [gain] : graph.latestOf(tips, MOST_COMMITS + 1),
  );
  const idsOf = ({ landed }: Closed, index: number) =>
    (histories[index] ?? []).slice(0, MOST_COMMITS).filter((id) => !landed.has(id));
  const loose = closed.map(stepsWithoutCommit);
  const changed = loose.flat().flatMap(({ edits }) => edits.filter(({ root, kind }) => root && kind !== "added"));
  const [commits, blobAt] = await Promise.all([
    readCommits(repo, unique(closed.flatMap(idsOf)), (commit) => commit),
    blobsAt(
      repo,
      closed.flatMap(({ effort }, index) => (loose[index]?.length && effort.checkout?.commit) || []),
      new Set(changed.map(({ path }) => path)),
    ),
  ]);

  const all = closed.map((each, index) => {
    const logged = idsOf(each, index).flatMap((id) => commits.get(id) ?? []);
    const withBefore = (edit: Edit) => ({ ...edit, before: blobAt(each.effort.checkout?.commit, edit.path) });
    const steps = [
      ...(loose[index] ?? []).map((step) => ({ ...step, edits: step.edits.map(withBefore) })),
      ...logged.map(stepOf),
    ];
    const omissions = new Set<Omission>();
    if ((histories[index]?.length ?? 0) > MOST_COMMITS) omissions.add("older commits");
    if (logged.some(({ hasMoreChanges }) => hasMoreChanges)) omissions.add("further files");
    return { steps: steps.map(withRenames), omissions, hadSteps: steps.length > 0 || each.landed.size > 0 };
  });
  const paths = unique(all.flatMap(({ steps }) => steps.flatMap(({ edits }) => edits.map(({ path }) => path))));
  const generated = await generatedAmong(repo, paths, attributesFrom ?? (repo.hasCheckout ? undefined : base.commit));
  const isSilent = ({ path }: Edit) => generated.has(path) || isGeneratedByName(path) || isIgnored(path);

  const chosen = all.map(({ steps, omissions }) => {
    const readable = steps
      .flatMap(({ edits }) => edits)
      .filter((edit) => !isSilent(edit) && (edit.root || edit.before !== edit.blob));
    if (readable.length > MOST_EDITS) omissions.add("further files");
    return readable
      .sort((one, other) => Number(wanted.has(other.path)) - Number(wanted.has(one.path)))
      .slice(0, MOST_EDITS);
  });
  const readings = await readPatches(clone, chosen.flat());
  return all.map(({ steps, omissions, hadSteps }, index) => {
    for (const reading of chosen[index]?.map((edit) => readings.get(edit)) ?? []) {
      if (typeof reading === "string" && reading !== "generated") omissions.add(reading);
    }
    const telling = steps
      .flatMap((step) => withoutSilent(step, isSilent))
      .flatMap((step) => withPatches(step, readings));
    return { steps: telling, isSpent: hadSteps && telling.length === 0, omissions };
  });
}

/** A file that was moved is read as an edit of its old self, and not as all new. */
function withRenames(step: Step): Step {
  const deleted = step.edits.filter(({ kind }) => kind === "deleted");
  if (deleted.length === 0) return step;
  const sources = new Map(
    deleted.flatMap((edit) => [
      [nameOf(edit.path), edit],
      [edit.before, edit],
    ]),
  );
  const moved = new Set<Edit>();
  const edits = step.edits.map((edit) => {
    const source =
      edit.kind === "added" ? (edit.blob && sources.get(edit.blob)) || sources.get(nameOf(edit.path)) : undefined;
    if (source) moved.add(source);
    return source ? { ...edit, before: source.before } : edit;
  });
  return { ...step, edits: edits.map((edit) => (moved.has(edit) ? { ...edit, before: undefined } : edit)) };
}

function withPatches(step: Step, readings: ReadonlyMap<Edit, Reading>): Step[] {
  const patchOf = (edit: Edit) => {
    const reading = readings.get(edit);
    return typeof reading === "object" ? reading : undefined;
  };
  const read = step.edits.flatMap((edit) => patchOf(edit) ?? []);
  const laidOut = read.filter(({ isLayout }) => isLayout).length;
  // The files that were read stand for those that were not.
  const isReformat = laidOut >= REFORMAT && laidOut * 2 > read.length;
  const isSilent = (edit: Edit) => {
    const patch = patchOf(edit);
    if (!patch) return readings.get(edit) === "generated" || isReformat;
    return patch.isLayout && (laidOut >= REFORMAT || patch.added.length + patch.removed.length === 0);
  };
  return withoutSilent(step, isSilent).map((kept) => ({
    ...kept,
    edits: kept.edits.map((edit) => ({ ...edit, patch: patchOf(edit) })),
  }));
}
