// The file that lists a sequence's documents. Every branch adds its row at the same place.

import { nameOf, parentOf } from "../core/paths.ts";
import { type Finding, info } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { withAttribute } from "../git/attributes.ts";
import type { Repository } from "../git/repository.ts";
import { isProse } from "./documents.ts";

/** In the folder, or just above it. */
export const isIndexOf = (dir: string, path: string): boolean =>
  [dir, parentOf(dir)].includes(parentOf(path)) &&
  /^_?(readme|index|toc|summary)\b/i.test(nameOf(path)) &&
  isProse(path);

export const KEEP_BOTH_ROWS = "keep both rows, in the order of their numbers";

/** What mends the conflict between the head's new row and those of `holders`, unless git keeps both already. */
export async function rowConflicts(repo: Repository, index: string, holders: readonly string[]): Promise<Finding[]> {
  if (holders.length === 0 || (await withAttribute(repo, [index], { merge: ["union", "derived"] })).size > 0) return [];
  const pattern = `/${index.replace(/[*?[\\]/g, "\\$&").replaceAll(" ", "[[:space:]]")}`;
  const remedy = `when they meet, ${KEEP_BOTH_ROWS}; to have git keep both, at the root: echo ${shellWord(`${pattern} merge=union`)} >> .gitattributes`;
  return [info("adr", index, `will conflict with the row for ${listed(holders, 2)}, if that adds one`, remedy)];
}
