import { SKILL_FILE } from "../clients/client.ts";
import type { Tool } from "../clients/clients.ts";
import { CLIENTS } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { type Finding, info } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { LAYER } from "../layer/layout.ts";
import { readCatalogue } from "./catalogue.ts";
import type { Facts } from "./compare.ts";
import { type Files, obstacleTo } from "./files.ts";
import { justfileNames, readJustfile } from "./justfile.ts";
import type { Target } from "./locations.ts";
import { ATTRIBUTES, isTaskList, PROVIDER_FILES, SKILL_FOLDERS, skillAt, TASK_LISTS, targetOf } from "./locations.ts";
import { type PlanFacts, planOf } from "./plan.ts";
import { providerFilesIn } from "./provider-files.ts";
import { runnableRecipes } from "./recipes.ts";

export interface Survey extends Facts {
  /** What is wrong with the sources. A FAIL is a skill that cannot be read. */
  findings: Finding[];
  /** Why the recipes are unknown. The task lists are then held, never emptied. */
  unknown: Finding[];
}

/** Reads all that a run needs: the layer, the recipes, and what stands where generated files go. */
export async function survey(repo: Repository, files: Files, tools: readonly Tool[], target?: Target): Promise<Survey> {
  const wantsTasks = target !== "providers" && tools.some((tool) => CLIENTS[tool].reads.taskList);
  const [catalogue, texts, { tasks, notes = [], unknown = [] }] = await Promise.all([
    readCatalogue(repo, files),
    files.read(ownablePaths(files).filter((path) => !obstacleTo(files, path))),
    tolerating(
      async (): Promise<Tasks> => (wantsTasks ? readTasks(files) : {}),
      ({ findings }): Tasks => ({ unknown: findings }),
    ),
  ]);
  return {
    plan: planOf({ tools, catalogue, tasks, providers: await providerFilesIn(files, texts) }),
    texts,
    obstacleTo: (path) => obstacleTo(files, path),
    isHeld: (path) =>
      (target !== undefined && (targetOf(path) ?? target) !== target) ||
      (unknown.length > 0 && isTaskList(path)) ||
      catalogue.unreadable.has(skillAt(path) ?? ""),
    findings: [
      ...catalogue.findings.filter(({ subject }) => target !== "providers" || !subject.startsWith(LAYER.skills)),
      ...notes,
    ],
    unknown,
  };
}

/** Found by looking, not from the manifest: a merge or a kill can leave files that it does not list. */
function ownablePaths(files: Files): string[] {
  const skills = SKILL_FOLDERS.flatMap((folder) =>
    files.namesIn(folder).flatMap((id) => [`${folder}/${id}/${SKILL_FILE}`, `${folder}/${id}/${ATTRIBUTES}`]),
  );
  return unique([LAYER.manifest, ATTRIBUTES, ...PROVIDER_FILES, ...TASK_LISTS, ...skills]);
}

interface Tasks {
  tasks?: PlanFacts["tasks"];
  notes?: Finding[];
  unknown?: Finding[];
}

async function readTasks(files: Files): Promise<Tasks> {
  const justfile = await readJustfile(files);
  const message = "gives no tasks, since it is not a regular file that git tracks";
  if (!justfile) return { notes: justfileNames(files).map((name) => info("generated", name, message)) };
  return { tasks: { justfile, recipes: await runnableRecipes(justfile) } };
}
