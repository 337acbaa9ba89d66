import { join } from "node:path";
import { misuse } from "../../core/problem.ts";
import { report } from "../../core/report.ts";
import { quoted } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import { checkBeforePush } from "../../guards/push.ts";
import { type Clone, readClone } from "../../holders/clone.ts";
import { inProject } from "../../project/project.ts";
import { exists } from "../../system/read.ts";
import { changeScope } from "../../tasks/task/change-scope.ts";
import { checkTask } from "../../tasks/task/check.ts";
import { OUTCOMES } from "../../tasks/task/close.ts";
import { finishTask } from "../../tasks/task/finish.ts";
import { scopeFrom } from "../../tasks/task/scope.ts";
import { adoptTask, startTask } from "../../tasks/task/start.ts";
import { watch } from "../../tasks/task/watch.ts";
import { isGitHookOff } from "../../wiring/off-switch.ts";
import type { Call, Command } from "../command.ts";
import { callerOf, OFFLINE } from "./board.ts";

const COMMITTED = {
  "--committed": "as before a push: uncommitted files only warn, and a number that HEAD has twice fails",
};

async function check(repo: Repository, call: Call) {
  if (call.flag("committed")) return checkBeforePush(repo);
  return (await isGitHookOff()) ? report([], {}) : inProject(repo, checkTask);
}

function start(clone: Clone, call: Call) {
  if (call.flag("adopt")) return adoptTask(clone, callerOf(call));
  const typed = [...call.list("scope")];
  // --scope takes every word after it, a title too; one that looks like a path was more likely meant as one.
  const isTitle = (text: string) => /\s|^[^/.*]+$/.test(text) && !exists(join(clone.repo.cwd, text));
  const title = call.args[0] ?? (typed.length > 1 && isTitle(typed.at(-1) ?? "") ? typed.pop() : undefined);
  if (title === undefined) throw misuse("start", "needs a title", "majordomus start TITLE --scope PATH");
  return startTask(clone, {
    title,
    scope: scopeFrom(clone.repo, typed),
    replace: call.flag("replace"),
    ...callerOf(call),
  });
}

function finish(repo: Repository, call: Call) {
  if (call.flag("check")) return check(repo, call);
  const typed = call.text("outcome");
  const outcome = OUTCOMES.find((known) => known === typed);
  const choices = `--outcome ${OUTCOMES.join("|")}`;
  if (!outcome)
    throw misuse(
      "finish",
      typed ? `${quoted(typed)} is no outcome` : "needs an outcome, or --check",
      `give ${choices}`,
    );
  const request = { outcome, verifyCommand: call.text("verify-command"), ...callerOf(call) };
  return inProject(repo, async (project) => finishTask(await readClone(project), request));
}

const scopeCommand = (action: "add" | "remove", summary: string): Command => ({
  usage: `scope ${action} <paths...>`,
  topic: "the paths that the task may touch",
  summary,
  options: OFFLINE,
  examples: [`scope ${action} docs/export.md`],
  runInClone: (clone, call) => changeScope(clone, { [action]: scopeFrom(clone.repo, call.args) }, callerOf(call)),
});

export const taskCommands: Command[] = [
  {
    usage: "start [title]",
    summary: "give this checkout a task and a scope, and announce it",
    options: {
      "--scope <paths...>": "files, folders and globs; repeated or comma-separated",
      "--replace": "archive the active task",
      "--adopt": "take back the record of a checkout that was moved",
      ...OFFLINE,
    },
    examples: ['start "retry failed exports" --scope src/export,docs/export.md'],
    runInClone: start,
  },
  scopeCommand("add", "widen the task's scope"),
  scopeCommand("remove", "narrow the task's scope"),
  {
    usage: "check",
    summary: "refuse each touched file outside the task's scope",
    options: COMMITTED,
    examples: ["check"],
    runInRepository: check,
  },
  {
    usage: "finish",
    summary: "close the task, and withdraw it from the board",
    options: {
      [`--outcome <${OUTCOMES.join("|")}>`]: "completed needs the scope kept, no open question, and verify passing",
      "--verify-command <command>": "in place of the policy's verify",
      "--check": "only judge the scope, and write nothing",
      ...COMMITTED,
      ...OFFLINE,
    },
    examples: ['finish --outcome completed --verify-command "npm test"', "finish --check --committed"],
    runInRepository: finish,
  },
  {
    usage: "watch",
    summary: "report drift: scope, branch, checkpoints, generated files",
    examples: ["watch"],
    run: (project) => watch(project),
  },
];
