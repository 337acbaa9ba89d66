import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { groupBy, unique } from "../core/collections.ts";
import { readText } from "../system/read.ts";
import { inScratchFolder } from "../system/write.ts";
import type { Config } from "./config.ts";
import { DERIVED_DRIVER } from "./derived-driver.ts";
import { askAbout, readObjects } from "./objects.ts";
import { RAW, streamRaw } from "./raw-diff.ts";
import { pathInside, type Repository } from "./repository.ts";
import { asLines, complaintIn, fieldsOf, tryGit } from "./run.ts";

export interface Merge {
  ours: string;
  theirs: string;
  /** The blob of each .gitattributes file on our side, by path. Merges that share this map share one process. */
  attributes: ReadonlyMap<string, string>;
  /** Whether to list the paths that the merge would change on our side. */
  wantsPaths?: boolean;
}

export interface Forecast {
  verdict: "clean" | "conflict" | "unknown";
  /** The files that conflict; when the verdict is unknown, those that leave it open. */
  files: string[];
  reason?: string;
  paths?: string[];
  /** Of a clean merge. */
  tree?: string;
  /** The blobs that meet in each file that conflicts. A side that renamed the file has its own under the merge's name. */
  versions?: Map<string, Versions>;
}

export type Versions = Record<"ancestor" | "ours" | "theirs", string | undefined>;

/** What `git merge` would say to each pair. Objects, attributes and a driver's files all stay in a temporary folder. */
export async function forecastMerges(
  repo: Repository,
  config: Config,
  merges: readonly Merge[],
): Promise<Map<Merge, Forecast>> {
  const forecasts = new Map<Merge, Forecast>();
  for (const [attributes, alike] of groupBy(merges, (merge) => merge.attributes)) {
    await inScratchFolder(async (folder) => {
      const stage = await setStage(repo, folder, attributes);
      const flags = ["--stdin", "--no-messages", "--allow-unrelated-histories"];
      const input = asLines(alike.map(({ ours, theirs }) => `${ours} ${theirs}`));
      const env = { ...stage.env, ...settingsFor(config) };
      const { stdout, stderr } = await tryGit(stage, ["merge-tree", ...flags], { input, env, mayBeKilled: true });
      const driven = new Set(fieldsOf(readText(stage.env.MAJORDOMUS_DRIVEN) ?? ""));
      // Git stops at a merge that it cannot make, such as one that needs a blob that a partial clone lacks.
      const answers = stdout.toString().split("\0\0").slice(0, -1).map(fieldsOf);
      const landings: [string, string[]][] = [];
      for (const [index, merge] of alike.entries()) {
        const [isClean, tree, ...entries] = answers[index] ?? [];
        const forecast: Forecast = tree
          ? isClean === "1"
            ? { verdict: "clean", files: [], tree }
            : stoppedBy(entries, driven)
          : { verdict: "unknown", files: [], reason: `git merge-tree failed: ${complaintIn(stderr)}` };
        if (tree && merge.wantsPaths) {
          forecast.paths = [];
          landings.push([`${merge.ours} ${tree}`, forecast.paths]);
        }
        forecasts.set(merge, forecast);
      }
      await listLandings(stage, landings);
    });
  }
  return forecasts;
}

async function setStage(repo: Repository, folder: string, attributes: ReadonlyMap<string, string>) {
  const [root, objects] = [join(folder, "files"), join(folder, "objects")];
  const put = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  };
  mkdirSync(root);
  put(join(objects, "info/alternates"), `${join(repo.commonDir, "objects")}\n`);
  const blobs = await readObjects(repo, unique(attributes.values()));
  for (const [path, blob] of attributes) {
    if (pathInside(root, join(root, path))) put(join(root, path), blobs.get(blob) ?? "");
  }
  const env = {
    GIT_DIR: repo.gitDir,
    GIT_WORK_TREE: root,
    GIT_OBJECT_DIRECTORY: objects,
    MAJORDOMUS_DRIVEN: join(folder, "driven"),
  };
  return { root, indexFile: join(folder, "index"), env };
}

/** Stands in for a user's merge driver, which may do anything: it notes the file, and leaves it unmerged. */
const STAND_IN = `printf '%%s\\0' %P >>"$MAJORDOMUS_DRIVEN"; false`;

/** In the environment, since `-c` cannot spell a driver whose name holds "=". */
function settingsFor(config: Config): NodeJS.ProcessEnv {
  const isHarmless = (driver = "") => driver === "true" || driver === DERIVED_DRIVER;
  const drivers = [...config].filter(([key, values]) => /^merge\..+\.driver$/s.test(key) && !isHarmless(values.at(-1)));
  const settings = [
    ["core.looseCompression", "0"],
    ["core.fsync", "none"],
    ["core.fsmonitor", "false"],
    ["protocol.allow", "never"],
    ...drivers.map(([key]) => [key, STAND_IN]),
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
}

/** Each entry is "mode id stage\tpath". A file that a folder pushes aside gets "~commit" after its name. */
function stoppedBy(entries: readonly string[], driven: ReadonlySet<string>): Forecast {
  const byPath = groupBy(entries, (entry) => entry.slice(entry.indexOf("\t") + 1).replace(/~[0-9a-f]{40,}$/, ""));
  const isOpen = (path: string) => {
    const sides = byPath.get(path)?.filter((entry) => /^\d+ \w+ [23]\t/.test(entry)) ?? [];
    return sides.length === 2 && (driven.has(path) || sides.every((entry) => entry.startsWith("160000")));
  };
  const files = [...byPath.keys()];
  if (files.length > 0 && files.every(isOpen))
    return { verdict: "unknown", files, reason: "a merge driver or a submodule decides" };
  const versions = new Map([...byPath].flatMap(([path, here]) => (isOpen(path) ? [] : [[path, versionsIn(here)]])));
  return { verdict: "conflict", files: [...versions.keys()], versions };
}

function versionsIn(entries: readonly string[]): Versions {
  const fields = entries.map((entry) => entry.split(/[ \t]/, 3));
  const [ancestor, ours, theirs] = ["1", "2", "3"].map((stage) => fields.find((each) => each[2] === stage)?.[1]);
  return { ancestor, ours, theirs };
}

/** Fills each list with the paths that differ between a commit and a tree that exists only on the stage. */
async function listLandings(stage: Awaited<ReturnType<typeof setStage>>, landings: readonly [string, string[]][]) {
  if (landings.length === 0) return;
  const { env } = stage;
  const commits = landings.map(([pair]) => pair.replace(/ .*/, "^{tree}"));
  const trees = await askAbout(stage, commits, "objectname", env);
  const lists = groupBy(landings.entries(), ([index, [pair]]) => pair.replace(/^\w+/, trees[index] ?? ""));
  let current: string[][] = [];
  await streamRaw(
    stage,
    ["diff-tree", "--stdin", ...RAW],
    {
      onHeader: (pair) => {
        current = lists.get(pair)?.map(([, [, paths]]) => paths) ?? [];
      },
      onChange: ({ path }) => {
        for (const paths of current) paths.push(path);
      },
    },
    { env, input: asLines([...lists.keys()]) },
  );
}

/** Those of `names`, each written "commit:folder", that are no folder in that commit. */
export async function missingFolders(repo: Repository, names: readonly string[]): Promise<Set<string>> {
  const asked = unique(names).filter((name) => !name.includes("\n"));
  const kinds = await askAbout(repo, asked, "objecttype");
  return new Set(asked.filter((_, index) => kinds[index] !== "tree"));
}
