import { entryOf, groupBy, unique } from "../core/collections.ts";
import { foldersAbove, nameOf } from "../core/paths.ts";
import { type Finding, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { type Forecast, forecastMerges, type Merge, missingFolders } from "../git/merge-forecast.ts";
import type { Repository } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { baseName, type CheckoutWork, isCommitted } from "./checkouts.ts";
import type { PairRow } from "./picture.ts";

/** Forecasts for pairs of checkouts grow with the square of those that share a file. */
const MOST_PAIRS = 2000;

export interface Trial {
  one: CheckoutWork;
  /** Undefined for the base. */
  other: CheckoutWork | undefined;
  forecast: Forecast;
}

/** A checkout's commits, and the paths at which they could get in another's way. */
interface Reach {
  work: CheckoutWork;
  commit: string;
  paths: string[];
}

/**
 * Each checkout against the base, and against each checkout whose commits its own meet. Two that meet nowhere can only
 * conflict over what one of them took from the base, and that is shown once, as the other's conflict with the base.
 * With `only`, just the merges that it is in.
 */
export async function forecastCheckouts(
  clone: Clone,
  works: readonly CheckoutWork[],
  graph: UnmergedGraph,
  only?: CheckoutWork,
): Promise<{ trials: Trial[]; skipped: number }> {
  const { repo, base, listing, baseFiles } = clone;
  const inBase = await baseFiles();
  const attributesOf = attributeReader(inBase);
  const reaches = await reachesOf(repo, works, graph);

  const landings = new Map<Reach, Merge>();
  for (const reach of reaches) {
    const { work, commit } = reach;
    if ((await graph.forksOf(commit)).includes(base.commit)) continue;
    // The base may have renamed a file that this one changes. Others then know it by the name that the merge gives it.
    const wantsPaths = work.changes.some(({ kind, path }) => kind !== "added" && !inBase.has(path));
    if (only && only !== work && !wantsPaths) continue;
    landings.set(reach, { ours: base.commit, theirs: commit, attributes: attributesOf(undefined), wantsPaths });
  }
  const displaced = [...landings.values()].filter(({ wantsPaths }) => wantsPaths);
  const landed = await forecastMerges(repo, listing.config, displaced);
  for (const [{ paths }, merge] of landings) for (const path of landed.get(merge)?.paths ?? []) paths.push(path);

  const pairs = pairsThatMeet(reaches).filter((pair) => !only || pair.some(({ work }) => work === only));
  const merges = new Map<string, Merge>();
  const asked = pairs.slice(0, MOST_PAIRS).map(([one, other]) => {
    const merge = { ours: one.commit, theirs: other.commit, attributes: attributesOf(one.work) };
    return {
      one: one.work,
      other: other.work,
      merge: entryOf(merges, `${one.commit} ${other.commit}`, () => merge),
    };
  });
  const rest = [...landings.values(), ...merges.values()].filter((merge) => !landed.has(merge));
  const forecasts = new Map([...landed, ...(await forecastMerges(repo, listing.config, rest))]);
  const withBase = [...landings].map(([{ work }, merge]) => ({ one: work, other: undefined, merge }));
  return {
    trials: [...asked, ...withBase].map(({ one, other, merge }) => ({
      one,
      other,
      forecast: forecasts.get(merge) as Forecast,
    })),
    skipped: pairs.length - asked.length,
  };
}

/** A renamed file shows as its old path and its new one. A folder that is gone may have moved, with all that is put in it. */
async function reachesOf(repo: Repository, works: readonly CheckoutWork[], graph: UnmergedGraph): Promise<Reach[]> {
  const committed = [];
  for (const work of works) {
    const { commit } = work.checkout;
    // Git refuses to merge a history that shares nothing with the base's, such as a branch of web pages.
    if (!graph.isUnmerged(commit) || graph.isUnrelated(commit)) continue;
    const changes = work.changes.filter(isCommitted);
    const emptied = unique(changes.flatMap(({ blob, path }) => (blob ? [] : foldersAbove(path))));
    committed.push({ work, commit, changes, emptied });
  }
  const gone = await missingFolders(
    repo,
    committed.flatMap(({ commit, emptied }) => emptied.map((folder) => `${commit}:${folder}`)),
  );
  return committed.map(({ work, commit, changes, emptied }) => ({
    work,
    commit,
    paths: [...changes.map(({ path }) => path), ...emptied.filter((folder) => gone.has(`${commit}:${folder}`))],
  }));
}

/** Those that have a path in common, or where one's path is a folder above the other's. */
function pairsThatMeet(reaches: readonly Reach[]): [Reach, Reach][] {
  const at = new Map<string, Set<number>>();
  for (const [index, { paths }] of reaches.entries()) {
    for (const path of paths) entryOf(at, path, () => new Set()).add(index);
  }
  const pairs = new Map<number, [Reach, Reach]>();
  for (const [index, { paths }] of reaches.entries()) {
    for (const path of unique(paths.flatMap((each) => [...foldersAbove(each), each]))) {
      for (const rival of at.get(path) ?? []) {
        const [first, second] = [Math.min(index, rival), Math.max(index, rival)];
        if (first !== second)
          pairs.set(first * reaches.length + second, [reaches[first], reaches[second]] as [Reach, Reach]);
      }
    }
  }
  return [...pairs.values()];
}

/** A merge follows the attributes of the side that makes it: the base's, with that checkout's changes to them. */
function attributeReader(inBase: ReadonlyMap<string, string>): (work: CheckoutWork | undefined) => Map<string, string> {
  const isAttributes = (path: string) => nameOf(path) === ".gitattributes";
  const inherited = [...inBase].filter(([path]) => isAttributes(path));
  const variants = new Map<string, Map<string, string>>();
  return (work) => {
    const own = work?.changes.filter((change) => isAttributes(change.path) && isCommitted(change)) ?? [];
    return entryOf(variants, own.map(({ path, blob }) => `${path} ${blob}`).join(), () => {
      const attributes = new Map(inherited);
      for (const { path, blob } of own) blob ? attributes.set(path, blob) : attributes.delete(path);
      return attributes;
    });
  };
}

export function pairRows(clone: Clone, trials: readonly Trial[]): PairRow[] {
  return trials
    .filter(({ other, forecast }) => other || forecast.verdict !== "clean")
    .map(({ one, other, forecast: { verdict, files, reason } }) => ({
      holders: [one.name, other?.name ?? baseName(clone)],
      forecast: verdict,
      conflicts: verdict === "conflict" ? files : [],
      reason: reason ?? null,
    }));
}

export function forecastGaps(pairs: readonly PairRow[], skipped: number): Finding[] {
  const unknown = groupBy(
    pairs.filter(({ reason }) => reason),
    ({ reason }) => reason,
  );
  const gaps = [...unknown].map(([reason, alike]) =>
    warn(
      "forecast",
      listed(
        alike.map(({ holders }) => holders.join(" with ")),
        2,
      ),
      `not forecast: ${reason}`,
      "try the merge in a spare worktree",
    ),
  );
  const message = `not forecast: past the limit of ${MOST_PAIRS} pairs that share files`;
  return skipped > 0
    ? [...gaps, warn("forecast", count(skipped, "pair"), message, "remove the checkouts that are done")]
    : gaps;
}
