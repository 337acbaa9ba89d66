// When the branch that the head was stacked on is squashed, the head still carries its commits, and a plain rebase plays
// them again on top of what they became. Which is the last of them?

import { unique } from "../core/collections.ts";
import { changesSince, EVERYTHING } from "../git/changes.ts";
import { listCommits, readCommits, subjectOf, subjectsSquashedInto, without } from "../git/commits.ts";
import { withContents } from "../git/contents.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { type Move, readMoves } from "../git/reflog.ts";
import { hasMostOfChange, linesOf } from "../holders/likeness.ts";
import type { View } from "../holders/view.ts";
import type { PathClaim } from "./claims.ts";

/**
 * The head's last commit that the base has in another form. `twice` are the files that both have added, and `claims` what
 * is known of the holders. The head has no merge commits. Undefined in any doubt: the commits up to it will be dropped.
 */
export async function squashedPartOf(view: View, twice: readonly string[], claims: readonly PathClaim[]) {
  const { clone, head } = view;
  const [tip, ...merging] = head.commits;
  const [fork, ...otherForks] = await head.forks();
  if (!tip || !fork || merging.length + otherForks.length > 0) return undefined;
  const line = (await listCommits(clone.repo, [tip, ...without([clone.base.commit])])).map(({ id }) => id);
  const moves = await readMoves(clone.repo, head.ref ? [head.ref] : []);
  const certain = await byLandedHolder(view, line, claims);
  const last = certain ?? byReflog(view, line, moves) ?? (await byMessage(view, line, twice, moves));
  if (!last) return undefined;

  const departures = [last, clone.base.commit].map((each) => ({ tip: each, forks: [fork] }));
  const [dropped = [], gained = []] = await changesSince(clone.repo, departures, EVERYTHING);
  const [isDropped, inBase] = [
    new Set(dropped.map(({ path }) => path)),
    new Map(gained.map((each) => [each.path, each])),
  ];
  const isCovered =
    twice.every((path) => isDropped.has(path)) && dropped.every(({ path, kind }) => inBase.get(path)?.kind === kind);
  return isCovered && (certain || (await hasTheirLines(view, dropped, inBase))) ? last : undefined;
}

/** A rival that touched the same files is no squash. */
async function hasTheirLines(
  { clone }: View,
  dropped: readonly FileChange[],
  inBase: ReadonlyMap<string, FileChange>,
): Promise<boolean> {
  const edited = dropped.filter(({ path, kind, blob }) => kind === "changed" && blob !== inBase.get(path)?.blob);
  let isWhole = true;
  await withContents(
    clone.repo,
    edited,
    ({ path, before, blob }) => [before, blob, inBase.get(path)?.blob],
    (_, contents) => {
      const [before, after, now] = contents.map((content) =>
        typeof content === "object" ? linesOf(content.text) : undefined,
      );
      isWhole &&= !!before && !!after && !!now && hasMostOfChange(now, before, after);
    },
  );
  return isWhole;
}

/** Where the head left a branch that has landed. */
async function byLandedHolder({ clone }: View, line: readonly string[], claims: readonly PathClaim[]) {
  const tips = claims.flatMap(({ verdict, holder }) => (verdict === "landed" && holder.commit) || []);
  const landed = (await clone.graph(tips)).commitsOf(tips);
  return line.find((commit) => landed.has(commit));
}

/** Where its branch was started, or last put. One that was started from its own remote copy says nothing by that. */
function byReflog({ head }: View, line: readonly string[], moves: readonly Move[]) {
  const starts = moves.map(({ kind, action, commit, onto }) =>
    kind === "created" && !action.endsWith(`/${head.branch}`) ? commit : onto,
  );
  return starts.find((commit) => commit && line.includes(commit));
}

/** The head's first commits, as far as the squash names them. A rival may have the subject of one that was made here. */
async function byMessage({ clone }: View, line: readonly string[], twice: readonly string[], moves: readonly Move[]) {
  const isMadeHere = new Set(moves.flatMap(({ kind, commit }) => (kind === "made" ? commit : [])));
  const isRebased = moves.some(({ kind }) => kind === "rebased");
  const { editsOf } = await clone.landingsAt(twice);
  const squashes = unique(twice.flatMap((path) => editsOf(path).find(({ kind }) => kind === "added")?.commit.id ?? []));
  const messages = await readCommits(clone.repo, [...squashes, ...line], ({ message }) => message);
  const said = squashes.map((id) => messages.get(id) ?? "");
  const subjects = said.flatMap((message) => [subjectOf(message), ...subjectsSquashedInto(message)]);
  let last: string | undefined;
  for (const commit of line.toReversed()) {
    // A subject stands for one commit: the next "wip" is the head's own.
    const named = isRebased || isMadeHere.has(commit) ? -1 : subjects.indexOf(subjectOf(messages.get(commit) ?? "\0"));
    if (named === -1 && !said.some((message) => message.includes(commit))) break;
    if (named !== -1) subjects.splice(named, 1);
    last = commit;
  }
  return last;
}
