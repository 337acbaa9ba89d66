import { keepAlive } from "../../board/folders.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { distinct, type Finding, isFailure } from "../../core/report.ts";
import { catchUpSpare } from "../../tasks/spare.ts";
import { failingOpen } from "./mode.ts";
import { guardNewFiles } from "./new.ts";
import { guardScope } from "./scope.ts";
import { inSuperprojects, type Target, targetOf, type Write } from "./target.ts";

/**
 * Judges what one tool call is about to write. A FAIL blocks it, and a WARN is worth telling the agent.
 * The cheap tests come first: an in-scope edit of a file that exists starts no process.
 */
export async function guardWrites(writes: readonly Write[]): Promise<Finding[]> {
  const written = writes.flatMap(targetOf);
  const byCheckout = (targets: Target[]) => groupBy(targets, ({ checkout }) => checkout.root);
  const findings: Finding[] = [];
  for (const targets of byCheckout([...written, ...written.flatMap(inSuperprojects)]).values()) {
    const { checkout } = targets[0] as Target;
    keepAlive(checkout);
    // A full disk there is no reason to leave the write unjudged.
    findings.push(
      ...(await failingOpen(async () => {
        catchUpSpare(checkout);
        return [];
      })),
    );
    findings.push(...(await failingOpen(() => guardScope(checkout, targets))));
  }
  for (const [root, targets] of byCheckout(written)) {
    const created = unique(targets.flatMap(({ path, isNew }) => (isNew ? [path] : [])));
    if (created.length === 0 || findings.some(isFailure)) continue;
    findings.push(...(await failingOpen(() => guardNewFiles(root, created))));
  }
  return distinct(findings);
}
