import { AGENT_NAMES } from "../../clients/clients.ts";
import type { Command } from "../command.ts";

/** These two have doors of their own, which bin.ts opens. They stand here for help, completions and usage errors. */
const servedElsewhere = async () => undefined;

export const agentCommands: Command[] = [
  {
    usage: `hook <${AGENT_NAMES.join("|")}>`,
    summary: "answer an agent's event on stdin: guard a write, or open and close its session",
    examples: ["hook claude < event.json"],
    runAnywhere: servedElsewhere,
  },
  {
    usage: "mcp",
    summary: "serve the board, the checks and the tasks to an agent, as MCP tools over stdio",
    examples: ["mcp", "mcp --repo ../shop"],
    runAnywhere: servedElsewhere,
  },
];
