// The file that lists a sequence's documents. Every branch adds its row at the same place.

import { unique, uniqueBy } from "../core/collections.ts";
import { nameOf, parentOf } from "../core/paths.ts";
import { ifPossible } from "../core/problem.ts";
import { type Finding, info } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { withAttribute } from "../git/attributes.ts";
import { readObjectsIfAny } from "../git/objects.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { absolutePath } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { mayHaveChanged } from "../holders/footprints.ts";
import { describeHolder } from "../holders/holder.ts";
import { viewFrom } from "../holders/view.ts";
import { readWork, workOfBase } from "../holders/work.ts";
import { type Policy, ruleFor } from "../layer/policy.ts";
import { decode, readText } from "../system/read.ts";
import type { Claim } from "./claims.ts";
import { isProse } from "./documents.ts";
import { isAdrFolderName } from "./sequence.ts";

/** In the folder, or just above it. */
export const isIndexOf = (dir: string, path: string): boolean =>
  [dir, parentOf(dir)].includes(parentOf(path)) &&
  /^_?(readme|index|toc|summary)\b/i.test(nameOf(path)) &&
  isProse(path);

/** Whether a file is the index in a folder of decisions, by that folder's name or the policy. */
export function isAdrIndex(policy: Policy, path: string): boolean {
  const dir = parentOf(path);
  return isIndexOf(dir, path) && (isAdrFolderName(dir) || ruleFor(policy, dir)?.kind === "adr");
}

export const KEEP_BOTH_ROWS = "keep both rows, in the order of their numbers";

/** Which of `rivals`, documents that the head lacks, have a row that will conflict with its new one, and what mends that. */
export async function rowConflicts(clone: Clone, index: string, rivals: readonly Claim[]): Promise<Finding[]> {
  if (rivals.length === 0 || (await withAttribute(clone.repo, [index], { merge: ["union", "derived"] })).size > 0)
    return [];
  const others = await ifPossible(() => linesAddedByOthers(clone, index));
  const numbers = uniqueBy(rivals, ({ number }) => number);
  const certain = numbers.flatMap(({ name, value, path = "" }) => {
    const isItsRow = (line: string) =>
      line.includes(nameOf(path).replace(/\.\w+$/, "")) || Number(/\d+/.exec(line)?.[0]) === value;
    const other = others?.find(({ lines }) => lines?.some(isItsRow));
    return other ? `${name?.written} in ${describeHolder(other.holder)}` : [];
  });
  // Of a pull request, only the names of its files are known.
  const isAllRead = others?.every(({ lines }) => lines);
  const unread = numbers.filter(({ state }) => state === "proposed" || !isAllRead);
  if (certain.length + unread.length === 0) return [];
  const doubtful = unread.map(({ name, holder }) => `${name?.written} in ${holder}`);
  const message =
    certain.length > 0
      ? `will conflict with the row for ${listed(certain, 2)}`
      : `may conflict with a row for ${listed(doubtful, 2)}`;
  const pattern = `/${index.replace(/[*?[\\]/g, "\\$&").replaceAll(" ", "[[:space:]]")}`;
  const remedy = `when they meet, ${KEEP_BOTH_ROWS}; to have git keep both, at the root: echo ${shellWord(`${pattern} merge=union`)} >> .gitattributes`;
  return [info("adr", index, message, remedy)];
}

/** The lines that this checkout lacks in each other version of the index, the base's first. None where it cannot be read. */
async function linesAddedByOthers(clone: Clone, index: string) {
  const holders = (await viewFrom(clone)).holders();
  const isSuspect = await mayHaveChanged(clone, holders, [index]);
  const suspects = holders.filter((holder) => holder.checkout || isSuspect(holder));
  const keep = ({ path, kind }: FileChange) => path === index && kind !== "deleted";
  const works = await Promise.all([workOfBase(clone), readWork(clone, suspects, { paths: [index], keep })]);
  const versions = works
    .flat()
    .flatMap(({ holder, changes }) => changes.filter(keep).map((each) => ({ ...each, holder })));
  const blobs = await readObjectsIfAny(
    clone.repo,
    unique(versions.flatMap(({ blob, uncommitted }) => (!uncommitted && blob) || [])),
  );
  const linesOf = (text: string | undefined) => text?.split("\n").map((line) => line.replace(/\s+/g, " ").trim());
  const onDisk = (root: string) => linesOf(readText(absolutePath({ root }, index)));
  const ours = new Set(onDisk(clone.repo.root));
  return versions.map(({ holder, blob = "", uncommitted }) => {
    const stored = blobs.get(blob);
    const lines = uncommitted && holder.checkout ? onDisk(holder.checkout.root) : linesOf(stored && decode(stored));
    return { holder, lines: lines?.filter((line) => !ours.has(line)) };
  });
}
