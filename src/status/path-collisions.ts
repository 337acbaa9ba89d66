import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { asWarning } from "../core/report.ts";
import { listed, together } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { readerOf } from "../holders/view.ts";
import { checkAllPairs } from "../paths/all-pairs.ts";
import { findingsFor } from "../paths/findings.ts";
import { type CheckoutWork, namer, sideOf } from "./checkouts.ts";
import type { Concern } from "./picture.ts";

/** The path collisions that a checkout is in. Paths that the same holders collide on are one concern. */
export async function pathCollisions(clone: Clone, works: readonly CheckoutWork[], verbose: boolean | undefined) {
  const nameOf = namer(clone, works);
  const checkedOut = new Set(clone.holders().flatMap(({ checkout, name }) => (checkout ? [name] : [])));
  const addsAny = works.some(({ changes }) => changes.some(({ kind }) => kind === "added"));
  const check = await checkAllPairs(clone, {}, ({ name }) => addsAny && checkedOut.has(name));
  const { collisions, damage } = check;

  const paths = [...groupBy(collisions, ({ subject }) => subject)].map(([path, here]) => {
    const sides = here.map(({ holder, theirs }) => sideOf(nameOf(holder), holder.checkout, theirs));
    const excuse = here.every(({ excuse }) => excuse) ? here[0]?.excuse : undefined;
    return {
      path,
      excuse,
      sides: uniqueBy(sides, ({ holder }) => holder),
      holders: unique(sides.map(({ holder }) => holder)).sort(),
    };
  });
  const concerns = [...groupBy(paths, ({ holders, excuse }) => [...holders, excuse].join("\0")).values()].map(
    (alike): Concern => {
      const { holders = [], excuse } = alike[0] ?? {};
      return {
        kind: "collision",
        urgent: !excuse,
        subject: listed(
          alike.map(({ path }) => path),
          2,
        ),
        message: `added separately by ${together(holders)}${excuse ? ` [${excuse}]` : ""}`,
        remedy: excuse ? null : "majordomus collision-check --all",
        holders,
        files: alike.map(({ path, sides }) => ({ path, sides })),
      };
    },
  );
  return { concerns, damage, findings: findingsFor(check, readerOf(clone, "onlooker", verbose)).map(asWarning) };
}
