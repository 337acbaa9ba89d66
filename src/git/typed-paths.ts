import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { misuse, unmeasured } from "../core/problem.ts";
import { excerpt, shellWord } from "../core/text.ts";
import { realPath } from "../system/read.ts";
import { absolutePath, pathInside, type Repository } from "./repository.ts";
import { locateCheckout, superprojectOf } from "./whereabouts.ts";

/** Matching takes time that grows with the name's length to the power of its wildcards. */
const MOST_WILDCARDS = 6;

export function requireFewWildcards(typed: string): void {
  if (typed.split("/").some((name) => name.split(/\*+/).length > MOST_WILDCARDS + 1)) {
    throw misuse(excerpt(typed), `is past the limit of ${MOST_WILDCARDS} wildcards in one name`, "use a simpler glob");
  }
}

/** A path or glob as the user typed it, as a repository path. */
export function repositoryPath(repo: Repository, typed: string): string {
  if (typed === "" || typed.includes("\0")) throw misuse("path", "is empty or holds a NUL", "name a file or a folder");
  requireFewWildcards(typed);
  const absolute = resolve(repo.cwd, typed);
  // Git knows a file only by the name that goes through no symbolic link.
  const folder = realPath(dirname(absolute));
  const path = [join(folder, basename(absolute)), absolute, realPath(absolute)]
    .map((spelling) => pathInside(repo.root, spelling))
    .find((inside) => inside !== undefined);
  if (path === undefined) throw misuse(typed, `lies outside this checkout, ${repo.root}`, "name a path inside it");
  const home = path.includes("/") ? locateCheckout(dirname(absolutePath(repo, path))) : undefined;
  if (home && home.root !== repo.root && realPath(home.commonDir) === repo.commonDir) {
    throw misuse(typed, "lies in another checkout", `ask there: add --repo ${shellWord(home.root)}, or cwd over MCP`);
  }
  return path;
}

/** A repository path as the user would type it in their current folder, for a command that they are to run. */
export const typedPath = (repo: Repository, path: string): string =>
  (relative(repo.cwd, absolutePath(repo, path)).split(sep).join("/") || ".").replace(/^[-:]/, "./$&");

/** Whether the command was given another folder than its caller's, as by --repo. */
export const isAway = ({ cwd, standsIn = process.cwd() }: Repository): boolean => realPath(standsIn) !== realPath(cwd);

/** A submodule has branches and numbers of its own, and those of this repository say nothing about them. */
export function requireOutsideSubmodules(repo: Repository, path: string): void {
  const home = locateCheckout(dirname(absolutePath(repo, path)));
  if (!path.includes("/") || !home || home.root === repo.root || !superprojectOf(home)) return;
  const remedy = `ask there: add --repo ${shellWord(home.root)}, and give the path from that folder`;
  throw unmeasured("submodule", path, "lies in a submodule, whose branches are not this repository's", remedy);
}
