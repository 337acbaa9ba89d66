import { join } from "node:path";
import { groupBy, unique } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { LAYER } from "../layer/layout.ts";
import { readText } from "../system/read.ts";
import { ATTRIBUTES, attributesFor, isPlannable, skillAt } from "./locations.ts";

const VERSION = 1;
const SLOTS = 48;

export interface ManifestEntry {
  path: string;
  /** Of the generated text, with LF line ends. */
  hash: string;
  key: string;
  /** The file also holds a person's text. */
  region?: true;
}

/** Undefined for a manifest that is absent or damaged, by a merge for instance. It is then simply made again. */
export function parseManifest(text: string | undefined): ManifestEntry[] | undefined {
  let manifest: { version?: unknown; files?: unknown } | null;
  try {
    manifest = JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
  if (typeof manifest?.version === "number" && manifest.version > VERSION) {
    throw unmeasured("generated", LAYER.manifest, "was written by a newer majordomus", "upgrade majordomus");
  }
  const files = manifest?.files;
  return manifest?.version === VERSION && Array.isArray(files) && files.every(isEntry) ? files : undefined;
}

const isEntry = (entry: Partial<ManifestEntry> | null): boolean =>
  [entry?.path, entry?.hash, entry?.key].every((field) => typeof field === "string") && isPlannable(entry?.path ?? "");

/**
 * A forge merges without the `derived` driver, and git sees a conflict wherever two branches add lines at one place.
 * So skills are spread by name over fixed slots, and blank lines part each slot and each other file from the next.
 */
export function manifestText(entries: readonly ManifestEntry[]): string {
  const slots = groupBy(entries, ({ path }) => slotOf(skillAt(path)));
  const groups = [
    ...Array.from({ length: SLOTS }, (_, slot) => slots.get(slot) ?? []),
    ...(slots.get(undefined) ?? []).map((entry) => [entry]),
  ];
  const lines = groups.map((group) => group.map((entry) => `    ${lineOf(entry)},\n`).join("")).join("\n");
  return `{\n  "version": ${VERSION},\n  "files": [\n${lines.replace(/,(\n+)$/, "$1")}  ]\n}\n`;
}

const lineOf = ({ path, hash, key, region }: ManifestEntry): string => JSON.stringify({ path, hash, key, region });

const slotOf = (id: string | undefined): number | undefined =>
  id === undefined ? id : [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0) % SLOTS;

/** Compares what they say, so that a repository's formatter may lay the manifest out as it likes. */
export const sameEntries = (ours: readonly ManifestEntry[], theirs: readonly ManifestEntry[]): boolean =>
  ours.map(lineOf).sort().join() === theirs.map(lineOf).sort().join();

/** The files that generation owns or writes into: all in every task's scope. Starts no process, and never throws. */
export function generatedPaths(root: string): string[] {
  const always = [LAYER.manifest, ATTRIBUTES];
  try {
    const text = readText(join(root, LAYER.manifest));
    if (text === undefined) return [];
    return unique([...always, ...(parseManifest(text) ?? []).flatMap(({ path }) => [path, attributesFor(path)])]);
  } catch {
    return always;
  }
}
