import { stringify } from "yaml";
import * as z from "zod/mini";
import type { Tool } from "../clients/clients.ts";
import { nameOf, shownPath } from "../core/paths.ts";
import { GATES } from "../layer/gates.ts";
import { LAYER } from "../layer/layout.ts";
import { policySchema } from "../layer/policy-schema.ts";
import type { Sequence } from "../numbers/sequence.ts";

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: "flow", lineWidth: 0, flowCollectionPadding: !Array.isArray(value) }).trim();

function policyText(tools: readonly Tool[], sequences: readonly Pick<Sequence, "dir" | "kind">[]): string {
  const listed = sequences.map(({ dir, kind }) => `  - ${inline({ dir: shownPath(dir), kind })}`);
  return `# yaml-language-server: $schema=./${nameOf(LAYER.policySchema)}
# Every key is optional. Those in comments show their form.
version: 1
tools: ${inline(tools)}
${(listed.length > 0 ? ["sequences:", ...listed] : ["# sequences:", "#   - { dir: docs/adr, kind: adr }"]).join("\n")}
# base: origin/develop
# collisions: { ignore_branches: ["dependabot/**"], ignore_paths: [], stale_after: 90d }
# scope: { always: [CHANGELOG.md] }
# verify: npm test
# checkpoint: { every: 1h }
# board: { expires_after: 4h, remote: origin }
# guard: { scope: block, paths: block, numbers: block }
`;
}

function schemaText(): string {
  const schema = z.toJSONSchema(policySchema, { target: "draft-7" });
  return `${JSON.stringify({ title: "majordomus policy", ...schema, patternProperties: { "^x-": {} } }, null, 2)}\n`;
}

/** It is copied into AGENTS.md, so it has to be true in both places. */
const INSTRUCTIONS = `## About this repository

What every agent should know here is kept in \`${LAYER.instructions}\`. To add to it, edit that file and run
\`majordomus generate\`.
`;

/** The layer that a repository starts with. */
export const starterFiles = (
  tools: readonly Tool[],
  sequences: readonly Pick<Sequence, "dir" | "kind">[],
): Map<string, string> =>
  new Map([
    [LAYER.policy, policyText(tools, sequences)],
    [LAYER.policySchema, schemaText()],
    [LAYER.instructions, INSTRUCTIONS],
    [LAYER.gates, `# What "majordomus gate" runs, in order.\nversion: 1\n${stringify({ gates: GATES })}`],
  ]);
