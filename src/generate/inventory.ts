import { SKILL_FILE } from "../clients/client.ts";
import { CLIENTS, type Tool } from "../clients/clients.ts";
import { entryOf, unique } from "../core/collections.ts";
import { isWithin } from "../core/paths.ts";
import { type Problem, tolerating } from "../core/problem.ts";
import { type Finding, info } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { LAYER } from "../layer/layout.ts";
import { catalogueOf, SOURCE_PLACES, sourcesAmong } from "./catalogue.ts";
import { type Files, obstacleTo } from "./files.ts";
import { withFrontMatter } from "./front-matter.ts";
import { cachedGists, type Gists } from "./gist.ts";
import { justfileNames, readJustfile } from "./justfile.ts";
import { providerFilesIn, skillLinksIn } from "./links.ts";
import {
  ATTRIBUTES,
  type GenerateTarget,
  isTaskList,
  PROVIDER_FILES,
  SKILL_FOLDERS,
  skillAt,
  TASK_LISTS,
  targetWriting,
} from "./locations.ts";
import { type PlanFacts, type PlannedFile, planOf } from "./plan.ts";
import { runnableRecipes } from "./recipes.ts";
import { type Style, styleFilesIn, styleOf } from "./style.ts";

export interface Inventory {
  plan: PlannedFile[];
  /** What is now at each path that generation could own. */
  texts: ReadonlyMap<string, string>;
  style: Style;
  gists: Gists;
  obstacleTo(path: string): string | undefined;
  /** A path that this run does not compare: its file and its entry in the manifest stay as they are. */
  isLeftOut(path: string): boolean;
  /** What is wrong with the sources. A FAIL is a skill that cannot be read. */
  findings: Finding[];
  /** Why the recipes are unknown. The task lists are then left out, never emptied. */
  unknown: Finding[];
}

/** Reads all that a run needs: the layer, the recipes, and what stands where generated files go. */
export async function takeInventory(
  repo: Repository,
  files: Files,
  tools: readonly Tool[],
  target?: GenerateTarget,
): Promise<Inventory> {
  const wantsTasks = target !== "providers" && tools.some((tool) => CLIENTS[tool].reads.taskList);
  const [{ catalogue, texts, obstacles, style }, { skillLinks, personal }, { tasks, notes = [], unknown = [] }] =
    await Promise.all([
      readAtOnce(repo, files),
      skillLinksIn(files),
      wantsTasks ? tolerating(() => readTasks(files), unknownTasks) : ({} as Tasks),
    ]);
  return {
    plan: planOf({ tools, catalogue, tasks, style, texts, skillLinks, providers: await providerFilesIn(files, texts) }),
    texts,
    style,
    gists: cachedGists(repo),
    obstacleTo: (path) => entryOf(obstacles, path, () => obstacleTo(files, path)),
    isLeftOut: (path) =>
      (target !== undefined && (targetWriting(path) ?? target) !== target) ||
      (unknown.length > 0 && isTaskList(path)) ||
      personal.some((link) => isWithin(path, link)) ||
      catalogue.unreadable.has(skillAt(path) ?? ""),
    findings: [
      ...catalogue.findings.filter(({ subject }) => target !== "providers" || !subject.startsWith(LAYER.skills)),
      ...notes,
    ],
    unknown,
  };
}

/** The sources, the formatter's settings and the generated files in one read, which for the index or a commit is one git process. */
async function readAtOnce(repo: Repository, files: Files) {
  const listed = await files.list(SOURCE_PLACES);
  const obstacles = new Map(ownablePaths(files).map((path) => [path, obstacleTo(files, path)]));
  const reachable = [...obstacles].flatMap(([path, obstacle]) => (obstacle ? [] : path));
  const all = await files.read([...sourcesAmong(listed), ...styleFilesIn(files), ...reachable]);
  return {
    catalogue: withFrontMatter(repo, (read) => catalogueOf(listed, all, read)),
    texts: new Map([...all].filter(([path]) => obstacles.has(path))),
    obstacles,
    style: styleOf(all),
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

const unknownTasks = ({ findings }: Problem): Tasks => ({ unknown: findings });

async function readTasks(files: Files): Promise<Tasks> {
  const justfile = await readJustfile(files);
  const message = "gives no tasks, since it is not a regular file that git tracks";
  if (!justfile) return { notes: justfileNames(files).map((name) => info("generated", name, message)) };
  return { tasks: { justfile, recipes: await runnableRecipes(justfile) } };
}
