import type { Command, CommandGroup } from "./command.ts";
import { boardCommands } from "./commands/board.ts";
import { continuityCommands } from "./commands/continuity.ts";
import { numberCommands } from "./commands/numbers.ts";
import { guardCommands, overviewCommands } from "./commands/overview.ts";
import { pathCommands } from "./commands/paths.ts";
import { agentCommands, generateCommands, setupCommands } from "./commands/setup.ts";
import { similarCommand } from "./commands/similar.ts";
import { taskCommands } from "./commands/tasks.ts";
import { completions } from "./completions.ts";

const completionsCommand: Command = {
  usage: "completions <bash|zsh|fish>",
  summary: "print the Tab completions for a shell",
  examples: ["completions bash", "completions fish"],
  runAnywhere: async (_directory, { args: [shell = ""] }) => completions(shell, CATALOGUE),
};

export const CATALOGUE: CommandGroup[] = [
  { heading: "Overview", commands: overviewCommands },
  { heading: "The same work", commands: [similarCommand] },
  { heading: "Paths", commands: pathCommands },
  { heading: "Numbers", commands: numberCommands },
  { heading: "The board", commands: boardCommands },
  { heading: "Tasks", commands: taskCommands },
  { heading: "Continuity", commands: continuityCommands },
  { heading: "Guards", commands: guardCommands },
  { heading: "Agents", commands: agentCommands },
  generateCommands,
  { heading: "Set-up", commands: setupCommands },
  { heading: "Shell", commands: [completionsCommand] },
];
