// The MCP entry in an agent's settings.

import type { Agent } from "../../clients/clients.ts";
import { valueAt } from "../../core/collections.ts";
import { callPattern } from "../call-state.ts";
import { isOwnCall, serverCall } from "../calls.ts";
import { UnfitFile } from "../edit.ts";
import { itemsOf } from "../settings/format.ts";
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
  const earlier = serversOf(settings, agent).filter(({ command }) => isOwnCall(command));
  const additions = earlier[0] ? additionsTo(settings.at(...earlier[0].path), server) : {};
  for (const { path } of earlier) settings.remove(path);
  if (serversOf(settings, agent).some(startsServer)) return;
  if (settings.at(...path) !== undefined) {
    throw new UnfitFile("has another MCP server named majordomus", "rename or remove that one, then: majordomus wire");
  }
  settings.insert(path, { ...server, ...additions });
}

/** The keys that a person has given an entry, or has added to. `written` is what `wire` writes. */
function additionsTo(entry: unknown, written: object): Record<string, unknown> {
  const isAddedTo = (key: string) => {
    const [value, own] = [valueAt(entry, [key]), valueAt(written, [key])];
    const partsOf = (whole: unknown) => [...itemsOf(whole), ...keysOf(whole)];
    return own === undefined || (key !== "args" && partsOf(value).some((part) => !partsOf(own).includes(part)));
  };
  return Object.fromEntries(keysOf(entry).flatMap((key) => (isAddedTo(key) ? [[key, valueAt(entry, [key])]] : [])));
}

/** An entry that a person has added to stays. */
export function removeServer(settings: Settings, agent: Agent): void {
  for (const { path, command } of serversOf(settings, agent)) {
    const additions = additionsTo(settings.at(...path), agent.mcp.entry(serverCall));
    if (isOwnCall(command) && keysOf(additions).length === 0) settings.remove(path);
  }
}

export const flawInServers = (settings: Settings, agent: Agent): Flaw | undefined =>
  serversOf(settings, agent).some(startsServer)
    ? undefined
    : { message: `nothing starts majordomus mcp for ${agent.title}` };
