import { gitHookCall, isPlainOwnCall } from "../calls.ts";
import type { GitGuard } from "./sites.ts";

export const SHEBANG = "#!/bin/sh\n";

const blockPattern = (hook: string) =>
  new RegExp(String.raw`^[# ]*>>> majordomus ${hook}:.*\r?\n[\s\S]*?^[# ]*<<< majordomus.*(?:\r?\n|$)`, "gm");

/** Git LFS installs its hook only where there is none, so the block that takes that place does its upload. */
const LFS_UPLOAD = [
  "if git config filter.lfs.clean >/dev/null && { git config lfs.storage ||",
  '  ls "$(git rev-parse --git-common-dir)/lfs/objects" | grep .; } >/dev/null 2>&1; then',
  `  printf '%s\\n' "$majordomus_refs" | git lfs pre-push "$@" || exit 1`,
  "fi",
];

export const callsLfs = (script: string): boolean => /^[^#\n]*\bgit[ -]lfs\b.*\bpre-push\b/m.test(script);

/** Git's lines for the branches that are being pushed. The environment has room for only so many. */
export const PUSHED = "MAJORDOMUS_PUSHED";

/** The guard skips a push that only deletes refs. What was read to learn that becomes standard input again. */
const aroundPush = (call: string, uploads: boolean) => [
  "majordomus_refs=$(cat)",
  `if printf '%s\\n' "$majordomus_refs" | grep -v '^(delete) ' >/dev/null; then`,
  `  export ${PUSHED}="$(printf '%s\\n' "$majordomus_refs" | grep ' refs/heads/' | sed -n 1,50p)"`,
  `  ${call}`,
  `  unset ${PUSHED}`,
  "fi",
  ...(uploads ? LFS_UPLOAD : []),
  'test -z "$majordomus_refs" || exec <<MAJORDOMUS_REFS',
  "$majordomus_refs",
  "MAJORDOMUS_REFS",
];

/** A script that hooks reach through links may serve several of them, so there the block first looks at its name. */
export function blockOf(
  { hook, args }: GitGuard,
  { isShared, uploads }: { isShared: boolean; uploads: boolean },
): string {
  const call = `${gitHookCall(args)} || exit 1`;
  const lines = hook === "pre-push" ? aroundPush(call, uploads) : [call];
  return [
    `# >>> majordomus ${hook}: written by \`majordomus wire\`, removed by \`majordomus unwire\``,
    ...(isShared ? [`case "\${0##*/}" in ${hook}*)`, ...lines, "esac"] : lines),
    "# <<< majordomus\n",
  ].join("\n");
}

export const withoutBlock = (script: string, hook: string): string => script.replace(blockPattern(hook), "");

/** Whether a person has written inside the block. A line that is only commented out is still the block's. */
export function hasForeignLines(script: string, guard: GitGuard): boolean {
  const linesOf = (text: string) => text.split("\n").map((line) => line.replace(/^[#\s]+/, "").trim());
  const known = new Set(linesOf(blockOf(guard, { isShared: true, uploads: true })));
  const present = linesOf(script.match(blockPattern(guard.hook))?.join("") ?? "");
  return present.some((line) => !known.has(line) && !isPlainOwnCall(line.replace(/ \|\| exit 1$/, "")));
}

/**
 * At the top, where no `exit`, `exec` or `cd` can come first; only the line by which husky 8 starts the script again
 * stays above. The block ends its lines with LF in any file, as a shell takes CR for part of a word.
 */
export function withBlock(script: string, block: string): string {
  const head = /^\uFEFF?(?:#!.*(?:\r?\n|$))?(?:\s*\. .*husky\.sh.*(?:\r?\n|$))?/.exec(script)?.[0] ?? "";
  return head + (/[^\n\uFEFF]$/.test(head) ? "\n" : "") + block + script.slice(head.length);
}

/** Git hands a script with no `#!` line to sh. */
export function isShellScript(script: string): boolean {
  const shebang = /^#!.*/.exec(script)?.[0];
  return shebang ? /[/\s](?:a|ba|da|k|mk|z)?sh(?:\.exe)?(?:\s|$)/.test(shebang) : !script.includes("\0");
}
