import { begun } from "../core/collections.ts";
import { misuse } from "../core/problem.ts";
import type { Repository } from "../git/repository.ts";
import { repositoryPath, requireOutsideSubmodules } from "../git/typed-paths.ts";
import { readClone } from "../holders/clone.ts";
import { listFiles } from "../holders/head.ts";
import { type StandpointChoice, takeStandpoint } from "../holders/standpoint.ts";
import { inProject, openProject, type Project } from "../project/project.ts";
import type { PathCheck, PathQuestion } from "./check.ts";
import { checkPaths } from "./check.ts";

export interface CollisionRequest extends StandpointChoice, PathCheck {
  /** By default "paths" when there are any, and otherwise "added". */
  mode?: PathQuestion["mode"] | undefined;
  /** As the user typed them. */
  paths: readonly string[];
}

export async function collisionCheck(repo: Repository, request: CollisionRequest) {
  const paths = request.paths.map((path) => repositoryPath(repo, path));
  for (const path of paths) requireOutsideSubmodules(repo, path);
  const mode = request.mode ?? (paths.length > 0 ? "paths" : "added");
  const takesPaths = mode === "new" || mode === "paths";
  if (takesPaths !== paths.length > 0) {
    throw misuse(`--${mode}`, takesPaths ? "needs a path" : "takes no paths", "majordomus collision-check --help");
  }
  // The policy's parser and the check's code load while git lists the branches and the files.
  const clone = request.fetch ? undefined : begun(readClone(repo));
  const listing = mode === "added" && !request.head && repo.hasCheckout ? begun(listFiles(repo)) : undefined;
  const config = clone && begun(clone.then(({ config }) => config));
  const check = async (project: Project) => {
    return checkPaths(
      await takeStandpoint(project, { ...request, listing }, await clone),
      takesPaths ? { mode, paths } : { mode },
      request,
    );
  };
  return inProject(repo, check, () => openProject(repo, config));
}
