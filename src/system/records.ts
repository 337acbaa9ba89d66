import { join } from "node:path";
import * as z from "zod/mini";
import { entryOf } from "../core/collections.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { type Finding, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { entriesOf, entryAt, readText } from "./read.ts";

/** A function, since most runs read no record of its kind. */
export type Schema<Value> = () => z.ZodMiniType<Value>;
export type Parsed<Of extends Schema<unknown>> = z.infer<ReturnType<Of>>;

const schemas = new Map<unknown, unknown>();
export const built = <Value>(schema: Schema<Value>) => entryOf(schemas, schema, schema) as z.ZodMiniType<Value>;

export const timeSchema = () => z.string().check(z.refine((text) => !Number.isNaN(Date.parse(text))));

export function parseRecord<Value>(schema: Schema<Value>, text: string): Value | undefined {
  try {
    return built(schema).safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export interface Stored<Value> {
  record: Value;
  file: string;
  modifiedAt: number;
}

/** Every record in a folder of JSON files. One that cannot be read is named, and hides no other. */
export function readRecords<Value>(folder: string, schema: Schema<Value>, limit: number = LIMITS.boardRecord) {
  const stored: Stored<Value>[] = [];
  const damage: Finding[] = [];
  for (const file of recordFilesIn(folder)) {
    const stats = entryAt(file);
    const text = stats && (stats.size > limit ? "" : readText(file));
    // Removed since the folder was listed.
    if (!stats || text === undefined) continue;
    const record = parseRecord(schema, text);
    const fault =
      stats.size > limit ? `is larger than the limit of ${shownSize(limit)}` : "is damaged, or of a newer format";
    if (record) stored.push({ record, file, modifiedAt: stats.mtimeMs });
    else damage.push(warn("record", file, `${fault}, and was skipped`, `read it, then: rm ${shellWord(file)}`));
  }
  return { stored, records: stored.map(({ record }) => record), damage };
}

export const serialized = (record: object): string => `${JSON.stringify(record)}\n`;

export const recordFilesIn = (folder: string): string[] =>
  entriesOf(folder).flatMap(({ name }) => (name.endsWith(".json") ? [join(folder, name)] : []));
