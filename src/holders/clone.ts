import type { Claimant } from "../board/reservations.ts";
import { unmeasured } from "../core/problem.ts";
import { defaultRemoteIn } from "../git/base-names.ts";
import { type Checkout, listCheckouts } from "../git/checkouts.ts";
import { type Config, readConfig } from "../git/config.ts";
import { readRefs } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import type { Base, KnownRefs } from "./base.ts";
import { branchesAmong } from "./branches.ts";

/** Every branch and checkout of the clone. */
export interface Clone extends KnownRefs {
  config: Config;
  checkouts: Checkout[];
  /** Undefined in a bare repository. */
  here: Checkout | undefined;
}

export async function readClone(repo: Repository): Promise<Clone> {
  const [refs, config, checkouts] = await Promise.all([
    readRefs(repo, ["refs/heads", "refs/remotes"]),
    readConfig(repo),
    listCheckouts(repo),
  ]);
  const branches = branchesAmong(refs, config);
  const here = checkouts.find(({ root }) => root === repo.root);
  return {
    refs,
    branches,
    remote: defaultRemoteIn(
      config,
      branches.map(({ remote }) => remote),
    ),
    config,
    checkouts,
    here,
  };
}

export function requireWholeHistory(repo: Repository): void {
  if (!repo.isShallow) return;
  const remedy = "git fetch --unshallow; in GitHub Actions, set fetch-depth: 0";
  throw unmeasured("history", "shallow clone", "its history is cut off, so nothing can be compared", remedy);
}

/** Who asks about reservations from this checkout, on `branch`. */
export const claimantIn = (
  repo: Repository,
  { branches }: Clone,
  branch: string | undefined,
  base: Base | undefined,
): Claimant => ({
  checkout: repo.root,
  branch,
  baseBranch: base?.branch?.short,
  hasBranch: (name) => branches.some(({ short, remote }) => short === name && !remote),
});
