// Opens the efforts on the shortlist: their messages, and the text of their edits, within limits that it names.

import { unique } from "../../core/collections.ts";
import { nameOf } from "../../core/paths.ts";
import { progress } from "../../core/progress.ts";
import { generatedAmong } from "../../git/attributes.ts";
import { readCommits } from "../../git/commits.ts";
import type { Unread } from "../../git/contents.ts";
import { blobsNamed } from "../../git/objects.ts";
import type { Clone } from "../../holders/clone.ts";
import type { Filter } from "../../holders/filter.ts";
import { editsOf, type FileEdit, isGeneratedByName, type Step, withoutSilent } from "../effort.ts";
import { type Reading, readPatches } from "./patches.ts";
import type { Listed } from "./roster.ts";
import { MOST_COMMITS, stepOf } from "./sketches.ts";

/** Edits that count by name, and edits whose text is read: of one effort, and of all together. */
const MOST_NAMED = { each: 500, all: 60_000 };
const MOST_READ = { each: 60, all: 6000 };
/** A commit that only lays out this many files is a formatter's. */
const REFORMAT = 3;

export type Omission = Unread | "older commits" | "further files";

export interface Opened extends Listed {
  /** Newest first. */
  steps: Step[];
  omissions: Set<Omission>;
}

const shareOf = ({ each, all }: typeof MOST_READ, efforts: number): number => Math.min(each, Math.ceil(all / efforts));

/** The files that `wanted` names are read first. */
export async function openEfforts(
  clone: Clone,
  listed: readonly Listed[],
  wanted: ReadonlySet<string>,
  filter: Filter,
): Promise<Opened[]> {
  progress("reading the nearest changes");
  const opened = await withSteps(clone, listed);
  const paths = unique(opened.flatMap(editsOf).map(({ path }) => path));
  const generated = await generatedAmong(clone.repo, paths, clone.attributesFrom);
  const silent = new Set(
    paths.filter((path) => generated.has(path) || isGeneratedByName(path) || filter.isIgnored(path)),
  );

  const most = shareOf(MOST_READ, listed.length);
  const chosen = opened.map((each) => {
    const readable = editsOf(each).filter(
      ({ path, root, before, blob }) => !silent.has(path) && (root || before !== blob),
    );
    if (readable.length > most) each.omissions.add("further files");
    return readable.sort((one, other) => Number(wanted.has(other.path)) - Number(wanted.has(one.path))).slice(0, most);
  });
  const readings = await readPatches(clone, chosen.flat());
  return opened.flatMap((each, index) => {
    for (const reading of chosen[index]?.map((edit) => readings.get(edit)) ?? []) {
      if (typeof reading === "string" && reading !== "generated") each.omissions.add(reading);
    }
    const steps = each.steps
      .flatMap((step) => withoutSilent(step, ({ path }) => silent.has(path)))
      .flatMap((step) => withPatches(step, readings));
    // Where all of its steps have landed or say nothing, its branch's name says nothing either.
    const isSpent = steps.length === 0 && each.steps.length + each.landed.size > 0 && each.effort.intents.length === 0;
    return isSpent ? [] : { ...each, steps };
  });
}

/** Their steps, as far as messages and file names tell. */
async function withSteps(clone: Clone, listed: readonly Listed[]): Promise<Opened[]> {
  const graph = await clone.graph(listed.flatMap(({ effort }) => effort.tips));
  const histories = listed.map(({ effort: { gain, tips }, landed }) => {
    const latest = gain ? [gain] : graph.latestOf(tips, MOST_COMMITS + 1);
    const ids = latest.slice(0, MOST_COMMITS).filter((id) => !landed.has(id));
    return { ids, isCut: latest.length > MOST_COMMITS, room: shareOf(MOST_NAMED, listed.length) };
  });
  const owners = new Map(histories.flatMap((history) => history.ids.map((id) => [id, history])));
  const versionIn = ({ effort }: Listed, { path }: FileEdit) => `${effort.checkout?.commit}:${path}`;
  const changed = listed.flatMap((each) =>
    editsOf({ steps: each.loose }).flatMap((edit) => (edit.root && edit.kind !== "added" ? versionIn(each, edit) : [])),
  );
  const [commits, blobs] = await Promise.all([
    readCommits(clone.repo, [...owners.keys()], (commit) => {
      const [step, owner] = [withRenames(stepOf(commit)), owners.get(commit.id) ?? { room: 0 }];
      const edits = step.edits.slice(0, Math.max(owner.room, REFORMAT));
      owner.room -= edits.length;
      return { ...step, edits, isCut: step.isCut || edits.length < step.edits.length };
    }),
    blobsNamed(clone.repo, changed),
  ]);
  return listed.map((each, index) => {
    const { ids = [], isCut } = histories[index] ?? {};
    const withBefore = (edit: FileEdit) => ({ ...edit, before: blobs.get(versionIn(each, edit)) });
    const loose = each.loose.map((step) => withRenames({ ...step, edits: step.edits.map(withBefore) }));
    const steps = [...loose, ...ids.flatMap((id) => commits.get(id) ?? [])];
    const omissions = new Set<Omission>(isCut ? ["older commits"] : []);
    if (steps.some((step) => step.isCut)) omissions.add("further files");
    return { ...each, steps, omissions };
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
  const moved = new Set<FileEdit>();
  const edits = step.edits.map((edit) => {
    const source =
      edit.kind === "added" ? (edit.blob && sources.get(edit.blob)) || sources.get(nameOf(edit.path)) : undefined;
    if (source) moved.add(source);
    return source ? { ...edit, before: source.before } : edit;
  });
  return { ...step, edits: edits.map((edit) => (moved.has(edit) ? { ...edit, before: undefined } : edit)) };
}

function withPatches(step: Step, readings: ReadonlyMap<FileEdit, Reading>): Step[] {
  const patchOf = (edit: FileEdit) => {
    const reading = readings.get(edit);
    return typeof reading === "object" ? reading : undefined;
  };
  const read = step.edits.flatMap((edit) => patchOf(edit) ?? []);
  const laidOut = read.filter(({ isLayout }) => isLayout).length;
  // The files that were read stand for those that were not.
  const isReformat = laidOut >= REFORMAT && laidOut * 2 > read.length;
  const isSilent = (edit: FileEdit) => {
    const patch = patchOf(edit);
    if (!patch) return readings.get(edit) === "generated" || isReformat;
    return patch.isLayout && laidOut >= REFORMAT;
  };
  return withoutSilent(step, isSilent).map((kept) => ({
    ...kept,
    edits: kept.edits.map((edit) => ({ ...edit, patch: patchOf(edit) })),
  }));
}
