import { createReadStream } from "node:fs";
import { join } from "node:path";
import { entriesOf, entryAt } from "../system/read.ts";
import { withAttribute } from "./attributes.ts";
import type { Config } from "./config.ts";
import type { Repository } from "./repository.ts";
import { answerOf, type Place, tryGit } from "./run.ts";

/** Git LFS takes a smaller file for a pointer, if it reads as one. */
const LONGEST_POINTER = 1024;

/**
 * What git would store for those of `paths` that Git LFS tracks. Its own filter cannot be asked: that keeps a copy of
 * each file in the git directory.
 */
export async function lfsPointers(place: Place, paths: readonly string[]): Promise<Map<string, string>> {
  const large = paths.filter((path) => (entryAt(join(place.root, path))?.size ?? 0) >= LONGEST_POINTER);
  const tracked = await withAttribute(place, large, { filter: ["lfs"] });
  const pointers = new Map<string, string>();
  if (tracked.size === 0 || !(await answerOf(place, ["config", "--get-regexp", "^filter\\.lfs\\.(clean|process)$"])))
    return pointers;
  for (const path of tracked) {
    const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
    const file = createReadStream(join(place.root, path), { highWaterMark: 1024 * 1024 });
    for await (const chunk of file) hash.update(chunk);
    pointers.set(
      path,
      `version https://git-lfs.github.com/spec/v1\noid sha256:${hash.digest("hex")}\nsize ${file.bytesRead}\n`,
    );
  }
  return pointers;
}

/** Whether a push may have objects to upload. */
export const usesLfs = ({ commonDir }: Repository, config: Config): boolean =>
  config.has("filter.lfs.clean") && (config.has("lfs.storage") || entriesOf(join(commonDir, "lfs/objects")).length > 0);

/** False where it finds a hook of someone else's, which it leaves. */
export const installLfsHooks = async (place: Place): Promise<boolean> =>
  (await tryGit(place, ["lfs", "update"])).code === 0;
