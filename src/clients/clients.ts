// Every agent and editor that majordomus knows, one file each, and what follows from the list of them.

import { unique } from "../core/collections.ts";
import { antigravity } from "./antigravity.ts";
import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { vscode } from "./vscode.ts";
import { zed } from "./zed.ts";

const LISTED = { claude, codex, gemini, copilot, opencode, cursor, vscode, zed, antigravity };

/** A client's name, as the policy's `tools` has it. */
export type Tool = keyof typeof LISTED;
export const CLIENTS: Record<Tool, Client> = LISTED;
export const TOOLS = Object.keys(CLIENTS) as Tool[];
export const DEFAULT_TOOLS: readonly Tool[] = ["claude", "zed", "antigravity"];

/** A client that runs hooks and talks MCP. */
export interface Agent extends Required<Pick<Client, "title" | "hooks" | "mcp">>, Pick<Client, "caveat"> {
  name: Tool;
}

export const agentsAmong = (tools: readonly Tool[]): Agent[] =>
  unique(tools).flatMap((name) => {
    const client = CLIENTS[name];
    const { hooks, mcp } = client;
    return hooks && mcp ? [{ ...client, name, hooks, mcp }] : [];
  });

export const AGENTS = agentsAmong(TOOLS);
export const AGENT_NAMES = AGENTS.map(({ name }) => name);

const SESSION_VARIABLES = ["MAJORDOMUS_AGENT", ...TOOLS.flatMap((tool) => CLIENTS[tool].session ?? [])];

/** An agent's id, cut to one length at every door. */
export const agentId = (named: string | undefined): string | undefined => named?.slice(0, 128);

/** The agent that started this process, where its client says so. */
export const agentInEnvironment = (): string | undefined =>
  agentId(SESSION_VARIABLES.map((name) => process.env[name]).find(Boolean));

/** Callers that no client names, such as people at a prompt, count as one agent; `--name` tells them apart. */
export const UNNAMED = "shell";

export const currentAgent = (): string => agentInEnvironment() ?? UNNAMED;
