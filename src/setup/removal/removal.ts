import { type Finding, info } from "../../core/report.ts";
import { shellWord } from "../../core/text.ts";
import { pathInside, type Repository } from "../../git/repository.ts";
import { isAway, typedPath } from "../../git/typed-paths.ts";

/** One part of removing the tool, planned and not yet done. */
export interface Removal {
  /** Each `name` is a path or a key of git's configuration. `what` is for a person, where the name does not say it. */
  removed: { name: string; what?: string }[];
  /** What stays, each with the way to remove it. */
  kept: Finding[];
  apply(): void | Promise<void>;
}

export const KEPT = "kept";

/** For a line that keeps something of a person's out of git. */
export const ONCE_GONE = "once that is gone: majordomus unwire --all";

/** For a file or folder that holds what a person wrote. */
export function keptFile(repo: Repository, file: string, what: string): Finding {
  const path = pathInside(repo.root, file);
  const typed = path === undefined || isAway(repo) ? file : typedPath(repo, path);
  return info(KEPT, path ?? file, what, `rm -r ${shellWord(typed)}`);
}
