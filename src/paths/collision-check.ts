import { overlapWarnings, readBoard } from "../board/board.ts";
import { currentAgent } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { isGlob, shownPath } from "../core/paths.ts";
import { misuse } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, isFailure, isWarning, ok, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { repositoryPath, requireOutsideSubmodules } from "../git/typed-paths.ts";
import { type Clone, comparisonOf } from "../holders/clone.ts";
import type { PathOptions } from "../holders/filter.ts";
import { loneBaseIn } from "../holders/gaps.ts";
import type { HeadChoice } from "../holders/head.ts";
import { readerOf } from "../holders/reader.ts";
import { type View, viewFrom } from "../holders/view.ts";
import { checkAllPairs } from "./all-pairs.ts";
import { checkPaths, newFoldersAbove, type PathCheck } from "./check.ts";
import { claimData, findingsFor, passedFindings, passedSummary } from "./findings.ts";

export interface CollisionRequest extends PathOptions, Pick<HeadChoice, "head"> {
  /** By default "paths" when there are any, and otherwise "added". */
  mode?: "new" | "paths" | "added" | "all" | undefined;
  /** As the user typed them. */
  paths: readonly string[];
  /** Whose own board entries are no news to it. */
  agent?: string | undefined;
  /** A fork's pull request is a branch that no ref shows. */
  hasUnseenBranch?: boolean | undefined;
  verbose?: boolean | undefined;
}

/** Has someone already built this? `known` is the view, for a caller that has one. */
export async function collisionCheck(clone: Clone, request: CollisionRequest, known?: View) {
  const { mode, paths: typed } = understood(clone.repo, request);
  const view = known ?? (await viewFrom(clone, request));
  const [{ subject, paths, check, notes = [] }, compared] = await Promise.all([
    ask(view, mode, typed, request),
    comparisonOf(clone, { countsUnmerged: mode === "all" || !clone.hasManyBranches }),
  ]);
  const { collisions, passed } = check;
  const { ci, verbose, exclude = [], agent = currentAgent() } = request;
  const board = ci || mode === "all" ? undefined : readBoard(clone);
  const findings = [
    ...findingsFor(
      check,
      readerOf(clone, mode === "all" ? "onlooker" : ci ? "pull request" : "person", verbose, view.head),
    ),
    ...notes,
    ...notesOnNames(check, typed, mode, clone.base.name),
    ...overlapWarnings(board?.othersThan({ checkout: clone.repo.root, agent }) ?? [], paths),
    ...(board?.damage ?? []),
    ...(verbose ? passedFindings(passed) : []),
  ];
  const data = {
    base: clone.base.name,
    mode,
    paths: paths.map(shownPath),
    compared: compared.data,
    collisions: collisions.map(claimData),
    passed: passed.map(claimData),
  };

  // When every new path is already in the base, no other branch matters.
  const isMoot = mode === "new" && check.existing.length === paths.length;
  // An excused collision shows that there was something to compare, but not that every branch is here.
  const mayBeAlone = collisions.length === 0 && !request.hasUnseenBranch && !check.gaps.some(isFailure);
  const gaps = isMoot ? [] : [...check.gaps, ...(mayBeAlone ? loneBaseIn(clone.listing, clone.base) : [])];
  const failures = findings.filter(isFailure).length;
  if (failures === 0 && gaps.some(isFailure)) {
    return report([...findings, ...gaps, info("compared", subject, compared.text)], data, Exit.unmeasured);
  }

  findings.push(...gaps.map(asWarning));
  const leftOut = exclude.length > 0 ? `; leaving out ${listed(exclude)}` : "";
  const basis = `(${compared.text}${leftOut})${passed.length > 0 ? `; shared but no collision: ${passedSummary(passed)}` : ""}`;
  const verdict =
    failures > 0
      ? info("compared", subject, `${count(failures, "collision")} ${basis}`)
      : ok("collision", subject, `${findings.some(isWarning) ? "nothing blocks" : "clear"} ${basis}`);
  return report([...findings, verdict], data, Exit.collision);
}

type Mode = NonNullable<CollisionRequest["mode"]>;

function understood(repo: Repository, request: CollisionRequest): { mode: Mode; paths: string[] } {
  const paths = unique(request.paths.map((path) => repositoryPath(repo, path)));
  for (const path of paths) requireOutsideSubmodules(repo, path);
  const mode = request.mode ?? (paths.length > 0 ? "paths" : "added");
  const takesPaths = mode === "new" || mode === "paths";
  if (takesPaths === paths.length > 0) return { mode, paths };
  throw misuse(`--${mode}`, takesPaths ? "needs a path" : "takes no paths", "majordomus collision-check --help");
}

async function ask(view: View, mode: Mode, paths: string[], options: PathOptions) {
  if (mode === "all")
    return { subject: "every branch and checkout", paths, check: await checkAllPairs(view.clone, options) };
  if (mode === "added") {
    const { added, atFork, settled } = await view.head.files();
    const check = await checkPaths(
      view,
      { files: added, folders: newFoldersAbove(added, [...atFork.keys(), ...settled]) },
      options,
    );
    const trunks = view.clone.trunks.map(({ name }) => name).join(" or ");
    const notes =
      settled.size > 0
        ? [info("settled", count(settled.size, "path"), `judged on the way into ${trunks}, and not again`)]
        : [];
    return { subject: `${count(added.length, "path")} added by ${view.head.name}`, paths: added, check, notes };
  }
  const check = await checkPaths(view, { patterns: paths, withChanges: mode === "paths" }, options);
  return { subject: listed(paths.map(shownPath)), paths, check };
}

/** What the user may not have meant by the paths that they typed. */
function notesOnNames(
  { existing, respelled }: PathCheck,
  typed: readonly string[],
  mode: Mode,
  base: string,
): Finding[] {
  const already = `is already in ${base}`;
  return [
    ...[...respelled].map(([path, spelling]) =>
      warn("existing", path, `${already} as ${spelling}, the same name on macOS and Windows`, "use that spelling"),
    ),
    ...typed
      .filter((path) => path.includes(",") && !isGlob(path) && !existing.includes(path))
      .map((path) => warn("usage", path, "was read as one name", "to ask about several paths, part them with spaces")),
    ...(mode === "new" ? existing : []).map((path) =>
      info("existing", shownPath(path), already, "to see who is changing it, ask without --new"),
    ),
  ];
}
