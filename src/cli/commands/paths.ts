import { misuse } from "../../core/problem.ts";
import { repositoryPath } from "../../git/typed-paths.ts";
import { acceptHolder, acceptPaths } from "../../paths/accept.ts";
import { collisionCheck } from "../../paths/collision-check.ts";
import { BASE_OPTION, type Command, VIEW_OPTIONS } from "../command.ts";

const collisionCheckCommand: Command = {
  usage: "collision-check [paths...]",
  summary: "ask whether another branch or checkout already has a path, or is changing it",
  options: {
    "--new": "the files, folders or globs are about to be created",
    "--added": "every path that this branch adds; the default with no paths",
    "--all": "every unmerged branch and checkout against the others",
    "--exclude <branch>...": "leave out this branch, or this glob of branches",
    ...VIEW_OPTIONS,
  },
  examples: [
    "collision-check --new src/release",
    "collision-check src/config.ts",
    "collision-check --added --fetch",
    "collision-check --all",
  ],
  runInClone: async (clone, call) => {
    const modes = (["new", "added", "all"] as const).filter((mode) => call.flag(mode));
    if (modes.length > 1) throw misuse(`--${modes.join(" --")}`, "ask different questions", "choose one of them");
    const request = { mode: modes[0], paths: call.args, exclude: call.list("exclude"), verbose: call.flag("verbose") };
    return collisionCheck(clone, {
      ...request,
      head: call.text("head"),
    });
  },
};

const acceptCommand: Command = {
  usage: "accept [paths...]",
  summary: "record that a path collision is wanted, so that it only warns",
  options: {
    "--why <text>": "the reason; required",
    "--holder <branch>": "accept all that this branch holds, in the whole clone",
    ...BASE_OPTION,
  },
  examples: ['accept src/parser.ts --why "two attempts, to compare"', 'accept --holder old-spike --why "abandoned"'],
  runInClone: async (clone, call) => {
    const [holder, why] = [call.text("holder"), call.text("why")];
    if (why === undefined) throw misuse("accept", "needs a reason", "add --why TEXT");
    if (Boolean(holder) === call.args.length > 0)
      throw misuse("accept", "takes either paths or --holder", "majordomus accept --help");
    const paths = call.args.map((path) => repositoryPath(clone.repo, path));
    return holder ? acceptHolder(clone, holder, why) : acceptPaths(clone, paths, why);
  },
};

export const pathCommands = [collisionCheckCommand, acceptCommand];
