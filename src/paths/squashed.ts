// When the branch that the head was stacked on is squashed, the head still carries its commits, and a plain rebase plays
// them again on top of what they became. Which is the last of them?

import { changesSince } from "../git/changes.ts";
import { listCommits, readCommits, subjectOf, subjectsSquashedInto, without } from "../git/commits.ts";
import { readMoves } from "../git/reflog.ts";
import type { View } from "../holders/view.ts";
import type { PathClaim } from "./claims.ts";

/**
 * The head's last commit that the base has in another form. `twice` are the files that both have added, and `claims` what
 * is known of the holders. Undefined in any doubt: the commits up to it will be dropped.
 */
export async function squashedPartOf(view: View, twice: readonly string[], claims: readonly PathClaim[]) {
  const { clone, head } = view;
  const [tip, ...merging] = head.commits;
  const [fork, ...otherForks] = await head.forks();
  if (!tip || !fork || merging.length + otherForks.length > 0) return undefined;
  const commits = await listCommits(clone.repo, [tip, ...without([clone.base.commit])], ["--first-parent"]);
  const line = commits.map(({ id }) => id);
  const last =
    (await byLandedHolder(view, line, claims)) ?? (await byReflog(view, line)) ?? (await byMessage(view, line, twice));
  if (!last || commits.slice(0, line.indexOf(last)).some(({ parents }) => parents.length > 1)) return undefined;

  const departures = [last, clone.base.commit].map((each) => ({ tip: each, forks: [fork] }));
  const [dropped = [], gained = []] = await changesSince(clone.repo, departures, { paths: [""], keep: () => true });
  const [isDropped, isGained] = [dropped, gained].map((changes) => new Set(changes.map(({ path }) => path)));
  const isWhole = dropped.every(({ path }) => isGained?.has(path)) && twice.every((path) => isDropped?.has(path));
  return isWhole ? last : undefined;
}

/** Where the head left a branch that has landed. */
async function byLandedHolder({ clone }: View, line: readonly string[], claims: readonly PathClaim[]) {
  const tips = claims.flatMap(({ verdict, holder }) => (verdict === "landed" && holder.commit) || []);
  const landed = (await clone.graph(tips)).commitsOf(tips);
  return line.find((commit) => landed.has(commit));
}

/** Where its branch was started, or last put. One that was started from its own remote copy says nothing by that. */
async function byReflog({ clone, head }: View, line: readonly string[]) {
  const moves = await readMoves(clone.repo, head.ref ? [head.ref] : []);
  const starts = moves.map(({ kind, action, commit, onto }) =>
    kind === "created" && !action.endsWith(`/${head.branch}`) ? commit : onto,
  );
  return starts.find((commit) => commit && line.includes(commit));
}

/** The head's first commits, as far as the squash names them. */
async function byMessage({ clone }: View, line: readonly string[], twice: readonly string[]) {
  const { editsOf } = await clone.landingsAt(twice);
  const squashes = twice.flatMap((path) => editsOf(path).find(({ kind }) => kind === "added")?.commit.id ?? []);
  const messages = await readCommits(clone.repo, [...new Set(squashes), ...line], ({ message }) => message);
  const said = [...new Set(squashes)].map((id) => messages.get(id) ?? "");
  const subjects = said.flatMap((message) => [subjectOf(message), ...subjectsSquashedInto(message)]);
  let last: string | undefined;
  for (const commit of line.toReversed()) {
    // A subject stands for one commit: the next "wip" is the head's own.
    const named = subjects.indexOf(subjectOf(messages.get(commit) ?? "\0"));
    if (named === -1 && !said.some((message) => message.includes(commit))) break;
    if (named !== -1) subjects.splice(named, 1);
    last = commit;
  }
  return last;
}
