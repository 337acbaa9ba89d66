// The files that give an agent its hooks and its MCP entry.

import { accessSync, constants } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { PluginSettings } from "../../clients/client.ts";
import { AGENTS, type Agent, agentsAmong, type Tool } from "../../clients/clients.ts";
import { uniqueBy } from "../../core/collections.ts";
import { tolerating } from "../../core/problem.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { readText, realPath } from "../../system/read.ts";
import { isAllowed } from "../../system/write.ts";
import { isAsWired } from "../apply.ts";
import { isOwnCall, pluginCall } from "../calls.ts";
import { type Content, type FileEdit, isInProject, UnfitFile } from "../edit.ts";
import { Settings } from "../settings/settings.ts";
import { addHandlers, hasHandlers, removeOwnHandlers } from "./handlers.ts";
import { addServer, removeServer } from "./servers.ts";

/** The agents to wire. One that runs another's hooks is wired as that one, unless both are among the tools. */
export function agentsToWire(tools: readonly Tool[]): Agent[] {
  const agents = agentsAmong(tools).flatMap((agent) => {
    const { hooks, title } = agent;
    if (!("wiredAs" in hooks)) return agent;
    const lenders = AGENTS.filter(({ name }) => name === hooks.wiredAs && !tools.includes(name));
    return lenders.map((lender) => ({ ...lender, title, hooks: { ...lender.hooks, cloneFile: undefined } }));
  });
  return uniqueBy(agents, ({ name }) => name);
}

/** Where git keeps no main checkout beside its directory, this one stands in. */
export const mainCheckoutOf = ({ root, gitDir, commonDir }: Repository): string =>
  gitDir !== commonDir && basename(commonDir) === ".git" ? dirname(commonDir) : root;

/** From a checkout's root. People copy these from the main checkout into their worktrees. */
export const CLONE_FILES = AGENTS.flatMap((agent) => (hasHandlers(agent) && agent.hooks.cloneFile) || []);

/** The file of the main checkout that guards every worktree and subfolder, for an agent that reads one. */
export const cloneFileOf = (repo: Repository, agent: Agent): string | undefined =>
  hasHandlers(agent) && agent.hooks.cloneFile ? join(mainCheckoutOf(repo), agent.hooks.cloneFile) : undefined;

/** `required` keys come with the first entry, and a file that holds only those is no longer needed. */
function splicing(
  file: string,
  required: Record<string, unknown> | undefined,
  splice: (settings: Settings) => void,
  isAdding: boolean,
  indent: string | undefined,
) {
  return (content: Content): Content => {
    const settings = new Settings(file, content, indent);
    for (const [key, value] of Object.entries((isAdding && required) || {})) {
      if (settings.at(key) === undefined) settings.insert([key], value);
    }
    splice(settings);
    if (settings.text === (content ?? "")) return content;
    return ["", "{}", JSON.stringify(required)].includes(settings.text.replace(/\s/g, "")) ? undefined : settings.text;
  };
}

export const pluginText = (agent: Agent, { plugin }: PluginSettings): string => plugin(pluginCall(agent.name));

/** A formatter may have restyled it. */
export const isSamePlugin = (one: string, other: string): boolean =>
  one.replace(/[^\w$]/g, "") === other.replace(/[^\w$]/g, "");

function editsOf(repo: Repository, agent: Agent, isAdding: boolean, indent?: string): FileEdit[] {
  const { title, hooks, mcp } = agent;
  const onServer = (settings: Settings) => (isAdding ? addServer : removeServer)(settings, agent);
  const server = {
    file: absolutePath(repo, mcp.file),
    what: `${title}'s MCP entry`,
    apply: splicing(mcp.file, mcp.required, onServer, isAdding, indent),
  };
  const what = `${title}'s hooks`;
  if ("plugin" in hooks) {
    const [file, text] = [absolutePath(repo, hooks.file), pluginText(agent, hooks)];
    const apply = (content: Content) => (isAdding ? withPlugin(content, text) : withoutPlugin(repo, file, text));
    return [{ file, what, apply }, server];
  }
  if (!hasHandlers(agent)) return [];
  const { file, required, cloneFile } = agent.hooks;
  const onHooks = (settings: Settings) => (isAdding ? addHandlers(settings, agent) : removeOwnHandlers(settings));
  const apply = splicing(file, required, onHooks, isAdding, indent);
  const ofClone = cloneFile ? (isAdding ? intoClone : outOfClone)(repo, cloneFile, { what, apply }) : [];
  return [{ file: absolutePath(repo, file), what, apply }, server, ...ofClone];
}

type Splice = Pick<FileEdit, "what" | "apply">;

const inMainCheckout = (repo: Repository, path: string, splice: Splice): FileEdit => ({
  ...splice,
  file: join(mainCheckoutOf(repo), path),
  within: mainCheckoutOf(repo),
});

/** Where git cannot be told to ignore it, the file would be committed. */
const intoClone = (repo: Repository, path: string, splice: Splice): FileEdit[] =>
  isAllowed(() => accessSync(repo.commonDir, constants.W_OK))
    ? [inMainCheckout(repo, path, splice), ignoring(repo, path, true)]
    : [];

/** Also out of a copy in this worktree. What a person wrote in the file while git ignored it stays ignored. */
function outOfClone(repo: Repository, path: string, splice: Splice): FileEdit[] {
  const edit = inMainCheckout(repo, path, splice);
  const copies = repo.root === edit.within ? [] : [{ ...splice, file: absolutePath(repo, path) }];
  return [edit, ...copies, ...(isPersonal(repo, edit.file) ? [] : [ignoring(repo, path, false)])];
}

/** Whether a person has written in the file since `wire` did. A formatter's changes go with the hooks. */
function isPersonal(repo: Repository, file: string): boolean {
  const text = readText(file);
  if (text === undefined || isAsWired(repo, realPath(file), text)) return false;
  return tolerating(
    () => splicing(file, undefined, removeOwnHandlers, false, undefined)(text) !== undefined,
    () => true,
  );
}

/** The files that git goes on ignoring after `unwire`, each with the list that has `wire`'s line for it. */
export function stillIgnored(repo: Repository): { path: string; list: string }[] {
  return CLONE_FILES.flatMap((path) => {
    if (!isPersonal(repo, join(mainCheckoutOf(repo), path))) return [];
    const { file, apply } = ignoring(repo, path, false);
    const text = readText(file);
    return apply(text) === text ? [] : { path, list: file };
  });
}

function withPlugin(content: Content, text: string): Content {
  if (content === undefined) return text;
  if (!isOwnCall(content)) throw new UnfitFile("was not written by majordomus", "rename it, then: majordomus wire");
  return isSamePlugin(content, text) ? content : text;
}

function withoutPlugin(repo: Repository, file: string, text: string): undefined {
  const present = readText(file) ?? "";
  if (isSamePlugin(present, text) || isAsWired(repo, realPath(file), present)) return;
  throw new UnfitFile("was edited, or is another release's", "save what is yours, then delete it");
}

const IGNORE_MARK = "# majordomus wire\n";

/** In git's own list, so that no branch needs the line. */
function ignoring({ commonDir }: Repository, path: string, isAdding: boolean): FileEdit {
  const lines = `${IGNORE_MARK}/${path}\n`;
  const add = (text = "") => (text.includes(lines) ? text : `${text}${/[^\n]$/.test(text) ? "\n" : ""}${lines}`);
  return {
    file: join(commonDir, "info/exclude"),
    what: `a line that keeps ${path} out of git`,
    apply: (content) => (isAdding ? add(content) : content?.replace(lines, "")),
  };
}

export const addAgents = (repo: Repository, tools: readonly Tool[], indent?: string): FileEdit[] =>
  agentsToWire(tools).flatMap((agent) => editsOf(repo, agent, true, indent));

/** Every agent, since one may have left the policy's tools after it was wired. */
export const removeAgents = (repo: Repository): FileEdit[] =>
  AGENTS.flatMap((agent) => editsOf(repo, agent, false)).filter(
    (edit) => isInProject(repo, edit.file, edit.within) && isMarked(readText(edit.file) ?? ""),
  );

const isMarked = (text: string): boolean => isOwnCall(text) || text.includes(IGNORE_MARK);
