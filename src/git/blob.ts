import { answerOf, gitBytes, type Place, tryGit } from "./run.ts";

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
