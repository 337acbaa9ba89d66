import * as z from "zod";
import { editorsStatus } from "../../generate/editors-status.ts";
import { statusOf } from "../../status/status.ts";
import { context } from "../../telling/context.ts";
import { base, type McpTool, READS, records, tool } from "../tool.ts";

export const overviewTools: McpTool[] = [
  tool({
    name: "context",
    title: "Get a briefing",
    description: "A briefing on this checkout: git, its task, open questions, peers and the last handover.",
    annotations: READS,
    input: { lines: z.int().min(6).optional().describe("Its length at most. By default 60.") },
    data: { briefing: z.string() },
    runInClone: (clone, { lines }, agent) => context(clone, { lines, agent }),
  }),
  tool({
    name: "status",
    title: "See every checkout",
    description:
      "Every checkout with its work, the collisions between them, and which of them would conflict in a merge.",
    annotations: READS,
    input: { base },
    data: { checkouts: records },
    runInRepository: (repo, { base }) => statusOf(repo, { base }),
  }),
  tool({
    name: "editors_status",
    title: "See what each editor gets",
    description: "What each editor and agent supports, and whether each generated file is up to date.",
    annotations: READS,
    input: {},
    data: { products: records, files: records },
    run: (project) => editorsStatus(project),
  }),
];
