import { LIMITS, shownSize } from "../../core/limits.ts";
import { misuse } from "../../core/problem.ts";
import type { Clone } from "../../holders/clone.ts";
import { readInput } from "../../system/read.ts";
import { resolveHandover } from "../../tasks/handover/find.ts";
import { exportHandover, importHandover, writeHandover } from "../../tasks/handover/handover.ts";
import { addDecision, checkpoint, listHistory, listNotedDecisions } from "../../tasks/notes/notes.ts";
import { askQuestion, listQuestions, resolveQuestion } from "../../tasks/notes/questions.ts";
import { closeSession, listSessions, startSession } from "../../tasks/session/sessions.ts";
import { context } from "../../telling/context.ts";
import type { Call, Command } from "../command.ts";

function required(call: Call, option: string): string {
  const value = call.text(option);
  if (value === undefined) throw misuse(`--${option}`, "is required", `add --${option} TEXT`);
  return value;
}

function amount(call: Call, option: string, least: number): number | undefined {
  const typed = call.text(option);
  if (typed === undefined) return undefined;
  if (/^\d+$/.test(typed) && Number(typed) >= least) return Number(typed);
  throw misuse(`--${option}`, `must be a whole number from ${least} up`, "give one, or leave it out");
}

async function handover(clone: Clone, call: Call) {
  const [toFile, fromFile] = [call.text("export"), call.text("import")];
  const writes = ["derive", "share", "close"].some((flag) => call.flag(flag));
  if ([writes, call.flag("resolve"), toFile !== undefined, fromFile !== undefined].filter(Boolean).length > 1) {
    throw misuse("handover", "writes, resolves, exports or imports, one at a time", "majordomus handover --help");
  }
  if (call.flag("resolve")) return resolveHandover(clone);
  if (toFile !== undefined) return exportHandover(clone, toFile);
  if (fromFile !== undefined) return importHandover(clone.repo, fromFile);
  const text = call.flag("derive") ? undefined : await pipedText();
  return writeHandover(clone, { text, share: call.flag("share"), close: call.flag("close") });
}

async function pipedText(): Promise<string> {
  const text = process.stdin.isTTY ? "" : await readInput(LIMITS.handover);
  if (text === undefined)
    throw misuse("handover", `is longer than the limit of ${shownSize(LIMITS.handover)}`, "shorten it");
  return text;
}

export const continuityCommands: Command[] = [
  {
    usage: "context",
    summary: "a briefing: git, task, questions, peers, the last handover",
    options: { "--lines <count>": "its length at most; 60 by default" },
    examples: ["context --lines 30"],
    runInClone: (clone, call) => context(clone, { lines: amount(call, "lines", 6) }),
  },
  {
    usage: "checkpoint [text...]",
    summary: "note progress",
    examples: ['checkpoint "parser done, tests next"'],
    run: ({ repo }, call) => checkpoint(repo, call.args.join(" ")),
  },
  {
    usage: "decision add <text...>",
    topic: "small decisions",
    summary: "note a decision that is not worth an ADR",
    options: { "--why <text>": "the reason; required" },
    examples: ['decision add "keep the old flag" --why "two scripts still use it"'],
    run: ({ repo }, call) => addDecision(repo, call.args.join(" "), required(call, "why")),
  },
  {
    usage: "decision list",
    summary: "the decisions noted in this checkout",
    examples: ["decision list"],
    run: async ({ repo }) => listNotedDecisions(repo),
  },
  {
    usage: "question add <text...>",
    topic: "agents' questions",
    summary: "note what must be answered before the task is completed",
    examples: ['question add "may exports be retried twice?"'],
    run: ({ repo }, call) => askQuestion(repo, call.args.join(" ")),
  },
  {
    usage: "question resolve <number>",
    summary: "answer a question",
    options: { "--answer <text>": "the answer; required" },
    examples: ['question resolve 1 --answer "yes, they are idempotent"'],
    run: ({ repo }, call) => resolveQuestion(repo, call.args[0] ?? "", required(call, "answer")),
  },
  {
    usage: "question list",
    summary: "the questions asked in this checkout",
    examples: ["question list"],
    run: async ({ repo }) => listQuestions(repo),
  },
  {
    usage: "handover",
    summary: "leave the next agent an Objective, a Current State and a Next Action, from stdin",
    options: {
      "--derive": "write it from the records, and read no input",
      "--share": "also leave it on the board for this branch",
      "--close": "also finish the task, as partial",
      "--resolve": "show the newest one for this checkout and branch",
      "--export <file>": "write that one to a file",
      "--import <file>": "take one from such a file",
    },
    examples: ["handover < notes.md", "handover --derive --share", "handover --resolve"],
    runInClone: handover,
  },
  {
    usage: "session start",
    topic: "an agent's run",
    summary: "open a session: one agent's run in this checkout",
    examples: ["session start"],
    run: ({ repo }) => startSession(repo),
  },
  {
    usage: "session close [id]",
    summary: "close a session, and list its tasks, commits and notes",
    examples: ["session close"],
    run: ({ repo }, call) => closeSession(repo, { id: call.args[0] }),
  },
  {
    usage: "session list",
    summary: "this checkout's sessions",
    examples: ["session list"],
    run: async ({ repo }) => listSessions(repo),
  },
  {
    usage: "history",
    summary: "this checkout's ledger",
    options: { "--task <id>": "only this task's events", "--limit <count>": "only the newest" },
    examples: ["history --limit 20"],
    run: async ({ repo }, call) =>
      listHistory(repo, {
        task: call.text("task"),
        limit: amount(call, "limit", 1),
        verbose: call.flag("verbose"),
        json: call.flag("json"),
      }),
  },
];
