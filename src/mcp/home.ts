import { resolve } from "node:path";
import { misuse, problemOf } from "../core/problem.ts";
import { Exit } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import { locateCheckout } from "../git/whereabouts.ts";
import { readClone } from "../holders/clone.ts";
import { openProject } from "../project/project.ts";
import { realPath } from "../system/read.ts";

/** The repository that a server was started in. Only which one it is stays fixed: all else is read for each request. */
export interface Home {
  /** The checkout that `cwd` lies in; by default, the one that the caller stands in, or else the server's own. */
  open(cwd?: string, standsIn?: string): Promise<Repository>;
  sharesBoard(): Promise<boolean>;
}

export function homeAt(directory: string): Home {
  // Remembered, since the worktree that the server was started in may be removed while it runs.
  let commonDir: string | undefined;

  async function openOwn(): Promise<Repository> {
    const repo = await openRepository(directory);
    commonDir ??= repo.commonDir;
    return repo;
  }

  async function openOther(cwd: string): Promise<Repository> {
    const own = commonDir ?? (await openOwn()).commonDir;
    const repo = cwd.includes("\0") ? undefined : await openRepository(resolve(directory, cwd)).catch(unlessMisuse);
    if (repo?.hasCheckout && repo.commonDir === own) return repo;
    const remedy = "give a folder within one that git worktree list shows, or leave cwd out";
    throw misuse(excerpt(cwd, 200), "is no folder in a checkout of this repository", remedy);
  }

  /** In another repository, as in a submodule, the caller means this one. */
  const isElsewhere = (root: string) => {
    const [own, theirs] = [directory, root].map((path) => locateCheckout(realPath(path)));
    return theirs?.root !== own?.root && theirs?.commonDir === (own?.commonDir ?? commonDir);
  };

  return {
    open(cwd, standsIn) {
      if (standsIn && isElsewhere(standsIn)) return openOther(resolve(standsIn, cwd ?? ""));
      return cwd ? openOther(cwd) : openOwn();
    },
    sharesBoard: () =>
      openOwn()
        .then(openProject)
        .then(readClone)
        .then(
          ({ policy }) => policy.board.remote !== undefined,
          // Not known, so nothing is promised.
          () => true,
        ),
  };
}

function unlessMisuse(error: unknown): undefined {
  if (problemOf(error).exit !== Exit.usage) throw error;
}
