import { byText, groupBy } from "../core/collections.ts";
import { parentOf, relativeTo } from "../core/paths.ts";
import { LAYER } from "../layer/layout.ts";
import { hasBanner } from "./banner.ts";
import { ATTRIBUTES, attributesFor, takesRegion } from "./locations.ts";
import { type Entry, manifestText, parseManifest, sameEntries } from "./manifest.ts";
import { hashOf, type PlannedFile } from "./plan.ts";
import { regionOf, splitAtRegion } from "./region.ts";

export interface Facts {
  plan: PlannedFile[];
  /** What is now at each path that generation could own. */
  texts: ReadonlyMap<string, string>;
  obstacleTo(path: string): string | undefined;
  /** A path that this run does not judge: its file and its entry in the manifest stay as they are. */
  isHeld(path: string): boolean;
}

export interface Verdict {
  path: string;
  /** `outdated`: an earlier release wrote it from the inputs that it still has, and nobody has touched it. */
  state: "current" | "missing" | "stale" | "outdated" | "orphaned" | "blocked";
  /** What the file or its region should be; empty for an orphan. */
  text: string;
  /** Why it is blocked. */
  reason?: string;
}

export const needsWork = ({ state }: Verdict): boolean => state !== "current" && state !== "blocked";

/** Sets the plan against what is there. The manifest's verdict comes last, which is also the order to write in. */
export function compare(facts: Facts): Verdict[] {
  const { texts, isHeld } = facts;
  const recorded = parseManifest(texts.get(LAYER.manifest));
  const entries = (recorded ?? []).filter(({ path }) => isHeld(path));
  const verdicts: Verdict[] = [];
  const outdated = new Map<string, string>();
  for (const file of facts.plan.filter(({ path }) => !isHeld(path))) {
    const verdict = judge(facts, file.path, file.text);
    const earlier = verdict.state === "stale" ? recorded?.find(({ path }) => path === file.path) : undefined;
    if (
      earlier?.key === file.key &&
      earlier.hash === hashOf(generatedPart(file.path, texts.get(file.path) ?? "") ?? "")
    ) {
      verdict.state = "outdated";
      outdated.set(file.path, earlier.hash);
    }
    verdicts.push(verdict);
    if (verdict.state !== "blocked") entries.push(entryFor(file, texts.get(file.path) ?? ""));
  }
  entries.sort((one, other) => byText(one.path, other.path));

  const derived = [LAYER.manifest, ...entries.flatMap(({ path, region }) => (region ? [] : path))];
  for (const [path, marked] of groupBy(derived, attributesFor)) {
    if (!isHeld(path) && !marked.every(isHeld)) verdicts.push(judge(facts, path, attributesText(path, marked)));
  }
  const judged = new Set([LAYER.manifest, ...verdicts.map(({ path }) => path), ...derived.map(attributesFor)]);
  for (const [path, text] of texts) {
    if (!judged.has(path) && !isHeld(path) && generatedPart(path, text)) {
      verdicts.push({ path, state: "orphaned", text: "" });
    }
  }
  verdicts.sort((one, other) => byText(one.path, other.path));
  return isHeld(LAYER.manifest) ? verdicts : [...verdicts, judgeManifest(facts, entries, recorded, outdated)];
}

/** Empty for a hand-written file, and undefined for one whose markers are damaged. */
export function generatedPart(path: string, text: string): string | undefined {
  if (takesRegion(path)) return splitAtRegion(text.endsWith("\n") ? text : `${text}\n`)?.region;
  return hasBanner(path, text) ? text : "";
}

function judge({ texts, obstacleTo }: Facts, path: string, text: string): Verdict {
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
function judgeManifest(
  { texts, obstacleTo }: Facts,
  entries: Entry[],
  recorded: Entry[] | undefined,
  outdated: ReadonlyMap<string, string>,
): Verdict {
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

function entryFor({ path, text, key }: PlannedFile, found: string): Entry {
  return { path, hash: hashOf(text), key, ...(hasOwnText(path, found) && { region: true }) };
}

const attributesText = (path: string, marked: string[]): string =>
  regionOf(ATTRIBUTES, marked.map((file) => `/${relativeTo(parentOf(path), file)} merge=derived\n`).join(""));
