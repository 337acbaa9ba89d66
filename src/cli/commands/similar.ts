import { currentAgent } from "../../clients/clients.ts";
import { similar } from "../../similar/similar.ts";
import { searchFor } from "../../tasks/task/record.ts";
import { type Command, VIEW_OPTIONS } from "../command.ts";

export const similarCommand: Command = {
  usage: "similar [text...]",
  summary: "find who else is doing this work, or the work you describe",
  options: {
    "--all": "every checkout and recent branch against the others",
    "--exclude <branch>...": "leave out this branch, or this glob of branches",
    ...VIEW_OPTIONS,
    "--offline": "do not ask for open pull requests",
  },
  examples: ["similar", 'similar "rate limit the API"', "similar --all"],
  runInClone: (clone, call) =>
    similar(clone, {
      text: call.args.length > 0 ? call.args.join(" ") : undefined,
      ...searchFor(clone.repo.root, currentAgent()),
      all: call.flag("all"),
      exclude: call.list("exclude"),
      head: call.text("head"),
      offline: call.flag("offline"),
    }),
};
