import * as z from "zod";
import { announce, withdraw } from "../../tasks/announce/announce.ts";
import { peers } from "../../tasks/announce/peers.ts";
import { scopeFrom } from "../../tasks/task/scope.ts";
import {
  ADDS,
  CHANGES,
  declares,
  listOf,
  type McpTool,
  numeral,
  offline,
  oneOrMany,
  READS,
  records,
  scope,
  text,
  tool,
} from "../tool.ts";

const name = text("Tells apart several entries of one agent, such as its subagents'.");

/** With a remote, looking at the board also publishes this clone's side of it, so it is no longer a mere read. */
export const boardTools = (sharesBoard: boolean): McpTool[] => [
  tool({
    name: "announce",
    title: "Announce work",
    description:
      "Say what you are about to build, before you start. Answers with the agents whose work overlaps, and with what other branches already have there. Replaces your earlier announcement.",
    annotations: declares(sharesBoard),
    input: {
      intent: z.string().describe("What you are about to do, in a sentence."),
      scope: scope.optional(),
      numbers: oneOrMany(numeral).optional().describe('Numbers to reserve: "adr:61", "specs:12", or 61 for an ADR.'),
      name,
      offline,
    },
    data: { announced: z.boolean(), overlaps: records },
    runInClone: (clone, input, agent) =>
      announce(clone, {
        intent: input.intent,
        scope: scopeFrom(clone.repo, listOf(input.scope)),
        numbers: listOf(input.numbers).map(String),
        name: input.name,
        offline: input.offline,
        agent,
      }),
  }),
  tool({
    name: "peers",
    title: "See who is working",
    description: "List who is at work in every checkout, what they have announced, and where that overlaps.",
    annotations: sharesBoard ? { ...ADDS, idempotentHint: true } : READS,
    input: { offline },
    data: { peers: records, overlaps: records },
    runInClone: (clone, { offline }) => peers(clone, { offline }),
  }),
  tool({
    name: "withdraw",
    title: "Withdraw an announcement",
    description: "Take your announcement off the board, once that work is done or dropped.",
    annotations: { ...CHANGES, idempotentHint: true },
    input: { name, offline },
    data: { withdrawn: z.number() },
    runInClone: (clone, { name, offline }, agent) => withdraw(clone, { name, offline, agent }),
  }),
];
