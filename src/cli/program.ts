import { Command as Commander, Option } from "commander";
import { version } from "../../package.json";
import { entryOf } from "../core/collections.ts";
import { type Call, type Command, type CommandGroup, summaryOfFamily, wordsOf } from "./command.ts";
import { GLOBAL_OPTIONS } from "./global-flags.ts";

const examplesHelp = (commands: Command[]) =>
  `\nExamples:\n${commands.flatMap(({ examples }) => examples.map((example) => `  majordomus ${example}`)).join("\n")}`;

/** The commander program for a catalogue. It throws instead of exiting, and hands the chosen command to `perform`. */
export function programOf(
  catalogue: CommandGroup[],
  perform: (command: Command, call: Call) => Promise<void>,
  writeOut = (text: string): unknown => process.stdout.write(text),
): Commander {
  const program = new Commander("majordomus")
    .description("Keeps coding agents that share a repository from building the same thing twice.")
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut, writeErr: () => {} })
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .addHelpText(
      "after",
      "\nAfter init, hooks do the checking and tell each agent, so nobody has to ask.\nEach command has examples: majordomus COMMAND --help",
    );
  addOptions(program, GLOBAL_OPTIONS);

  const parents = new Map<string, Commander>();
  for (const { heading, commands } of catalogue) {
    program.commandsGroup(`${heading}:`);
    for (const command of commands) {
      const [first = "", second] = wordsOf(command);
      const family = commands.filter((other) => wordsOf(other)[0] === first);
      const parent = second
        ? entryOf(parents, first, () =>
            program.command(first).description(summaryOfFamily(family)).addHelpText("after", examplesHelp(family)),
          )
        : program;
      const leaf = parent
        .command(second ? command.usage.slice(first.length + 1) : command.usage)
        .description(command.summary)
        .addHelpText("after", examplesHelp([command]));
      addOptions(leaf, command.options ?? {});
      leaf.action(() => perform(command, callOf(leaf)));
    }
  }
  return program.commandsGroup("Now and then:").helpCommand("help [command]", "show a command's flags and examples");
}

function addOptions(target: Commander, options: Record<string, string>): void {
  for (const [flags, help] of Object.entries(options)) {
    const option = new Option(flags.replace(/\.\.\.$/, ""), flags.endsWith("...") ? `${help} (repeatable)` : help);
    if (flags.endsWith("...")) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
    target.addOption(option);
  }
}

function callOf(leaf: Commander): Call {
  const values = leaf.optsWithGlobals();
  const value = (name: string): unknown => values[new Option(`--${name}`).attributeName()];
  return {
    args: leaf.args,
    // commander stores --no-wire as wire: false.
    flag: (name) => value(name) === !name.startsWith("no-"),
    text: (name) => value(name) as string | undefined,
    list: (name) => (value(name) as string[] | undefined) ?? [],
  };
}
