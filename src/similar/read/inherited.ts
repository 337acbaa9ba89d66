// Work can land in a form that no id, date or subject gives away. Its lines then stand where the other side started.

import { unique } from "../../core/collections.ts";
import { blobsAt } from "../../git/changes.ts";
import type { Clone } from "../../holders/clone.ts";
import type { Step } from "../effort.ts";
import { NEARLY_ALL, netLinesOf, shareOf } from "../shared.ts";
import { linesOf } from "../text/hunks.ts";
import { markOf } from "../text/patch.ts";
import { withContents } from "./patches.ts";

/** For each question: does the commit `start` already have what `steps` do? */
export async function areInherited(
  clone: Clone,
  questions: readonly { steps: readonly Step[]; start: string | undefined }[],
): Promise<boolean[]> {
  const asked = questions.map(({ steps, start }) => ({
    steps,
    start,
    net: netLinesOf(start ? steps.filter(({ commit }) => commit) : []),
  }));
  const paths = new Set(asked.flatMap(({ net }) => [...net].flatMap(([path, marks]) => (marks.size > 0 ? path : []))));
  const blobAt = await blobsAt(
    clone.repo,
    asked.flatMap(({ start }) => start ?? []),
    paths,
  );
  const marksIn = new Map<string | undefined, Set<number>>();
  const blobs = unique(asked.flatMap(({ net, start }) => [...net.keys()].flatMap((path) => blobAt(start, path) ?? [])));
  await withContents(
    clone,
    blobs,
    (blob) => [blob],
    (blob, [content]) => {
      if (typeof content === "object") marksIn.set(blob, new Set(linesOf(content.text).map(markOf)));
    },
  );
  return asked.map(({ steps, start, net }) => {
    // Where both began from one version of a file, a line that was there anyway proves nothing.
    const began = new Map(steps.flatMap(({ edits }) => edits.map(({ path, before }) => [path, before] as const)));
    const { share } = shareOf(net, (path, mark, isAdded) => {
      const blob = blobAt(start, path);
      return blob !== began.get(path) && (marksIn.get(blob)?.has(mark) ?? false) === isAdded;
    });
    const hasMore = steps.some(({ commit }) => !commit);
    return share >= NEARLY_ALL && !hasMore;
  });
}
