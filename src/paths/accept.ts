import { resolve } from "node:path";
import { recordAcceptance } from "../board/acceptances.ts";
import { unique, uniqueBy } from "../core/collections.ts";
import { requireNote } from "../core/limits.ts";
import { shownPath } from "../core/paths.ts";
import { misuse } from "../core/problem.ts";
import { asWarning, info, ok, type Report, report } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { timestamp } from "../core/time.ts";
import type { Clone } from "../holders/clone.ts";
import { shortNameOf } from "../holders/listing.ts";
import { viewFrom } from "../holders/view.ts";
import { realPath } from "../system/read.ts";
import { checkPaths } from "./check.ts";
import { acceptedName, headParty, marksOf } from "./parties.ts";

/** Accepts the collisions that these paths have today, for this branch. A holder that comes later is a new one. */
export async function acceptPaths(clone: Clone, paths: readonly string[], reason: string): Promise<Report> {
  const why = requireNote("--why", reason);
  const view = await viewFrom(clone);
  const check = await checkPaths(view, { patterns: paths, withChanges: true });
  const collisions = uniqueBy(check.collisions, ({ subject, holder }) => `${subject}\0${holder.name}`);
  const head = headParty(view);
  const owner = acceptedName(head);
  const marks = await marksOf(clone, collisions.length > 0 ? [head, ...collisions.map(({ holder }) => holder)] : []);
  for (const { subject, holder } of collisions) {
    await recordAcceptance(clone.repo, {
      version: 1,
      holder: acceptedName(holder),
      owner,
      path: subject,
      holder_mark: marks.get(acceptedName(holder)),
      owner_mark: marks.get(owner),
      why,
      accepted_at: timestamp(),
    });
  }
  const holders = unique(collisions.map(({ holder }) => holder.name));
  const subject = listed(paths.map(shownPath));
  const finding =
    holders.length > 0
      ? ok("accept", subject, `accepted for ${view.head.name} against ${listed(holders)}; it now only warns`)
      : info("accept", subject, `collides with nothing (base ${clone.base.name}), so nothing was recorded`);
  return report([...check.gaps.map(asWarning), finding], { base: clone.base.name, holders });
}

/** Accepts all that one branch holds, now and later, for every checkout of the clone. */
export async function acceptHolder(clone: Clone, name: string, reason: string): Promise<Report> {
  const { repo, listing, base } = clone;
  const why = requireNote("--why", reason);
  if (name === base.name) {
    throw misuse(name, "is the base, which is accepted a path at a time", "majordomus accept PATH --why TEXT");
  }
  const [branch, folder] = [shortNameOf(listing.branches, name), realPath(resolve(repo.cwd, name))];
  const holders = clone.holders();
  const holder =
    holders.find((each) => each.branch === branch) ?? holders.find(({ checkout }) => checkout?.root === folder);
  if (!holder)
    throw misuse(name, "is no branch or checkout here", "name one from git branch --all or git worktree list");
  await recordAcceptance(repo, {
    version: 1,
    holder: acceptedName(holder),
    owner: null,
    path: null,
    holder_mark: (await marksOf(clone, [holder])).get(acceptedName(holder)),
    why,
    accepted_at: timestamp(),
  });
  const finding = ok("accept", holder.name, "every path that it holds now only warns, in all checkouts of this clone");
  return report([finding], { base: base.name, holders: [holder.name] });
}
