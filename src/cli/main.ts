// The command line: parses the arguments, opens what a command needs, and prints its report.

import { CommanderError } from "commander";
import { agentOfShell } from "../board/shells.ts";
import { errorCode, ifPossible, misuse, reportOfError } from "../core/problem.ts";
import { Exit, type Report } from "../core/report.ts";
import { openRepository } from "../git/repository.ts";
import { readClone } from "../holders/clone.ts";
import { inProject } from "../project/project.ts";
import { CATALOGUE } from "./catalogue.ts";
import { type Call, type Command, type CommandGroup, cloneChoice, wordsOf } from "./command.ts";
import { withoutGlobalFlags } from "./global-flags.ts";
import { programOf } from "./program.ts";
import { print, withProgress } from "./render.ts";

export async function main(args: string[]): Promise<void> {
  // `majordomus history | head` closes the pipe early, which is no fault.
  process.stdout.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") throw error;
  });
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const style = {
    json: flags.includes("--json"),
    verbose: flags.includes("--verbose"),
    quiet: flags.includes("--quiet"),
  };
  const finish = (report: Report | undefined) => {
    if (report) print(report, style);
    process.exitCode = report?.exit ?? 0;
  };
  // Under --json, even help and the version are one document.
  let text = "";
  const program = programOf(
    catalogueFor(args),
    async (command, call) => finish(await withProgress(() => perform(command, call, args))),
    style.json ? (part) => (text += part) : undefined,
  );
  try {
    await program.parseAsync(spelledOut(withoutComment(args)), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) finish(reportOfError(error));
    else if (error.exitCode !== 0) finish(reportOfError(usageProblem(error, args)));
    else if (style.json) finish({ exit: Exit.ok, findings: [], data: { text: text.trimEnd() } });
  }
}

/** When the first word names a command, the parser need not be built for the others. */
function catalogueFor([first]: string[]): CommandGroup[] {
  const named = CATALOGUE.map(({ heading, commands }) => ({
    heading,
    commands: commands.filter(({ usage }) => usage.split(" ")[0] === first),
  })).filter(({ commands }) => commands.length > 0);
  return named.length > 0 ? named : CATALOGUE;
}

async function perform(command: Command, call: Call, args: readonly string[]): Promise<Report | undefined> {
  const directory = call.text("repo") ?? ".";
  if ("runAnywhere" in command) return command.runAnywhere(directory, call);
  const repo = await openRepository(directory);
  const agent = ifPossible(() => agentOfShell(repo, args));
  if (agent) process.env.MAJORDOMUS_AGENT = agent;
  if ("runInRepository" in command) return command.runInRepository(repo, call);
  return inProject(repo, async (project) =>
    "run" in command
      ? command.run(project, call)
      : command.runInClone(await readClone(project, cloneChoice(call)), call),
  );
}

/** The remedy that renumbers ends in a comment, which an interactive zsh hands over as arguments. */
const withoutComment = (args: string[]): string[] =>
  args.includes("renumber") && args.includes("#") ? args.slice(0, args.indexOf("#")) : args;

/** No command is `status`, and `help adr new` is `adr new --help`. */
const spelledOut = (args: string[]): string[] =>
  namesNoCommand(args) ? ["status", ...args] : args[0] === "help" ? [...args.slice(1), "--help"] : args;

const namesNoCommand = (args: string[]): boolean => withoutGlobalFlags(args).length === 0;

function usageProblem(error: CommanderError, args: string[]): Error {
  const names = CATALOGUE.flatMap(({ commands }) => commands.map(wordsOf));
  const first = args.find((arg) => names.some(([name]) => name === arg));
  const words = names.find((name) => name[0] === first && name.every((word) => args.includes(word)));
  const command = ["majordomus", ...(words ?? (first ? [first] : []))].join(" ");
  const message =
    error.code === "commander.help"
      ? `needs one of: ${names.flatMap(([name, second]) => (name === first && second) || []).join(", ")}`
      : error.message.replace(/^error: |\.$/g, "").replace("\n(Did", " (did");
  return misuse(command, message, `${command} --help`);
}
