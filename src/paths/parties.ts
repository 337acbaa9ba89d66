// The two parties of an acceptance are stored by name and mark, and found again under the names that they have now.

import { type Acceptance, type Mark, readAcceptances } from "../board/acceptances.ts";
import { groupBy, unique } from "../core/collections.ts";
import type { Finding } from "../core/report.ts";
import { isLineageOf, markBranches, readLineages, readWorkOn } from "../git/lineage.ts";
import { checkoutIdOf, markCheckout } from "../git/whereabouts.ts";
import type { Clone } from "../holders/clone.ts";
import type { Holder } from "../holders/holder.ts";
import { localBranchesIn } from "../holders/listing.ts";
import type { View } from "../holders/view.ts";

export type Party = Pick<Holder, "kind" | "name" | "branch" | "commit" | "checkout">;

/** The name under which a party is accepted: the same for a branch, its remote copy and its checkout. */
export const acceptedName = ({ kind, branch, name }: Party): string =>
  kind === "base" ? `base ${name}` : (branch ?? name);

export const headParty = ({ head, clone }: View): Party => ({
  kind: "checkout",
  name: clone.repo.root,
  branch: head.branch,
  commit: head.commits[0],
  checkout: clone.listing.here,
});

const isBranch = (party: Party): party is Party & { branch: string } =>
  party.kind !== "base" && party.branch !== undefined;

/** Each party's mark, by its accepted name. */
export async function marksOf({ repo }: Clone, parties: readonly Party[]): Promise<Map<string, Mark>> {
  const tips = new Map(parties.filter(isBranch).map(({ branch, commit }) => [branch, commit]));
  const marks: Map<string, Mark> = await markBranches(repo, tips);
  for (const { branch, name, checkout } of parties) {
    const id = !branch && checkout?.gitDir && markCheckout({ root: checkout.root, gitDir: checkout.gitDir });
    if (id) marks.set(name, { born: null, work: null, checkout_id: id });
  }
  return marks;
}

/** The acceptances that are between `parties`, under their names of today. A later namesake inherits none. */
export async function acceptancesAmong(
  clone: Clone,
  parties: readonly Party[],
): Promise<{ records: Acceptance[]; damage: Finding[] }> {
  const { records, damage } = readAcceptances(clone.repo);
  if (records.length === 0 || parties.length === 0) return { records: [], damage };
  const namesNow = await finderAmong(clone, parties);
  const current = records.flatMap((record) =>
    namesNow(record.holder, record.holder_mark).flatMap((holder) =>
      (record.owner === null ? [null] : namesNow(record.owner, record.owner_mark)).map((owner) => ({
        ...record,
        holder,
        owner,
      })),
    ),
  );
  return { records: current.sort((one, other) => Date.parse(other.accepted_at) - Date.parse(one.accepted_at)), damage };
}

async function finderAmong(clone: Clone, parties: readonly Party[]) {
  const { repo, listing } = clone;
  const branches = parties.filter(isBranch);
  const locals = new Set(localBranchesIn(listing));
  const [lineages, workOn] = await Promise.all([
    readLineages(
      repo,
      unique(branches.map(({ branch }) => branch)).filter((name) => locals.has(name)),
    ),
    readWorkOn(repo, await clone.graph([]), unique(branches.flatMap(({ commit }) => commit ?? []))),
  ]);
  const isIt = (party: Party, name: string, mark: Mark | undefined): boolean => {
    const isNamesake = acceptedName(party) === name;
    if (!isBranch(party)) {
      const gitDir = party.checkout?.gitDir;
      return gitDir && mark?.checkout_id ? checkoutIdOf(gitDir) === mark.checkout_id : isNamesake;
    }
    const lineage = lineages.get(party.branch);
    if (lineage && isLineageOf(lineage, name, mark)) return true;
    return isNamesake && (!mark || Boolean(mark.work && workOn.get(party.commit ?? "")?.has(mark.work)));
  };
  const everNamed = groupBy(
    parties.flatMap((party) =>
      (lineages.get(party.branch ?? "")?.names ?? []).concat(acceptedName(party)).map((name) => ({ name, party })),
    ),
    ({ name }) => name,
  );
  return (name: string, mark: Mark | undefined): string[] => {
    const candidates = mark?.checkout_id ? parties : (everNamed.get(name) ?? []).map(({ party }) => party);
    return unique(candidates.filter((party) => isIt(party, name, mark)).map(acceptedName));
  };
}
