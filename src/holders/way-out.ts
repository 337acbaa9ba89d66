// The commands that put the head on top of another's work, to be pasted as they are. None loses a file: what gives way is
// committed first, and stays in the branch's history.

import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { parentOf } from "../core/paths.ts";
import { shellWord } from "../core/text.ts";
import type { Head, HeadFiles } from "./head.ts";
import type { Reader } from "./reader.ts";

export interface WayOut {
  /** The head's files that no commit has as they are. */
  unsaved: readonly string[];
  /** The head's files that make room for the holder's. */
  dropped: readonly string[];
  step:
    | { kind: "merge" | "rebase"; revision: string }
    /** The head's commits up to `squashed` are in the base already. */
    | { kind: "onto"; revision: string; squashed: string }
    /** Of files that no commit has. */
    | { kind: "copy"; root: string; paths: readonly string[] };
}

/** What `paths` need before a merge, where the head has written them. */
export function givingWay({ texts }: Head, { present, uncommitted }: HeadFiles, paths: readonly string[]) {
  const dropped = unique(paths).filter((path) => present.has(path) && !texts?.has(path));
  return { dropped, unsaved: dropped.filter((path) => uncommitted.has(path) || !present.get(path)) };
}

export function commandOf({ unsaved, dropped, step }: WayOut, { enter, inside }: Reader): string {
  const word = (path: string) => shellWord(inside(path));
  // To git, app/[id] also means app/i.
  const pathspecs = (paths: readonly string[]) =>
    paths.map((path) => (/[*?[\\]/.test(inside(path)) ? shellWord(`:(literal)${inside(path)}`) : word(path))).join(" ");
  const committing = (command: string, paths: readonly string[], subject: string) =>
    paths.length > 0 ? [`git ${command} ${pathspecs(paths)}`, `git commit -m '${subject}' ${pathspecs(paths)}`] : [];
  const steps = [...committing("add", unsaved, "Keep my version"), ...committing("rm", dropped, "Give way")];
  if (step.kind === "copy") {
    const folders = unique(step.paths.map(parentOf)).filter(Boolean);
    if (folders.length > 0) steps.push(`mkdir -p ${folders.map(word).join(" ")}`);
    for (const path of step.paths) steps.push(`cp ${shellWord(join(step.root, path))} ${word(path)}`);
  } else {
    const revision = shellWord(step.revision);
    const move =
      step.kind === "onto" ? `rebase --onto ${revision} ${step.squashed.slice(0, 12)}` : `${step.kind} ${revision}`;
    steps.push(`git ${move} --autostash`);
  }
  return enter + steps.join(" && ");
}
