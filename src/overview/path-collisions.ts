import { rivalriesAmong } from "../collisions/among.ts";
import { fieldOf } from "../collisions/field.ts";
import { findingsOfRivalries } from "../collisions/findings.ts";
import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { asWarning } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { type ComparedFleet, namer, sideOf } from "./fleet.ts";
import type { Concern } from "./picture.ts";
import { together } from "./together.ts";

/** The path collisions that a checkout is in. Paths that the same holders contest are one concern. */
export async function pathCollisions(fleet: ComparedFleet, verbose: boolean | undefined) {
  const { standpoint, members } = fleet;
  const nameOf = namer(fleet);
  const field = fieldOf(standpoint, standpoint.holders);
  const checkedOut = new Set(field.holders.flatMap(({ checkout, name }) => (checkout ? [name] : [])));
  const focus = field.holders.filter(({ name }) => checkedOut.has(name));
  const addsAny = members.some(({ changes }) => changes.some(({ kind }) => kind === "added"));
  const rivalries = addsAny ? await rivalriesAmong(standpoint, field, focus) : [];
  const { collisions, findings } = await findingsOfRivalries(standpoint, rivalries, { verbose });

  const contests = [...groupBy(collisions, ({ subject }) => subject)].map(([path, here]) => {
    const sides = here.map(({ holder, theirs }) => sideOf(nameOf(holder), holder.checkout, theirs));
    const excuse = here.every(({ excuse }) => excuse) ? here[0]?.excuse : undefined;
    return {
      path,
      excuse,
      sides: uniqueBy(sides, ({ holder }) => holder),
      holders: unique(sides.map(({ holder }) => holder)).sort(),
    };
  });
  const concerns = [...groupBy(contests, ({ holders, excuse }) => [...holders, excuse].join("\0")).values()].map(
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
  return { concerns, findings: findings.map(asWarning) };
}
