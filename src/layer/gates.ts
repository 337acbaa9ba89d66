import * as z from "zod/mini";
import { LIMITS } from "../core/limits.ts";
import type { Finding } from "../core/report.ts";
import type { Tree } from "../system/working-tree.ts";
import { LAYER } from "./layout.ts";
import { word } from "./policy-schema.ts";
import { formatVersion, parseYamlFile } from "./yaml-file.ts";

export const GATES = ["collision-check", "adr-collision", "generated", "similar"] as const;
export type Gate = (typeof GATES)[number];

const schema = () => z.strictObject({ version: z.optional(formatVersion()), gates: z.optional(z.array(word(GATES))) });

/** The gates that run when none is named, in order. */
export async function readGates(tree: Tree): Promise<{ gates: readonly Gate[]; warnings: Finding[] }> {
  const text = (await tree.read([LAYER.gates], LIMITS.settings)).get(LAYER.gates) ?? "";
  const file = { path: LAYER.gates, category: "gates", schema, keysAt: () => Object.keys(schema().shape) };
  const { value, warnings } = parseYamlFile(file, text);
  return { gates: value.gates ?? GATES, warnings };
}
