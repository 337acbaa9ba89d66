import { entryOf } from "../core/collections.ts";
import { escapeRegExp } from "../core/text.ts";
import { fieldsOf, gitFailure, linesOf, type Place, tryGit, UNCONNECTED } from "./run.ts";

const PLAIN = ["-z", "-i", "-E", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"];

/** Git goes on past a file that it may not open, and names it. */
async function grep(place: Place, args: readonly string[]): Promise<{ output: string; unopened: string[] }> {
  const { code, stdout, stderr } = await tryGit(place, [...UNCONNECTED, "grep", ...PLAIN, ...args]);
  if ((code !== 0 && code !== 1) || /^error: .*unable to read/m.test(stderr)) throw gitFailure(["grep"], stderr);
  const unopened = [...stderr.matchAll(/^error: (?:failed to stat )?'(.+)': /gm)].map(([, path = ""]) => path);
  return { output: stdout.toString(), unopened };
}

/** The text files of the checkout, tracked or not, that match an extended regular expression in any letter case. */
export async function filesMatching(place: Place, pattern: string): Promise<{ paths: string[]; unopened: string[] }> {
  const { output, unopened } = await grep(place, ["-I", "-l", "--untracked", "-e", pattern]);
  return { paths: fieldsOf(output), unopened };
}

/** The files of any kind that hold an ASCII `text`, in UTF-16 too: on disk, or in the index. */
export async function filesHolding(place: Place, text: string, where: "--untracked" | "--cached"): Promise<string[]> {
  const pattern = [...text].map(escapeRegExp).join("[^ -~]?");
  return fieldsOf((await grep(place, ["-a", "-l", where, "-e", pattern])).output);
}

/** The matching lines of each file of a commit, without their line ends. */
export async function linesMatching(place: Place, pattern: string, commit: string): Promise<Map<string, string[]>> {
  const lines = new Map<string, string[]>();
  const { output } = await grep(place, ["-I", "-e", pattern, commit, "--"]);
  for (const [, name = "", line = ""] of output.matchAll(/([^\0]*)\0([^\n]*)\n/gy)) {
    entryOf(lines, name.slice(commit.length + 1), () => []).push(line.replace(/\r$/, ""));
  }
  return lines;
}

/** Those of `words` that a text file of the commit has, whole and in that letter case. */
export async function wordsAmong(place: Place, words: readonly string[], commit: string): Promise<Set<string>> {
  const flags = ["--no-ignore-case", "-F", "-I", "-w", "-o", "-h"];
  const { output } = await grep(place, [...flags, ...words.flatMap((word) => ["-e", word]), commit, "--"]);
  return new Set(linesOf(output));
}
