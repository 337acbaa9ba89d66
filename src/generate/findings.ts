import { SKILL_FILE } from "../clients/client.ts";
import { nameOf } from "../core/paths.ts";
import { type Finding, fail, info, ok, warn } from "../core/report.ts";
import { count } from "../core/text.ts";
import { LAYER } from "../layer/layout.ts";
import type { FileState } from "./compare.ts";
import type { Inventory } from "./inventory.ts";
import { ATTRIBUTES, attributesFor } from "./locations.ts";

export const pathsIn = (states: readonly FileState[], state: FileState["state"]): string[] =>
  states.filter((file) => file.state === state).map(({ path }) => path);

/** The `data` of every report on generated files. */
export const statesOf = (states: readonly FileState[]) => ({
  files: states.map(({ path, state }) => ({ path, state })),
});

export const allCurrent = (states: readonly FileState[]): Finding =>
  ok("generated", count(pathsIn(states, "current").length, "file"), "up to date");

/** A skill's attributes file comes and goes with it, and needs no line of its own then. */
export function worthNaming(work: readonly FileState[]): FileState[] {
  const companions = new Set(work.flatMap(({ path }) => (nameOf(path) === SKILL_FILE ? attributesFor(path) : [])));
  return work.filter(({ path, state }) => !companions.has(path) && !(path === LAYER.manifest && state === "outdated"));
}

export const driftFinding = (file: FileState, remedy: string): Finding =>
  (file.state === "outdated" ? info : fail)("generated", file.path, driftOf(file), remedy);

export const keptFinding = (path: string): Finding =>
  warn(
    "generated",
    path,
    "is left alone: nothing generates it, and it has text that no commit has",
    "to keep it as your own, delete its banner or its markers; otherwise delete the file",
  );

/** Said only by a run that finds a skill to write, or something wrong with one. */
export function formatterWarning({ style, findings }: Inventory, states: readonly FileState[]): Finding[] {
  const paths = [
    ...states.filter(({ state }) => state !== "current").map(({ path }) => path),
    ...findings.map(({ subject }) => subject),
  ];
  if (!style.misreadsFrontMatter || !paths.some((path) => nameOf(path) === SKILL_FILE)) return [];
  const message = "lets Biome format a skill's front matter as Markdown, which can change what it says";
  const remedy = 'if your Biome formats Markdown, as 2.6 does, add "markdown": { "parser": { "frontmatter": true } }';
  return [warn("generated", style.misreadsFrontMatter, message, remedy)];
}

const OUTDATED = "is as an earlier release wrote it, and this one writes it otherwise";

export const isOutdated = ({ message }: Finding): boolean => message === OUTDATED;

function driftOf({ path, state }: FileState): string {
  if (state === "missing") return "is missing";
  if (state === "outdated") return OUTDATED;
  if (state === "orphaned") return "is stale: nothing in the layer generates it any more";
  if (path === LAYER.manifest) return "is stale: it does not record the files and inputs as they are now";
  if (nameOf(path) === ATTRIBUTES) return "is stale: merge=derived must mark the wholly generated files, and no others";
  return "is stale: it differs from what its sources give";
}
