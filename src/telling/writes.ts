// Around a tool that writes files.

import { releaseHolds } from "../board/holds.ts";
import type { Fact } from "../core/fact.ts";
import { isFailure } from "../core/report.ts";
import { byCheckout, guardWrites } from "../guards/write/guard.ts";
import { failingOpen } from "../guards/write/mode.ts";
import { inSuperprojects, type Target } from "../guards/write/target.ts";
import { firstEditFacts } from "./edits.ts";
import { takeIssuesAlong } from "./issues.ts";
import { type Visit, type Visits, WORKS_IN } from "./visit.ts";
import { beat, keepWatch } from "./watch.ts";

const GROWN = "has a file more";

/** Those of `targets` that the agent has not written before. From now on it has. */
export const firstWritten = ({ memory }: Visit, targets: readonly Target[]): Target[] =>
  targets.filter(({ path }) => memory.learn(`wrote ${path}`));

/** The guard's verdict and, for a write that goes through, who else is in its files. */
export async function beforeWrites(visits: Visits, targets: readonly Target[]): Promise<Fact[]> {
  // Work in a submodule is activity of the checkouts above it too.
  for (const above of targets.flatMap(inSuperprojects)) visits.to(above.checkout);
  const facts = await guardWrites(targets, (checkout) => visits.to(checkout).clone());
  if (facts.some(isFailure)) return facts;
  for (const [visit, here] of byVisit(visits, targets)) {
    const ofFirst = async () => {
      const first = firstWritten(visit, here);
      if (first.length === 0) return [];
      visit.memory.learn(GROWN);
      if (visit.memory.learn(`works in ${visit.checkout.root}`)) visit.memory.write(WORKS_IN, visit.checkout.root);
      await takeIssuesAlong(visit);
      return firstEditFacts(visit, first);
    };
    facts.push(...(await failingOpen(ofFirst)));
  }
  return facts;
}

/** Only a file's first write is worth a look at the others, so that a later edit starts no process. */
export async function afterWrites(visits: Visits, targets: readonly Target[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const [visit, here] of byVisit(visits, targets)) {
    releaseHolds(
      visit.checkout,
      here.map(({ path }) => path),
    );
    beat(visit);
    if (visit.memory.forget(GROWN)) facts.push(...(await failingOpen(() => keepWatch(visit))));
  }
  return facts;
}

const byVisit = (visits: Visits, targets: readonly Target[]) =>
  [...byCheckout(targets).values()].map((here) => [visits.to((here[0] as Target).checkout), here] as const);
