import { byText, groupBy, unique, uniqueBy } from "../core/collections.ts";
import { listed, together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import type { Change } from "../holders/work.ts";
import { type CheckoutWork, sideOf } from "./checkouts.ts";
import type { Trial } from "./forecast.ts";
import type { Concern } from "./picture.ts";

interface CheckoutChange {
  work: CheckoutWork;
  change: Change;
}

/** Files that several checkouts are changing, each in its own way, and that `named` does not already show for them. */
export async function sharedConcerns(
  clone: Clone,
  works: readonly CheckoutWork[],
  trials: readonly Trial[],
  named: readonly Concern[],
): Promise<Concern[]> {
  const all = works.flatMap((work) => work.changes.map((change): CheckoutChange => ({ work, change })));
  const shared = [...groupBy(all, ({ change }) => change.path).values()].filter((here) => here.length > 1).flat();
  const committed = shared.flatMap(({ change }) => (change.uncommitted ? [] : change.path));
  const { hasLanded } = await clone.landingsAt(unique(committed));
  const edits = shared.filter(({ change }) => change.uncommitted || !hasLanded(change));
  const shown = new Set(
    named.flatMap(({ files }) => files.flatMap(({ sides }) => sides.map(({ holder, path }) => `${holder}\0${path}`))),
  );
  const trialsOf = groupBy(trials, ({ one }) => one);

  const files = [...groupBy(edits, ({ change }) => change.path)]
    // Stacked branches have each other's versions, and that is one change.
    .filter(
      ([, here]) =>
        here.length > 1 && uniqueBy(here, ({ work, change }) => (change.uncommitted ? work : change.blob)).length > 1,
    )
    .filter(([path, here]) => !here.every(({ work }) => shown.has(`${work.name}\0${path}`)))
    .sort(([one], [other]) => byText(one, other))
    .map(([path, here]) => ({ path, here, outlook: outlookOf(path, here, trialsOf) }));
  const keyOf = ({ here, outlook }: (typeof files)[number]) =>
    [outlook, ...here.map(({ work }) => work.name)].join("\0");
  return [...groupBy(files, keyOf).values()].map((alike) => {
    const holders = alike[0]?.here.map(({ work }) => work.name) ?? [];
    return {
      kind: "shared",
      urgent: false,
      subject: listed(
        alike.map(({ path }) => path),
        2,
      ),
      message: `changed by ${together(holders)}; ${alike[0]?.outlook}`,
      remedy: null,
      holders,
      files: alike.map(({ path, here }) => ({
        path,
        sides: here.map(({ work, change }) => sideOf(work.name, work.checkout, change)),
      })),
    };
  });
}

function outlookOf(
  path: string,
  edits: readonly CheckoutChange[],
  trialsOf: ReadonlyMap<CheckoutWork, Trial[]>,
): string {
  if (edits.some(({ change }) => change.uncommitted)) return "not committed, so not forecast";
  const works = new Set(edits.map(({ work }) => work));
  const among = [...works].flatMap((work) => trialsOf.get(work) ?? []).filter(({ other }) => other && works.has(other));
  const forecasts = among.map(({ forecast }) => forecast);
  if (forecasts.some(({ verdict, files }) => verdict === "conflict" && files.includes(path)))
    return "some of them conflict";
  const isWhole = among.length === (works.size * (works.size - 1)) / 2;
  if (!isWhole || forecasts.some(({ verdict }) => verdict === "unknown")) return "not forecast";
  return forecasts.every(({ verdict }) => verdict === "clean") ? "merges cleanly" : "the conflict is in another file";
}
