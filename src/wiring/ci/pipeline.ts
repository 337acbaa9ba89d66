// A job that runs only for merge requests makes a second pipeline, in which the project's other jobs are missing. GitLab
// then asks only that one to succeed. So the job has to join the pipeline that the project already has.

import { tolerating } from "../../core/problem.ts";
import { isTable, itemsOf, type Table } from "../settings/format.ts";
import { Settings } from "../settings/settings.ts";

/** How the job fits into a project's pipeline. */
export interface Fit {
  /** `own`: it is the whole pipeline. `workflow`: the project's workflow rules decide for every job. */
  runsIn: "own" | "workflow" | "merge requests" | "branches";
  stage?: string | undefined;
}

/** `except` is a job to leave out of account. */
export function fitInto(path: string, text: string, except?: string): Fit {
  // Without rules a job starts no pipeline of its own, so that is also the fit for one that cannot be read.
  const pipeline: Table = tolerating(
    () => new Settings(path, text).data,
    () => ({ include: true }),
  );
  const jobs = Object.entries(pipeline).flatMap(([name, job]) => (isTable(job) && name !== except ? [job] : []));
  const hasWorkflow = isTable(pipeline.workflow) && pipeline.workflow.rules !== undefined;
  return {
    runsIn: hasWorkflow ? "workflow" : jobs.some(runsForEveryMergeRequest) ? "merge requests" : "branches",
    stage: stageIn(pipeline),
  };
}

function runsForEveryMergeRequest({ rules, only }: Table): boolean {
  const isForAll = /^\s*(\$CI_PIPELINE_SOURCE\s*==\s*["']merge_request_event["']|\$CI_MERGE_REQUEST_I?ID)\s*(\|\||$)/;
  const rule = itemsOf(rules)
    .filter(isTable)
    .find((each) => isForAll.test(String(each.if)));
  if (rule) return rule.when !== "never" && !rule.changes && !rule.exists;
  return itemsOf(only).includes("merge_requests");
}

/** Undefined is `test`. `.post` is in every pipeline, but makes none by itself, so it is for stages that are out of sight. */
function stageIn({ stages, include }: Table): string | undefined {
  const named = itemsOf(stages)
    .flat()
    .filter((stage) => typeof stage === "string" && !stage.startsWith("."));
  if (named.length > 0) return named.includes("test") ? undefined : String(named[0]);
  const includesOthers = [include ?? []].flat().some((each) => !JSON.stringify(each).includes("majordomus"));
  return includesOthers || stages ? ".post" : undefined;
}
