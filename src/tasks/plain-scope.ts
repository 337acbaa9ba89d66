import { LIMITS } from "../core/limits.ts";
import { tidyPath } from "../core/paths.ts";
import { readText } from "../system/read.ts";
import { storedPath, TASK } from "./spare.ts";

/**
 * The plain paths under `scope:` in a checkout's task record, as `start` writes them. Loading the YAML parser would
 * double the cost of an edit, and this can only show that a file is in scope: all else is left to the whole record.
 */
export function plainScopeIn(root: string): string[] {
  const items =
    /^scope:\n((?: {2}- .*\n)+)/m.exec(readText(storedPath({ root }, TASK), LIMITS.settings) ?? "")?.[1] ?? "";
  return [...items.matchAll(/^ {2}- ([\w.][\w./-]*)$/gm)].map(([, path = ""]) => tidyPath(path));
}
