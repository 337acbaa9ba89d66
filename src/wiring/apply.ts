import { tolerating } from "../core/problem.ts";
import { type Finding, fail } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { isAllowed, removeFile, replaceFile } from "../system/write.ts";
import { CATEGORY, type Change, shownFile } from "./edit.ts";
import { addMergeDriver, removeMergeDriver } from "./merge-driver.ts";
import { keepReceipt, settleReceipt } from "./receipts.ts";

interface Work {
  changes: Change[];
  withDriver: boolean;
}

/** Returns the work that got done. An agent's sandbox often forbids the git directory, and allows the rest. */
export async function putIn(repo: Repository, work: Work): Promise<Work & { refusals: Finding[] }> {
  // Every receipt first, while no new folder exists yet. `unwire` can do without one.
  for (const change of work.changes) isAllowed(() => keepReceipt(repo, change));
  const forbidden = work.changes.filter((change) => !isAllowed(() => write(change)));
  const remedy = "run majordomus wire outside the sandbox, or mend the permissions";
  const refusals = forbidden.map(({ file }) => fail(CATEGORY, shownFile(repo, file), "may not be written", remedy));
  const changes = work.changes.filter((change) => !forbidden.includes(change));
  const ofDriver = await tolerating(
    async () => (work.withDriver ? addMergeDriver(repo) : undefined),
    ({ findings }) => findings,
  );
  return { changes, withDriver: work.withDriver && !ofDriver, refusals: [...refusals, ...(ofDriver ?? [])] };
}

export async function takeOut(repo: Repository, { changes, withDriver }: Work): Promise<void> {
  for (const change of changes) write(change);
  for (const { file } of changes) settleReceipt(repo, file);
  if (withDriver) await removeMergeDriver(repo);
}

function write({ file, before, after, mode }: Change): void {
  if (after === undefined) removeFile(file);
  else replaceFile(file, after, before === undefined && mode !== undefined ? { mode } : {});
}
