import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { byText } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { excerpt, listed } from "../core/text.ts";
import { BAD_TIMEOUT, run, secondsAllowed } from "../system/process.ts";
import { inScratchFolder } from "../system/write.ts";
import type { Justfile } from "./justfile.ts";

// What `just --dump --dump-format json` prints, checked against just 1.10, 1.35, 1.39, 1.40 and 1.48.
interface Recipe {
  name: string;
  /** Before 1.37, only for a name that starts with `_`. */
  private: boolean;
  /** Absent in releases that had none. */
  attributes?: (string | object)[];
  parameters: { kind: string; default: unknown }[];
  dependencies: { recipe: string }[];
}

interface Module {
  recipes: Record<string, Recipe>;
  modules?: Record<string, Module>;
}

const SYSTEMS = ["android", "dragonfly", "freebsd", "linux", "macos", "netbsd", "openbsd", "unix", "windows"];
const USUAL_SECONDS = 10;

/** The recipes that an editor can run at one click, on any system, as `just` takes their names. */
export async function runnableRecipes(justfile: Justfile): Promise<string[]> {
  const recipes = new Map(recipesIn(await dump(justfile), ""));
  const written = justfile.sources.map(({ text }) => text.replaceAll("\\\n", " ")).join("\n");
  const asking = new Set([...recipes].flatMap(([name, recipe]) => (has(recipe, "confirm") ? name : [])));
  // A set's iteration reaches what is added on the way, so this follows chains of any length.
  for (const asker of asking) {
    for (const [name, recipe] of recipes) if (dependsOn(name, recipe, asker, written)) asking.add(name);
  }
  const hidden = privateModules(justfile, justfile.path, "");
  return [...recipes]
    .filter(([name, recipe]) => !recipe.private && !asking.has(name) && !needsArgument(recipe))
    .filter(([, recipe]) => !["private", ...SYSTEMS].some((attribute) => has(recipe, attribute)))
    .filter(([name]) => !hidden.some((prefix) => name.startsWith(prefix)))
    .map(([name]) => name)
    .sort(byText);
}

const recipesIn = ({ recipes, modules = {} }: Module, prefix: string): [string, Recipe][] => [
  ...Object.values(recipes).map((recipe): [string, Recipe] => [prefix + recipe.name, recipe]),
  ...Object.entries(modules).flatMap(([name, module]) => recipesIn(module, `${prefix}${name}::`)),
];

/** As the prefixes of their recipes. The dump does not say which are private, and just has refused any cycle by now. */
const privateModules = (justfile: Justfile, path: string, prefix: string): string[] =>
  justfile.imports
    .filter(({ importer }) => importer === path)
    .flatMap(({ file, module, isPrivate }) => {
      const inner = module ? `${prefix}${module}::` : prefix;
      return module && isPrivate ? inner : privateModules(justfile, file, inner);
    });

const has = ({ attributes = [] }: Recipe, name: string): boolean =>
  attributes.some((attribute) => (typeof attribute === "string" ? attribute === name : name in attribute));

const needsArgument = ({ parameters }: Recipe): boolean =>
  parameters.some((parameter) => parameter.default === null && parameter.kind !== "star");

/** The dump names a dependency on `db::drop` as plain `drop`, so there the recipe's own line must agree. */
function dependsOn(name: string, recipe: Recipe, other: string, written: string): boolean {
  const module = name.slice(0, -recipe.name.length);
  if (!other.startsWith(module)) return false;
  const relative = other.slice(module.length);
  const isWritten = () => new RegExp(`^@?${recipe.name}(?![\\w-]).*[ \\t:(&]${relative}(?![\\w-])`, "m").test(written);
  return recipe.dependencies.some(
    (dependency) => dependency.recipe === relative || (relative.endsWith(`::${dependency.recipe}`) && isWritten()),
  );
}

async function dump({ path, sources, lacking }: Justfile): Promise<Module> {
  const unread = (cause: string, remedy: string) =>
    unmeasured("generated", path, `its recipes are unknown: ${cause}`, remedy);
  const seconds = secondsAllowed(USUAL_SECONDS);
  if (!seconds) throw unread(BAD_TIMEOUT, "unset MAJORDOMUS_TIMEOUT");
  const { status, code, stdout, stderr } = await inScratchFolder(async (folder) => {
    for (const source of sources) {
      mkdirSync(dirname(join(folder, source.path)), { recursive: true });
      writeFileSync(join(folder, source.path), source.copy);
    }
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("JUST_")));
    const args = ["--unstable", "--justfile", join(folder, path), "--dump", "--dump-format", "json"];
    return run("just", args, { cwd: folder, env, timeout: seconds * 1000 });
  });
  if (status === "missing") throw unread("just is not installed", "install just, and put it on PATH");
  if (status === "timed out") throw unread(`just gave no answer in ${seconds}s`, "just --dump");
  if (code !== 0 && lacking.length > 0) {
    throw unread(`it imports ${listed(lacking)}, which git does not track`, "git add it, or make the import optional");
  }
  if (code !== 0) throw unread(excerpt(stderr.replace(/^error: /, "").replace(/\s+/g, " "), 160), "just --dump");
  try {
    return JSON.parse(stdout.toString());
  } catch {
    throw unread("just --dump printed no JSON", "install a current release of just");
  }
}
