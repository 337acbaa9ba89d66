import { asLines, git, gitBytes, linesOf, type Place, tryGit } from "./run.ts";

export const EMPTY_BLOBS: ReadonlySet<string> = new Set([
  "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
  "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
]);

export const EMPTY_TREE = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
} as const;

const BATCH = ["cat-file", "--batch", "--buffer"];

function objectsIn(output: Buffer): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  for (let start = 0; start < output.length; ) {
    const contentStart = output.indexOf("\n", start) + 1;
    const [id = "", , size] = output.toString("latin1", start, contentStart - 1).split(" ");
    if (size !== undefined) objects.set(id, output.subarray(contentStart, contentStart + Number(size)));
    start = size === undefined ? contentStart : contentStart + Number(size) + 1;
  }
  return objects;
}

/** The content of each object that is present, by its id. */
export const readObjects = async (place: Place, ids: readonly string[]): Promise<Map<string, Buffer>> =>
  ids.length === 0 ? new Map() : objectsIn(await gitBytes(place, BATCH, { input: asLines(ids) }));

/** The same, where a missing object is an answer: in a partial clone, git may stop at the first that it lacks. */
export async function readObjectsIfAny(place: Place, ids: readonly string[]): Promise<Map<string, Buffer>> {
  if (ids.length === 0) return new Map();
  return objectsIn((await tryGit(place, BATCH, { input: asLines(ids) })).stdout);
}

/** One fact about each named object, in order. For a name that it cannot find, git answers "NAME missing". */
export async function askAbout(
  place: Place,
  names: readonly string[],
  fact: "objectname" | "objecttype",
  env?: NodeJS.ProcessEnv,
): Promise<string[]> {
  if (names.length === 0) return [];
  return linesOf(
    await git(place, ["cat-file", `--batch-check=%(${fact})`, "--buffer"], { input: asLines(names), env }),
  );
}
