import { type Finding, warn } from "../../core/report.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { readText } from "../../system/read.ts";
import { CATEGORY } from "../edit.ts";
import { hasDependency, INCLUDED, isUnedited, MARK, NO_SOURCE, PIPELINE, WORKFLOW } from "./edits.ts";
import { fitInto } from "./pipeline.ts";

/** A warning for a job that `wire` wrote, and that lets through what it should stop, or fails for every fork. */
export function inspectCiJobs(repo: Repository): Finding[] {
  const [workflow, pipeline, included] = [WORKFLOW, PIPELINE, INCLUDED].map((path) =>
    readText(absolutePath(repo, path)),
  );
  const findings: Finding[] = [];
  if (workflow?.includes(MARK) && workflow.includes("vars.MAJORDOMUS_SOURCE") && !hasDependency(repo)) {
    const remedy = isUnedited(workflow)
      ? "majordomus wire --ci github --from GIT_URL"
      : "put its URL in place of vars.MAJORDOMUS_SOURCE";
    findings.push(warn(CATEGORY, WORKFLOW, NO_SOURCE, remedy));
  }
  const [path, job] = pipeline?.includes(MARK) ? [PIPELINE, pipeline] : [INCLUDED, included];
  if (!pipeline || !job?.includes(MARK)) return findings;

  const note = (message: string, byHand: string) =>
    findings.push(
      warn(CATEGORY, path, message, isUnedited(job) ? "majordomus wire" : `${byHand}, as in majordomus's docs/ci.md`),
    );
  if (/^ +- if: .*merge_request_event/m.test(job) && fitInto(PIPELINE, pipeline, "majordomus").runsIn === "branches") {
    note(
      "makes a pipeline without your other jobs, so a merge request with failing tests can merge",
      `give ${PIPELINE} workflow rules`,
    );
  } else if (!job.includes("CI_MERGE_REQUEST_PROJECT_URL")) {
    note("does not fetch the project that a fork merges into, so it fails for every fork", "fetch that project");
  }
  return findings;
}
