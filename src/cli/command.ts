import type { Report } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import type { Clone, CloneChoice } from "../holders/clone.ts";
import type { Project } from "../project/project.ts";

/** One invocation, as the user typed it. Options are named by their long flag, without dashes: `call.flag("dry-run")`. */
export interface Call {
  args: string[];
  flag(name: string): boolean;
  text(name: string): string | undefined;
  list(name: string): string[];
}

interface Description {
  /** The words that select it, and its arguments: "adr new <title>". */
  usage: string;
  summary: string;
  /** On the first of the commands that share their first word: what they are all about. */
  topic?: string;
  /** Flags and their help. A value written `<path>...` may be repeated. */
  options?: Record<string, string>;
  /** Arguments after "majordomus". */
  examples: [string, ...string[]];
}

export type Command = Description &
  (
    | { run(project: Project, call: Call): Promise<Report> }
    /** For a command that asks about other people's work or the board. `--base` and `--fetch` have been applied. */
    | { runInClone(clone: Clone, call: Call): Promise<Report> }
    /** For a command that must work while the policy is invalid, or that reads it from elsewhere. */
    | { runInRepository(repo: Repository, call: Call): Promise<Report> }
    /** For a command that needs no repository. One that keeps serving returns nothing. */
    | { runAnywhere(directory: string, call: Call): Promise<Report | undefined> }
  );

export const wordsOf = ({ usage }: Command): string[] => usage.split(" ").filter((word) => /^[a-z]/.test(word));

/** The line for the commands that share a first word. */
export const summaryOfFamily = (family: readonly Command[]): string =>
  `${family[0]?.topic}: ${family.map((command) => wordsOf(command)[1]).join(", ")}`;

export interface CommandGroup {
  heading: string;
  commands: Command[];
}

export const BASE_OPTION = { "--base <ref>": "the branch that work merges into" };

export const VIEW_OPTIONS = {
  ...BASE_OPTION,
  "--head <ref>": "judge this committed work in place of the checkout",
  "--fetch": "fetch and prune every remote first",
};

export const cloneChoice = (call: Call): CloneChoice => ({
  base: call.text("base"),
  head: call.text("head"),
  fetch: call.flag("fetch"),
});
