import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { childOf, foldersAbove, parentOf } from "../core/paths.ts";
import { entriesOf, exists } from "../system/read.ts";
import { ignoredAmong } from "./attributes.ts";
import { fieldsOf, git, type Place } from "./run.ts";

/** Every folder of a checkout in which git would see a new file: the root as "", and empty ones too. */
export async function visibleFolders(place: Place): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--directory", "--exclude-standard"];
  const paths = fieldsOf(await git(place, args));
  const folders = ["", ...unique(paths.map(parentOf)).flatMap((folder) => [...foldersAbove(folder), folder])];
  // Git names only the top of what is wholly untracked. Below that, a level at a time, it is asked what it ignores.
  let level = paths.filter((path) => path.endsWith("/")).map(parentOf);
  while (level.length > 0) {
    const below = level
      .filter((folder) => !exists(join(place.root, folder, ".git")))
      .flatMap((folder) =>
        entriesOf(join(place.root, folder)).flatMap((entry) =>
          entry.isDirectory() ? childOf(folder, entry.name) : [],
        ),
      );
    const ignored = await ignoredAmong(place, below);
    level = below.filter((folder) => !ignored.has(folder));
    for (const folder of level) folders.push(folder);
  }
  return unique(folders);
}
