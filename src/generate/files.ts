import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { entryOf, groupBy, unique } from "../core/collections.ts";
import { folded, foldersAbove, isWithin, nameOf, parentOf } from "../core/paths.ts";
import { ignoredAmong } from "../git/attributes.ts";
import type { Place } from "../git/run.ts";
import { filesInIndex, visiblePaths } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { entriesOf, entryAt } from "../system/read.ts";
import { type Tree, type TreeFile, workingTree } from "../system/working-tree.ts";
import { PROVIDER_FILES, skillAt } from "./locations.ts";

type EntryKind = "file" | "folder" | "link";

/** A tree that can also be probed without a walk, since `.claude/` may hold whole worktrees. Its texts end lines in LF. */
export interface Files extends Tree {
  kindAt(path: string): EntryKind | undefined;
  namesIn(folder: string): string[];
  linkTarget(path: string): Promise<string>;
  tracked(): Promise<string[]>;
  /** What `git add -A` would leave tracked. */
  addable(): Promise<string[]>;
}

const endingInLf = (texts: Iterable<[string, string]>) =>
  new Map([...texts].map(([path, text]) => [path, text.replaceAll("\r\n", "\n")]));

/** The working files, under an `overlay` of layer files that are not written yet. */
export function workingFiles(place: Place, overlay: ReadonlyMap<string, string> = new Map()): Files {
  const tree = workingTree(place.root);
  const kinds = new Map<string, EntryKind | undefined>();
  const probe = (path: string) => {
    const entry = entryAt(join(place.root, path));
    return entry && (entry.isSymbolicLink() ? "link" : entry.isDirectory() ? "folder" : "file");
  };
  return {
    async list(paths) {
      const written = await withoutPersonal(place, await tree.list(paths));
      const unwritten = [...overlay.keys()].filter((path) => paths.some((folder) => isWithin(path, folder)));
      return [
        ...written.filter(({ path }) => !overlay.has(path)),
        ...unwritten.map((path) => ({ path, isLink: false })),
      ];
    },
    read: async (paths, limit) =>
      endingInLf([...(await tree.read(paths, limit)), ...[...overlay].filter(([path]) => paths.includes(path))]),
    kindAt: (path) => entryOf(kinds, path, () => probe(path)),
    namesIn: (folder) => entriesOf(join(place.root, folder)).map(({ name }) => name),
    linkTarget: async (path) => readlinkSync(join(place.root, path)),
    tracked: async () => unique((await filesInIndex(place)).map(({ path }) => path)),
    addable: () => visiblePaths(place),
  };
}

/** An ignored file is on one machine only. Where the whole layer is ignored, all of it counts. */
async function withoutPersonal(place: Place, files: TreeFile[]): Promise<TreeFile[]> {
  if (files.length === 0) return files;
  const ignored = await ignoredAmong(place, [LAYER.manifest, ...files.map(({ path }) => path)]);
  return ignored.has(LAYER.manifest) ? files : files.filter(({ path }) => !ignored.has(path));
}

/** The index or a commit. */
export async function storedFiles(tree: Tree): Promise<Files> {
  const files = await tree.list([""]);
  const folders = new Map<string, Map<string, TreeFile[]>>();
  // By name, the files at or below each entry of a folder. Few of a repository's folders are ever looked into.
  const entriesIn = (folder: string) =>
    entryOf(folders, folder, () => {
      const start = folder === "" ? 0 : folder.length + 1;
      const below = filesAt(folder).filter(({ path }) => path !== folder);
      return groupBy(below, ({ path }) => path.slice(start).split("/", 1)[0] ?? "");
    });
  const filesAt = (path: string): TreeFile[] =>
    path === "" ? files : (entriesIn(parentOf(path)).get(nameOf(path)) ?? []);
  const kindAt = (path: string): EntryKind | undefined => {
    const last = filesAt(path).at(-1);
    return last && (last.path !== path ? "folder" : last.isLink ? "link" : "file");
  };
  const tracked = async () => unique(files.map(({ path }) => path));
  return {
    list: async (paths) => paths.flatMap(filesAt),
    read: async (paths, limit) => endingInLf(await tree.read(paths, limit)),
    kindAt,
    namesIn: (folder) => [...entriesIn(folder).keys()],
    linkTarget: async (path) => (await tree.read([path])).get(path) ?? "",
    tracked,
    addable: tracked,
  };
}

/** Why `path` is no place for a generated file, whatever it says. */
export function obstacleTo(files: Files, path: string): string | undefined {
  for (const folder of foldersAbove(path)) {
    const kind = files.kindAt(folder);
    if (!kind) return undefined;
    if (kind !== "folder") return `lies below ${folder}, which is a ${kind === "link" ? "symbolic link" : "file"}`;
    const mayBeSubmodule = folder !== parentOf(path) || !skillAt(path);
    if (mayBeSubmodule && files.kindAt(`${folder}/.git`)) return `lies in ${folder}, which is another repository`;
  }
  const kind = files.kindAt(path);
  const twin =
    !kind && PROVIDER_FILES.includes(path) && files.namesIn("").find((name) => folded(name) === folded(path));
  if (twin) return `would be the same file as ${twin} on macOS and Windows`;
  return kind === "link" ? "is a symbolic link" : kind === "folder" ? "is a folder" : undefined;
}
