import { entryOf, unique } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import { walkEdits } from "../git/history.ts";
import { readObjectsIfAny } from "../git/objects.ts";
import type { Place } from "../git/run.ts";
import { LAYER } from "../layer/layout.ts";
import { decode } from "../system/read.ts";
import { type FileState, generatedPart } from "./compare.ts";
import { gistOf } from "./gist.ts";
import { ATTRIBUTES } from "./locations.ts";
import { hashOf } from "./plan.ts";

/** Of each file's committed versions, the newest. */
const MOST_VERSIONS = 200;

/** The marks of a conflict or of a region, and the lines that an attributes file gets. */
const BOOKKEEPING = /^(<{7}|={7}|>{7}|\|{7}|(<!--|#) majordomus:(begin|end)\b)/;
const MARKS_A_FILE = /^\/\S+ merge=derived\s*$/;

/**
 * Those of the files that a run would rewrite or remove that hold text which `generate` never wrote and no commit has.
 * A manifest, this one or a committed one, has the hash and the gist of all that it wrote, in ignored files too.
 */
export async function unsavedAmong(
  place: Place,
  texts: ReadonlyMap<string, string>,
  states: readonly FileState[],
): Promise<FileState[]> {
  const partOf = ({ path }: FileState) => generatedPart(path, texts.get(path) ?? "") ?? "";
  const isListedIn = (manifest: string, file: FileState) =>
    manifest.includes(hashOf(partOf(file))) || manifest.includes(`"${gistOf(file.path, partOf(file))}"`);
  const suspects = states
    .filter(({ path, state }) => (state === "stale" || state === "orphaned") && path !== LAYER.manifest)
    .filter((file) => !isListedIn(texts.get(LAYER.manifest) ?? "", file) && addsTo([], file, partOf(file)));
  if (suspects.length === 0) return [];
  const committed = await committedVersions(place, [LAYER.manifest, ...suspects.map(({ path }) => path)]);
  // A version without the banner is a person's file. A rebase that finds it resolved away drops its commit.
  const generatedVersions = ({ path }: FileState) =>
    (committed.get(path) ?? []).filter((version) => generatedPart(path, version));
  return suspects.filter(
    (file) =>
      !committed.get(LAYER.manifest)?.some((manifest) => isListedIn(manifest, file)) &&
      addsTo(generatedVersions(file), file, partOf(file)),
  );
}

/** Whether `found` says anything that neither `versions` nor the plan does. A formatter's changes say nothing. */
function addsTo(versions: readonly string[], { path, text }: FileState, found: string): boolean {
  const wordsOf = (line: string) => line.replace(/[\s"',]/g, "");
  const known = new Set([text, ...versions].flatMap((version) => version.split("\n").map(wordsOf)));
  const gist = gistOf(path, found);
  const isOurs = (line: string) => BOOKKEEPING.test(line) || (nameOf(path) === ATTRIBUTES && MARKS_A_FILE.test(line));
  return (
    found.split("\n").some((line) => wordsOf(line) && !isOurs(line) && !known.has(wordsOf(line))) &&
    !versions.some((version) => gistOf(path, generatedPart(path, version) ?? "") === gist)
  );
}

async function committedVersions(place: Place, paths: readonly string[]): Promise<Map<string, string[]>> {
  const blobs = new Map<string, Set<string>>();
  await walkEdits(place, { flags: ["--all"], paths }, ({ path, blob }) => {
    const ids = entryOf(blobs, path, () => new Set());
    if (blob && ids.size < MOST_VERSIONS && paths.includes(path)) ids.add(blob);
  });
  const objects = await readObjectsIfAny(place, unique([...blobs.values()].flatMap((ids) => [...ids])));
  return new Map(
    [...blobs].map(([path, ids]) => [path, [...ids].map((id) => decode(objects.get(id) ?? Buffer.alloc(0)))]),
  );
}
