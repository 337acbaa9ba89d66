// The MCP entry in an agent's settings.

import type { Agent } from "../../clients/clients.ts";
import { callPattern } from "../call-state.ts";
import { isOwnCall, serverCall } from "../calls.ts";
import { UnfitFile } from "../edit.ts";
import type { Settings } from "../settings/settings.ts";
import { commandOf, type Flaw, keysOf, type SettingsEntry } from "./entries.ts";

function serversOf(settings: Settings, { mcp: { key } }: Agent): SettingsEntry[] {
  return keysOf(settings.at(key)).map((name) => ({ path: [key, name], command: commandOf(settings.at(key, name)) }));
}

const startsServer = ({ command }: SettingsEntry): boolean => callPattern("mcp").test(command);

export function addServer(settings: Settings, agent: Agent): void {
  const server = agent.mcp.entry(serverCall);
  const path = [agent.mcp.key, "majordomus"];
  if (commandOf(settings.at(...path)) === commandOf(server)) return;
  removeServer(settings, agent);
  if (serversOf(settings, agent).some(startsServer)) return;
  if (settings.at(...path) !== undefined) {
    throw new UnfitFile("has another MCP server named majordomus", "rename or remove that one, then: majordomus wire");
  }
  settings.insert(path, server);
}

export function removeServer(settings: Settings, agent: Agent): void {
  for (const { path, command } of serversOf(settings, agent)) if (isOwnCall(command)) settings.remove(path);
}

export const flawInServers = (settings: Settings, agent: Agent): Flaw | undefined =>
  serversOf(settings, agent).some(startsServer)
    ? undefined
    : { message: `nothing starts majordomus mcp for ${agent.title}` };
