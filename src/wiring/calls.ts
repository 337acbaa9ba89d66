// The commands that hooks run. They go into tracked files, so they name no path of one machine. Each has the form
// `sh -c SCRIPT majordomus ARGS…`, which every shell and hook manager splits alike. A script holds no single quote,
// backslash, `${…}` or common variable such as $PATH: some clients expand those in their settings before any shell does.

import { UNLESS_OFF } from "./off-switch.ts";

const SIGNATURE = "mj=$0;";

/** Sets $mj to majordomus, or to nothing. It starts no process when majordomus is on PATH. */
const FIND = [
  `${SIGNATURE} command -v "$0" >/dev/null || { mg=$(git rev-parse --git-common-dir); for mj in`,
  '"./$(git rev-parse --show-cdup)node_modules/.bin/$0" "$mg/../node_modules/.bin/$0" "$mg/$0/bin/$0" "";',
  'do test -x "$mj" && break; done; } 2>/dev/null',
].join(" ");

/** Hands what was found to the launcher, which knows where Node is. Without one, it starts as it can. */
export const FOUND = "MAJORDOMUS_FOUND";

/** A desktop program often has no Node on its PATH, and what npm installs then cannot start. */
const FIND_WITH_NODE = [
  `${FIND}; command -v node >/dev/null || { ml="$(git rev-parse --git-common-dir)/$0/bin/$0";`,
  `test ! -x "$ml" || { export ${FOUND}="$mj"; mj=$ml; }; } 2>/dev/null`,
].join(" ");

const call = (args: string, ending: string, opening = "") =>
  `sh -c '${opening}${FIND_WITH_NODE}; test -z "$mj" || "$mj" "$@"${ending}' majordomus ${args}`;

/** Fails on what the guard found, and never because it could not look. */
export const gitHookCall = (args: string): string =>
  call(args, " </dev/null; case $? in 10|11|15) exit 1;; esac", `${UNLESS_OFF}; `);

/** Exits with 2 or 0. Gemini CLI would take most other codes for a block. */
export const agentHookCall = (agent: string): string => call(`hook ${agent}`, "; test $? != 2 || exit 2");

// Copilot CLI denies a call on any exit but 0, such as that of a shell which finds no `sh`. PowerShell cannot parse the
// test for a block, so that stands in quotes; there the block is the JSON alone.
const [PASSING, PASSING_BUT_A_BLOCK] = ["; exit 0", "; eval 'test $? != 2 || exit 2'; exit 0"];

/** The same, for any shell, with or without `sh`. */
export const forgivingHookCall = (agent: string, blocksByExit: boolean): string =>
  call(`hook ${agent}`, "") + (blocksByExit ? PASSING_BUT_A_BLOCK : PASSING);

export const withoutForgiveness = (command: string): string => command.replace(PASSING_BUT_A_BLOCK, "");

/** For a plugin, which needs no shell of its own. */
export const pluginCall = (agent: string): { command: string; args: string[] } => ({
  command: "sh",
  args: ["-c", `${FIND_WITH_NODE}; test -z "$mj" || "$mj" "$@"`, "majordomus", "hook", agent],
});

/** `before` is shell code to run first. */
export function serverCall(before = ""): { command: string; args: string[] } {
  const start = 'test -n "$mj" && exec "$mj" "$@"; echo "$0 is not installed" >&2; exit 1';
  return { command: "sh", args: ["-c", `${before}${FIND_WITH_NODE}; ${start}`, "majordomus", "mcp"] };
}

/** Whether `wire` wrote this command, as opposed to a person. */
export const isOwnCall = (command: string): boolean => command.includes(SIGNATURE);

/** The same, where nobody has put anything before it or after it. Only such a call may be replaced or removed. */
export const isPlainOwnCall = (command: string): boolean =>
  isOwnCall(command) && /^sh -c '[^']*' majordomus [a-z -]+(; exit 0)?$/.test(withoutForgiveness(command.trim()));

/** Whether a file has a call that `wire` wrote, and would now write otherwise. */
export const hasOlderCall = (text: string): boolean =>
  text
    .split(SIGNATURE)
    .slice(1)
    .some((call) => !call.includes(FOUND));
