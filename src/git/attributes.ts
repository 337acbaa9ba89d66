import { join } from "node:path";
import { inScratchFolder } from "../system/write.ts";
import { asFields, fieldsOf, git, type Place, tryGit } from "./run.ts";

/** Those of `paths` whose attribute `name` is `value`. */
export async function withAttribute(
  place: Place,
  paths: readonly string[],
  name: string,
  value: string,
  { flags = [], env = {} }: { flags?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const output = await git(place, ["check-attr", "-z", "--stdin", ...flags, name], { input: asFields(paths), env });
  const fields = output.split("\0");
  return new Set(paths.filter((_, index) => fields[index * 3 + 2] === value));
}

/** Those of `paths` that have `merge=derived`: by the checkout's attributes, or by those of the commit `source`. */
export async function derivedAmong(place: Place, paths: readonly string[], source?: string): Promise<Set<string>> {
  if (!source || paths.length === 0) return withAttribute(place, paths, "merge", "derived");
  // `check-attr --source` needs git 2.40.
  return inScratchFolder(async (folder) => {
    const withIndex = { root: place.root, indexFile: join(folder, "index") };
    await git(withIndex, ["-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null", "read-tree", source]);
    // Inside a git directory, git wants a work tree that it then does not read.
    return withAttribute(withIndex, paths, "merge", "derived", { flags: ["--cached"], env: { GIT_WORK_TREE: folder } });
  });
}

/** Those of `paths` that git ignores. A tracked file is never ignored. */
export async function ignoredAmong(place: Place, paths: readonly string[]): Promise<Set<string>> {
  // check-ignore refuses literal pathspecs; a leading "./" keeps a name from being read as one with magic.
  const options = { input: asFields(paths.map((path) => `./${path}`)), env: { GIT_LITERAL_PATHSPECS: "0" } };
  const { stdout } = await tryGit(place, ["check-ignore", "-z", "--stdin"], options);
  return new Set(fieldsOf(stdout.toString()).map((path) => path.slice(2)));
}
