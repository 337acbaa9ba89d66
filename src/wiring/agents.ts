// An agent's hooks and MCP entry in its settings files: finding them, putting them in, and taking them out.

import { isDeepStrictEqual } from "node:util";
import { AGENTS, type Agent } from "../clients/clients.ts";
import { MOMENTS, type Moment } from "../clients/dialect.ts";
import { valueAt } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { type Finding, warn } from "../core/report.ts";
import { absolutePath, type Repository } from "../git/repository.ts";
import { readText } from "../system/read.ts";
import { ABSENT, bestOf, type CallState, callPattern, callStateIn, flawed, LIVE } from "./call-state.ts";
import { agentHookCall, isOwnCall, serverCall } from "./calls.ts";
import { CATEGORY, type Content, type FileEdit, isInProject, UnfitFile } from "./edit.ts";
import { isTable, itemsOf, type Path } from "./settings/format.ts";
import { Settings } from "./settings/settings.ts";

interface WiredEvent {
  moment: Moment;
  name: string;
  /** In the client's own unit. */
  timeout: number;
  matcher: string | undefined;
}

/** Before a write, a new numbered document may wait 8 seconds for the forge and 10 for the board's remote. */
const SECONDS: Record<Moment, number> = { before: 30, after: 15, start: 15, end: 15 };

function eventsOf({ hooks }: Agent): WiredEvent[] {
  const { events, tools, aliases = [], unitsPerSecond = 1 } = hooks;
  const onWrites = hooks.matcher?.([...Object.keys(tools), ...aliases].join("|"));
  return MOMENTS.flatMap((moment) => {
    const name = events[moment];
    if (!name || hooks.unwired?.includes(moment)) return [];
    const timeout = (hooks.mostSeconds?.[moment] ?? SECONDS[moment]) * unitsPerSecond;
    return { moment, name, timeout, matcher: moment === "before" || moment === "after" ? onWrites : undefined };
  });
}

/** A hook's handler or an MCP server, as a settings file has it. */
interface SettingsEntry {
  path: Path;
  /** With its arguments. */
  command: string;
}

interface Handler extends SettingsEntry {
  matcher: unknown;
  /** What to take out with it: its group too, when that holds nothing else. */
  extent: Path;
}

const keysOf = (value: unknown): string[] => (isTable(value) ? Object.keys(value) : []);

const commandOf = (entry: unknown): string =>
  [valueAt(entry, ["command"]), ...itemsOf(valueAt(entry, ["args"]))].join(" ");

function handlersOf(settings: Settings, event: string): Handler[] {
  return itemsOf(settings.at("hooks", event)).flatMap((item, index) => {
    const [at, matcher, group] = [["hooks", event, index], valueAt(item, ["matcher"]), valueAt(item, ["hooks"])];
    if (!Array.isArray(group)) return [{ path: at, extent: at, command: commandOf(item), matcher }];
    return group.map((handler, inner) => {
      const path = [...at, "hooks", inner];
      return { path, extent: group.length === 1 ? at : path, command: commandOf(handler), matcher };
    });
  });
}

function serversOf(settings: Settings, { mcp: { key } }: Agent): SettingsEntry[] {
  return keysOf(settings.at(key)).map((name) => ({ path: [key, name], command: commandOf(settings.at(key, name)) }));
}

function selectsMainTool(matcher: unknown, { hooks }: Agent): boolean {
  if (typeof matcher !== "string" || matcher === "*" || !hooks.matcher) return true;
  const names = [...Object.keys(hooks.tools).slice(0, 1), ...(hooks.aliases ?? [])];
  try {
    return names.some((name) => new RegExp(matcher).test(name));
  } catch {
    return false;
  }
}

function handlerState(agent: Agent, event: WiredEvent, { command, matcher }: Handler): CallState {
  const call = callPattern(`hook\\s+${agent.name}`);
  const state = callStateIn(command, call);
  // Only before a write does the exit code matter.
  if (event.moment !== "before") return state.kind === "absent" ? state : LIVE;
  const isSelected = selectsMainTool(matcher, agent);
  return state.kind === "live" && !isSelected ? flawed("has a matcher that selects no write") : state;
}

const eventState = (settings: Settings, agent: Agent, event: WiredEvent): CallState =>
  bestOf(handlersOf(settings, event.name).map((handler) => handlerState(agent, event, handler)));

const startsServer = ({ command }: SettingsEntry): boolean => callPattern("mcp").test(command);

type Splice = (settings: Settings, agent: Agent) => void;

function editsOf(repo: Repository, agent: Agent, onHooks: Splice, onServers: Splice): FileEdit[] {
  const { title, hooks, mcp } = agent;
  const edit = (path: string, what: string, splice: Splice): FileEdit => ({
    file: absolutePath(repo, path),
    what: `${title}'s ${what}`,
    apply(content): Content {
      const settings = new Settings(path, content);
      splice(settings, agent);
      if (settings.text === (content ?? "")) return content;
      const left = settings.text.replace(/\s/g, "");
      return ["", "{}", JSON.stringify(hooks.required ?? {})].includes(left) ? undefined : settings.text;
    },
  });
  return [edit(hooks.file, "hooks", onHooks), edit(mcp.file, "MCP entry", onServers)];
}

export const addAgent = (repo: Repository, agent: Agent): FileEdit[] => editsOf(repo, agent, addHooks, addServer);

/** Every agent, since one may have left the policy's tools after it was wired. */
export const removeAgents = (repo: Repository): FileEdit[] =>
  AGENTS.flatMap((agent) => editsOf(repo, agent, removeHooks, removeServer)).filter(
    ({ file }) => isInProject(repo, file) && isOwnCall(readText(file) ?? ""),
  );

/** One at a time, since each removal moves the others. */
function removeHandlers(settings: Settings, event: string, isUnwanted: (handler: Handler) => boolean): void {
  const next = () => handlersOf(settings, event).find((handler) => isOwnCall(handler.command) && isUnwanted(handler));
  for (let handler = next(); handler; handler = next()) settings.remove(handler.extent);
}

function addHooks(settings: Settings, agent: Agent): void {
  const { hooks } = agent;
  const command = agentHookCall(agent.name);
  for (const [key, value] of Object.entries(hooks.required ?? {})) {
    if (settings.at(key) === undefined) settings.insert([key], value);
  }
  for (const event of eventsOf(agent)) {
    const { name, matcher, timeout } = event;
    const isOutdated = (own: Handler) => own.command !== command && !hooks.trustsByCommand;
    removeHandlers(settings, name, (own) => isOutdated(own) || handlerState(agent, event, own).kind !== "live");
    if (eventState(settings, agent, event).kind === "live") continue;
    const handler = { ...hooks.handler, command, timeout };
    const entry = { ...(matcher && { matcher }), ...(hooks.isGrouped ? { hooks: [handler] } : handler) };
    settings.insert(["hooks", name, itemsOf(settings.at("hooks", name)).length], entry);
  }
}

function removeHooks(settings: Settings): void {
  for (const event of keysOf(settings.at("hooks"))) removeHandlers(settings, event, () => true);
}

function addServer(settings: Settings, agent: Agent): void {
  const server = agent.mcp.entry(serverCall);
  const path = [agent.mcp.key, "majordomus"];
  if (isDeepStrictEqual(settings.at(...path, "args"), server.args)) return;
  removeServer(settings, agent);
  if (serversOf(settings, agent).some(startsServer)) return;
  if (settings.at(...path) !== undefined) {
    throw new UnfitFile("has another MCP server named majordomus", "rename or remove that one, then: majordomus wire");
  }
  settings.insert(path, server);
}

function removeServer(settings: Settings, agent: Agent): void {
  for (const { path, command } of serversOf(settings, agent)) if (isOwnCall(command)) settings.remove(path);
}

type Flaw = { message: string; remedy?: string | undefined };

export function inspectAgent(repo: Repository, agent: Agent): Finding[] {
  const look = (path: string, flawIn: (settings: Settings, agent: Agent) => Flaw | undefined) => {
    // A file that is too large, or may not be read, is no reason to stop a commit.
    const flaw = tolerating(
      () => flawIn(new Settings(path, readText(absolutePath(repo, path))), agent),
      ({ findings }) => findings[0],
    );
    return flaw ? [warn(CATEGORY, path, flaw.message, flaw.remedy ?? "majordomus wire")] : [];
  };
  return [...look(agent.hooks.file, flawInHooks), ...look(agent.mcp.file, flawInServers)];
}

const flawInServers = (settings: Settings, agent: Agent): Flaw | undefined =>
  serversOf(settings, agent).some(startsServer)
    ? undefined
    : { message: `nothing starts majordomus mcp for ${agent.title}` };

function flawInHooks(settings: Settings, agent: Agent): Flaw | undefined {
  const call = `majordomus hook ${agent.name}`;
  const [beforeWrite, ...others] = eventsOf(agent);
  const state = beforeWrite ? eventState(settings, agent, beforeWrite) : ABSENT;
  if (state.kind === "absent") return { message: `nothing calls ${call}, so ${agent.title} writes unguarded` };
  if (state.kind === "flawed") return { message: `${call} ${state.flaw}` };
  if (settings.at("disableAllHooks") === true) {
    return { message: "disableAllHooks switches the guard off", remedy: "remove that key" };
  }
  const missing = others.filter((event) => eventState(settings, agent, event).kind !== "live").map(({ name }) => name);
  return missing.length > 0 ? { message: `nothing calls ${call} on ${missing.join(", ")}` } : undefined;
}
