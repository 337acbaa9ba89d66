import { mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unmeasured } from "../core/problem.ts";
import { timestamp } from "../core/time.ts";
import { readObjects } from "../git/objects.ts";
import { absolutePath, type Repository } from "../git/repository.ts";
import type { StoredFile } from "../git/trees.ts";
import { ownPath } from "../git/whereabouts.ts";
import { entryAt } from "../system/read.ts";
import { makeFolder, replaceFile } from "../system/write.ts";

/**
 * Copies `paths`, and under `staged/` each version that only the index has, reads every copy back, and returns the
 * folder. It lies in the git directory, where no `git clean` and no removal of a worktree reaches it, and gets its
 * final name only once it is whole.
 */
export async function backUp(
  repo: Repository,
  paths: readonly string[],
  staged: readonly StoredFile[],
): Promise<string> {
  const contents = new Map<string, Buffer>();
  for (const path of paths) {
    const file = absolutePath(repo, path);
    if (entryAt(file)?.isFile()) contents.set(path, readFileSync(file));
  }
  const blobs = await readObjects(
    repo,
    staged.map(({ blob }) => blob),
  );
  for (const { path, blob } of staged) {
    const bytes = blobs.get(blob);
    if (bytes && !contents.get(path)?.equals(bytes)) contents.set(`staged/${path}`, bytes);
  }

  const backups = ownPath(repo.commonDir, "backups");
  makeFolder(backups);
  const draft = mkdtempSync(join(backups, "unfinished-"));
  try {
    for (const [path, bytes] of contents) {
      replaceFile(join(draft, path), bytes);
      if (!readFileSync(join(draft, path)).equals(bytes)) {
        const remedy = "nothing was moved; check the disk, then: majordomus migrate";
        throw unmeasured("migrate", path, "read back differently from its backup", remedy);
      }
    }
    const folder = join(backups, `${timestamp().replace(/[-:]|\.\d+/g, "")}-${draft.slice(-6)}`);
    renameSync(draft, folder);
    return folder;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
