import { readPeers } from "../board/entries.ts";
import { boardPath } from "../board/folders.ts";
import { overlapWarnings } from "../board/overlaps.ts";
import { currentAgent } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { isGlob, shownPath } from "../core/paths.ts";
import { asWarning, Exit, type Finding, info, isFailure, isWarning, ok, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { gapsIn, loneBaseIn } from "../holders/gaps.ts";
import { holdersIn } from "../holders/holder.ts";
import { comparisonOf, hasManyBranches, type Standpoint } from "../holders/standpoint.ts";
import { recordFilesIn } from "../system/records.ts";
import { rivalriesAmong } from "./among.ts";
import { type Contest, contestFiles, contestPatterns, newFoldersAbove } from "./contest.ts";
import { fieldOf, type Setting } from "./field.ts";
import { findingsOfContest, findingsOfRivalries } from "./findings.ts";
import { isCollision } from "./judge.ts";
import { type Collision, judgementData, passedFindings, passedSummary } from "./wording.ts";

export type PathQuestion = { mode: "new" | "paths"; paths: readonly string[] } | { mode: "added" | "all" };

export interface PathCheck extends Setting {
  /** Whose own board entries are no news to it. */
  agent?: string | undefined;
  /** A fork's pull request is a branch that no ref shows. */
  hasUnseenBranch?: boolean;
}

interface Outcome {
  /** What was judged, for the verdict's subject. */
  subject: string;
  paths: readonly string[];
  collisions: Collision[];
  passed: Collision[];
  findings: Finding[];
  /** True when every asked path is already in the base, so that no other branch matters. */
  isMoot?: boolean;
}

/** Has someone already built this? */
export async function checkPaths(standpoint: Standpoint, question: PathQuestion, check: PathCheck = {}) {
  const countsUnmerged = question.mode === "all" || !hasManyBranches(standpoint);
  const forks = standpoint.head.forks();
  const [outcome, compared, overlapsOn] = await Promise.all([
    outcomeOf(standpoint, question, check),
    comparisonOf(standpoint, { countsUnmerged }),
    // By then git is reading the branches' trees, and the board is read in that time.
    check.ci || question.mode === "all" ? undefined : forks.then(() => boardFor(standpoint, check.agent)),
  ]);
  const { subject, paths, collisions, passed } = outcome;
  const findings = [
    ...outcome.findings,
    ...(overlapsOn?.(paths) ?? []),
    ...(check.verbose ? passedFindings(passed) : []),
  ];
  const data = {
    base: standpoint.base.name,
    mode: question.mode,
    paths: paths.map(shownPath),
    compared: compared.data,
    collisions: collisions.map(judgementData),
    passed: passed.map(judgementData),
  };
  const failures = findings.filter(isFailure).length;
  const gaps = outcome.isMoot ? [] : gapsIn(standpoint.clone);
  // An excused collision shows that there was something to compare, but not that every branch is here.
  const mayBeAlone = !outcome.isMoot && collisions.length === 0 && !check.hasUnseenBranch && !gaps.some(isFailure);
  if (mayBeAlone) gaps.push(...loneBaseIn(standpoint));
  if (failures === 0 && gaps.some(isFailure)) {
    return report([...findings, ...gaps, info("compared", subject, compared.text)], data, Exit.unmeasured);
  }
  findings.push(...gaps.map(asWarning));
  const leftOut = check.exclude?.length ? `; leaving out ${listed(check.exclude)}` : "";
  const basis = `(${compared.text}${leftOut})${passed.length > 0 ? `; shared but no collision: ${passedSummary(passed)}` : ""}`;
  const verdict =
    failures > 0
      ? info("compared", subject, `${count(failures, "collision")} ${basis}`)
      : ok("collision", subject, `${findings.some(isWarning) ? "nothing blocks" : "clear"} ${basis}`);
  return report([...findings, verdict], data, Exit.collision);
}

async function outcomeOf(standpoint: Standpoint, question: PathQuestion, setting: Setting): Promise<Outcome> {
  if ("paths" in question) return namedPaths(standpoint, unique(question.paths), question.mode === "paths", setting);
  return question.mode === "all" ? everyHolder(standpoint, setting) : addedPaths(standpoint, setting);
}

async function everyHolder(standpoint: Standpoint, setting: Setting): Promise<Outcome> {
  const field = fieldOf(standpoint, holdersIn(standpoint.clone, standpoint.base, undefined), setting);
  const found = await findingsOfRivalries(standpoint, await rivalriesAmong(standpoint, field), setting);
  return { subject: "every branch and checkout", paths: [], passed: [], ...found };
}

async function addedPaths(standpoint: Standpoint, setting: Setting): Promise<Outcome> {
  const files = standpoint.head.files();
  const field = fieldOf(standpoint, standpoint.holders, setting);
  const { added, atFork } = await files;
  const contest = await contestFiles(standpoint, field, added, newFoldersAbove(added, atFork));
  const subject = `${count(added.length, "path")} added by ${standpoint.head.name}`;
  return { subject, paths: added, ...(await resultOf(standpoint, contest, setting)) };
}

async function namedPaths(standpoint: Standpoint, paths: string[], withChanges: boolean, setting: Setting) {
  const field = fieldOf(standpoint, standpoint.holders, setting);
  const contest = await contestPatterns(standpoint, field, paths, withChanges);
  const result = await resultOf(standpoint, contest, setting);
  const already = `is already in ${standpoint.base.name}`;
  const existing = (withChanges ? [] : contest.existing).map((path) =>
    info("existing", shownPath(path), already, "to see who is changing it, ask without --new"),
  );
  const respelled = [...(contest.respelled ?? [])].map(([path, spelling]) =>
    warn("existing", path, `${already} as ${spelling}, the same name on macOS and Windows`, "use that spelling"),
  );
  const joined = paths
    .filter((path) => path.includes(",") && !isGlob(path) && !contest.existing.includes(path))
    .map((path) => warn("usage", path, "was read as one name", "to ask about several paths, part them with spaces"));
  const findings = [...result.findings, ...respelled, ...joined, ...existing];
  return {
    ...result,
    subject: listed(paths.map(shownPath)),
    paths,
    findings,
    isMoot: existing.length === paths.length,
  };
}

// Acceptances and board entries need the schema library, which the usual answer, "clear", should not wait for.
async function resultOf(standpoint: Standpoint, contest: Contest, setting: Setting) {
  const passed = contest.judgements.filter((judgement) => !isCollision(judgement));
  const isClear = passed.length === contest.judgements.length && contest.sharedFolders.length === 0;
  if (isClear) return { passed, collisions: [], findings: [] };
  return { passed, ...(await findingsOfContest(standpoint, contest, setting)) };
}

/** What the board has to say about some paths; undefined while it is empty. */
async function boardFor(standpoint: Standpoint, agent = currentAgent()) {
  const { repo, policy } = standpoint;
  if (!policy.board.remote && recordFilesIn(boardPath(repo, "entries")).length === 0) return undefined;
  const { peers, damage } = readPeers(standpoint);
  const others = peers.filter(({ entry }) => entry.checkout !== repo.root || !(entry.task || entry.agent === agent));
  return (paths: readonly string[]) => [...overlapWarnings(others, paths), ...damage];
}
