// A prompt waits for its answer, and most are like nobody's work. In a large clone, titles alone say when to look closer.

import { readBoard } from "../board/board.ts";
import { unique } from "../core/collections.ts";
import { listCommits, walkCommits, without } from "../git/commits.ts";
import type { View } from "../holders/view.ts";
import { readCommitSketches, sketchTable, traitsOfCommit } from "./read/sketches.ts";
import { MOST_GAINS } from "./search.ts";
import { issuesIn, issuesInBranch } from "./text/issues.ts";
import { type Traits, traitsOf, wordsOfTitle } from "./traits.ts";

/** Whether any branch, peer or gain of the base names an issue of `sentences`, or has much of one's words in a title. */
export async function hasLead({ clone, head, holders }: View, sentences: readonly string[]): Promise<boolean> {
  const { repo, base } = clone;
  const table = sketchTable(clone);
  const tips = unique(holders().flatMap(({ commit }) => commit ?? []));
  const unsketched = tips.filter((tip) => !table.get(tip));

  const issues = new Set(sentences.flatMap(issuesIn));
  const titles = sentences.map((sentence) => new Set(wordsOfTitle(sentence)));
  const isLead = (traits: Pick<Traits, "issues" | "titles">) =>
    traits.issues.some((issue) => issues.has(issue)) ||
    titles.some((words) => traits.titles.filter((word) => words.has(word)).length >= enoughOf(words.size));

  let isFound = false;
  const walk = {
    revisions: unsketched.length > 0 ? [...unsketched, ...without(clone.merged)] : [],
    flags: ["--no-patch"],
  };
  const lacked = head.commits.includes(base.commit) ? [] : [base.commit, ...without(head.commits)];
  const [gains] = await Promise.all([
    lacked.length > 0 ? listCommits(repo, lacked, [`--max-count=${MOST_GAINS}`]) : [],
    walkCommits(repo, walk, (commit) => {
      isFound ||= isLead(traitsOfCommit(commit));
    }),
  ]);
  const ofGains = await readCommitSketches(
    clone,
    gains.flatMap(({ id, parents }) => (parents.length < 2 ? id : [])),
  );
  const intents = readBoard(clone).live.map(({ entry }) => traitsOf({ intents: [entry.intent], scope: [] }, []));
  return (
    isFound ||
    [...tips.map((tip) => table.get(tip)), ...ofGains.values()].some((sketch) => sketch && isLead(sketch.traits)) ||
    intents.some(isLead) ||
    holders().some(({ branch, checkout }) =>
      checkout
        ? isLead(traitsOf({ branch, intents: [], scope: [] }, []))
        : issues.size > 0 && isLead({ issues: issuesInBranch(branch ?? ""), titles: [] }),
    )
  );
}

/** Fewer of a sentence's words make no title agree with it among so many holders. */
const enoughOf = (words: number): number => (words < 4 ? 2 : Math.max(3, 0.4 * words));
