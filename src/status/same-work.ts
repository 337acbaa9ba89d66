import { unique, uniqueBy } from "../core/collections.ts";
import { together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import type { FileEdit } from "../similar/effort.ts";
import { commandToShow, reasonsFor } from "../similar/findings.ts";
import type { Half, Match } from "../similar/match.ts";
import { matchesAmongAll } from "../similar/search.ts";
import { sideBySide } from "../similar/side-by-side.ts";
import { isAmong } from "./causes.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import { circlesOf, isEachWithEach } from "./circles.ts";
import type { Concern } from "./picture.ts";
import { nameElsewhere } from "./rows.ts";

const MOST_FILES = 3;

/** The pairs that involve a checkout. */
export const readMatches = async (clone: Clone): Promise<Match[]> =>
  clone.policy.guard.similar === "off" ? [] : (await matchesAmongAll(clone, { ofCheckouts: true })).matches;

/** Those that are likely the same work. Two who have built one path twice need no second line to say so. */
export function sameWorkConcerns(
  clone: Clone,
  works: readonly CheckoutWork[],
  matches: readonly Match[],
  collisions: readonly Concern[],
): Concern[] {
  const nameOfHolder = namer(clone, works);
  const nameOf = ({ effort: { holder, peer, name } }: Half) =>
    holder ? nameOfHolder(holder) : peer ? nameElsewhere(peer) : name;
  const sideIn = (half: Half, edit: FileEdit) =>
    sideOf(nameOf(half), half.effort.checkout, { ...edit, ...(edit.root && { uncommitted: "edit" }) });
  const holdersOf = (match: Match) => [match.ours, match.theirs].map(nameOf);
  const likely = matches.filter(
    (match) => match.isLikely && !collisions.some((collision) => isAmong(holdersOf(match), collision)),
  );
  const concernOf = (circle: readonly Match[]): Concern => {
    const [best] = circle as [Match];
    const holders = unique(circle.flatMap(holdersOf));
    return {
      kind: "similar",
      urgent: true,
      subject: together(holders),
      message: `likely the same work: ${reasonsFor(best)}`,
      remedy: `read ${holders.length > 2 ? "each" : "both"}, then agree who goes on: ${commandsToShow(circle, clone.base.name)}`,
      holders,
      files: uniqueBy(circle, (match) => nameOf(match.theirs)).flatMap((match) =>
        sideBySide(match)
          .slice(0, MOST_FILES)
          .map(({ ours, theirs }) => ({
            path: ours.path,
            sides: [sideIn(match.ours, ours), sideIn(match.theirs, theirs)],
          })),
      ),
    };
  };
  // Three who are each like the others have one cause. One who is like two strangers has two.
  return circlesOf(likely, holdersOf)
    .flatMap((circle) =>
      isEachWithEach(circle.length, unique(circle.flatMap(holdersOf)).length) ? [circle] : circle.map((each) => [each]),
    )
    .map(concernOf);
}

function commandsToShow(circle: readonly Match[], base: string): string {
  const views = circle.flatMap((match) => [{ ...match, ours: match.theirs, theirs: match.ours }, match]);
  return unique(uniqueBy(views, ({ theirs }) => theirs.effort.name).map((view) => commandToShow(view, base))).join(
    "; ",
  );
}
