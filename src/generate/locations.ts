import { AGENTS_MD, isSkillId, SKILL_FILE } from "../clients/client.ts";
import { CLIENTS } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { nameOf, parentOf } from "../core/paths.ts";

const READS = Object.values(CLIENTS).map(({ reads }) => reads);

export const PROVIDER_FILES = [AGENTS_MD, ...READS.flatMap(({ bridge }) => bridge?.path ?? [])];
export const SKILL_FOLDERS = unique(READS.map(({ skills }) => skills));
export const TASK_LISTS = READS.flatMap(({ taskList }) => taskList?.path ?? []);
export const ATTRIBUTES = ".gitattributes";

export type GenerateTarget = "providers" | "editors";

/** The skill whose folder, in any product's place for skills, holds `path`. */
export const skillAt = (path: string): string | undefined =>
  SKILL_FOLDERS.includes(parentOf(parentOf(path))) ? nameOf(parentOf(path)) : undefined;

export const isTaskList = (path: string): boolean => TASK_LISTS.includes(path);

/** The target that could write `path`. The manifest and the root's attributes belong to both, and so to neither. */
export function targetWriting(path: string): GenerateTarget | undefined {
  if (PROVIDER_FILES.includes(path)) return "providers";
  return isTaskList(path) || skillAt(path) ? "editors" : undefined;
}

/** Whether a plan could ever hold `path`. The manifest is a tracked file that anyone can edit, so its word is tested. */
export const isPlannable = (path: string): boolean =>
  PROVIDER_FILES.includes(path) || isTaskList(path) || (nameOf(path) === SKILL_FILE && isSkillId(skillAt(path) ?? ""));

/** Other files are owned whole, by their banner. */
export const takesRegion = (path: string): boolean => PROVIDER_FILES.includes(path) || nameOf(path) === ATTRIBUTES;

/** The attributes file that marks `path`. A skill has its own, so that adding one edits no list that branches share. */
export const attributesFor = (path: string): string => (skillAt(path) ? `${parentOf(path)}/${ATTRIBUTES}` : ATTRIBUTES);

/** For a file that a task deleted: once `generate` has removed one, the manifest no longer names it. */
export const couldBeGenerated = (path: string): boolean =>
  isPlannable(path) || (skillAt(path) !== undefined && path === attributesFor(path));
