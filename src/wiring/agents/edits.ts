import { isDeepStrictEqual } from "node:util";
import { AGENTS, type Agent, PRODUCTS } from "../../core/products.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { readText } from "../../system/read.ts";
import { agentHookCall, isOwnCall } from "../calls.ts";
import { type Content, type Edit, isInProject, Obstacle } from "../edit.ts";
import { isTable, itemsOf, type Settings } from "../settings/format.ts";
import { openSettings } from "../settings/open.ts";
import { CLIENTS } from "./clients.ts";
import { eventState, type Handler, handlerState, handlersOf, serversOf, startsServer } from "./entries.ts";

type Step = (settings: Settings, agent: Agent) => void;

function editsOf(repo: Repository, agent: Agent, onHooks: Step, onServers: Step): Edit[] {
  const { hooksFile, serversFile, required = {} } = CLIENTS[agent];
  const edit = (path: string, what: string, step: Step): Edit => ({
    file: absolutePath(repo, path),
    what: `${PRODUCTS[agent].title}'s ${what}`,
    async apply(content): Promise<Content> {
      const settings = await openSettings(path, content);
      step(settings, agent);
      if (settings.text === (content ?? "")) return content;
      const left = settings.text.replace(/\s/g, "");
      return ["", "{}", JSON.stringify(required)].includes(left) ? undefined : settings.text;
    },
  });
  return [edit(hooksFile, "hooks", onHooks), edit(serversFile, "MCP entry", onServers)];
}

export const addAgent = (repo: Repository, agent: Agent): Edit[] => editsOf(repo, agent, addHooks, addServer);

/** Every agent, since one may have left the policy's tools after it was wired. */
export const removeAgents = (repo: Repository): Edit[] =>
  AGENTS.flatMap((agent) => editsOf(repo, agent, removeHooks, removeServer)).filter(
    ({ file }) => isInProject(repo, file) && isOwnCall(readText(file) ?? ""),
  );

/** One at a time, since each removal moves the others. */
function removeHandlers(settings: Settings, event: string, isUnwanted: (handler: Handler) => boolean): void {
  const next = () => handlersOf(settings, event).find((handler) => isOwnCall(handler.command) && isUnwanted(handler));
  for (let handler = next(); handler; handler = next()) settings.remove(handler.extent);
}

function addHooks(settings: Settings, agent: Agent): void {
  const client = CLIENTS[agent];
  const command = agentHookCall(agent);
  for (const [key, value] of Object.entries(client.required ?? {})) {
    if (settings.at(key) === undefined) settings.insert([key], value);
  }
  for (const event of client.events) {
    const { name, matcher, timeout } = event;
    const isOutdated = (own: Handler) => own.command !== command && !client.trustsByCommand;
    removeHandlers(settings, name, (own) => isOutdated(own) || handlerState(agent, event, own).kind !== "live");
    if (eventState(settings, agent, event).kind === "live") continue;
    const handler = { ...client.handler, command, timeout };
    const entry = { ...(matcher && { matcher }), ...(client.isGrouped ? { hooks: [handler] } : handler) };
    settings.insert(["hooks", name, itemsOf(settings.at("hooks", name)).length], entry);
  }
}

function removeHooks(settings: Settings): void {
  const events = settings.at("hooks");
  for (const event of Object.keys(isTable(events) ? events : {})) removeHandlers(settings, event, () => true);
}

function addServer(settings: Settings, agent: Agent): void {
  const { serversKey, server } = CLIENTS[agent];
  const path = [serversKey, "majordomus"];
  if (isDeepStrictEqual(settings.at(...path, "args"), server.args)) return;
  removeServer(settings, agent);
  if (serversOf(settings, agent).some(startsServer)) return;
  if (settings.at(...path) !== undefined) {
    throw new Obstacle("has another MCP server named majordomus", "rename or remove that one, then: majordomus wire");
  }
  settings.insert(path, server);
}

function removeServer(settings: Settings, agent: Agent): void {
  for (const { path, command } of serversOf(settings, agent)) if (isOwnCall(command)) settings.remove(path);
}
