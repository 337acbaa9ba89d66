import { dirname, join, relative, resolve } from "node:path";
import type { Repository } from "../git/repository.ts";
import { digest, nameFor } from "../system/digest.ts";
import { readText } from "../system/read.ts";
import { pruneEmptyFolders, removeFile, replaceFile } from "../system/write.ts";
import { type Change, type Content, nearestExisting } from "./edit.ts";

// Taking an entry out cannot tell whether its file, its folder or an empty `"hooks": {}` was there first. A receipt can.

interface Receipt {
  version: 1;
  /** Null when `wire` created the file. */
  before: string | null;
  after_sha256: string;
  /** From the file, the nearest folder that was there before. */
  folder: string;
}

const receiptPath = (repo: Repository, file: string): string =>
  join(repo.commonDir, "majordomus", "wired", `${nameFor(relative(repo.commonDir, file))}.json`);

function readReceipt(repo: Repository, file: string): Receipt | undefined {
  try {
    const receipt = JSON.parse(readText(receiptPath(repo, file)) ?? "") as Receipt;
    return receipt.version === 1 ? receipt : undefined;
  } catch {
    // Without one, the entries are still taken out one by one.
    return undefined;
  }
}

/** What the file held before `wire`, when nobody has edited it since; otherwise what it holds now. */
export function contentBeforeWiring(repo: Repository, file: string, content: Content): Content {
  const receipt = readReceipt(repo, file);
  return content !== undefined && receipt?.after_sha256 === digest("sha256", content)
    ? (receipt.before ?? undefined)
    : content;
}

export const isAsWired = (repo: Repository, file: string, content: string): boolean =>
  readReceipt(repo, file)?.after_sha256 === digest("sha256", content);

export function keepReceipt(repo: Repository, { file, before, after }: Change): void {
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
export function settleReceipt(repo: Repository, file: string): void {
  const folder = readReceipt(repo, file)?.folder;
  pruneEmptyFolders(dirname(file), folder === undefined ? repo.root : resolve(file, folder));
  removeFile(receiptPath(repo, file));
  pruneEmptyFolders(dirname(receiptPath(repo, file)), repo.commonDir);
}
