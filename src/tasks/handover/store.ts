import { stringify } from "yaml";
import * as z from "zod/mini";
import { boardPath } from "../../board/folders.ts";
import { byText } from "../../core/collections.ts";
import { LIMITS } from "../../core/limits.ts";
import { broken } from "../../core/problem.ts";
import { withLineFeeds } from "../../core/text.ts";
import { timestamp } from "../../core/time.ts";
import { branchMarkSchema, markBranches } from "../../git/lineage.ts";
import type { Repository } from "../../git/repository.ts";
import { formatVersion, parseYamlFile } from "../../layer/yaml-file.ts";
import { nameFor } from "../../system/digest.ts";
import { entriesOf, readText } from "../../system/read.ts";
import { type Parsed, timeSchema } from "../../system/records.ts";
import { replaceFile } from "../../system/write.ts";
import { appendEvent, type Identity, identityShape, newId } from "../ledger.ts";
import { statePath, storedPath } from "../spare.ts";

// One of the older layout has only its time and its place.
const schema = () =>
  z.object({
    version: z._default(formatVersion(), 1),
    id: z._default(z.string(), "unnamed"),
    task: z.nullish(z.string()),
    created_at: timeSchema(),
    derived: z._default(z.boolean(), false),
    /** When and at which commit it was first written, for one that was imported. */
    original: z.optional(z.object({ created_at: timeSchema(), head: z.nullish(z.string()) })),
    ...identityShape(),
    branch_mark: z.optional(branchMarkSchema()),
    repository_id: z.optional(z.string()),
  });

/** Markdown with front matter, whether it is in a checkout, on the board or exported. */
export type Handover = Parsed<typeof schema> & { body: string };

export const handoverText = ({ body, ...fields }: Handover): string =>
  `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body}\n`;

/** Room for the front matter above a body of the greatest size. */
const FILE_LIMIT = 2 * LIMITS.handover;

/** With `onlyWritten`, a derived one is passed over unparsed: a checkout gathers one for every session. */
export function readHandoverFile(path: string, { onlyWritten = false } = {}): Handover | undefined {
  const text = readText(path, FILE_LIMIT);
  if (text === undefined || (onlyWritten && /^---\n(?:[^-\n].*\n)*?derived: true\n/.test(text))) return undefined;
  const [, frontMatter, body = ""] = /^(\s*---[ \t]*\n.*?\n)---[ \t]*\n(.*)$/s.exec(withLineFeeds(text)) ?? [];
  if (!frontMatter)
    throw broken("handover", path, "has no front matter", "majordomus handover < FILE takes plain text");
  return { ...parseYamlFile({ path, category: "handover", schema }, frontMatter).value, body: body.trim() };
}

export const SECTIONS = ["Objective", "Current State", "Next Action"] as const;

/** "# Objective", "**Objective**" or "Objective:", in any case. */
const HEADING =
  /^[ \t]*(?:#+[ \t]*)?[*_]{0,2}(objective|current state|next action)s?[*_]{0,2}[ \t]*(?::[*_]{0,2}|#*[ \t]*$)/gim;

export function sectionIn(body: string, section: (typeof SECTIONS)[number]): string {
  const parts = body.split(HEADING);
  const isUnder = (index: number) => index % 2 === 0 && parts[index - 1]?.toLowerCase() === section.toLowerCase();
  return parts
    .filter((_, index) => isUnder(index))
    .join("")
    .trim();
}

/** The sections that are absent or empty. */
export const missingSections = (body: string): string[] => SECTIONS.filter((section) => !sectionIn(body, section));

/** By the millisecond, so that finding the newest reads no other. */
const stampOf = ({ created_at, id }: Handover): string =>
  `${created_at.replace(/\D/g, "")}-${id.slice(-4).replace(/\W/g, "")}`;

export async function storeHandover(
  repo: Repository,
  identity: Identity,
  content: Pick<Handover, "task" | "derived" | "body" | "original">,
  agent?: string,
) {
  const { branch, head } = identity;
  const mark = branch && (await markBranches(repo, new Map([[branch, head ?? undefined]]))).get(branch);
  const handover: Handover = {
    version: 1,
    id: newId("h"),
    created_at: timestamp(),
    ...identity,
    ...(mark && { branch_mark: mark }),
    ...content,
  };
  const path = statePath(repo, "handovers", `${stampOf(handover)}.md`);
  replaceFile(path, handoverText(handover));
  appendEvent(repo, identity, {
    event: "handover",
    task: handover.task ?? null,
    text: `${handover.id}${content.derived ? " (derived)" : ""}`,
    agent,
  });
  return { handover, path };
}

/** This checkout's handovers, newest first. Those of the older layout have other names, and come last. */
export function handoverFiles(repo: Repository): string[] {
  const rank = (name: string) => `${Number(/^\d{17}-/.test(name))}${name}`;
  return entriesOf(storedPath(repo, "handovers"))
    .flatMap(({ name }) => (name.endsWith(".md") ? [name] : []))
    .sort((one, other) => byText(rank(other), rank(one)))
    .map((name) => storedPath(repo, "handovers", name));
}

/** Nothing replaces a written one. A derived one gives way to the next for the same branch. */
export function putOnBoard(repo: Repository, branch: string, handover: Handover): void {
  const ending = handover.derived ? `derived-${nameFor(handover.branch_mark?.born ?? "")}` : stampOf(handover);
  replaceFile(boardPath(repo, "handovers", `${nameFor(branch)}-${ending}.md`), handoverText(handover));
}

/** What was shared under any of these branch names. */
export function sharedHandoverFiles(repo: Repository, branches: readonly string[]): string[] {
  const keys = branches.map((branch) => nameFor(branch));
  return entriesOf(boardPath(repo, "handovers")).flatMap(({ name }) =>
    name.endsWith(".md") && keys.some((key) => name.startsWith(key)) ? boardPath(repo, "handovers", name) : [],
  );
}
