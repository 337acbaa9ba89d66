// The repository's policy, from `.ai/`.

import { DEFAULT_TOOLS, type Tool } from "../clients/clients.ts";
import { groupBy } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { folded, tidyPath } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import { durationOf } from "../core/time.ts";
import type { Tree } from "../system/working-tree.ts";
import { LAYER } from "./layout.ts";
import { type GuardMode, POLICY_FILE, type PolicyFile, type SequenceKind } from "./policy-schema.ts";
import { parseYamlOnce } from "./yaml-file.ts";

export interface SequenceRule {
  dir: string;
  kind: SequenceKind | undefined;
  ignore: number[];
}

/** The policy with every default filled in. Durations are milliseconds, and "never" is Infinity. */
export interface Policy {
  base: string | undefined;
  sequences: SequenceRule[];
  collisions: { ignoreBranches: string[]; ignorePaths: string[]; staleAfter: number };
  alwaysInScope: string[];
  verify: string | undefined;
  checkpointEvery: number;
  /** As the policy has them, so that the base's can fill in. `gap` says why those could not be read. */
  board: { expiresAfter: number | undefined; remote: string | undefined; gap?: Finding };
  guard: Record<"scope" | "paths" | "numbers", GuardMode> & { similar: Exclude<GuardMode, "block"> };
  tools: readonly Tool[];
  /** Keys that were not understood. */
  warnings: Finding[];
}

export function policyOf(file: PolicyFile, warnings: Finding[] = []): Policy {
  return {
    base: file.base,
    // Several entries for one folder add up.
    sequences: [...groupBy(file.sequences ?? [], ({ dir }) => folded(tidyPath(dir))).values()].map((entries) => ({
      dir: tidyPath(entries[0]?.dir ?? ""),
      kind: entries.find(({ kind }) => kind)?.kind,
      ignore: entries.flatMap(({ ignore = [] }) => ignore.map(Number)),
    })),
    collisions: {
      ignoreBranches: file.collisions?.ignore_branches ?? [],
      ignorePaths: (file.collisions?.ignore_paths ?? []).map(tidyPath),
      staleAfter: durationOf(file.collisions?.stale_after ?? "never"),
    },
    alwaysInScope: (file.scope?.always ?? []).map(tidyPath),
    verify: file.verify,
    checkpointEvery: durationOf(file.checkpoint?.every ?? "1h"),
    board: {
      expiresAfter: file.board?.expires_after ? durationOf(file.board.expires_after) : undefined,
      remote: file.board?.remote,
    },
    guard: {
      scope: file.guard?.scope ?? "block",
      paths: file.guard?.paths ?? "block",
      numbers: file.guard?.numbers ?? "block",
      similar: file.guard?.similar ?? "warn",
    },
    tools: file.tools ?? DEFAULT_TOOLS,
    warnings,
  };
}

export const ruleFor = ({ sequences }: Policy, dir: string): SequenceRule | undefined =>
  sequences.find((rule) => folded(rule.dir) === folded(dir));

export async function readPolicy(clone: { commonDir: string }, tree: Tree): Promise<Policy> {
  const text = (await tree.read([LAYER.policy], LIMITS.settings)).get(LAYER.policy);
  return text === undefined ? policyOf({}) : policyIn(clone, text);
}

export function policyIn(clone: { commonDir: string }, text: string): Policy {
  const { value, warnings } = parseYamlOnce(clone, POLICY_FILE, text);
  return policyOf(value, warnings);
}
