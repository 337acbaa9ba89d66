// Whether two sides change the same lines of a file. Both are laid over the version that the other side started from.

import { join } from "node:path";
import type { Replacement } from "../clients/dialect.ts";
import { unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { withLineFeeds } from "../core/text.ts";
import { blobsNamed } from "../git/position.ts";
import type { Target } from "../guards/write/target.ts";
import type { View } from "../holders/view.ts";
import type { Changer } from "../paths/changers.ts";
import { withContents } from "../similar/read/patches.ts";
import { type Hunk, hunksBetween, wordyLines } from "../similar/text/hunks.ts";
import { entryAt, readText } from "../system/read.ts";

export type Lines = "the same lines" | "other lines";

const MOST_COMPARED = 60;

/** Nothing is said of a file that is binary or too large, nor of an edit whose text the tool did not give. */
export async function linesAgainst({ clone, head }: View, changers: readonly Changer[], targets: readonly Target[]) {
  const compared = changers.filter(({ theirs }) => theirs.kind === "changed").slice(0, MOST_COMPARED);
  const found = new Map<Changer, Lines>();
  if (compared.length === 0) return found;
  const [fork] = await head.forks();
  const atFork = ({ subject }: Changer) => `${fork}:${subject}`;
  const blobs = await blobsNamed(clone.repo, unique(compared.flatMap((each) => [each.before, atFork(each)])));
  await withContents(
    clone,
    compared,
    (each) => [blobs.get(each.before), blobs.get(atFork(each)), each.theirs.uncommitted ? undefined : each.theirs.blob],
    (changer, contents) => {
      const { holder, subject, theirs } = changer;
      const [start, inherited, committed] = contents.map((each) => (typeof each === "object" ? each.text : undefined));
      const theirText = theirs.uncommitted ? textAt(join(holder.checkout?.root ?? "", subject)) : committed;
      const edits = targets.flatMap(({ path, replacements = [] }) => (path === subject ? replacements : []));
      const now = textAt(join(clone.repo.root, subject));
      if (!start || inherited === undefined || theirText === undefined || now === undefined) return;
      const lines = linesOf({ start, inherited, ours: edits.reduce(replaced, now), theirs: theirText });
      if (lines) found.set(changer, lines);
    },
  );
  return found;
}

function textAt(file: string): string | undefined {
  const text = (entryAt(file)?.size ?? 0) <= LIMITS.compared ? readText(file) : undefined;
  return text === undefined || text.includes("\0") ? undefined : withLineFeeds(text);
}

const replaced = (whole: string, { old, text }: Replacement): string =>
  old === undefined ? text : whole.replace(withLineFeeds(old), () => text);

/** `inherited` is where our side started. What differs there is the base's doing, and not ours. */
function linesOf(texts: Record<"start" | "inherited" | "ours" | "theirs", string>): Lines | undefined {
  const start = wordyLines(texts.start);
  const hunksTo = (text: string) => hunksBetween(start, wordyLines(text));
  const drift = new Set(hunksTo(texts.inherited).map((hunk) => JSON.stringify(hunk)));
  const ours = hunksTo(texts.ours).filter((hunk) => !drift.has(JSON.stringify(hunk)));
  const theirs = hunksTo(texts.theirs);
  if (ours.length === 0 || theirs.length === 0) return undefined;
  return ours.some((one) => theirs.some((other) => meet(one, other))) ? "the same lines" : "other lines";
}

/** Two insertions at one place meet too. */
const meet = (one: Hunk, other: Hunk): boolean =>
  (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
