// The hooks in an agent's settings: which it should have, finding them, putting them in, and taking them out.

import type { HookPlace, HookSettings } from "../../clients/client.ts";
import type { Agent } from "../../clients/clients.ts";
import { type Dialect, MOMENTS, type Moment } from "../../clients/dialect.ts";
import { entryOf, unique, valueAt } from "../../core/collections.ts";
import { bestOf, type CallState, callPattern, callStateIn, flawed, LIVE } from "../call-state.ts";
import { agentHookCall, forgivingHookCall, isOwnCall, isPlainOwnCall, withoutForgiveness } from "../calls.ts";
import { itemsOf, type Path } from "../settings/format.ts";
import type { Settings } from "../settings/settings.ts";
import { commandOf, type Flaw, keysOf, type SettingsEntry } from "./entries.ts";

export interface HookedAgent extends Agent {
  hooks: Dialect & HookSettings;
}

export const hasHandlers = (agent: Agent): agent is HookedAgent => "handler" in agent.hooks;

/** What a hook must run for. */
interface Need {
  moment: Moment;
  event: string;
  /** Of a tool's event: the names, or patterns, that select a kind of tool. */
  tools: readonly string[];
  /** A matcher that selects one of these will do. */
  samples: readonly string[];
}

/** Before a write, a new numbered document may wait 8 seconds for the forge and 10 for the board's remote. */
const SECONDS = 30;

/** The first is the guard. */
function needsOf({ hooks }: HookedAgent): Need[] {
  const { events, tools, aliases = [], shells } = hooks;
  const writes = {
    tools: [...Object.keys(tools), ...aliases],
    samples: [...Object.keys(tools).slice(0, 1), ...aliases],
  };
  const shell = { tools: shells, samples: shells.slice(0, 1) };
  const server = { tools: [".*majordomus_.*"], samples: ["mcp__majordomus__majordomus_start"] };
  const kinds: Partial<Record<Moment, Pick<Need, "tools" | "samples">[]>> = {
    before: [writes, ...(hooks.shellSign ? [shell] : []), ...(hooks.amend ? [server] : [])],
    after: [writes, shell],
    failed: [shell],
  };
  return MOMENTS.flatMap((moment) => {
    const event = events[moment];
    if (!event || hooks.unwired?.includes(moment)) return [];
    return ((hooks.matcher && kinds[moment]) || [{ tools: [], samples: [] }]).map((kind) => ({
      moment,
      event,
      ...kind,
    }));
  });
}

interface Handler extends SettingsEntry {
  matcher: unknown;
  /** What to take out with it: its group too, when that holds nothing else. */
  extent: Path;
}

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

function selects(matcher: unknown, { samples }: Need): boolean {
  if (typeof matcher !== "string" || matcher === "*" || samples.length === 0) return true;
  try {
    return samples.some((name) => new RegExp(matcher).test(name));
  } catch {
    return false;
  }
}

const blocksByExit = ({ hooks }: Agent): boolean => hooks.block("").exit !== 0;

/** Every event has the same long command. */
const states = new Map<string, CallState>();

function handlerState(agent: HookedAgent, need: Need, { command, matcher }: Handler): CallState {
  const state = entryOf(states, `${agent.name} ${command}`, () =>
    callStateIn(withoutForgiveness(command), callPattern(`hook\\s+${agent.name}`)),
  );
  if (state.kind === "absent") return state;
  if (!selects(matcher, need)) return flawed("has a matcher that selects no write");
  return need.moment === "before" && blocksByExit(agent) ? state : LIVE;
}

const isMet = (agent: HookedAgent, need: Need, handlers: readonly Handler[]): boolean =>
  handlers.some((handler) => handlerState(agent, need, handler).kind === "live");

/** One at a time, since each removal moves the others. */
function removeHandlers(settings: Settings, event: string, isUnwanted: (handler: Handler) => boolean): void {
  const next = () =>
    handlersOf(settings, event).find((handler) => isPlainOwnCall(handler.command) && isUnwanted(handler));
  for (let handler = next(); handler; handler = next()) settings.remove(handler.extent);
}

/** Each event gets one handler, for all that no other does. Where a change would end a handler's trust, it stays. */
export function addHandlers(settings: Settings, agent: HookedAgent): void {
  const { hooks, name } = agent;
  // Only Codex runs hooks in the user's own shell, which may be fish, and it blocks on no exit but 2.
  const command = hooks.trust ? agentHookCall(name) : forgivingHookCall(name, blocksByExit(agent));
  const needs = needsOf(agent);
  for (const event of unique(needs.map((need) => need.event))) {
    const wanted = needs.filter((need) => need.event === event);
    const stays = (handler: Handler) =>
      !isPlainOwnCall(handler.command) || (!!hooks.trust && wanted.some((need) => isMet(agent, need, [handler])));
    const unmet = wanted.filter((need) => !isMet(agent, need, handlersOf(settings, event).filter(stays)));
    const names = unmet.flatMap(({ tools }) => tools);
    const matcher = names.length > 0 ? hooks.matcher?.(names.join("|")) : undefined;
    const isCurrent = (own: Handler) => unmet.length > 0 && own.command === command && own.matcher === matcher;
    removeHandlers(settings, event, (own) => !stays(own) && !isCurrent(own));
    const [first] = unmet;
    if (!first || handlersOf(settings, event).some(isCurrent)) continue;
    const timeout = (hooks.mostSeconds?.[first.moment] ?? SECONDS) * (hooks.unitsPerSecond ?? 1);
    const handler = { ...hooks.handler, command, timeout };
    const entry = { ...(matcher && { matcher }), ...(hooks.isGrouped ? { hooks: [handler] } : handler) };
    settings.insert(["hooks", event, itemsOf(settings.at("hooks", event)).length], entry);
  }
}

export function removeOwnHandlers(settings: Settings): void {
  for (const event of keysOf(settings.at("hooks"))) removeHandlers(settings, event, () => true);
}

/** Where each handler that `wire` wrote stands. */
export const placesOfOwnHandlers = (settings: Settings): Omit<HookPlace, "file">[] =>
  keysOf(settings.at("hooks")).flatMap((event) =>
    handlersOf(settings, event).flatMap(({ command, path }) =>
      isOwnCall(command) ? { event, position: path.filter((key) => typeof key === "number") } : [],
    ),
  );

/** `otherwise` says what goes unguarded without any. */
export function flawInHandlers(settings: Settings, agent: HookedAgent, otherwise: string): Flaw | undefined {
  const call = `majordomus hook ${agent.name}`;
  const [guard, ...others] = needsOf(agent) as [Need, ...Need[]];
  const state = bestOf(handlersOf(settings, guard.event).map((handler) => handlerState(agent, guard, handler)));
  if (state.kind === "absent") return { message: `nothing calls ${call}, so ${otherwise}` };
  if (state.kind === "flawed") return { message: `${call} ${state.flaw}` };
  if (settings.at("disableAllHooks") === true) {
    return { message: "disableAllHooks switches the guard off", remedy: "remove that key" };
  }
  const missing = others.filter((need) => !isMet(agent, need, handlersOf(settings, need.event)));
  const events = unique(missing.map(({ event }) => event)).join(", ");
  return events ? { message: `${call} is not called for all that it should hear of, on ${events}` } : undefined;
}
