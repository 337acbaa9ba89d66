import { availableParallelism } from "node:os";
import { mapConcurrently } from "../core/collections.ts";
import { errorCode } from "../core/problem.ts";

export interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /**
   * Runs `program` as a line for the system's shell. Only for a command that the user wrote as one. Both its streams
   * are output, and what it leaves running in the background is not waited for.
   */
  shell?: boolean;
  /** Milliseconds until the process, and all that it started, is killed. It then also has no terminal to prompt on. */
  timeout?: number;
  /** Takes the output as it comes, in place of `stdout`, where it may be too large to keep. */
  onOutput?: (chunk: Buffer) => void;
}

export interface Outcome {
  status: "exited" | "killed" | "missing" | "timed out";
  /** 0 only when the process ran and succeeded. */
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** Milliseconds for the output of a shell that has ended to arrive. */
const LAST_WORDS = 200;

/** The line that a program cannot write when a signal ends it, so that its failure still has a cause. */
export const endedBy = (program: string, signal: NodeJS.Signals | null): string =>
  signal ? `${program} was ended by ${signal}\n` : "";

/** The hook on an edit starts nothing, and this module of Node's takes milliseconds to load. */
export const childProcess = () => process.getBuiltinModule("node:child_process");

/** Runs a program. A failure to run is an outcome, never an exception. */
export function run(program: string, args: readonly string[], options: RunOptions): Promise<Outcome> {
  const { cwd, env, shell, input, timeout, onOutput } = options;
  return new Promise((resolve) => {
    const ownGroup = timeout !== undefined && process.platform !== "win32";
    const child = childProcess().spawn(program, args, {
      cwd,
      env,
      shell,
      detached: ownGroup,
      windowsHide: true,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    const settle = (status: Outcome["status"], code: number) => {
      callOffDeadline?.();
      resolve({ status, code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    };
    const hangUp = () => {
      for (const stream of child.stdio) stream?.destroy();
    };
    const expire = () => {
      if (child.pid) kill(ownGroup ? -child.pid : child.pid);
      hangUp();
      settle("timed out", -1);
    };
    const callOffDeadline = timeout === undefined ? undefined : afterWaiting(timeout, expire);
    const takeOutput = onOutput ?? ((chunk: Buffer) => stdout.push(chunk));
    child.stdout?.on("data", takeOutput);
    child.stderr?.on("data", shell ? takeOutput : (chunk: Buffer) => stderr.push(chunk));
    if (shell) child.on("exit", () => setTimeout(hangUp, LAST_WORDS).unref());
    child.on("error", (error) => {
      stderr.push(Buffer.from(error.message));
      settle(errorCode(error) === "ENOENT" ? "missing" : "exited", -1);
    });
    child.on("close", (code, signal) => {
      stderr.push(Buffer.from(endedBy(shell ? "the shell" : program, signal)));
      settle(signal ? "killed" : "exited", code ?? -1);
    });
    // A program may exit without reading its input; its exit code tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** `Promise.all` over `items`, for work that starts a process each: as many at once as keep every core busy. */
export const mapOnCores = <Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> => mapConcurrently(items, availableParallelism() + 1, work);

function kill(target: number): void {
  try {
    process.kill(target, "SIGKILL");
  } catch {
    // It ended by itself in the meantime.
  }
}

const MOST_SECONDS = 3600;

export const BAD_TIMEOUT = `MAJORDOMUS_TIMEOUT must be a whole number of seconds from 1 to ${MOST_SECONDS}, or unset`;

/**
 * How long to wait for a remote, a forge or `just`; undefined for a `BAD_TIMEOUT`. Only the step that would have waited
 * fails then, so that a slip in a shell profile switches off no guard.
 */
export function secondsAllowed(usual: number, env: NodeJS.ProcessEnv = process.env): number | undefined {
  const seconds = Number(env.MAJORDOMUS_TIMEOUT?.trim() || usual);
  return Number.isInteger(seconds) && seconds >= 1 && seconds <= MOST_SECONDS ? seconds : undefined;
}

const BEAT = 250;

/**
 * Calls `expire` once this process has waited for `milliseconds`, and returns what calls that off. The wait is counted
 * in beats, so a stretch in which the process did not run (suspended, swapped out, its machine paused) counts as one.
 * A single timer would fire on waking, before the answer that arrived meanwhile is read.
 */
function afterWaiting(milliseconds: number, expire: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number) => {
    timer = left > BEAT ? setTimeout(wait, BEAT, left - BEAT) : setTimeout(expire, left);
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}
