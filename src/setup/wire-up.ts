import { listCheckouts } from "../git/checkouts.ts";
import type { Project } from "../project/project.ts";
import { catchUpSpare } from "../tasks/spare.ts";
import { type WireOptions, wire } from "../wiring/wire.ts";

/** `wire` is also the step after an upgrade, so it gives the state of every checkout its spare. */
export async function wireUp(project: Project, options: WireOptions) {
  const wired = await wire(project, options);
  if (!options.dryRun) (await listCheckouts(project.repo)).forEach(catchUpSpare);
  return wired;
}
