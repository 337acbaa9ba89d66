// On which lines do two versions conflict? Git has said that they do. Each version is compared with its ancestor once,
// however many others it meets.

import { diffArrays } from "diff";
import { uniqueBy } from "../core/collections.ts";
import { withContents } from "../git/contents.ts";
import type { Versions } from "../git/merge-forecast.ts";
import type { Place } from "../git/run.ts";
import type { ConflictingPair, LineRange } from "./picture.ts";

/** The ancestor's lines from `start` to before `end` became `lines`, which begin at `at`. All count from 0. */
interface Edit {
  start: number;
  end: number;
  at: number;
  lines: string[];
}

const MOST_VERSIONS = 200;
const MOST_CHANGED_LINES = 1000;

export async function readConflictLines(
  place: Place,
  conflicts: readonly Versions[],
): Promise<(versions: Versions) => ConflictingPair["lines"]> {
  const changes = conflicts.flatMap(({ ancestor, ours, theirs }) =>
    ours && theirs ? [ours, theirs].map((blob) => [ancestor, blob]) : [],
  );
  const edits = new Map<string, Edit[]>();
  await withContents(
    place,
    uniqueBy(changes, String).slice(0, MOST_VERSIONS),
    (blobs) => blobs,
    (blobs, [before, after]) => {
      if (typeof before === "object" && typeof after === "object")
        edits.set(String(blobs), editsBetween(before.text, after.text));
    },
  );
  return ({ ancestor, ours, theirs }) => {
    const [one = [], other = []] = [ours, theirs].map((blob) => edits.get(String([ancestor, blob])));
    return [linesMeeting(one, other), linesMeeting(other, one)];
  };
}

function editsBetween(before: string, after: string): Edit[] {
  const [old = [], now = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const edits: Edit[] = [];
  let [start, at] = [0, 0];
  for (const { added, removed, count, value } of diffArrays(old, now, { maxEditLength: MOST_CHANGED_LINES }) ?? []) {
    if (added || removed) {
      if (edits.at(-1)?.end !== start) edits.push({ start, end: start, at, lines: [] });
      const edit = edits.at(-1) as Edit;
      if (added) edit.lines.push(...value);
      else edit.end += count;
    }
    if (!added) start += count;
    if (!removed) at += count;
  }
  return edits;
}

/** Git joins two edits only where they are the same, or an unchanged line lies between them. */
function linesMeeting(edits: readonly Edit[], others: readonly Edit[]): LineRange[] {
  const meets = (one: Edit, other: Edit) =>
    one.start <= other.end &&
    other.start <= one.end &&
    (one.start !== other.start || one.end !== other.end || one.lines.join("") !== other.lines.join(""));
  return edits
    .filter((edit) => others.some((other) => meets(edit, other)))
    .map(({ at, lines }) => (lines.length > 0 ? [at + 1, at + lines.length] : [Math.max(1, at), Math.max(1, at)]));
}
