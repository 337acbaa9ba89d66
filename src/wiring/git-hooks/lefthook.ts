import { join } from "node:path";
import { tolerating } from "../../core/problem.ts";
import { pathInside } from "../../git/repository.ts";
import { exists, readText } from "../../system/read.ts";
import { ABSENT, bestOf, type CallState, callStateIn, flawed } from "../call-state.ts";
import { gitHookCall, isPlainOwnCall } from "../calls.ts";
import type { Content } from "../edit.ts";
import { isTable, type Table } from "../settings/format.ts";
import { Settings } from "../settings/settings.ts";
import type { GitGuard } from "./sites.ts";

const NAMES = ["lefthook", "lefthook-local"]
  .flatMap((name) => [name, `.${name}`, `.config/${name}`])
  .flatMap((name) => ["yml", "yaml", "json", "jsonc", "toml"].map((extension) => `${name}.${extension}`));

/** The shared configuration comes first. */
export const lefthookFiles = (root: string): string[] => NAMES.map((name) => join(root, name)).filter(exists);

const commandPath = (hook: string) => [hook, "commands", "majordomus"];

const FILE_FILTERS = ["files", "glob", "file_types", "root"];

/** Commands, jobs and groups of jobs all keep their shell code under `run`, and inherit what narrows their files. */
function stateBelow(node: unknown, call: RegExp, inherited: Table = {}): CallState {
  if (Array.isArray(node)) return bestOf(node.map((job) => stateBelow(job, call, inherited)));
  if (!isTable(node)) return ABSENT;
  // A hook hands down only its `files`. A table under one of these names is a command that is called so.
  const own = (node.commands || node.jobs ? ["files"] : FILE_FILTERS)
    .filter((key) => node[key] && !isTable(node[key]))
    .map((key) => [key, node[key]]);
  const filters: Table = { ...inherited, ...Object.fromEntries(own) };
  const { run } = node;
  const state = typeof run === "string" ? callStateIn(run, call) : stateBelow(Object.values(node), call, filters);
  if (state.kind !== "live") return state;
  if (node.skip === true) return flawed("is skipped");
  const filter = typeof run === "string" && Object.keys(filters).find((key) => !/^echo /.test(String(filters[key])));
  return filter ? flawed(`is skipped whenever "${filter}" leaves no file`) : state;
}

const hookIn = (file: string, hook: string) => new Settings(file, readText(file)).at(hook);

export const lefthookConfigures = (file: string, hook: string): boolean =>
  readText(file)?.includes(hook) === true &&
  tolerating(
    () => hookIn(file, hook),
    () => undefined,
  ) !== undefined;

export const lefthookState = (file: string, { hook, call }: GitGuard): CallState =>
  stateBelow(hookIn(file, hook), call);

/** lefthook skips a command that has no files, so this one is given one that is always there. */
export function addToLefthook(root: string, file: string, content: Content, guard: GitGuard): Content {
  const settings = new Settings(file, content);
  const path = commandPath(guard.hook);
  const command = { files: `echo ${pathInside(root, file)}`, run: gitHookCall(guard.args) };
  const present = settings.at(...path, "run");
  if (present === command.run && settings.at(...path, "files") === command.files) return content;
  if (isPlainOwnCall(String(present))) settings.remove(path);
  if (stateBelow(settings.at(guard.hook), guard.call).kind !== "live") settings.insert(path, command);
  return settings.text;
}

export function removeFromLefthook(file: string, content: Content, { hook }: GitGuard): Content {
  if (!content?.includes("majordomus")) return content;
  const settings = new Settings(file, content);
  if (isPlainOwnCall(String(settings.at(...commandPath(hook), "run")))) settings.remove(commandPath(hook));
  return settings.text;
}
