import { appendFileSync } from "node:fs";
import { stringify } from "yaml";
import * as z from "zod/mini";
import type { Tool } from "../clients/clients.ts";
import { nameOf, shownPath } from "../core/paths.ts";
import { type Finding, info, ok, warn } from "../core/report.ts";
import { lineEndOf } from "../core/text.ts";
import { jsonText, type Layout, ONE_LINE, type Style } from "../generate/style.ts";
import { absolutePath, type Repository } from "../git/repository.ts";
import { GATES } from "../layer/gates.ts";
import { LAYER } from "../layer/layout.ts";
import { policySchema } from "../layer/policy-schema.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { entryAt, readText } from "../system/read.ts";

export type ListedSequence = Pick<Sequence, "dir"> & Partial<Pick<Sequence, "kind">>;

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: "flow", lineWidth: 0, flowCollectionPadding: !Array.isArray(value) }).trim();

/** `line` where it fits; a formatter would break a longer one. */
const fitting = (line: string, otherwise: string, { width }: Layout): string =>
  line.length <= width ? line : otherwise;

function policyText(tools: readonly Tool[], sequences: readonly ListedSequence[], layout: Layout): string {
  const item = (text: string) => `${layout.indent}- ${text.trim().replaceAll("\n", `\n${layout.indent}  `)}`;
  const listed = sequences
    .map(({ dir, kind }) => ({ dir: shownPath(dir), kind }))
    .map((sequence) => fitting(item(inline(sequence)), item(stringify(sequence, ONE_LINE)), layout));
  return `# yaml-language-server: $schema=./${nameOf(LAYER.policySchema)}
# Every key is optional. Those in comments show their form.
version: 1
${fitting(`tools: ${inline(tools)}`, ["tools:", ...tools.map(item)].join("\n"), layout)}
${(listed.length > 0 ? ["sequences:", ...listed] : ["# sequences:", "#   - { dir: docs/adr, kind: adr }"]).join("\n")}
# base: origin/develop
# collisions: { ignore_branches: ["dependabot/**"], ignore_paths: [], stale_after: 90d }
# scope: { always: [CHANGELOG.md] }
# verify: npm test
# checkpoint: { every: 1h }
# board: { expires_after: 4h, remote: origin }
# guard: { scope: block, paths: block, numbers: block, similar: warn }
`;
}

function schemaText(layout: Layout): string {
  const schema = z.toJSONSchema(policySchema(), { target: "draft-7" });
  return jsonText({ title: "majordomus policy", ...schema, patternProperties: { "^x-": {} } }, layout);
}

/** It is copied into AGENTS.md, so it has to be true in both places. */
const INSTRUCTIONS = `## About this repository

What every agent should know here is kept in \`${LAYER.instructions}\`. To add to it, edit that file and run
\`majordomus generate\`.
`;

/** The layer that a repository starts with. */
export const starterFiles = (
  tools: readonly Tool[],
  sequences: readonly ListedSequence[],
  { json, yaml }: Style,
): Map<string, string> =>
  new Map([
    [LAYER.policy, policyText(tools, sequences, yaml)],
    [LAYER.policySchema, schemaText(json)],
    [LAYER.instructions, INSTRUCTIONS],
    [
      LAYER.gates,
      `# What "majordomus gate" runs, in order.\nversion: 1\n${stringify({ gates: GATES }, { indent: yaml.tabWidth })}`,
    ],
  ]);

export const IGNORE_FILE = ".gitignore";
export const IGNORE_LINE = `${LAYER.local}/`;
const SAYS_THE_SAME = /^(?:\/|\*\*\/)?\.ai\/local(?:\/\*{0,2})?[ \t]*\r?$/m;

/** Adds the one line that keeps local state out of git. It returns nothing when the line is there. */
export function ignoreLocalState(repo: Repository, { dryRun = false }: { dryRun?: boolean } = {}): Finding[] {
  const file = absolutePath(repo, IGNORE_FILE);
  if (entryAt(file)?.isFile() === false) {
    return [
      warn(
        "layer",
        IGNORE_FILE,
        "is no plain file, so git does not read it",
        `replace it with one that lists ${IGNORE_LINE}`,
      ),
    ];
  }
  const text = readText(file) ?? "";
  if (SAYS_THE_SAME.test(text)) return [];
  if (dryRun) return [info("layer", IGNORE_FILE, `would add ${IGNORE_LINE}`)];
  const eol = lineEndOf(text);
  // One small append cannot lose what is there, and a kill leaves no temporary file for `git add -A` to find.
  appendFileSync(file, (text === "" || text.endsWith("\n") ? "" : eol) + IGNORE_LINE + eol);
  return [ok("layer", IGNORE_FILE, `added ${IGNORE_LINE}`)];
}
