import { unique } from "../core/collections.ts";
import { parentOf } from "../core/paths.ts";
import { type GitOptions, gitBytes, type Place } from "./run.ts";
import { pathspec } from "./trees.ts";

export interface FileChange {
  path: string;
  kind: "added" | "changed" | "deleted";
  /** The blob before the change; in a merge, the first parent's. */
  before: string | undefined;
  /** The blob after it. */
  blob: string | undefined;
  /** In a merge: its parents had different versions of the file. */
  isJoin?: boolean;
}

/** The flags that make git's answer the same whatever the user has configured, and that need no file's content. */
export const RAW = [
  "--raw",
  "-r",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-ext-diff",
  "--ignore-submodules=none",
  "-O/dev/null",
];

/** The same for `git log`, which takes its revisions on standard input. */
export const RAW_LOG = [
  ...["-c", "log.follow=false", "log", "--stdin", "--root", "--encoding=UTF-8", ...RAW],
  ...["--no-show-signature", "--no-color", "--no-notes", "--no-use-mailmap"],
];

export const MOST_PATHSPECS = 48;

/** At most `most` paths that cover all of `paths`: the deepest give way to their folders. */
export function coarsened(paths: readonly string[], most: number): string[] {
  let coarse = unique(paths);
  while (coarse.length > most) {
    const deepest = coarse.reduce((depth, path) => Math.max(depth, path.split("/").length), 0);
    coarse = unique(coarse.map((path) => (path.split("/").length === deepest ? parentOf(path) : path)));
  }
  return coarse;
}

/** Git tries every pathspec on every tree entry, so past a few dozen their parent folders are quicker. */
export const coarsePathspec = (paths: readonly string[]): string[] => pathspec(coarsened(paths, MOST_PATHSPECS));

export interface RawReader {
  /** Text between changes: a commit's line, or a pair of trees. */
  onHeader(header: string): void;
  onChange(change: FileChange): void;
}

const [NUL, NEWLINE, COLON] = [0, 10, 58];

/** Reads `--raw -z` output in chunks cut anywhere, keeping none of it. A header ends at a NUL or a newline. */
export function rawParser({ onHeader, onChange }: RawReader): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
    let start = 0;
    while (start < bytes.length) {
      if (bytes[start] === COLON) {
        const pathStart = bytes.indexOf(NUL, start) + 1;
        const end = pathStart === 0 ? -1 : bytes.indexOf(NUL, pathStart);
        if (end === -1) break;
        onChange(changeOf(bytes.toString("latin1", start, pathStart - 1), bytes.toString("utf8", pathStart, end)));
        start = end + 1;
        continue;
      }
      let end = start;
      while (end < bytes.length && bytes[end] !== NUL && bytes[end] !== NEWLINE) end++;
      if (end === bytes.length) break;
      if (end > start) onHeader(bytes.toString("utf8", start, end));
      start = end + 1;
    }
    pending = bytes.subarray(start);
  };
}

/** ":mode mode id id M", with one more colon, mode, id and letter for each further parent. */
export function changeOf(line: string, path: string): FileChange {
  const fields = line.split(" ");
  const present = (id = "") => (/^0+$/.test(id) ? undefined : id);
  const blob = present(fields.at(-2));
  const kind = !blob ? "deleted" : /^A+$/.test(fields.at(-1) ?? "") ? "added" : "changed";
  const firstId = (fields.length - 1) / 2;
  const change: FileChange = { path, kind, before: present(fields[firstId]), blob };
  if (line.startsWith("::")) change.isJoin = unique(fields.slice(firstId, -2)).length > 1;
  return change;
}

export async function streamRaw(place: Place, args: readonly string[], reader: RawReader, options?: GitOptions) {
  await gitBytes(place, args, { ...options, onOutput: rawParser(reader) });
}
