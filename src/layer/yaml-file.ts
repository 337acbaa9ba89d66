import { isDeepStrictEqual } from "node:util";
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
} from "yaml";
import * as z from "zod/mini";
import { groupBy, valueAt } from "../core/collections.ts";
import { broken, errorMessage, Problem } from "../core/problem.ts";
import { Exit, type Finding, fail, warn } from "../core/report.ts";
import { excerpt, listed, nearest, withLineFeeds } from "../core/text.ts";
import { CacheTable } from "../system/cache.ts";
import { built, type Schema } from "../system/records.ts";

export interface YamlFile<Value> {
  /** Named in findings, with a line. */
  path: string;
  category: string;
  schema: Schema<Value>;
  /** The keys that belong in the mapping at `at`, to suggest one for an unknown key. */
  keysAt?: (at: readonly PropertyKey[]) => readonly string[];
}

export const formatVersion = () => z.literal(1, "the number 1, the only version that this release of majordomus reads");

const MOST_WARNINGS = 50;

interface YamlContent<Value> {
  value: Value;
  warnings: Finding[];
}

/** `parseYamlFile` for a file that every edit reads: the parser's first run takes longer than the rest of the hook. */
export function parseYamlOnce<Value>(
  clone: { commonDir: string },
  file: YamlFile<Value>,
  text: string,
): YamlContent<Value> {
  const table = new CacheTable<YamlContent<Value>>(clone, file.category);
  const known = table.get(text);
  if (known) return known;
  const parsed = parseYamlFile(file, text);
  // YAML has values that JSON lacks, such as .inf.
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(parsed)), parsed)) table.set(text, parsed);
  table.save();
  return parsed;
}

/** Reads a file that a person may have edited. A wrong value is a problem at its line; an unknown key only warns. */
export function parseYamlFile<Value>(file: YamlFile<Value>, saved: string): YamlContent<Value> {
  // YAML ends a line at a lone CR too, but the parser does not.
  const text = withLineFeeds(saved);
  const lineCounter = new LineCounter();
  // The parser's own search for a repeated key takes time that grows with the square of the keys.
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  const placeAt = (offset: number) => `${file.path}:${lineCounter.linePos(offset).line}`;
  const invalid = (offset: number, message: string) =>
    broken(file.category, placeAt(offset), `is not valid YAML: ${excerpt(message, 160)}`, "correct that line");

  const [syntaxError] = document.errors;
  if (text.includes("\0")) throw invalid(0, "it is not saved as UTF-8");
  if (syntaxError) throw invalid(syntaxError.pos[0], syntaxError.message);
  const repeated = firstRepeatedKey(document);
  if (repeated) throw invalid(repeated.range?.[0] ?? 0, `the key ${repeated.value} is given twice`);
  let data: unknown;
  try {
    // A key with no value reads as an absent key, as it does when every item under it is commented out.
    data = document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {};
  } catch (error) {
    const alias = firstUnknownAlias(document);
    if (!alias) throw invalid(0, errorMessage(error));
    const message = `is not valid YAML: *${excerpt(alias.source)} names no anchor`;
    throw broken(file.category, placeAt(alias.range?.[0] ?? 0), message, "put quotes around a glob that starts with *");
  }

  const warnings: Finding[] = [];
  const failures: Finding[] = [];
  for (const issue of built(file.schema).safeParse(data).error?.issues ?? []) {
    if (issue.code !== "unrecognized_keys") {
      const message = `${issue.path.join(".") || "the file"} must be ${expectation(issue)}${keysHint(file, issue)}`;
      failures.push(fail(file.category, placeAt(offsetOf(document, issue.path)), message, "correct that line"));
      continue;
    }
    for (const key of issue.keys) {
      delete (valueAt(data, issue.path) as Record<string, unknown>)[key];
      if (key.startsWith("x-") || warnings.length >= MOST_WARNINGS) continue;
      const suggestion = nearest(key, file.keysAt?.(issue.path) ?? []);
      const message = `unknown key "${excerpt(key)}" is ignored${suggestion ? `; the nearest is "${suggestion}"` : ""}`;
      warnings.push(warn(file.category, placeAt(offsetOf(document, [...issue.path, key])), message));
    }
  }
  if (failures.length > 0) throw new Problem(Exit.broken, ...failures, ...warnings);
  return { value: built(file.schema).parse(data), warnings };
}

function firstRepeatedKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map: (_key, { items }) => {
      const keys = items.flatMap(({ key }) => (isScalar(key) ? [key] : []));
      repeated ??= [...groupBy(keys, ({ value }) => value).values()].find((alike) => alike.length > 1)?.[1];
    },
  });
  return repeated;
}

function firstUnknownAlias(document: Document): Alias | undefined {
  const anchors = new Set<string | undefined>();
  let unknown: Alias | undefined;
  visit(document, {
    Node: (_key, node) => {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) unknown ??= node;
    },
  });
  return unknown;
}

const TYPE_NAMES: Record<string, string> = { object: "a mapping of keys", array: "a list", string: "text" };

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.message !== "Invalid input") return issue.message;
  if (issue.code === "invalid_value") return `one of: ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type") return TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`;
  return "another value";
}

const keysHint = ({ keysAt }: Pick<YamlFile<unknown>, "keysAt">, issue: z.core.$ZodIssue): string =>
  keysAt && issue.code === "invalid_type" && issue.expected === "object" ? `: ${listed(keysAt(issue.path), 4)}` : "";

/** Where the key or item at `path` stands; for one that came through an alias, where the alias does. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
