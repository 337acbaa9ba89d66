import { isWithin } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { plainScopeIn } from "../tasks/plain-scope.ts";
import type { Target } from "./write-target.ts";

/** Blocks what `check` would fail. Each step loads more, and only for the files that the last one left in doubt. */
export async function guardScope(checkout: CheckoutLocation, targets: readonly Target[]): Promise<Finding[]> {
  const plain = plainScopeIn(checkout.root);
  const unnamed = targets.filter(({ path }) => !plain.some((item) => isWithin(path, item)));
  if (unnamed.length === 0) return [];
  const [{ readTask }, { matcherOf }] = await Promise.all([
    import("../tasks/record.ts"),
    import("../core/patterns.ts"),
  ]);
  const record = readTask(checkout.root);
  if (record.state !== "own") return [];
  const isMatched = matcherOf(record.task.scope);
  const unmatched = unnamed.filter(({ path }) => !isMatched(path));
  return unmatched.length > 0 ? (await import("./write-strays.ts")).guardStrays(checkout, record.task, unmatched) : [];
}
