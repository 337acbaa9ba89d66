import { entryOf, unique } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { digest } from "../system/digest.ts";
import { answerOf, asLines, git, gitBytes, linesOf, type Place, tryGit, UNCONNECTED } from "./run.ts";

export const EMPTY_BLOBS: ReadonlySet<string> = new Set([
  "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
  "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
]);

export const EMPTY_TREE = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
} as const;

const BATCH = ["cat-file", "--batch", "--buffer"];

interface Answer {
  id: string;
  content: Buffer;
}

/** One for each name that was asked, in order; undefined for "NAME missing". */
function answersIn(output: Buffer): (Answer | undefined)[] {
  const answers: (Answer | undefined)[] = [];
  for (let start = 0; start < output.length; ) {
    const contentStart = output.indexOf("\n", start) + 1;
    const [, id, size] = /^(\w+) \w+ (\d+)$/.exec(output.toString("latin1", start, contentStart - 1)) ?? [];
    answers.push(id ? { id, content: output.subarray(contentStart, contentStart + Number(size)) } : undefined);
    start = id ? contentStart + Number(size) + 1 : contentStart;
  }
  return answers;
}

const objectsIn = (output: Buffer): Map<string, Buffer> =>
  new Map(answersIn(output).flatMap((answer) => (answer ? [[answer.id, answer.content]] : [])));

/** The content of each object that is present, by its id. */
export const readObjects = async (place: Place, ids: readonly string[]): Promise<Map<string, Buffer>> =>
  ids.length === 0 ? new Map() : objectsIn(await gitBytes(place, BATCH, { input: asLines(ids) }));

/** The same for blobs that a partial clone may lack. Git may stop at the first of those, and is then asked for the rest. */
export async function readObjectsIfAny(place: Place, ids: readonly string[]): Promise<Map<string, Buffer>> {
  if (ids.length === 0) return new Map();
  const { code, stdout } = await tryGit(place, BATCH, { input: asLines(ids) });
  const objects = objectsIn(stdout);
  if (code === 0) return objects;
  const unread = ids.filter((id) => !objects.has(id));
  const present = await tolerating(
    async () => readObjects(place, await blobsPresent(place, unread)),
    () => [],
  );
  return new Map([...objects, ...present]);
}

async function blobsPresent(place: Place, ids: readonly string[]): Promise<string[]> {
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin"];
  return linesOf(await git(place, args, { input: asLines(ids) }));
}

/** For each "commit:folder/" that is there, what gives the id of a file in it by name. No blob is needed for that. */
async function readFolders(place: Place, names: readonly string[]) {
  // Git answers a line at a time, and repeats a name that it cannot find.
  const asked = names.filter((name) => !/[\r\n]/.test(name));
  const answers = asked.length > 0 ? answersIn(await gitBytes(place, BATCH, { input: asLines(asked) })) : [];
  const trees = new Map<string, ReturnType<typeof filesInTree>>();
  return new Map(
    answers.map((tree, index) => [asked[index], tree && entryOf(trees, tree.id, () => filesInTree(tree))]),
  );
}

/** The blob that each id or `commit:path` names, also where a partial clone lacks it; undefined where there is none. */
export async function blobsNamed(place: Place, names: readonly string[]): Promise<Map<string, string | undefined>> {
  const folderOf = (name: string) => name.slice(0, Math.max(name.indexOf(":"), name.lastIndexOf("/")) + 1);
  const folders = await readFolders(place, unique(names.map(folderOf)).filter(Boolean));
  const blobIn = (folder: string, name: string) => (folder ? folders.get(folder)?.(name.slice(folder.length)) : name);
  return new Map(names.map((name) => [name, blobIn(folderOf(name), name)]));
}

/** A tree object is a run of entries, each "<mode> <name>\0<id>", where a folder has the mode 40000. */
function filesInTree({ id, content }: Answer): (name: string) => string | undefined {
  const [text, idLength] = [content.toString("latin1"), id.length / 2];
  const starts = new Map<string, number>();
  for (let start = 0, end = text.indexOf("\0"); end !== -1; end = text.indexOf("\0", start)) {
    const space = text.indexOf(" ", start);
    if (!text.endsWith("40000", space)) starts.set(text.slice(space + 1, end), end + 1);
    start = end + 1 + idLength;
  }
  return (name) => {
    const start = starts.get(Buffer.from(name).toString("latin1"));
    return start === undefined ? undefined : content.toString("hex", start, start + idLength);
  };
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

/** A blob by its id or as "commit:path", unless it is over `limit` bytes. Undefined when there is no such file. */
export async function readBlob(
  place: Place,
  name: string,
  limit: number,
): Promise<Buffer | "too large" | "not fetched" | undefined> {
  const options = { input: `${name}\0` };
  const { stdout } = await tryGit(place, ["cat-file", "-z", "--batch-check"], options);
  const [, id, size] = /^([0-9a-f]+) blob (\d+)\n$/.exec(stdout.toString()) ?? [];
  // A name can stand for a blob that a partial clone lacks.
  if (!id)
    return !stdout.includes(" tree ") &&
      (await answerOf(place, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]))
      ? "not fetched"
      : undefined;
  return Number(size) > limit ? "too large" : gitBytes(place, ["cat-file", "blob", id]);
}

export const objectId = (format: "sha1" | "sha256", type: "blob" | "commit", content: string | Buffer): string =>
  digest(format, Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]));

/** The size of each of the blobs that this clone has. A partial clone may lack any, and none is fetched. */
export async function blobSizes(place: Place, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const ask = async (some: readonly string[]) => {
    const { code, stdout } = await tryGit(place, [...UNCONNECTED, "cat-file", "--batch-check", "--buffer"], {
      input: asLines(some),
    });
    const rows = linesOf(stdout.toString()).map((line) => line.split(" "));
    return {
      code,
      sizes: new Map(rows.flatMap(([id = "", type, size]) => (type === "blob" ? [[id, Number(size)]] : []))),
    };
  };
  const { code, sizes } = await ask(ids);
  if (code === 0) return sizes;
  // Some versions of git stop at the first blob that a partial clone lacks.
  return (await ask(await blobsPresent(place, ids))).sizes;
}
