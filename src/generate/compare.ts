import { byText, groupBy } from "../core/collections.ts";
import { parentOf, relativeTo } from "../core/paths.ts";
import { LAYER } from "../layer/layout.ts";
import type { Inventory } from "./inventory.ts";
import { ATTRIBUTES, attributesFor, takesRegion } from "./locations.ts";
import { type ManifestEntry, manifestText, parseManifest, sameEntries } from "./manifest.ts";
import { hasBanner, regionOf, splitAtRegion } from "./marks.ts";
import { hashOf, type PlannedFile } from "./plan.ts";

export interface FileState {
  path: string;
  /** `outdated`: an earlier release wrote it from the inputs that it still has, and nobody has touched it. */
  state: "current" | "missing" | "stale" | "outdated" | "orphaned" | "blocked";
  /** What the file or its region should be; empty for an orphan. */
  text: string;
  /** Why it is blocked. */
  reason?: string;
}

export const needsWork = ({ state }: FileState): boolean => state !== "current" && state !== "blocked";

/** Sets the plan against what is there. The manifest comes last, which is also the order to write in. */
export function compare(inventory: Inventory, excused: ReadonlySet<string> = new Set()): FileState[] {
  const { texts } = inventory;
  const isLeftOut = (path: string) => excused.has(path) || inventory.isLeftOut(path);
  const recorded = parseManifest(texts.get(LAYER.manifest));
  const entries = (recorded ?? []).filter(({ path }) => isLeftOut(path));
  const states: FileState[] = [];
  const outdated = new Map<string, string>();
  for (const planned of inventory.plan.filter(({ path }) => !isLeftOut(path))) {
    const { path, text, key } = planned;
    const found = texts.get(path) ?? "";
    const file = stateOf(inventory, path, text);
    const earlier = file.state === "stale" ? recorded?.find((entry) => entry.path === path) : undefined;
    if (earlier?.key === key && earlier.hash === hashOf(generatedPart(path, found) ?? "")) {
      file.state = "outdated";
      outdated.set(path, earlier.hash);
    }
    states.push(file);
    if (file.state !== "blocked") entries.push(entryFor(planned, found));
  }
  entries.sort((one, other) => byText(one.path, other.path));

  const derived = [LAYER.manifest, ...entries.flatMap(({ path, region }) => (region ? [] : path))];
  for (const [path, marked] of groupBy(derived, attributesFor)) {
    if (isLeftOut(path) || marked.every(isLeftOut)) continue;
    states.push(stateOf(inventory, path, attributesText(path, marked)));
  }
  const compared = new Set([LAYER.manifest, ...states.map(({ path }) => path), ...derived.map(attributesFor)]);
  for (const [path, text] of texts) {
    if (!compared.has(path) && !isLeftOut(path) && generatedPart(path, text)) {
      states.push({ path, state: "orphaned", text: "" });
    }
  }
  states.sort((one, other) => byText(one.path, other.path));
  return isLeftOut(LAYER.manifest) ? states : [...states, stateOfManifest(inventory, entries, recorded, outdated)];
}

/** Empty for a hand-written file, and undefined for one whose markers are damaged. */
export function generatedPart(path: string, text: string): string | undefined {
  if (takesRegion(path)) return splitAtRegion(text.endsWith("\n") ? text : `${text}\n`)?.region;
  return hasBanner(path, text) ? text : "";
}

function stateOf({ texts, obstacleTo }: Inventory, path: string, text: string): FileState {
  const found = texts.get(path);
  const reason = obstacleTo(path) ?? (found === undefined ? undefined : whyNotOurs(path, found));
  if (reason) return { path, state: "blocked", text, reason };
  if (found === undefined) return { path, state: "missing", text };
  return { path, state: generatedPart(path, found) === text ? "current" : "stale", text };
}

export function whyNotOurs(path: string, text: string): string | undefined {
  if (!takesRegion(path))
    return hasBanner(path, text)
      ? undefined
      : "was written by hand: it lacks the banner, the comment that marks a generated file";
  if (text.includes("\0")) return "is not saved as UTF-8";
  return splitAtRegion(text) ? undefined : "does not have exactly one majordomus:begin and then one majordomus:end";
}

/** `outdated` has the recorded hash of each file that is. */
function stateOfManifest(
  { texts, obstacleTo }: Inventory,
  entries: ManifestEntry[],
  recorded: ManifestEntry[] | undefined,
  outdated: ReadonlyMap<string, string>,
): FileState {
  const [path, text, reason] = [LAYER.manifest, manifestText(entries), obstacleTo(LAYER.manifest)];
  if (reason) return { path, state: "blocked", text, reason };
  if (!texts.has(path)) return { path, state: "missing", text };
  const asEarlier = entries.map((entry) => ({ ...entry, hash: outdated.get(entry.path) ?? entry.hash }));
  if (!recorded || !sameEntries(recorded, asEarlier)) return { path, state: "stale", text };
  return { path, state: outdated.size > 0 ? "outdated" : "current", text };
}

/** Whether a person has written around the region of this file. */
export function hasOwnText(path: string, found = ""): boolean {
  const { before = "", after = "" } = (takesRegion(path) && splitAtRegion(found)) || {};
  return (before + after).trim() !== "";
}

function entryFor({ path, hash, key }: PlannedFile, found: string): ManifestEntry {
  return { path, hash, key, ...(hasOwnText(path, found) && { region: true }) };
}

const attributesText = (path: string, marked: string[]): string =>
  regionOf(ATTRIBUTES, marked.map((file) => `/${relativeTo(parentOf(path), file)} merge=derived\n`).join(""));
