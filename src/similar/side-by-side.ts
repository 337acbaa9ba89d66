import { uniqueBy } from "../core/collections.ts";
import { editsOf, type FileEdit } from "./effort.ts";
import type { Half, Match } from "./match.ts";
import { wordsInName } from "./text/words.ts";

export interface FilePair {
  ours: FileEdit;
  theirs: FileEdit;
}

/** The latest edit of each file that was read, with its words. */
function filesOf(half: Half) {
  const read = editsOf(half).filter(({ patch }) => patch);
  return uniqueBy(read, ({ path }) => path).map((edit) => ({
    edit,
    words: new Set([...wordsInName(edit.path), ...(edit.patch?.words ?? [])]),
  }));
}

/** The files of a match to read next to each other, the most alike first. Their paths may differ. */
export function sideBySide(match: Match): FilePair[] {
  const { weights } = match.theirs.profile.vectors.words;
  const others = filesOf(match.theirs);
  const pairs = filesOf(match.ours).flatMap(({ edit, words }) =>
    others.map((other) => {
      let shared = 0;
      for (const word of words) if (other.words.has(word)) shared += weights.get(word) ?? 0;
      const nearness = shared / Math.sqrt((words.size + 1) * (other.words.size + 1));
      return { ours: edit, theirs: other.edit, nearness: nearness + Number(edit.path === other.edit.path) };
    }),
  );
  const best = pairs.filter(({ nearness }) => nearness > 0).sort((one, other) => other.nearness - one.nearness);
  const oneForEach = uniqueBy(best, ({ ours }) => ours);
  return uniqueBy(oneForEach, ({ theirs }) => theirs);
}
