import { join } from "node:path";
import { inScratchFolder } from "../system/write.ts";
import { asFields, fieldsOf, git, NO_HOOKS, type Place, tryGit } from "./run.ts";

/** Values by the attribute's name. */
type Attributes = Readonly<Record<string, readonly string[]>>;

/** Those of `paths` that have any of `wanted`. */
export async function withAttribute(
  place: Place,
  paths: readonly string[],
  wanted: Attributes,
  { flags = [], env = {} }: { flags?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const names = Object.keys(wanted);
  const output = await git(place, ["check-attr", "-z", "--stdin", ...flags, ...names], { input: asFields(paths), env });
  const fields = output.split("\0");
  const valueAt = (path: number, name: number) => fields[(path * names.length + name) * 3 + 2] ?? "";
  return new Set(paths.filter((_, path) => names.some((name, index) => wanted[name]?.includes(valueAt(path, index)))));
}

const DERIVED = { merge: ["derived"] };

/** Those of `paths` that have `merge=derived`: by the checkout's attributes, or by those of the commit `source`. */
export const derivedAmong = (place: Place, paths: readonly string[], source?: string): Promise<Set<string>> =>
  withAttributeAt(place, paths, DERIVED, source);

const IS_ON = ["set", "true"];

/** The same, and those that the repository tells its forge are generated or vendored. */
export function generatedAmong(place: Place, paths: readonly string[], source?: string): Promise<Set<string>> {
  const forForges = { "linguist-generated": IS_ON, "linguist-vendored": IS_ON, "gitlab-generated": IS_ON };
  return withAttributeAt(place, paths, { ...DERIVED, ...forForges }, source);
}

async function withAttributeAt(place: Place, paths: readonly string[], wanted: Attributes, source: string | undefined) {
  if (!source || paths.length === 0) return withAttribute(place, paths, wanted);
  // `check-attr --source` needs git 2.40.
  return inScratchFolder(async (folder) => {
    const withIndex = { root: place.root, indexFile: join(folder, "index") };
    await git(withIndex, ["-c", "core.splitIndex=false", ...NO_HOOKS, "read-tree", source]);
    // Inside a git directory, git wants a work tree that it then does not read.
    return withAttribute(withIndex, paths, wanted, { flags: ["--cached"], env: { GIT_WORK_TREE: folder } });
  });
}

/** Those of `paths` that git ignores. A tracked file is never ignored. */
export async function ignoredAmong(place: Place, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // check-ignore refuses literal pathspecs; a leading "./" keeps a name from being read as one with magic.
  const options = { input: asFields(paths.map((path) => `./${path}`)), env: { GIT_LITERAL_PATHSPECS: "0" } };
  const { stdout } = await tryGit(place, ["check-ignore", "-z", "--stdin"], options);
  return new Set(fieldsOf(stdout.toString()).map((path) => path.slice(2)));
}
