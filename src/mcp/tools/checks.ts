import * as z from "zod";
import { misuse } from "../../core/problem.ts";
import { repositoryPath } from "../../git/typed-paths.ts";
import { numberCheck } from "../../numbers/check.ts";
import { newDecision } from "../../numbers/new/new-decision.ts";
import { nextNumber } from "../../numbers/next.ts";
import { collisionCheck } from "../../paths/collision-check.ts";
import type { Project } from "../../project/project.ts";
import { similar } from "../../similar/similar.ts";
import { searchFor } from "../../tasks/task/record.ts";
import {
  ADDS,
  base,
  CHANGES,
  flag,
  head,
  listOf,
  type McpTool,
  numeral,
  offline,
  oneOrMany,
  READS,
  records,
  text,
  tool,
} from "../tool.ts";

const exclude = oneOrMany(z.string()).optional().describe("Branches to leave out, by name or glob.");

const folderOf = ({ repo }: Project, typed: string | undefined) => (typed ? repositoryPath(repo, typed) : undefined);

export const checkTools: McpTool[] = [
  tool({
    name: "similar",
    title: "Find the same work",
    description:
      "Find who else is doing this work, under any name. Call it with text before you begin; without, it compares this checkout's work. Read a likely one before you go on.",
    annotations: { ...READS, openWorldHint: true },
    input: {
      text: text("What you are about to do."),
      all: flag("Compare every checkout and recent branch with the others."),
      exclude,
      base,
      head,
      offline,
    },
    data: { similar: records },
    runInClone: (clone, { text, all, exclude, head, offline }, agent) =>
      similar(clone, { text, all, exclude: listOf(exclude), head, offline, ...searchFor(clone.repo.root, agent) }),
  }),
  tool({
    name: "collision_check",
    title: "Check paths for collisions",
    description:
      "Ask whether another branch or checkout already has a path, or is changing it. With no paths, it judges every path that this branch adds. Exit 11 is a collision: read that work and build on it, or stop and ask.",
    annotations: READS,
    input: {
      paths: oneOrMany(z.string()).optional().describe("Files, folders and globs."),
      new: flag("The paths are about to be created."),
      all: flag("Judge every unmerged branch and checkout against the others. Takes no paths."),
      exclude,
      base,
      head,
    },
    data: { base: z.string(), collisions: records },
    runInClone: async (clone, { paths, exclude, head, ...asked }, agent) => {
      if (asked.new && asked.all) throw misuse("new and all", "ask different questions", "choose one of them");
      const mode = asked.new ? "new" : asked.all ? "all" : undefined;
      return collisionCheck(clone, { mode, paths: listOf(paths), exclude: listOf(exclude), head, agent });
    },
  }),
  tool({
    name: "number_next",
    title: "Find or reserve the next number",
    description:
      "The next number that no branch, checkout, reservation or open pull request has. Set reserve if you will use it.",
    annotations: ADDS,
    input: {
      dir: text("The folder of numbered documents. By default the ADR folder."),
      reserve: flag("Take the number for this branch."),
      base,
      offline,
    },
    data: { next: z.string(), reserved: z.boolean(), dir: z.string() },
    runInClone: (clone, { dir, reserve, offline }) =>
      nextNumber(clone, { dir: folderOf(clone, dir), isAdrFolder: !dir, reserve, offline }),
  }),
  tool({
    name: "number_check",
    title: "Check numbers for collisions",
    description: "Refuse (exit 10) a number that this branch adds and that someone else has for another document.",
    annotations: READS,
    input: {
      dir: oneOrMany(z.string()).optional().describe("Folders of numbered documents. By default all of them."),
      base,
      head,
    },
    data: { duplicates: z.array(z.string()) },
    runInClone: (clone, { dir, head }) =>
      numberCheck(clone, { dirs: listOf(dir).flatMap((typed) => folderOf(clone, typed) ?? []), head }),
  }),
  tool({
    name: "adr_new",
    title: "Start a decision record",
    description:
      "Reserve the next ADR number, and write the document from the folder's template. Then fill in the file at data.path.",
    // Superseding rewrites the status of the older decision.
    annotations: CHANGES,
    input: {
      title: z.string(),
      supersedes: numeral.optional().describe("The number of the decision that it replaces."),
      dir: text("The ADR folder, where it is not found by itself."),
      base,
      offline,
    },
    data: { number: z.string(), path: z.string(), reserved: z.boolean() },
    runInClone: (clone, { title, supersedes, dir, offline }) =>
      newDecision(clone, {
        title,
        supersedes: supersedes?.toString().replace(/^adr:/i, ""),
        dir: folderOf(clone, dir),
        offline,
      }),
  }),
];
