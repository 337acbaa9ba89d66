import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import { tolerating } from "../core/problem.ts";
import { type Finding, fail } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { ownPath } from "../git/whereabouts.ts";
import { digest, nameFor } from "../system/digest.ts";
import { readText } from "../system/read.ts";
import { type Parsed, parseRecord } from "../system/records.ts";
import { isAllowed, pruneEmptyFolders, removeFile, removeFolder, replaceFile } from "../system/write.ts";
import { CATEGORY, type Content, nearestExisting, type PlannedChange, shownFile } from "./edit.ts";
import { addMergeDriver, removeMergeDriver } from "./merge-driver.ts";

interface WiringWork {
  changes: PlannedChange[];
  withDriver: boolean;
}

/** Returns the work that got done. An agent's sandbox often forbids the git directory, and allows the rest. */
export async function putIn(repo: Repository, work: WiringWork): Promise<WiringWork & { refusals: Finding[] }> {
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

export async function takeOut(repo: Repository, { changes, withDriver }: WiringWork): Promise<void> {
  for (const change of changes) write(change);
  for (const { file } of changes) settleReceipt(repo, file);
  if (withDriver) await removeMergeDriver(repo);
}

function write({ file, before, after, mode }: PlannedChange): void {
  if (after === undefined) removeFile(file);
  else replaceFile(file, after, before === undefined && mode !== undefined ? { mode } : {});
}

// Taking an entry out cannot tell whether its file, its folder or an empty `"hooks": {}` was there first. A receipt can.

const receiptSchema = () =>
  z.object({
    version: z.literal(1),
    /** Null when `wire` created the file. */
    before: z.nullable(z.string()),
    after_sha256: z.string(),
    /** From the file, the nearest folder that was there before. */
    folder: z.string(),
  });
type Receipt = Parsed<typeof receiptSchema>;

const receiptsOf = ({ commonDir }: Repository): string => ownPath(commonDir, "wired");

/** Once nothing is wired. Some outlive their files, as when a merge took those away. */
export const removeReceipts = (repo: Repository): void => removeFolder(receiptsOf(repo));

const receiptPath = (repo: Repository, file: string): string =>
  join(receiptsOf(repo), `${nameFor(relative(repo.commonDir, file))}.json`);

/** Without one, the entries are still taken out one by one. */
const readReceipt = (repo: Repository, file: string): Receipt | undefined =>
  tolerating(
    () => parseRecord(receiptSchema, readText(receiptPath(repo, file)) ?? ""),
    () => undefined,
  );

/** What the file held before `wire`, when nobody has edited it since; otherwise what it holds now. */
export function contentBeforeWiring(repo: Repository, file: string, content: Content): Content {
  const receipt = readReceipt(repo, file);
  const isUnedited = receipt && content !== undefined && receipt.after_sha256 === digest("sha256", content);
  return isUnedited ? (receipt.before ?? undefined) : content;
}

export const isAsWired = (repo: Repository, file: string, content: string): boolean =>
  readReceipt(repo, file)?.after_sha256 === digest("sha256", content);

function keepReceipt(repo: Repository, { file, before, after }: PlannedChange): void {
  const receipt: Receipt = {
    version: 1,
    before: contentBeforeWiring(repo, file, before) ?? null,
    after_sha256: digest("sha256", after ?? ""),
    folder: readReceipt(repo, file)?.folder ?? relative(file, nearestExisting(dirname(file))),
  };
  // Settings files may hold tokens.
  replaceFile(receiptPath(repo, file), JSON.stringify(receipt), { mode: 0o600 });
}

/** Removes the folders that were made for a file that is gone, and the file's receipt. */
function settleReceipt(repo: Repository, file: string): void {
  const folder = readReceipt(repo, file)?.folder;
  pruneEmptyFolders(dirname(file), folder === undefined ? repo.root : resolve(file, folder));
  removeFile(receiptPath(repo, file));
  pruneEmptyFolders(dirname(receiptPath(repo, file)), repo.commonDir);
}
