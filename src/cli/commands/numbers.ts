import { repositoryPath } from "../../git/typed-paths.ts";
import type { Clone } from "../../holders/clone.ts";
import { numberCheck } from "../../numbers/check.ts";
import { listDecisions } from "../../numbers/list.ts";
import { newDecision } from "../../numbers/new/new-decision.ts";
import { nextNumber } from "../../numbers/next.ts";
import { renumber } from "../../numbers/renumber/renumber.ts";
import { BASE_OPTION, type Call, type Command, VIEW_OPTIONS } from "../command.ts";

const DIR = { "--dir <folder>": "the ADR folder, where it is not found by itself" };
const OFFLINE = { "--offline": "ask neither the forge nor the board's remote" };
const NEXT = { "--reserve": "take the number", "--quiet": "print the number alone", ...OFFLINE, ...BASE_OPTION };
const RENUMBER = {
  "--to <number>": "this number in place of the next",
  "--dry-run": "show it, and change nothing",
  ...OFFLINE,
  ...BASE_OPTION,
};

const pathOf = ({ repo }: Clone, typed: string | undefined) =>
  typed === undefined ? undefined : repositoryPath(repo, typed);

async function next(clone: Clone, call: Call, dir: string | undefined, isAdrFolder: boolean) {
  const request = {
    dir: pathOf(clone, dir),
    isAdrFolder,
    reserve: call.flag("reserve"),
    verbose: call.flag("verbose"),
  };
  const result = await nextNumber(clone, { ...request, offline: call.flag("offline") });
  return call.flag("quiet") ? { ...result, body: result.data.next } : result;
}

function check(clone: Clone, call: Call, typed: readonly (string | undefined)[], isAdrFolder: boolean) {
  const dirs = typed.flatMap((dir) => pathOf(clone, dir) ?? []);
  return numberCheck(clone, { dirs, isAdrFolder, head: call.text("head") });
}

function renumberAs(clone: Clone, call: Call, isAdrFolder: boolean) {
  const request = {
    path: repositoryPath(clone.repo, call.args[0] ?? ""),
    to: call.text("to"),
    dryRun: call.flag("dry-run"),
    isAdrFolder,
  };
  return renumber(clone, {
    ...request,
    offline: call.flag("offline"),
  });
}

export const numberCommands: Command[] = [
  {
    usage: "adr next",
    topic: "decision records",
    summary: "the next decision number that no branch, checkout, reservation or pull request has",
    options: { ...NEXT, ...DIR },
    examples: ["adr next", "adr next --reserve --quiet"],
    runInClone: (clone, call) => next(clone, call, call.text("dir"), true),
  },
  {
    usage: "adr new <title...>",
    summary: "reserve a number, write the decision in the folder's style, and add it to the index",
    options: {
      "--supersedes <number>": "link it both ways with the decision that it replaces",
      ...OFFLINE,
      ...BASE_OPTION,
      ...DIR,
    },
    examples: ['adr new "Use a queue for exports" --supersedes 12'],
    runInClone: async (clone, call) => {
      const request = {
        title: call.args.join(" "),
        supersedes: call.text("supersedes"),
        dir: pathOf(clone, call.text("dir")),
      };
      return newDecision(clone, {
        ...request,
        offline: call.flag("offline"),
      });
    },
  },
  {
    usage: "adr list",
    summary: "every decision, unmerged ones too",
    options: { ...BASE_OPTION, ...DIR, "--offline": "changes nothing: the list never asks the network" },
    examples: ["adr list"],
    runInClone: (clone, call) =>
      listDecisions(clone, {
        dir: pathOf(clone, call.text("dir")),
      }),
  },
  {
    usage: "adr check",
    summary: "refuse a number that this branch adds and someone else has",
    options: { ...VIEW_OPTIONS, ...DIR, "--offline": "changes nothing: the check never asks the network" },
    examples: ["adr check"],
    runInClone: (clone, call) => check(clone, call, [call.text("dir")], true),
  },
  {
    usage: "adr renumber <file>",
    summary: "move a new or doubled decision to a free number, with its links and citations",
    options: RENUMBER,
    examples: ["adr renumber docs/adr/0044-use-a-queue.md --dry-run"],
    runInClone: (clone, call) => renumberAs(clone, call, true),
  },
  {
    usage: "number next <folder>",
    topic: "other numbered folders",
    summary: "the next free number in any folder of numbered documents",
    options: NEXT,
    examples: ["number next specs --reserve"],
    runInClone: (clone, call) => next(clone, call, call.args[0], false),
  },
  {
    usage: "number check [folders...]",
    summary: "refuse a number that this branch adds and someone else has; by default in every sequence",
    options: { ...VIEW_OPTIONS, "--offline": "changes nothing: the check never asks the network" },
    examples: ["number check", "number check specs db/migrations"],
    runInClone: (clone, call) => check(clone, call, call.args, false),
  },
  {
    usage: "number renumber <file>",
    summary: "move a new or doubled document to a free number, with its links and citations",
    options: RENUMBER,
    examples: ["number renumber specs/012-search --to 15"],
    runInClone: (clone, call) => renumberAs(clone, call, false),
  },
];
