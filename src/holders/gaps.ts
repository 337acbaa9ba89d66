import { type Finding, fail, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import type { Checkout } from "../git/checkouts.ts";
import { fetchAllCommand } from "./base.ts";
import { fetchesOneBranch } from "./branches.ts";
import type { Clone } from "./clone.ts";
import type { Standpoint } from "./standpoint.ts";

/** The holders that could not be read. While one is a FAIL, finding nothing proves nothing. */
export function gapsIn({ remote, config, checkouts }: Clone): Finding[] {
  const gaps = checkouts.flatMap(absenceOf);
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
  return absence
    ? [fail("checkout", "the main checkout", `has a folder that git does not record, ${unread}`, remedy)]
    : [];
}

/** A clone with no branch but the base has most likely not fetched the others. */
export function loneBaseIn({ clone, base }: Standpoint): Finding[] {
  const isOther = (name: string | undefined) => name !== undefined && name !== base.branch?.short;
  if (clone.branches.some(({ short }) => isOther(short)) || clone.checkouts.some(({ branch }) => isOther(branch))) {
    return [];
  }
  const remedy = `${clone.remote ? `fetch the others (${fetchAllCommand(clone.remote)}), or ` : ""}start your own: git switch -c NAME`;
  return [fail("branches", base.name, "is the only branch here, so there was nothing to compare", remedy)];
}
