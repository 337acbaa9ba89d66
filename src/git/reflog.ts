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
  const flags = ["--walk-reflogs", "--ignore-missing", "--no-show-signature", "--date=unix", "--format=%gD %H %gs"];
  return linesOf(await git(place, ["log", ...flags, "--stdin", "--"], { input: asLines(refs) })).map((line) => {
    const [, ref = "", time, commit = "", action = ""] = /^(\S+)@\{(\d+)\} (\w+) (.*)/s.exec(line) ?? [];
    const kind = kindOf(action);
    const onto = kind === "rebased" ? action.slice(action.lastIndexOf(" ") + 1) : undefined;
    return { ref, commit, time: Number(time), action, kind, onto };
  });
}
