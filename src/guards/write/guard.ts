import { groupBy, unique } from "../../core/collections.ts";
import type { Fact } from "../../core/fact.ts";
import { distinct, isFailure } from "../../core/report.ts";
import type { CheckoutLocation } from "../../git/whereabouts.ts";
import type { Clone } from "../../holders/clone.ts";
import { catchUpSpare } from "../../tasks/spare.ts";
import { failingOpen } from "./mode.ts";
import { guardNewFiles } from "./new.ts";
import { guardScope } from "./scope.ts";
import { inSuperprojects, type Target, textsOf } from "./target.ts";

export const byCheckout = <Each extends Target>(targets: readonly Each[]): Map<string, Each[]> =>
  groupBy(targets, ({ checkout }) => checkout.root);

/**
 * Judges what one tool call is about to write. A FAIL blocks it, and a WARN is worth telling the agent.
 * The cheap tests come first: an in-scope edit of a file that exists starts no process.
 */
export async function guardWrites(written: readonly Target[], cloneAt: (checkout: CheckoutLocation) => Promise<Clone>) {
  const facts: Fact[] = await guardScopes(written);
  for (const targets of byCheckout(written).values()) {
    const { checkout } = targets[0] as Target;
    const created = unique(targets.flatMap(({ path, isNew }) => (isNew ? [path] : [])));
    if (created.length === 0 || facts.some(isFailure)) continue;
    facts.push(...(await failingOpen(async () => guardNewFiles(await cloneAt(checkout), created, textsOf(targets)))));
  }
  return distinct(facts);
}

/** Holds each file to the task of its checkout, and of each checkout above that. */
export async function guardScopes(written: readonly Target[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const targets of byCheckout([...written, ...written.flatMap(inSuperprojects)]).values()) {
    const { checkout } = targets[0] as Target;
    // A full disk there is no reason to leave the write unjudged.
    facts.push(
      ...(await failingOpen(async () => {
        catchUpSpare(checkout);
        return [];
      })),
    );
    facts.push(...(await failingOpen(() => guardScope(checkout, targets))));
  }
  return facts;
}
