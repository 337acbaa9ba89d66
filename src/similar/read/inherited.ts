// What one side of a match already had where it started: the names that both use, or all of the other's work.

import { bothWays, unique } from "../../core/collections.ts";
import { tolerating } from "../../core/problem.ts";
import { readTexts } from "../../git/contents.ts";
import type { UnmergedGraph } from "../../git/graph.ts";
import { wordsAmong } from "../../git/grep.ts";
import { blobsNamed } from "../../git/objects.ts";
import type { Clone } from "../../holders/clone.ts";
import { nameFor } from "../../system/digest.ts";
import type { Step } from "../effort.ts";
import { groundOf, type Half, type Match } from "../match.ts";
import { NEARLY_ALL, netLinesOf, shareOf } from "../shared.ts";
import { wordyLines } from "../text/hunks.ts";
import { markOf } from "../text/patch.ts";

const forkOf = async (graph: UnmergedGraph, { effort }: Half) => (await graph.forksOf(...groundOf(effort)))[0];

/** Each costs git a search of every file. */
const MOST_NAMES = 24;

/** A name that the repository had is one that a framework or an interface asks for, and nobody's invention. */
export async function namesInheritedBy(
  clone: Clone,
  graph: UnmergedGraph,
  matches: readonly Match[],
): Promise<Set<string>> {
  const sharedBy = ({ ours, theirs }: Match) =>
    [...ours.profile.vectors.names.weights.keys()].filter((name) => theirs.profile.vectors.names.weights.has(name));
  const names = unique(matches.flatMap(sharedBy)).slice(0, MOST_NAMES);
  const [match] = matches;
  if (!match || names.length === 0) return new Set();
  // What the base has gained since the head began may be the very work in question.
  const start = (match.ours.effort.kind === "head" && (await forkOf(graph, match.ours))) || clone.base.commit;
  // A name may come from a prompt, of which no word is stored.
  const byKey = new Map(names.map((name) => [nameFor(name), name]));
  const search = async (missing: string[]) => {
    const found = await wordsAmong(
      clone.repo,
      missing.flatMap((key) => byKey.get(key) ?? []),
      start,
    );
    return missing.map((key) => [key, found.has(byKey.get(key) ?? "")] as const);
  };
  const known = await tolerating(
    () => clone.cached<boolean>(`names-${start}`).rememberAll([...byKey.keys()], search),
    () => undefined,
  );
  return new Set(names.filter((name) => known?.get(nameFor(name))));
}

/**
 * Work can land in a form that no id, date or subject gives away, and its lines then stand where the other side started.
 * A branch that started nowhere in the base's history, such as one of built pages, is no work for the base at all.
 */
export async function inheritedAmong(
  clone: Clone,
  graph: UnmergedGraph,
  matches: readonly Match[],
): Promise<Set<Match>> {
  const questions = [];
  const strangers = new Set<Match>();
  for (const match of matches) {
    for (const [one, other] of bothWays(match.ours, match.theirs)) {
      const start = await forkOf(graph, one);
      if (!start && one.effort.tips.length > 0) strangers.add(match);
      questions.push({ steps: other.steps, start });
    }
  }
  const answers = await areInherited(clone, questions);
  return new Set(
    matches.filter((match, index) => strangers.has(match) || answers[2 * index] || answers[2 * index + 1]),
  );
}

/** For each question: does the commit `start` already have what `steps` do? */
async function areInherited(
  clone: Clone,
  questions: readonly { steps: readonly Step[]; start: string | undefined }[],
): Promise<boolean[]> {
  const asked = questions.map(({ steps, start }) => ({
    steps,
    start,
    net: netLinesOf(start ? steps.filter(({ commit }) => commit) : []),
  }));
  const blobs = await blobsNamed(
    clone.repo,
    asked.flatMap(({ net, start }) => [...net].flatMap(([path, marks]) => (marks.size > 0 ? `${start}:${path}` : []))),
  );
  const marksIn = await readTexts(clone.repo, blobs.values(), (text) => new Set(wordyLines(text).map(markOf)));
  return asked.map(({ steps, start, net }) => {
    // Where both began from one version of a file, a line that was there anyway proves nothing.
    const began = new Map(steps.flatMap(({ edits }) => edits.map(({ path, before }) => [path, before] as const)));
    const { share } = shareOf(net, (path, mark, isAdded) => {
      const blob = blobs.get(`${start}:${path}`);
      return blob !== began.get(path) && (marksIn.get(blob)?.has(mark) ?? false) === isAdded;
    });
    const hasMore = steps.some(({ commit }) => !commit);
    return share >= NEARLY_ALL && !hasMore;
  });
}
