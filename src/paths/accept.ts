import { resolve } from "node:path";
import { recordAcceptance, recordContest } from "../board/acceptances.ts";
import { unique, uniqueBy } from "../core/collections.ts";
import { requireNote } from "../core/limits.ts";
import { isGlob, shownPath } from "../core/paths.ts";
import { nameMatcherOf } from "../core/patterns.ts";
import { misuse } from "../core/problem.ts";
import { asWarning, info, ok, type Report, report } from "../core/report.ts";
import { excerpt, listed } from "../core/text.ts";
import { timestamp } from "../core/time.ts";
import { remotesIn } from "../git/config.ts";
import { requireFewWildcards } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { type Listing, shortNameOf } from "../holders/listing.ts";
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
  const ids = collisions.map(({ subject, holder }) =>
    recordAcceptance(clone.repo, {
      version: 1,
      holder: acceptedName(holder),
      owner,
      path: subject,
      holder_mark: marks.get(acceptedName(holder)),
      owner_mark: marks.get(owner),
      why,
      accepted_at: timestamp(),
    }),
  );
  const holders = unique(collisions.map(({ holder }) => holder.name));
  const subject = listed(paths.map(shownPath));
  const finding =
    holders.length > 0
      ? ok("accept", subject, `accepted for ${view.head.name} against ${listed(holders)}; it now only warns`)
      : info("accept", subject, `collides with nothing (base ${clone.base.name}), so nothing was recorded`);
  return report([...check.gaps.map(asWarning), finding], { base: clone.base.name, holders, ids });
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
  const id = recordAcceptance(repo, {
    version: 1,
    holder: acceptedName(holder),
    owner: null,
    path: null,
    holder_mark: (await marksOf(clone, [holder])).get(acceptedName(holder)),
    why,
    accepted_at: timestamp(),
  });
  const finding = ok("accept", holder.name, "every path that it holds now only warns, in all checkouts of this clone");
  return report([finding], { base: base.name, holders: [holder.name], ids: [id] });
}

/** Lets the branches that `patterns` name compete, whenever they are made. */
export function acceptAmong({ repo, listing }: Clone, patterns: readonly string[], reason: string): Report {
  const why = requireNote("--why", reason);
  const among = unique(patterns.map((pattern) => branchPatternOf(listing, requireNote("--among", pattern))));
  if (among.length === 1 && !among.some(isGlob)) {
    throw misuse(
      `--among ${excerpt(among.join())}`,
      "names one branch, which has nobody to compete with",
      "give a quoted glob such as 'try/*', or --among once for each",
    );
  }
  const id = recordContest(repo, { version: 1, among, why, accepted_at: timestamp() });
  const holders = unique(listing.branches.map(({ short }) => short)).filter(nameMatcherOf(among));
  const message = `these branches now only warn each other, and still collide with all others; so far ${listed(holders) || "there is none"}`;
  return report([ok("accept", listed(among), message)], { among, holders, ids: [id] });
}

/** Branches go by their names without a remote. */
function branchPatternOf({ config }: Listing, typed: string): string {
  requireFewWildcards(typed);
  const prefixes = ["refs/heads/", ...remotesIn(config).flatMap((remote) => [`refs/remotes/${remote}/`, `${remote}/`])];
  return typed.slice(prefixes.find((prefix) => typed.startsWith(prefix))?.length ?? 0);
}
