import * as z from "zod";
import { misuse } from "../../core/problem.ts";
import { resolveHandover } from "../../tasks/handover/find.ts";
import { writeHandover } from "../../tasks/handover/handover.ts";
import { changeScope } from "../../tasks/task/change-scope.ts";
import { checkTask } from "../../tasks/task/check.ts";
import { OUTCOMES } from "../../tasks/task/close.ts";
import { finishTask } from "../../tasks/task/finish.ts";
import { scopeFrom } from "../../tasks/task/scope.ts";
import { startTask } from "../../tasks/task/start.ts";
import {
  CHANGES,
  declares,
  flag,
  listOf,
  type McpTool,
  offline,
  oneOrMany,
  READS,
  records,
  scope,
  text,
  tool,
} from "../tool.ts";

export const taskTools = (sharesBoard: boolean): McpTool[] => [
  tool({
    name: "start",
    title: "Start a task",
    description:
      "Give this checkout a task and a scope, and announce it. Writes outside the scope are then refused. Exit 15 when a task is already active.",
    annotations: CHANGES,
    input: { title: z.string(), scope, replace: flag("Archive the active task."), offline },
    data: { id: z.string(), scope: z.array(z.string()), overlaps: records },
    runInClone: (clone, { title, scope, replace, offline }, agent) =>
      startTask(clone, { title, scope: scopeFrom(clone.repo, listOf(scope)), replace, offline, agent }),
  }),
  tool({
    name: "scope",
    title: "Change the task's scope",
    description: "Add paths to the task's scope, when it needs a write that was refused, or remove some.",
    annotations: declares(sharesBoard),
    input: { add: oneOrMany(z.string()).optional(), remove: oneOrMany(z.string()).optional(), offline },
    data: { scope: z.array(z.string()) },
    runInClone: (clone, { add, remove, offline }, agent) => {
      const change = { add: scopeFrom(clone.repo, listOf(add)), remove: scopeFrom(clone.repo, listOf(remove)) };
      if (change.add.length + change.remove.length === 0)
        throw misuse("scope", "names no path", "give add, remove or both");
      return changeScope(clone, change, { offline, agent });
    },
  }),
  tool({
    name: "check",
    title: "Check the task's scope",
    description:
      "Name each file that this checkout's task touched outside its scope (exit 10). Call it before you commit.",
    annotations: READS,
    input: { committed: flag("Uncommitted files only warn, as before a push.") },
    data: { task: z.string().nullable(), outside: z.array(z.string()) },
    run: (project, { committed }) => checkTask(project, { committed }),
  }),
  tool({
    name: "finish",
    title: "Finish the task",
    description:
      "Close this checkout's task, and withdraw it from the board. Completed needs the scope kept and no open question, and runs the verify command of the repository's policy; otherwise the task stays active (exit 10).",
    annotations: CHANGES,
    input: { outcome: z.enum(OUTCOMES), offline },
    data: { id: z.string(), active: z.boolean() },
    runInClone: (clone, { outcome, offline }, agent) => finishTask(clone, { outcome, offline, agent }),
  }),
  tool({
    name: "handover",
    title: "Hand over",
    description: "Leave the next agent what it needs when you stop with work left, or read the last handover in full.",
    annotations: CHANGES,
    input: {
      text: text('Markdown with the headings "# Objective", "# Current State" and "# Next Action".'),
      derive: flag("Write it from the records, in place of text."),
      share: flag("Also leave it on the board for this branch, where it outlives the worktree."),
      close: flag("Also finish the task, as partial."),
      resolve: flag("Write nothing, and give the newest one for this checkout and branch."),
    },
    data: { id: z.string(), path: z.string(), shared: z.boolean() },
    runInClone: async (clone, { text, derive, share, close, resolve }, agent) => {
      if ([text, derive, resolve].filter(Boolean).length !== 1 || (resolve && (share || close))) {
        throw misuse(
          "handover",
          "takes one of text, derive and resolve",
          "give one; share and close go with the first two",
        );
      }
      return resolve ? resolveHandover(clone) : writeHandover(clone, { text: text || undefined, share, close, agent });
    },
  }),
];
