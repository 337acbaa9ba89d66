import type { Clone } from "../holders/clone.ts";
import type { FileEdit } from "../similar/effort.ts";
import { commandToShow, reasonsFor } from "../similar/findings.ts";
import type { Half } from "../similar/match.ts";
import { matchesAmongAll } from "../similar/search.ts";
import { sideBySide } from "../similar/side-by-side.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import type { Concern } from "./picture.ts";
import { nameElsewhere } from "./rows.ts";

const MOST_FILES = 3;

/** The pairs that are likely the same work, and involve a checkout. */
export async function sameWorkConcerns(clone: Clone, works: readonly CheckoutWork[]): Promise<Concern[]> {
  if (clone.policy.guard.similar === "off") return [];
  const { matches } = await matchesAmongAll(clone, { ofCheckouts: true });
  const nameOfHolder = namer(clone, works);
  const nameOf = ({ effort: { holder, peer, name } }: Half) =>
    holder ? nameOfHolder(holder) : peer ? nameElsewhere(peer) : name;
  const sideIn = (half: Half, edit: FileEdit) =>
    sideOf(nameOf(half), half.effort.checkout, { ...edit, ...(edit.root && { uncommitted: "edit" }) });
  return matches
    .filter(({ isLikely }) => isLikely)
    .map((match) => {
      const holders = [match.ours, match.theirs].map(nameOf);
      return {
        kind: "similar",
        urgent: true,
        subject: holders.join(" and "),
        message: `likely the same work: ${reasonsFor(match)}`,
        remedy: commandToShow(match, clone.base.name),
        holders,
        files: sideBySide(match)
          .slice(0, MOST_FILES)
          .map(({ ours, theirs }) => ({
            path: ours.path,
            sides: [sideIn(match.ours, ours), sideIn(match.theirs, theirs)],
          })),
      };
    });
}

/** Two holders that have built one path twice need no second line to say that their work is alike. */
export const withoutKnown = (concerns: readonly Concern[], collisions: readonly Concern[]): Concern[] =>
  concerns.filter(
    (concern) => !collisions.some(({ holders }) => concern.holders.every((name) => holders.includes(name))),
  );
