import { join } from "node:path";
import { LIMITS } from "../core/limits.ts";
import { entryAt, readText } from "../system/read.ts";
import { asLines, git, linesOf, type Place } from "./run.ts";

/** How a ref came to point at a commit. */
export interface Move {
  /** "HEAD", or a branch's full name. */
  ref: string;
  commit: string;
  /** In seconds. */
  time: number;
  /** In git's words. */
  action: string;
  /** `made`: the commit was written there. `brought`: it existed, and the ref was moved to it. */
  kind: "made" | "brought" | "created" | "rebased" | "unknown";
  /** What a rebase put the branch on. */
  onto: string | undefined;
  /** The branch, or the commit, that `git switch` or `git checkout` took HEAD off. */
  switchedFrom: string | undefined;
}

function kindOf(action: string): Move["kind"] {
  if (/: fast-forward$|^(merge|pull)\b.*: Fast-forward/.test(action) && !/^commit\b/.test(action)) return "brought";
  if (/^(commit|cherry-pick|revert|am)\b/.test(action)) return "made";
  if (action.startsWith("branch: Created")) return "created";
  if (/^(merge|pull)\b.*: Merge made/.test(action)) return "made";
  if (/^(reset|branch|fetch|clone)\b/.test(action)) return "brought";
  return /\(finish\): .* onto \w{40,}$/.test(action) ? "rebased" : "unknown";
}

/** The logged moves of each of `refs`, newest first. A ref that is gone, or keeps no log, has none. */
export async function readMoves(place: Place, refs: readonly string[]): Promise<Move[]> {
  if (refs.length === 0) return [];
  const flags = [
    "--walk-reflogs",
    "--ignore-missing",
    "--no-show-signature",
    "--no-use-mailmap",
    "--date=unix",
    "--format=%gD %H %gs",
  ];
  return linesOf(await git(place, ["log", ...flags, "--stdin", "--"], { input: asLines(refs) })).map((line) => {
    const [, ref = "", time, commit = "", action = ""] = /^(\S+)@\{(\d+)\} (\w+) (.*)/s.exec(line) ?? [];
    const kind = kindOf(action);
    const onto = kind === "rebased" ? action.slice(action.lastIndexOf(" ") + 1) : undefined;
    const switchedFrom = /^checkout: moving from (\S+) to /.exec(action)?.[1];
    return { ref, commit, time: Number(time), action, kind, onto, switchedFrom };
  });
}

/** Whether a checkout may have changed branch since `time`, without starting git. A reftable keeps no file that says. */
export function hasSwitchedSince(gitDir: string, time: number): boolean {
  const file = join(gitDir, "logs/HEAD");
  const log = (entryAt(file)?.size ?? 0) <= LIMITS.file ? readText(file) : undefined;
  if (log === undefined) return true;
  const last = log.lastIndexOf("\tcheckout: moving from ");
  const seconds = /(\d+) [+-]\d+$/.exec(log.slice(Math.max(0, last - 32), Math.max(0, last)))?.[1];
  return Number(seconds) >= Math.floor(time / 1000);
}
