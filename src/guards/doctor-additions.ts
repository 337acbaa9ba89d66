import { join } from "node:path";
import { isWithin } from "../core/paths.ts";
import { asWarning, type Finding, isFailure, type Report, report } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import type { CheckoutFiles } from "../holders/head.ts";
import { readerOf } from "../holders/reader.ts";
import { type View, viewFrom } from "../holders/view.ts";
import { sequencesAddedTo } from "../numbers/check.ts";
import { docketsOf, ruleOn } from "../numbers/dockets.ts";
import { findingsOn } from "../numbers/findings.ts";
import { isNumberedPath } from "../numbers/folders.ts";
import { type Ruling, rivalsAmong } from "../numbers/ruling.ts";
import { checkPaths } from "../paths/check.ts";
import { warningsFor } from "../paths/findings.ts";
import { exists } from "../system/read.ts";

/** Numbers in every sequence that the head adds to, and the paths that are staged as new. */
export async function judgeAdditions(clone: Clone, files: Promise<CheckoutFiles>, staged: boolean): Promise<Report> {
  const { here, branches, failure } = clone.listing;
  // A first commit has nobody to collide with, and no base yet.
  if (!failure && !here?.commit && branches.every(({ remote }) => remote)) return report([], {});
  const view = await viewFrom(clone, { files, staged });
  const { staged: introduced, incoming } = await view.head.files();
  const hasNumbers = !staged || [...introduced, ...incoming].some(isNumberedPath);
  const dockets = await docketsOf([view], hasNumbers ? await sequencesAddedTo(view) : []);
  const [{ rulings, damage, unread }, paths] = await Promise.all([
    ruleOn(clone, dockets),
    introduced.length > 0 ? checkPaths(view, { files: introduced }) : undefined,
  ]);

  const reader = readerOf(clone);
  const isOfThisCommit = await introducedBy(view);
  const numbers = rulings.flatMap((ruling) =>
    !staged || isOfThisCommit(ruling) ? findingsOn(ruling, reader) : findingsOn(ruling, reader).map(asWarning),
  );
  const gaps = rulings.length > 0 ? clone.gaps().map(asWarning) : [];
  return report(
    [
      ...numbers,
      ...unread.filter(isFailure).map(asWarning),
      ...damage,
      ...(paths ? warningsFor(paths, reader).map(asLanding(view)) : gaps),
    ],
    {},
  );
}

/** A squash that is committed on the base is the version that stays. */
function asLanding({ clone: { repo, base }, head }: View): (finding: Finding) => Finding {
  const isLanding = !!head.branch && head.branch === base.branch?.short && exists(join(repo.gitDir, "SQUASH_MSG"));
  const remedy = "once this has landed, that work has to build on it: majordomus status";
  return (finding) =>
    isLanding && finding.category === "collision" && finding.remedy ? { ...finding, remedy } : finding;
}

/** Tells the collisions that the next commit makes: an older one must not stop unrelated work. */
async function introducedBy({ clone: { base }, head }: View): Promise<(ruling: Ruling) => boolean> {
  const { present, incoming } = await head.files();
  // Merging the base blocks nothing. Merging into it is the last moment at which a number can still be moved.
  const isLanding =
    head.branch !== undefined && head.branch === base.branch?.short && !head.commits.slice(1).includes(base.commit);
  const isIncoming = (path: string) => incoming.some((file) => isWithin(file, path));
  // Of two documents that the merge leaves at one number, it brings just one.
  const isDoubled = (ruling: Ruling) =>
    rivalsAmong(ruling, [...present.keys()]).some((path) => isIncoming(path) !== isIncoming(ruling.document.path));
  return (ruling) => !ruling.isCommitted || (isLanding && isDoubled(ruling));
}
