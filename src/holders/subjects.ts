import { unique } from "../core/collections.ts";
import { readCommits, subjectOf } from "../git/commits.ts";
import type { Clone } from "./clone.ts";

/** The subject of each tip's last unmerged commit, merges aside. A tip that the base has is left out. */
export async function lastSubjectsOf(clone: Clone, tips: readonly string[]): Promise<Map<string, string>> {
  const graph = await clone.graph(tips);
  const latest = new Map(tips.flatMap((tip) => graph.latestOf([tip], 1).map((commit) => [tip, commit] as const)));
  const subjects = await clone
    .cached<string>("subjects")
    .rememberAll(unique(latest.values()), (missing) =>
      readCommits(clone.repo, missing, ({ message }) => subjectOf(message)),
    );
  return new Map([...latest].map(([tip, commit]) => [tip, subjects.get(commit) ?? ""]));
}
