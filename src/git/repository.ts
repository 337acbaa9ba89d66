import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { misuse } from "../core/problem.ts";
import { entryAt, exists, realPath } from "../system/read.ts";
import { type Config, configValue } from "./config.ts";
import { complaintIn, linesOf, type Place, requireRecentGit, tryGit } from "./run.ts";
import type { CheckoutLocation } from "./whereabouts.ts";

export interface Repository extends Place {
  /** This checkout's real path; in a bare repository, the git directory. */
  root: string;
  /** The directory that the user's relative paths start from. */
  cwd: string;
  /** Where the caller stands, if that is not this process's directory: a hook is told. */
  standsIn?: string;
  gitDir: string;
  /** The git directory that every checkout of the clone shares. */
  commonDir: string;
  hasCheckout: boolean;
  isShallow: boolean;
  objectFormat: "sha1" | "sha256";
  /** The time past which no remote is waited for, where a caller cannot wait as long as usual. */
  deadline?: number;
}

/** As much of it as can be known without git. */
export type Located = Pick<Repository, "root" | "gitDir" | "commonDir" | "hasCheckout">;

export async function openRepository(directory: string): Promise<Repository> {
  const cwd = realPath(resolve(directory));
  if (!entryAt(cwd)?.isDirectory()) throw misuse(directory, "is not a folder", "name a checkout with --repo PATH");
  const questions = [
    "--git-dir",
    "--git-common-dir",
    "--is-shallow-repository",
    "--show-object-format",
    "--show-toplevel",
  ];
  // With no checkout, git answers every question but the last.
  const { stdout, stderr } = await tryGit({ root: cwd }, ["rev-parse", "--path-format=absolute", ...questions]);
  const [gitDir, commonDir, shallow, format, top] = linesOf(stdout.toString());
  // An old git repeats an option that it does not know.
  if (gitDir?.startsWith("--")) await requireRecentGit({ root: cwd });
  if (!gitDir || !commonDir) {
    const message = /not a git repository/.test(stderr) ? "is not in a git repository" : complaintIn(stderr);
    throw misuse(cwd, message, "run this inside a repository, or name one with --repo PATH");
  }
  return {
    root: realPath(top ?? gitDir),
    cwd: top ? cwd : realPath(gitDir),
    gitDir: realPath(gitDir),
    commonDir: realPath(commonDir),
    hasCheckout: top !== undefined,
    isShallow: shallow === "true",
    objectFormat: format === "sha256" ? "sha256" : "sha1",
    indexFile: inheritedIndex(realPath(gitDir)),
  };
}

/** Undefined for a checkout whose configuration may put its files elsewhere, or nowhere. */
export function plainRepository(checkout: CheckoutLocation, config: Config): Repository | undefined {
  const { root, gitDir, commonDir } = checkout;
  if (configValue(config, "core.bare") !== "false" || config.has("core.worktree")) return undefined;
  const objectFormat = configValue(config, "extensions.objectformat") === "sha256" ? "sha256" : "sha1";
  const isShallow = exists(join(commonDir, "shallow"));
  return { root, cwd: root, gitDir, commonDir: realPath(commonDir), hasCheckout: true, isShallow, objectFormat };
}

/** `git commit -a` hands its hooks a temporary index. It applies only to the checkout that is committing. */
function inheritedIndex(gitDir: string): string | undefined {
  const index = process.env.GIT_INDEX_FILE && realPath(resolve(process.env.GIT_INDEX_FILE));
  return index && dirname(index) === gitDir ? index : undefined;
}

export function requireCheckout(repo: Repository): void {
  if (!repo.hasCheckout) throw misuse(repo.root, "has no working files", "run this in a checkout: git worktree list");
}

/** `absolute` as a path of the checkout at `root`, or undefined when it lies outside. */
export function pathInside(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path.split(sep).join("/");
}

export const absolutePath = (place: Place, path: string): string => join(place.root, path);
