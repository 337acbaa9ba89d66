import { begun } from "../core/collections.ts";
import { Problem } from "../core/problem.ts";
import { type Finding, isFailure } from "../core/report.ts";
import { ignoredAmong } from "../git/attributes.ts";
import { openRepository } from "../git/repository.ts";
import { type Clone, readClone } from "../holders/clone.ts";
import { gapsIn } from "../holders/gaps.ts";
import { type Standpoint, takeStandpoint } from "../holders/standpoint.ts";
import { numberedFoldersAbove } from "../numbers/folders.ts";
import { openProject, type Project } from "../project/project.ts";
import { failingOpen, unchecked, underMode } from "./write-mode.ts";
import { draftsAmong, guardNumbers } from "./write-numbers.ts";
import { guardPaths } from "./write-paths.ts";

/** Paths first, since they are offline; a number is reserved only for a write that will go through. */
export async function guardNewFiles(root: string, created: readonly string[]): Promise<Finding[]> {
  const repo = await openRepository(root);
  const reading = readClone(repo);
  const [clone, ignored, project] = await Promise.all([
    reading,
    ignoredAmong(repo, created),
    openProject(repo, begun(reading.then(({ config }) => config))),
  ]);
  const paths = created.filter((path) => !ignored.has(path));
  const { guard } = project.policy;
  const isNumbered = guard.numbers !== "off" && paths.some((path) => numberedFoldersAbove(path).length > 0);
  if (paths.length === 0 || (guard.paths === "off" && !isNumbered)) return [];
  const { standpoint, gaps } = await standpointIfAny(project, clone);
  if (repo.isShallow) return gaps;

  const drafts = isNumbered ? await draftsAmong(project, paths) : [];
  const drafted = new Set(drafts.flatMap(({ documents }) => documents.flatMap(({ files }) => files)));
  // A draft gets the advice on numbers in place of that on paths, so long as that blocks too.
  const others = guard.numbers === "block" ? paths.filter((path) => !drafted.has(path)) : paths;

  const findings = [...gaps];
  if (standpoint && guard.paths !== "off" && others.length > 0) {
    findings.push(...underMode(guard.paths, await failingOpen(() => guardPaths(standpoint, others))));
  }
  if (drafts.length > 0 && !findings.some(isFailure)) {
    const judge = () => guardNumbers(project, clone, standpoint, drafts);
    findings.push(...underMode(guard.numbers, await failingOpen(judge)));
  }
  return findings;
}

/** With no base there are no paths to compare, but a number can still be reserved, or be in a pull request. */
async function standpointIfAny(project: Project, clone: Clone): Promise<{ standpoint?: Standpoint; gaps: Finding[] }> {
  try {
    return { standpoint: await takeStandpoint(project, {}, clone), gaps: gapsIn(clone).map(unchecked) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // A repository's first branch has nobody to be compared with.
    const isAlone = !clone.remote && clone.branches.length <= 1 && clone.checkouts.length <= 1;
    return { gaps: isAlone ? [] : error.findings.map(unchecked) };
  }
}
