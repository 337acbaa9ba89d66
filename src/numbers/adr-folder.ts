// Which folder holds the decisions? One rule, for `init` and for every `adr` command.

import { join } from "node:path";
import { byText, entryOf, unique } from "../core/collections.ts";
import { isDated } from "../core/numbered-name.ts";
import { foldersAbove, isWithin, nameOf, parentOf, shownPath, tidyPath } from "../core/paths.ts";
import { broken, unmeasured } from "../core/problem.ts";
import { excerpt, listed } from "../core/text.ts";
import { pathInside } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { type Policy, ruleFor } from "../layer/policy.ts";
import type { Project } from "../project/project.ts";
import { readText, spelledAsOnDisk } from "../system/read.ts";
import { hasAdrPrefix, isProse, numberOf } from "./documents.ts";
import { isAdrFolderName, isSample } from "./sequence.ts";

export const DEFAULT_ADR_FOLDER = "docs/adr";
export const ADR_DIR_FILE = ".adr-dir";

const listedIn = ({ sequences }: Policy): string[] => sequences.flatMap(({ kind, dir }) => (kind === "adr" ? dir : []));

/** The folder that is named as the only one: by the policy, or else by `.adr-dir`. */
export function declaredAdrFolder({ repo, policy }: Project): string | undefined {
  const [first, second] = listedIn(policy);
  const dir =
    first !== undefined && second === undefined ? first : folderNamedIn(readText(join(repo.root, ADR_DIR_FILE)));
  return dir && spelledAsOnDisk(repo.root, dir);
}

export function folderNamedIn(adrDirText = ""): string | undefined {
  const lines = adrDirText.split(/[\r\n]/).map((line) => line.trim());
  const line = lines.find((each) => each !== "" && !each.startsWith("#"));
  if (line === undefined) return undefined;
  if (/^[\\/]|\0|(^|[\\/])\.\.([\\/]|$)/.test(line)) {
    throw broken(
      "adr",
      ADR_DIR_FILE,
      `names ${excerpt(line)}, which is not inside the repository`,
      "give a path from its root, in UTF-8",
    );
  }
  return tidyPath(line);
}

/** The ADR folder, as seen from the current directory. The head's `paths` come first: it may have moved the base's. */
export async function adrFolderOf(clone: Clone, paths: readonly string[]): Promise<string> {
  const declared = declaredAdrFolder(clone);
  if (declared !== undefined) return declared;
  const from = pathInside(clone.repo.root, clone.repo.cwd) ?? "";
  const here = adrFoldersAmong(clone, paths);
  const held = here.size > 0 ? here : adrFoldersAmong(clone, await clone.basePathsIfAny());
  const [first = DEFAULT_ADR_FOLDER, ...close] = likeliestAmong(clone, held, from);
  if (close.length === 0) return first;
  const remedy = "choose with --dir, or name it in .adr-dir, or as the only kind: adr under the policy's sequences";
  throw unmeasured(
    "adr",
    listed([first, ...close].sort(byText).map(shownPath), 10),
    "could each be the ADR folder",
    remedy,
  );
}

/** What shows how decisions are written, and holds none of this repository's. */
const isInstructive = (dir: string): boolean =>
  isSample(dir) || /(^|\/)(skills|templates?|examples?|samples?)(\/|$)/i.test(dir);

/** How many decisions each folder holds, whether its name says so or theirs. `src/adr/index.ts` is none. */
export function adrFoldersAmong({ repo, policy }: Project, paths: readonly string[]): Map<string, number> {
  const declared = listedIn(policy).map((dir) => spelledAsOnDisk(repo.root, dir));
  const numbers = new Map<string, Set<string>>();
  for (const path of paths) {
    if (!(/adr|decision/i.test(path) || declared.some((dir) => isWithin(path, dir))) || !isProse(path)) continue;
    for (const entry of [...foldersAbove(path), path]) {
      const [dir, name] = [parentOf(entry), nameOf(entry)];
      const parsed = numberOf({ name, isFolder: entry !== path });
      const isNamedSo = isAdrFolderName(dir) || declared.includes(dir);
      if (!isNamedSo && !(entry === path && parsed && hasAdrPrefix(parsed.prefix))) continue;
      const held = entryOf(numbers, dir, () => new Set());
      if (parsed || isDated(name)) held.add(parsed?.number ?? name);
    }
  }
  const isOurs = (dir: string) =>
    !["none", "migrations"].includes(ruleFor(policy, dir)?.kind ?? "") && !isInstructive(dir);
  return new Map([...numbers].flatMap(([dir, { size }]) => (isOurs(dir) ? [[dir, size] as const] : [])));
}

/** The part of the repository whose decisions a folder holds: "apps/web", for "apps/web/docs/architecture/adr". */
export function packageOf(dir: string): string {
  const parts = dir.split("/");
  const docsAt = parts.findIndex((part) => /^(\..*|docs?|documentation|architecture)$/i.test(part));
  return parts.slice(0, docsAt === -1 ? -1 : docsAt).join("/");
}

/** The higher, the nearer a folder is above a path: 0 for the root's own, and -1 for another package's. */
export function nearnessOf(dir: string, path: string): number {
  const home = [dir, packageOf(dir)].find((each) => isWithin(path, each));
  return home === undefined ? -1 : home.length;
}

/** The nearest above `from`, or else the one that holds the most. It is followed by any that is a close call. */
export function likeliestAmong({ policy }: Project, held: ReadonlyMap<string, number>, from: string): string[] {
  const sizeOf = (dir: string) => held.get(dir) ?? 0;
  const order = listedIn(policy);
  const all = unique([...held.keys(), ...order.filter((dir) => !isInstructive(dir))]);
  const narrowed = (dirs: string[], test: (dir: string) => boolean) => (dirs.some(test) ? dirs.filter(test) : dirs);

  const filled = narrowed(all, (dir) => sizeOf(dir) > 0);
  const reachOf = (dir: string) => nearnessOf(dir, from);
  const nearest = Math.max(0, ...filled.map(reachOf));
  // At the root, "api/adr" may be a package's or everyone's.
  const isOfTheRoot = (dir: string) => packageOf(dir) === "" || dir.split("/").length === 2;
  const near =
    nearest > 0
      ? filled.filter((dir) => reachOf(dir) === nearest)
      : filled.some((dir) => packageOf(dir) === "")
        ? filled.filter(isOfTheRoot)
        : filled;
  const most = Math.max(0, ...near.map(sizeOf));
  const close = near.filter((dir) => most === 0 || sizeOf(dir) * 2 > most);
  // The policy's order settles a close call.
  const first = order.find((dir) => close.includes(dir));
  return first === undefined ? close : [first];
}
