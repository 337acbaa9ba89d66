// Of the numbers that the remote gave to another: which are still in use here, and who has to hear of it?

import { originOf } from "../board/entries.ts";
import type { Exchange, LostNumber } from "../board/exchange.ts";
import { parseNumberedName } from "../core/numbered-name.ts";
import { childOf, isWithin, nameOf, shownPath } from "../core/paths.ts";
import { tolerating } from "../core/problem.ts";
import { type Finding, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import type { Checkout } from "../git/checkouts.ts";
import { createdAt, readLineages } from "../git/lineage.ts";
import { filesInCommit } from "../git/trees.ts";
import { typedPath } from "../git/typed-paths.ts";
import { wasOnceAt } from "../git/whereabouts.ts";
import type { Clone } from "../holders/clone.ts";
import { localBranchesIn } from "../holders/listing.ts";
import { namesOnDisk } from "./claims.ts";
import { entriesIn, numberOf, paddedLike } from "./documents.ts";

export interface LostInUse {
  isHere: boolean;
  /** What has been written under the number. */
  document: string | undefined;
  finding: Finding;
}

/** What an exchange has to say to this checkout. It cannot move another's number, so it is not warned of one. */
export const exchangeFindings = async (clone: Clone, exchanged: Exchange): Promise<Finding[]> =>
  findingsOf(exchanged, await lostInUse(clone, exchanged));

export const findingsOf = ({ gaps, damage }: Exchange, lost: readonly LostInUse[]): Finding[] => [
  ...gaps,
  ...lost.flatMap(({ isHere, finding }) => (isHere ? finding : [])),
  ...damage,
];

/** Those that a document has, or that a checkout may be about to write one under. */
export async function lostInUse(clone: Clone, { lost }: Exchange): Promise<LostInUse[]> {
  if (lost.length === 0) return [];
  const { repo, listing } = clone;
  const locals = listing.branches.filter(({ remote }) => !remote);
  const [lineages, inBase] = await Promise.all([
    readLineages(repo, localBranchesIn(listing)),
    tolerating(
      async () => [...(await clone.baseFiles()).keys()],
      () => [],
    ),
  ]);
  const used: LostInUse[] = [];
  for (const each of lost) {
    const { branch: reserver, checkout, dir, number, document: meant, reserved_at } = each.ours;
    const [branch] =
      [...lineages].find(
        ([, one]) => one.names.includes(reserver ?? "") && createdAt(one) <= Date.parse(reserved_at),
      ) ?? [];
    const isIts = ({ root, branch: on }: Checkout) =>
      reserver ? branch && on === branch : root === checkout || wasOnceAt(root, checkout);
    const root = listing.checkouts.find((one) => one.gitDir && isIts(one))?.root;
    const tip = root ? undefined : locals.find(({ short }) => short === branch)?.commit;
    const stored = tip ? (await filesInCommit(repo, tip, [dir])).map(({ path }) => path) : [];
    const entries = root ? namesOnDisk(root, dir) : entriesIn(dir, stored);
    const document = entries
      .flatMap(({ name }) => (parseNumberedName(name)?.number === number ? childOf(dir, name) : []))
      .find((path) => !inBase.some((file) => isWithin(file, path)));
    // One that was made for a document has gone with it, or merged with it.
    if (!document && (!root || meant)) continue;
    const examples = entries.flatMap((entry) => numberOf(entry) ?? []).sort((one, other) => other.value - one.value);
    const written =
      parseNumberedName(nameOf(document ?? each.winner.document ?? ""))?.written ?? paddedLike(examples, number);
    const finding = warningOf(clone, each, written, { branch, root, document });
    used.push({ isHere: root === repo.root, document, finding });
  }
  return used;
}

type Whereabouts = Record<"branch" | "root" | "document", string | undefined>;

function warningOf(
  { repo }: Clone,
  { ours, winner }: LostNumber,
  number: string,
  { branch = "", root, document }: Whereabouts,
): Finding {
  const isElsewhere = root !== undefined && root !== repo.root;
  const typed = (path: string) => shellWord(typedPath(isElsewhere ? { ...repo, cwd: repo.root } : repo, path));
  const program = `${root ? "" : `git switch ${shellWord(branch)} && `}majordomus${isElsewhere ? ` --repo ${shellWord(root)}` : ""}`;
  const command = document ? `renumber ${typed(document)}` : `next ${typed(ours.dir)} --reserve`;
  const message = `was reserved locally by ${originOf(ours)}, but the remote gave it to ${originOf(winner)}`;
  return warn("conflict", `${shownPath(ours.dir)} ${number}`, message, `${program} number ${command}`);
}
