import { misuse } from "../../core/problem.ts";
import { repositoryPath } from "../../git/typed-paths.ts";
import { acceptAmong, acceptHolder, acceptPaths } from "../../paths/accept.ts";
import { listAccepted, undoAccepted } from "../../paths/accepted.ts";
import { collisionCheck } from "../../paths/collision-check.ts";
import { BASE_OPTION, type Command, VIEW_OPTIONS } from "../command.ts";

const collisionCheckCommand: Command = {
  usage: "collision-check [paths...]",
  summary: "ask whether someone else has a path, or is changing it",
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
  summary: "let a path collision through, with a reason",
  options: {
    "--why <text>": "the reason; required",
    "--holder <branch>": "accept all that this branch holds, in the whole clone",
    "--among <branches>...": "these branches, by name or quoted glob, are meant to compete",
    "--list": "show what is accepted",
    "--undo <id>": "take one back",
    ...BASE_OPTION,
  },
  examples: [
    'accept src/parser.ts --why "two attempts, to compare"',
    'accept --holder old-spike --why "abandoned"',
    `accept --among 'try/*' --why "three designs for the parser"`,
    "accept --list",
  ],
  runInClone: async (clone, call) => {
    const [holder, among, undo, why] = [call.text("holder"), call.list("among"), call.text("undo"), call.text("why")];
    const forms = [call.args.length > 0, holder !== undefined, among.length > 0, call.flag("list"), undo !== undefined];
    if (forms.filter(Boolean).length !== 1) {
      const remedy =
        among.length > 0 ? "quote a glob, and give --among once for each name" : "majordomus accept --help";
      throw misuse("accept", "takes either paths, --holder, --among, --list or --undo", remedy);
    }
    if (call.flag("list")) return listAccepted(clone.repo);
    if (undo !== undefined) return undoAccepted(clone.repo, undo);
    if (why === undefined) throw misuse("accept", "needs a reason", "add --why TEXT");
    if (among.length > 0) return acceptAmong(clone, among, why);
    const paths = call.args.map((path) => repositoryPath(clone.repo, path));
    return holder === undefined ? acceptPaths(clone, paths, why) : acceptHolder(clone, holder, why);
  },
};

export const pathCommands = [collisionCheckCommand, acceptCommand];
