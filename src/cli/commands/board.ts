import { announce, withdraw } from "../../tasks/announce/announce.ts";
import { peers, sync } from "../../tasks/announce/peers.ts";
import { scopeFrom } from "../../tasks/task/scope.ts";
import type { Call, Command } from "../command.ts";

export const OFFLINE = { "--offline": "do not exchange with the board's remote" };
const NAME = { "--name <name>": "tells apart agents that share a checkout" };

export const callerOf = (call: Call) => ({ name: call.text("name"), offline: call.flag("offline") });

export const boardCommands: Command[] = [
  {
    usage: "announce <intent>",
    summary: "say what you will build, and hear who else is there",
    options: {
      "--scope <path>...": "a file, folder or glob that it touches",
      "--number <sequence:number>...": "a number to reserve: adr:61, or specs:12",
      ...NAME,
      ...OFFLINE,
    },
    examples: ['announce "retry failed exports" --scope src/export --number adr:61'],
    runInClone: async (clone, call) => {
      const scope = scopeFrom(clone.repo, call.list("scope"));
      const request = { intent: call.args[0] ?? "", scope, numbers: call.list("number"), ...callerOf(call) };
      return announce(clone, request);
    },
  },
  {
    usage: "peers",
    summary: "who is at work on what, and where that overlaps",
    options: OFFLINE,
    examples: ["peers"],
    runInClone: (clone, call) => peers(clone, callerOf(call)),
  },
  {
    usage: "withdraw",
    summary: "take this agent's entry off the board",
    options: { ...NAME, ...OFFLINE },
    examples: ["withdraw", "withdraw --name reviewer"],
    runInClone: (clone, call) => withdraw(clone, callerOf(call)),
  },
  {
    usage: "sync",
    summary: "exchange the board with other machines, through a remote",
    examples: ["sync"],
    runInClone: (clone) => sync(clone),
  },
];
