import type { Command, CommandGroup } from "./command.ts";
import { boardCommands } from "./commands/board.ts";
import { continuityCommands } from "./commands/continuity.ts";
import { numberCommands } from "./commands/numbers.ts";
import { overviewCommands } from "./commands/overview.ts";
import { pathCommands } from "./commands/paths.ts";
import { setupCommands } from "./commands/setup.ts";
import { similarCommand } from "./commands/similar.ts";
import { taskCommands } from "./commands/tasks.ts";
import { completions } from "./completions.ts";

const completionsCommand: Command = {
  usage: "completions <bash|zsh|fish>",
  summary: "print the Tab completions for a shell",
  examples: ["completions bash", "completions fish"],
  runAnywhere: async (_directory, { args: [shell = ""] }) => completions(shell, CATALOGUE),
};

const COMMANDS = [
  ...overviewCommands,
  ...pathCommands,
  ...numberCommands,
  ...boardCommands,
  ...taskCommands,
  ...continuityCommands,
  ...setupCommands,
  similarCommand,
  completionsCommand,
];

/** By who types them. The help shows them in this order. */
const GROUPS = {
  "Start here": "init status ui similar adr doctor",
  "Now and then": "accept question generate editors wire unwire sync migrate completions",
  "Agents call these, to keep out of each other's way": "context announce peers withdraw collision-check number",
  "Agents call these, to keep to a task": "start scope check finish watch checkpoint decision handover session history",
  "Clients and CI call these": "hook mcp gate",
};

export const CATALOGUE: CommandGroup[] = Object.entries(GROUPS).map(([heading, names]) => ({
  heading,
  commands: names.split(" ").flatMap((name) => COMMANDS.filter(({ usage }) => usage.split(" ")[0] === name)),
}));
