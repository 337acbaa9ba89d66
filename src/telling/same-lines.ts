// How another's change to a file stands to the agent's. Both are laid over the version that the other started from.

import { join } from "node:path";
import type { Replacement } from "../clients/dialect.ts";
import { entryOf, unique } from "../core/collections.ts";
import { withLineFeeds } from "../core/text.ts";
import { contentOnDisk, readTexts } from "../git/contents.ts";
import { blobsNamed } from "../git/objects.ts";
import type { Target } from "../guards/write/target.ts";
import type { View } from "../holders/view.ts";
import type { Changer } from "../paths/changers.ts";
import { type Hunk, hasChange, hunksBetween, wordyLines } from "../similar/text/hunks.ts";
import { entryAt } from "../system/read.ts";

/** `known` is a change whose lines the base or the head has, though under other bytes: squashed in, or picked. */
export type LineVerdict = "the same lines" | "other lines" | "known";

const MOST_COMPARED = 40;
/** A branch lands soon after its last commit, and what it wrote may be rewritten since. */
const NEXT_VERSIONS = 3;

/** Nothing is said of a file that is binary or too large, nor of an edit whose text the tool did not give. */
export async function linesAgainst({ clone, head }: View, changers: readonly Changer[], targets: readonly Target[]) {
  const compared = changers.filter(({ theirs }) => theirs.kind === "changed").slice(0, MOST_COMPARED);
  const found = new Map<Changer, LineVerdict>();
  if (compared.length === 0) return found;
  const [fork] = await head.forks();
  const namesOf = ({ subject, before }: Changer) => [
    before,
    ...[fork, clone.base.commit, head.commits[0]].map((commit) => `${commit}:${subject}`),
  ];
  const named = await blobsNamed(clone.repo, unique(compared.flatMap(namesOf)));
  const versionsOf = (each: Changer) => [
    each.theirs.uncommitted ? undefined : each.theirs.blob,
    each.lastEdit?.isJoin ? undefined : each.lastEdit?.before,
    ...namesOf(each).map((name) => named.get(name)),
    ...each.laterInBase.slice(0, NEXT_VERSIONS),
  ];
  const texts = await readTexts(clone.repo, compared.flatMap(versionsOf), wordyLines);

  const ourTexts = new Map<string, string[] | undefined>();
  for (const changer of compared) {
    const { holder, subject } = changer;
    const [committed, previous, start, inherited, ...ours] = versionsOf(changer).map((blob) => texts.get(blob));
    const theirs = changer.theirs.uncommitted ? linesAt(join(holder.checkout?.root ?? "", subject)) : committed;
    const edits = targets.flatMap(({ path, replacements = [] }) => (path === subject ? replacements : []));
    const edited = entryOf(ourTexts, subject, () => linesAt(join(clone.repo.root, subject), edits));
    if (!start || !theirs) continue;
    // A branch that went on after it landed is known but for its last commit. What is not committed never is.
    const isIn = (before: string[]) => ours.some((version) => version && hasChange(version, before, theirs));
    const isKnown = !changer.theirs.uncommitted && isIn(start) && (!previous || isIn(previous));
    const lines = isKnown ? "known" : edited && meeting(hunksBetween(start, theirs), start, inherited ?? start, edited);
    if (lines) found.set(changer, lines);
  }
  return found;
}

function linesAt(file: string, edits: readonly Replacement[] = []): string[] | undefined {
  const content = entryAt(file)?.isFile() ? contentOnDisk(file) : "missing";
  return typeof content === "string" ? undefined : wordyLines(edits.reduce(replaced, withLineFeeds(content.text)));
}

const replaced = (whole: string, { old, text }: Replacement): string =>
  old === undefined ? text : whole.replace(withLineFeeds(old), () => text);

/** `inherited` is where our side started. What differs there is the base's doing, and not ours. */
function meeting(
  theirs: readonly Hunk[],
  start: string[],
  inherited: string[],
  edited: string[],
): LineVerdict | undefined {
  const drift = new Set(hunksBetween(start, inherited).map((hunk) => JSON.stringify(hunk)));
  const ours = hunksBetween(start, edited).filter((hunk) => !drift.has(JSON.stringify(hunk)));
  if (ours.length === 0 || theirs.length === 0) return undefined;
  return ours.some((one) => theirs.some((other) => meet(one, other))) ? "the same lines" : "other lines";
}

/** Two insertions at one place meet too. */
const meet = (one: Hunk, other: Hunk): boolean =>
  (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
