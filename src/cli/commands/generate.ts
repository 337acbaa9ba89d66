import { misuse } from "../../core/problem.ts";
import type { CommandGroup } from "../command.ts";

function targetNamed(word: string | undefined) {
  if (word === undefined || word === "providers" || word === "editors") return word;
  throw misuse(word, "is not a target", "majordomus generate providers, or majordomus generate editors");
}

export const generateCommands: CommandGroup = {
  heading: "Editors",
  commands: [
    {
      usage: "generate [target]",
      summary: "write each tool's instructions (providers), skills and tasks (editors) from .ai/repo",
      options: {
        "--check": "write nothing, and exit 10 if a file is stale",
        "--skip-blocked": "leave out what a hand-written file is in the way of, and write the rest",
      },
      examples: ["generate", "generate --check", "generate editors"],
      run: async (project, call) =>
        (await import("../../generate/generate.ts")).generate(project, {
          target: targetNamed(call.args[0]),
          check: call.flag("check"),
          skipBlocked: call.flag("skip-blocked"),
        }),
    },
    {
      usage: "editors status",
      summary: "show what each editor supports, and how each generated file stands",
      examples: ["editors status", "editors status --json"],
      run: async (project) => (await import("../../generate/editors-status.ts")).editorsStatus(project),
    },
  ],
};
