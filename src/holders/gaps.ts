import { dirname, join, relative } from "node:path";
import { unmeasured } from "../core/problem.ts";
import { type Finding, fail, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import type { Checkout } from "../git/checkouts.ts";
import type { Repository } from "../git/repository.ts";
import { gitDirOf, linkedGitDirs, listedRootOf, superprojectOf } from "../git/whereabouts.ts";
import { type Base, fetchAllCommand } from "./base.ts";
import { fetchesOneBranch, type Listing } from "./listing.ts";

/** The holders that could not be read. While one is a FAIL, finding nothing proves nothing. */
export function gapsIn({ remote, config, checkouts, here }: Listing): Finding[] {
  const gaps = [...checkouts.flatMap(absenceOf), ...(here ? otherClonesOfSubmodule(here, checkouts) : [])];
  if (!remote || !fetchesOneBranch(remote, config)) return gaps;
  const remedy = `git remote set-branches ${shellWord(remote)} '*' && git fetch ${shellWord(remote)}`;
  const message = `the other branches of ${remote} are not here to compare`;
  return [...gaps, fail("branches", "single-branch clone", message, remedy)];
}

function absenceOf({ root, absence }: Checkout): Finding[] {
  const unread = "so only its commits were compared";
  if (absence === "gone") {
    const remedy = "if it was moved: git worktree repair NEW_PATH; if it was deleted: git worktree prune";
    return [warn("checkout", root, `is not where git lists it, ${unread}`, remedy)];
  }
  const remedy = 'in that checkout: git config core.worktree "$(git rev-parse --show-toplevel)"';
  return absence === "unlisted"
    ? [fail("checkout", "the main checkout", `has a folder that git does not record, ${unread}`, remedy)]
    : [];
}

/** Each worktree of a superproject clones its submodules afresh, and those clones share nothing. */
function otherClonesOfSubmodule(here: Checkout, checkouts: readonly Checkout[]): Finding[] {
  const above = superprojectOf(here);
  if (!above) return [];
  const roots = [
    dirname(above.commonDir),
    ...linkedGitDirs(above.commonDir).flatMap((gitDir) => listedRootOf(gitDir) ?? []),
  ];
  const clones = roots
    .map((root) => join(root, relative(above.root, here.root)))
    .filter((folder) => gitDirOf(folder) && !checkouts.some(({ root }) => root === folder));
  const message = `is cloned apart in ${listed(clones, 2)}, and what is not pushed from there was not compared`;
  return clones.length > 0 ? [warn("checkout", "this submodule", message, "push from there, then git fetch here")] : [];
}

/** A clone with no branch but the base has most likely not fetched the others. */
export function loneBaseIn(clone: Listing, base: Base): Finding[] {
  const isOther = (name: string | undefined) => name !== undefined && name !== base.branch?.short;
  if (clone.branches.some(({ short }) => isOther(short)) || clone.checkouts.some(({ branch }) => isOther(branch))) {
    return [];
  }
  const remedy = `${clone.remote ? `fetch the others (${fetchAllCommand(clone.remote)}), or ` : ""}start your own: git switch -c NAME`;
  return [fail("branches", base.name, "is the only branch here, so there was nothing to compare", remedy)];
}

/** Nothing at all can be compared in a shallow clone, or where git cannot list the refs. */
export function requireHistory(repo: Repository, { failure }: Listing): void {
  const remedy = "git fetch --unshallow; in GitHub Actions, set fetch-depth: 0";
  if (repo.isShallow)
    throw unmeasured("history", "shallow clone", "its history is cut off, so nothing can be compared", remedy);
  if (failure) throw failure;
}
