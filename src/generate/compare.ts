import { byText, groupBy } from "../core/collections.ts";
import { parentOf, relativeTo } from "../core/paths.ts";
import { LAYER } from "../layer/layout.ts";
import type { Gists } from "./gist.ts";
import type { Inventory } from "./inventory.ts";
import { ATTRIBUTES, attributesFor, takesRegion } from "./locations.ts";
import { type ManifestEntry, manifestText, parseManifest } from "./manifest.ts";
import { hasBanner, regionOf, splitAtRegion } from "./marks.ts";
import { hashOf, type PlannedFile } from "./plan.ts";
import { asIndented } from "./style.ts";

export interface FileState {
  path: string;
  /**
   * `current`: it says what it should, in whatever style. `outdated`: an earlier release wrote it from the inputs that
   * it still has, and nobody has touched it.
   */
  state: "current" | "missing" | "stale" | "outdated" | "orphaned" | "blocked";
  /** What the file or its region should be; empty for an orphan. */
  text: string;
  /** Why it is blocked. */
  reason?: string;
}

export const needsWork = ({ state }: FileState): boolean => state !== "current" && state !== "blocked";

/** Sets the plan against what is there. The manifest comes last, which is also the order to write in. */
export function compare(inventory: Inventory, excused: ReadonlySet<string> = new Set()): FileState[] {
  const { texts, gists } = inventory;
  const isLeftOut = (path: string) => excused.has(path) || inventory.isLeftOut(path);
  const recorded = parseManifest(texts.get(LAYER.manifest));
  const earlier = new Map(recorded?.map((entry) => [entry.path, entry]));
  const states: FileState[] = [];
  const listings: Listing[] = (recorded ?? [])
    .filter(({ path }) => isLeftOut(path))
    .map((entry) => ({ ...entry, holds: true, entry: () => entry }));
  for (const planned of inventory.plan.filter(({ path }) => !isLeftOut(path))) {
    const { path, text } = planned;
    const [file, found, entry] = [stateOf(inventory, path, text), texts.get(path) ?? "", earlier.get(path)];
    if (file.state === "stale" && entry && isAsWritten(planned, entry, found, gists)) file.state = "outdated";
    states.push(file);
    if (file.state !== "blocked") listings.push(listingOf(inventory, planned, file, entry));
  }
  listings.sort((one, other) => byText(one.path, other.path));

  const derived = [LAYER.manifest, ...listings.flatMap(({ path, region }) => (region ? [] : path))];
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
  if (!isLeftOut(LAYER.manifest)) {
    const holds = listings.length === recorded?.length && listings.every((listing) => listing.holds);
    const isOutdated = states.some(({ state }) => state === "outdated");
    states.push(stateOfManifest(inventory, listings, !holds ? "stale" : isOutdated ? "outdated" : "current"));
  }
  gists.save();
  return states;
}

/** Empty for a hand-written file, and undefined for one whose markers are damaged. */
export function generatedPart(path: string, text: string): string | undefined {
  if (takesRegion(path)) return splitAtRegion(text.endsWith("\n") ? text : `${text}\n`)?.region;
  return hasBanner(path, text) ? text : "";
}

function stateOf({ texts, gists, obstacleTo }: Inventory, path: string, text: string): FileState {
  const found = texts.get(path);
  const reason = obstacleTo(path) ?? (found === undefined ? undefined : whyNotOurs(path, found));
  if (reason) return { path, state: "blocked", text, reason };
  if (found === undefined) return { path, state: "missing", text };
  const part = generatedPart(path, found) ?? "";
  return { path, state: part === text || gists.of(path, part) === gists.of(path, text) ? "current" : "stale", text };
}

export function whyNotOurs(path: string, text: string): string | undefined {
  if (!takesRegion(path))
    return hasBanner(path, text)
      ? undefined
      : "was written by hand: it lacks the banner, the comment that marks a generated file";
  if (text.includes("\0")) return "is not saved as UTF-8";
  return splitAtRegion(text) ? undefined : "does not have exactly one majordomus:begin and then one majordomus:end";
}

/** A file's place in the manifest. */
interface Listing extends Pick<ManifestEntry, "path" | "region"> {
  /** Whether the entry that is there says the same. */
  holds: boolean;
  entry(): ManifestEntry;
}

function listingOf(
  { texts, gists }: Inventory,
  planned: PlannedFile,
  { state }: FileState,
  earlier: ManifestEntry | undefined,
): Listing {
  const { path, text, hash, key, inputsGist } = planned;
  const place = { path, ...(hasOwnText(path, texts.get(path)) && { region: true as const }) };
  const holds =
    earlier !== undefined &&
    earlier.region === place.region &&
    (earlier.key === key || earlier.inputs_gist === inputsGist(gists)) &&
    (earlier.hash === hash ||
      state === "outdated" ||
      (earlier.gist ? earlier.gist === gists.of(path, text) : state === "current"));
  const known = earlier?.key === key && earlier.hash === hash ? earlier : undefined;
  const said = () => ({
    gist: known?.gist ?? gists.of(path, text),
    inputs_gist: known?.inputs_gist ?? inputsGist(gists),
  });
  return { ...place, holds, entry: () => ({ ...place, hash, key, ...said() }) };
}

/** Whether the file and its inputs are as they were recorded, apart from a formatter's changes. */
function isAsWritten(
  { path, key, inputsGist }: PlannedFile,
  earlier: ManifestEntry,
  found: string,
  gists: Gists,
): boolean {
  const part = generatedPart(path, found) ?? "";
  const hasSameInputs = earlier.inputs_gist ? earlier.inputs_gist === inputsGist(gists) : earlier.key === key;
  return hasSameInputs && (earlier.hash === hashOf(part) || earlier.gist === gists.of(path, part));
}

function stateOfManifest(
  { texts, obstacleTo, style }: Inventory,
  listings: Listing[],
  state: FileState["state"],
): FileState {
  const [path, found, reason] = [LAYER.manifest, texts.get(LAYER.manifest), obstacleTo(LAYER.manifest)];
  if (reason) return { path, state: "blocked", text: "", reason };
  if (found !== undefined && state === "current") return { path, state, text: found };
  const text = manifestText(
    listings.map(({ entry }) => entry()),
    asIndented(found, style.json),
  );
  return { path, state: found === undefined ? "missing" : state, text };
}

/** Whether a person has written around the region of this file. */
export function hasOwnText(path: string, found = ""): boolean {
  const { before = "", after = "" } = (takesRegion(path) && splitAtRegion(found)) || {};
  return (before + after).trim() !== "";
}

const attributesText = (path: string, marked: string[]): string =>
  regionOf(ATTRIBUTES, marked.map((file) => `/${relativeTo(parentOf(path), file)} merge=derived\n`).join(""));
