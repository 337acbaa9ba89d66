// What the base has twice. That is no fault of new work, so it only warns.

import { groupBy } from "../core/collections.ts";
import { nameOf, shownPath } from "../core/paths.ts";
import { type Finding, info, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { DAY } from "../core/time.ts";
import { type Edit, walkEdits } from "../git/history.ts";
import type { Clone } from "../holders/clone.ts";
import type { Reader } from "../holders/reader.ts";
import { type Document, documentsIn } from "./documents.ts";
import { isNumberedPath, sequencesAmong } from "./folders.ts";
import { joining, settingOf } from "./migrations/findings.ts";
import { isVersionUnique, judgeBase, sharesVersions } from "./migrations/folders.ts";
import { categoryOf, type Sequence } from "./sequence.ts";

export interface Duplicate {
  sequence: Sequence;
  /** As written. None for migrations that clash over something else. */
  number: string | undefined;
  paths: string[];
  hasJustLanded: boolean;
  finding: Finding;
}

/** How far back from its tip the base's news go. */
const NEWS = { commits: 50, age: 14 * DAY };

/** The numbered files that the base has just gained, newest first. One that was only moved or retitled is no news. */
async function newsOf(clone: Clone): Promise<string[]> {
  const { commit } = clone.base;
  const read = async () => {
    const edits: Edit[] = [];
    const flags = ["--first-parent", "--diff-merges=first-parent", "--min-parents=1", `--max-count=${NEWS.commits}`];
    await walkEdits(clone.repo, { revisions: [commit], flags }, (edit) => edits.push(edit));
    const since = (edits[0]?.commit.committedAt ?? 0) - NEWS.age;
    const numbered = edits.filter(({ commit, path }) => commit.committedAt >= since && isNumberedPath(path));
    const keyOf = ({ commit, path }: Edit) => `${commit.id} ${/^\D*\d+/.exec(nameOf(path))?.[0] ?? nameOf(path)}`;
    const gone = new Set(numbered.filter(({ kind }) => kind === "deleted").map(keyOf));
    return numbered.flatMap((edit) => (edit.kind === "added" && !gone.has(keyOf(edit)) ? edit.path : []));
  };
  return clone.cached<string[]>("news").remember(commit, read);
}

/** The duplicates that have just landed, in whichever sequence. */
export async function landedDuplicates(clone: Clone, reader: Reader): Promise<Duplicate[]> {
  const news = await newsOf(clone);
  if (news.length === 0) return [];
  const sequences = await sequencesAmong(clone, [...(await clone.baseFiles()).keys()], news);
  return (await duplicatesIn(clone, sequences, reader)).filter(({ hasJustLanded }) => hasJustLanded);
}

/** `isGone` tells the files of the base that the head has moved. */
export async function duplicatesIn(
  clone: Clone,
  sequences: readonly Sequence[],
  reader: Reader,
  isGone: (path: string) => boolean = () => false,
): Promise<Duplicate[]> {
  const basePaths = [...(await clone.baseFiles()).keys()];
  const judged = await judgeBase(
    clone,
    sequences.filter(({ kind }) => kind === "migrations"),
  );
  const found = sequences.flatMap((sequence) => {
    const { framework, faults = [], home = "" } = judged.get(sequence) ?? {};
    const documents = documentsIn(sequence, basePaths);
    if (sequence.kind === "migrations" && sharesVersions(framework, documents)) return [];
    const doubled = [...groupBy(documents, ({ number }) => number).values()].flatMap((alike) => {
      const [first, second] = alike;
      // Where the runner is unknown, one timestamp twice shows that it does not mind.
      const minds = first && (sequence.kind !== "migrations" || isVersionUnique(framework, first, documents));
      return first && second && minds
        ? { number: first.written, what: `${first.written} more than once`, alike, repair: undefined }
        : [];
    });
    const others = (doubled.length > 0 ? [] : faults).map((fault) => {
      const alike = documents.filter(({ path }) => fault.paths.includes(path));
      const repair =
        framework && fault.kind === "heads"
          ? joining(framework, settingOf(sequence.dir, home), fault, reader)
          : undefined;
      return { number: undefined, what: fault.text, alike, repair };
    });
    return [...doubled, ...others].map((each) => ({ ...each, sequence }));
  });
  const news = found.length > 0 ? await newsOf(clone) : [];

  return found.map(({ sequence, number, what, alike, repair }): Duplicate => {
    const rankOf = ({ files }: Document) =>
      Math.max(...files.map((file) => (news.includes(file) ? news.indexOf(file) : Infinity)));
    const latest = alike.toReversed().sort((one, other) => rankOf(one) - rankOf(other) || 0)[0];
    const hasJustLanded = latest !== undefined && rankOf(latest) < Infinity;
    const paths = alike.map(({ path }) => path);
    const [category, dir] = [categoryOf(sequence), shownPath(sequence.dir)];
    const message = `the base ${clone.base.name} already has ${what}: ${listed(paths.map(nameOf), 5)}`;
    const renumber = `${reader.program} ${category} renumber ${shellWord(reader.inside(latest?.path ?? ""))}${reader.baseOption}`;
    const remedy =
      sequence.kind === "migrations"
        ? repair && `add a merge migration (${repair})`
        : hasJustLanded
          ? renumber
          : `move whichever came later, as in: ${renumber}`;
    const isMended = alike.filter(({ files }) => !files.every(isGone)).length < 2;
    const finding = isMended
      ? info(category, dir, `${message}; this branch mends that`)
      : warn(category, dir, message, remedy);
    return { sequence, number, paths, hasJustLanded, finding };
  });
}
