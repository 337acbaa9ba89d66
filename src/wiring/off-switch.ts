// MAJORDOMUS=0 turns every hook off, and nothing that a person or CI runs.

import { basename } from "node:path";
import { ancestors } from "../system/ancestors.ts";

export const areHooksOff = (): boolean => process.env.MAJORDOMUS === "0";

/** For a wired git hook, which then starts nothing: the switch has to work while the installation is broken. */
export const UNLESS_OFF = 'test "$MAJORDOMUS" != 0 || exit 0';

const RUN_GUARDS = ["commit", "merge", "push"];
const TAKE_A_VALUE = ["-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];

/**
 * For a git hook that a person or an earlier release wrote. Its environment is also that of an alias, of `rebase --exec`
 * and of git's editor, where a skipped check would read as clear. So the nearest git above this process decides.
 */
export async function isGitHookOff(): Promise<boolean> {
  if (!areHooksOff()) return false;
  for await (const [program = "", ...args] of ancestors()) {
    if (basename(program) === "git") return RUN_GUARDS.includes(commandIn(args) ?? "");
    if (args.some((arg) => /\/(COMMIT_EDITMSG|MERGE_MSG)$/.test(arg))) return false;
  }
  return false;
}

const commandIn = (args: readonly string[]): string | undefined =>
  args.find((arg, index) => !arg.startsWith("-") && !TAKE_A_VALUE.includes(args[index - 1] ?? ""));
