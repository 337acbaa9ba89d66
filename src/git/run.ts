// Starts git. Every other file of this folder asks git one kind of question, and no other folder runs it.

import { once } from "../core/collections.ts";
import { unmeasured } from "../core/problem.ts";
import { excerpt, isOlder } from "../core/text.ts";
import { type Outcome, type RunOptions, run } from "../system/process.ts";

/** Where git runs: any checkout, or a bare repository. */
export interface Place {
  root: string;
  /** The index of a commit in progress, when it is not the checkout's usual one. */
  indexFile?: string | undefined;
}

export interface GitOptions extends Omit<RunOptions, "cwd"> {
  /** For a caller that reports, or tries again, when a signal ends git. */
  mayBeKilled?: boolean;
}

// Inside a git hook these point at the committing checkout, and would make git misread every other one.
const BOUND_TO_A_CHECKOUT = new Set([
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_COMMON_DIR",
  "GIT_INDEX_FILE",
  "GIT_PREFIX",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_GLOB_PATHSPECS",
  "GIT_ICASE_PATHSPECS",
]);

/** This process's environment, safe to hand to a program that runs git in any checkout. */
export const neutralEnvironment = once(
  (): Readonly<NodeJS.ProcessEnv> =>
    Object.fromEntries(Object.entries(process.env).filter(([name]) => !BOUND_TO_A_CHECKOUT.has(name))),
);

export function environmentAt(place: Place): NodeJS.ProcessEnv {
  return {
    ...neutralEnvironment(),
    ...(place.indexFile && { GIT_INDEX_FILE: place.indexFile }),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    // Into a pipe git flushes after every commit, which wakes this process thousands of times.
    GIT_FLUSH: "0",
    LC_ALL: "C",
  };
}

/** For a command that reads blobs: not every git heeds GIT_NO_LAZY_FETCH. */
export const UNCONNECTED = ["-c", "protocol.allow=never"];

/** For a command that would run the user's hooks. Recent git has some in its configuration, which no path turns off. */
export const NO_HOOKS = [
  ...["-c", "core.hooksPath=/dev/null"],
  ...["-c", "hook.reference-transaction.enabled=false", "-c", "hook.post-index-change.enabled=false"],
];

const OLDEST_GIT = "2.39";
const INSTALL_GIT = `install git ${OLDEST_GIT} or later, and put it on PATH`;
const USAGE_ERROR = 129;

/** Asked only once git has misunderstood something, so that no other run pays for it. */
export async function requireRecentGit(place: Place): Promise<void> {
  const version = await gitVersion(place);
  if (version && isOlder(version, OLDEST_GIT)) throw unmeasured("git", `git ${version}`, "is too old", INSTALL_GIT);
}

/** Major and minor. */
export async function gitVersion(place: Place): Promise<string | undefined> {
  return /\d+\.\d+/.exec((await run("git", ["--version"], { cwd: place.root })).stdout.toString())?.[0];
}

/** Runs git where a failure is an answer too. A git that was killed, as when memory runs out, has given none. */
export async function tryGit(place: Place, args: readonly string[], options: GitOptions = {}): Promise<Outcome> {
  const outcome = await run("git", args, {
    ...options,
    cwd: place.root,
    env: { ...environmentAt(place), ...options.env },
  });
  if (outcome.status === "missing") {
    throw unmeasured("git", place.root, "git could not be started here", INSTALL_GIT);
  }
  if (outcome.code === USAGE_ERROR) await requireRecentGit(place);
  if (outcome.status === "killed" && !options.mayBeKilled) throw gitFailure(args, outcome.stderr);
  return outcome;
}

/** What git prints, trimmed; undefined when it has nothing to say, or says no by failing. */
export async function answerOf(place: Place, args: readonly string[]): Promise<string | undefined> {
  const { code, stdout } = await tryGit(place, args);
  return (code === 0 && stdout.toString().trim()) || undefined;
}

const SKIPPED_SOMETHING = /^error: (could not|unable to) read|^warning: ignoring broken ref (?!\S+\/HEAD$)/im;

export async function gitBytes(place: Place, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const outcome = await tryGit(place, args, options);
  // Past an object or a ref that it cannot read, some commands go on, and still exit with 0.
  if (outcome.code !== 0 || SKIPPED_SOMETHING.test(outcome.stderr)) throw gitFailure(args, outcome.stderr);
  return outcome.stdout;
}

/** For a command that says "none" with exit 1. Any other failure is no answer. */
export async function gitOrNone(place: Place, args: readonly string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(place, args, options);
  if (code !== 0 && code !== 1) throw gitFailure(args, stderr);
  return stdout.toString();
}

export const git = async (place: Place, args: readonly string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(place, args, options)).toString();

/** The line of git's output that says what went wrong. */
export function complaintIn(stderr: string): string {
  const lines = linesOf(stderr);
  return excerpt((lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0] ?? "").replace(/^\w+: /, ""), 200);
}

export function gitFailure(args: readonly string[], stderr: string): Error {
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  const remedy = /promisor|lazy fetch|(could not|unable to) read|missing/i.test(stderr)
    ? "in a partial clone: git fetch --refetch --filter=blob:none; otherwise: git fsck"
    : "mend what git names, then run this again";
  return unmeasured("git", `git ${command}`, `failed: ${complaintIn(stderr)}`, remedy);
}

export const linesOf = (output: string): string[] => output.split("\n").filter(Boolean);

/** The items of `-z` output. */
export const fieldsOf = (output: string): string[] => output.split("\0").filter(Boolean);

export const asLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");

/** Items as `-z` input. */
export const asFields = (items: readonly string[]): string => items.map((item) => `${item}\0`).join("");
