import { contestFiles } from "../collisions/contest.ts";
import { fieldOf } from "../collisions/field.ts";
import { findingsOfContest } from "../collisions/findings.ts";
import type { Finding } from "../core/report.ts";
import { asWarning, type Report, report } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import { gapsIn } from "../holders/gaps.ts";
import type { Standpoint, StandpointChoice } from "../holders/standpoint.ts";
import { takeStandpoint } from "../holders/standpoint.ts";
import { numberFindings } from "../numbers/check.ts";
import { numberedFoldersAbove, sequencesAmong } from "../numbers/folders.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { withBoardOfBase } from "../project/board-of-base.ts";
import type { Project } from "../project/project.ts";

/** Numbers in every sequence that the head adds to, and the paths that are staged as new. */
export async function judgeAdditions(
  project: Project,
  clone: Clone,
  choice: StandpointChoice & { staged: boolean },
): Promise<Report> {
  // A first commit has nobody to collide with, and no base yet.
  if (!clone.here?.commit && clone.branches.every(({ remote }) => remote)) return report([], {});
  const standpoint = await takeStandpoint(project, choice, clone);
  const { staged: introduced, incoming, added, present } = await standpoint.head.files();
  const hasNumbers = (choice.staged ? [...introduced, ...incoming] : added).some(
    (path) => numberedFoldersAbove(path).length > 0,
  );
  const sequences = hasNumbers ? sequencesAmong(standpoint, [...present.keys()], added) : [];
  const [numbers, paths] = await Promise.all([
    sequences.length > 0 ? judgeNumbers(standpoint, sequences, choice.staged) : { findings: [], judged: [] },
    introduced.length > 0 ? judgePaths(standpoint, introduced) : [],
  ]);
  const gaps = introduced.length + numbers.judged.length > 0 ? gapsIn(clone) : [];
  return report([...numbers.findings, ...[...paths, ...gaps].map(asWarning)], {});
}

async function judgeNumbers(standpoint: Standpoint, sequences: readonly Sequence[], onlyUncommittedFail: boolean) {
  const { head, base } = standpoint;
  // Merging the base blocks nothing. Merging into it is the last moment at which a number can still be moved.
  const isLanding =
    head.branch !== undefined && head.branch === base.branch?.short && !head.commits.slice(1).includes(base.commit);
  const landing = isLanding ? new Set((await head.files()).incoming) : undefined;
  const policy = await withBoardOfBase(standpoint.repo, standpoint.policy, standpoint.clone.config);
  return numberFindings({ ...standpoint, policy }, sequences, { onlyUncommittedFail, landing });
}

async function judgePaths(standpoint: Standpoint, paths: readonly string[]): Promise<Finding[]> {
  const contest = await contestFiles(standpoint, fieldOf(standpoint, standpoint.holders), paths, []);
  return (await findingsOfContest(standpoint, contest)).findings;
}
