import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { LAYER } from "../layer/layout.ts";
import { readText } from "../system/read.ts";
import { ATTRIBUTES, attributesFor, isPlannable, skillAt } from "./locations.ts";
import { jsonText, type Layout } from "./style.ts";

const VERSION = 1;
const SLOTS = 48;

export interface ManifestEntry {
  path: string;
  /** Of the generated text, with LF line ends. */
  hash: string;
  key: string;
  /** The hash and the key again, over what the texts say. Release 0.1.0 recorded neither. */
  gist?: string;
  inputs_gist?: string;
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
 * So skills are spread by name over fixed slots, each with a line of its own to be added after. Formatters would
 * drop blank lines, and `files` holds only files, so those lines are keys of whichever entry comes next.
 */
export function manifestText(entries: readonly ManifestEntry[], layout: Layout): string {
  const slotAt = ({ path }: ManifestEntry) => slotOf(skillAt(path)) ?? SLOTS;
  let passed = 0;
  const files = entries
    .toSorted((one, other) => slotAt(one) - slotAt(other))
    .map((entry) => {
      const slots = Array.from({ length: Math.min(slotAt(entry) + 1, SLOTS) - passed }, () => [
        `slot ${++passed}`,
        null,
      ]);
      const { path, hash, key, gist, inputs_gist, region } = entry;
      return { ...Object.fromEntries(slots), path, hash, key, gist, inputs_gist, region };
    });
  return jsonText({ version: VERSION, files }, layout);
}

const slotOf = (id: string | undefined): number | undefined =>
  id === undefined ? id : [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0) % SLOTS;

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
