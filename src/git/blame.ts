import { type Place, tryGit, UNCONNECTED } from "./run.ts";

/** The commit that wrote a line. */
export interface Blamed {
  id: string;
  authoredAt: number;
  committedAt: number;
  /** Its first parent, where that had the file, and the file's path on either side. */
  parent?: { id: string; path: string };
  path: string;
}

const PLAIN = ["--line-porcelain", "-w", "--root", "--no-textconv", "--no-ignore-revs-file"];

/**
 * For each of the `lines` of a file on disk, counted from 0, the commit that wrote it; with `firstParent`, the one that
 * brought it into this branch. A line that is not committed is left out. Undefined where git cannot tell.
 */
export async function blame(
  place: Place,
  path: string,
  lines: readonly number[],
  { firstParent = false } = {},
): Promise<Map<number, Blamed> | undefined> {
  const range = `-L${(lines[0] ?? 0) + 1},${(lines.at(-1) ?? 0) + 1}`;
  const flags = [...PLAIN, range, ...(firstParent ? ["--first-parent"] : [])];
  const { code, stdout } = await tryGit(place, [
    ...UNCONNECTED,
    "-c",
    "core.quotePath=false",
    "blame",
    ...flags,
    "--",
    path,
  ]);
  if (code !== 0) return undefined;
  const blamed = new Map<number, Blamed>();
  for (const [, id = "", line, header = ""] of stdout
    .toString()
    .matchAll(/([0-9a-f]+) \d+ (\d+)[^\n]*\n((?:[^\t][^\n]*\n)*)\t[^\n]*\n/gy)) {
    const field = (name: string) => new RegExp(`^${name} (.*)$`, "m").exec(header)?.[1] ?? "";
    const [, parent, former = ""] = /^(\w+) (.*)/.exec(field("previous")) ?? [];
    const [authoredAt, committedAt] = [Number(field("author-time")) * 1000, Number(field("committer-time")) * 1000];
    if (!/^0+$/.test(id))
      blamed.set(Number(line) - 1, {
        id,
        authoredAt,
        committedAt,
        path: field("filename"),
        ...(parent && { parent: { id: parent, path: former } }),
      });
  }
  return blamed;
}
