// The commands that put the head on top of another's work, to be pasted as they are. None loses a file: what gives way stays
// in the branch's history, or on disk.

import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { migrationFolderOf, possibleMigrationFolderOf } from "../core/migration-name.ts";
import { parseNumberedName } from "../core/numbered-name.ts";
import { childOf, isWithin, nameOf, parentOf } from "../core/paths.ts";
import { shellWord } from "../core/text.ts";
import type { Head, HeadFiles } from "./head.ts";
import type { Reader } from "./reader.ts";
import type { View } from "./view.ts";

export interface WayOut {
  /** The head's files that no commit has as they are. */
  unsaved: readonly string[];
  /** The head's files that make room for the holder's. */
  dropped: readonly string[];
  /** Numbered files that no commit has, and that the commit hook would refuse. They are kept under another ending. */
  setAside: readonly string[];
  /** Generated files that go back to what a commit has. */
  restored?: { revision: string; paths: readonly string[] } | undefined;
  /** Where each of `dropped` goes back to, if the head had only moved it there. */
  movedBack?: ReadonlyMap<string, string>;
  /** A branch to start first: work that is not merged has no place on the base's own. */
  startsBranch?: string | undefined;
  step:
    | { kind: "merge" | "rebase"; revision: string }
    /** The head's commits up to `squashed` are in the base already. */
    | { kind: "onto"; revision: string; squashed: string }
    /** Of a branch that is too far ahead of the base to be merged. */
    | { kind: "take"; revision: string; paths: readonly string[] }
    /** Of files that no commit has. */
    | { kind: "copy"; root: string; paths: readonly string[] };
}

export type GivingWay = Omit<WayOut, "step">;

export const NOTHING_GIVES_WAY: GivingWay = { unsaved: [], dropped: [], setAside: [] };

/** What `paths` need before the holder's can take their place, where the head has written them. */
export function givingWay({ texts }: Head, { present, uncommitted }: HeadFiles, paths: readonly string[]): GivingWay {
  const written = unique(paths).filter((path) => present.has(path) && !texts?.has(path));
  const isSetAside = (path: string) =>
    uncommitted.has(path) && (path.split("/").some(parseNumberedName) || possibleMigrationFolderOf(path) !== undefined);
  const dropped = written.filter((path) => !isSetAside(path));
  const unsaved = dropped.filter((path) => uncommitted.has(path) || !present.get(path));
  return { unsaved, dropped, setAside: written.filter(isSetAside) };
}

/** A rebase drops what was written in a merge commit, and would make copies of what the head has from a trunk. */
export async function canRebase({ clone, head }: View): Promise<boolean> {
  const [graph, forks] = await Promise.all([clone.graph(head.commits), head.forks()]);
  const hasTrunkCommits = (await graph.forksOf(...head.commits)).some((fork) => !forks.includes(fork));
  return !graph.hasMerges(head.commits) && !hasTrunkCommits;
}

export const givesWay = ({ dropped, setAside }: GivingWay): number => dropped.length + setAside.length;

/** A migration leaves its folder, and takes a folder of its own along: some frameworks read every file there. */
function placesAside({ setAside, dropped }: GivingWay, isTaken: Reader["isTaken"]): Map<string, string> {
  const free = (path: string): string => (isTaken(`${path}.orig`) ? free(`${path}.orig`) : `${path}.orig`);
  return new Map(
    setAside.map((path) => {
      const [dir, folder] = [migrationFolderOf(path), parentOf(path)];
      if (dir === undefined) return [path, free(path)];
      const isWhole =
        parentOf(folder) === dir && /^\d+[-_]/.test(nameOf(folder)) && !dropped.some((each) => isWithin(each, folder));
      const moved = isWhole ? folder : path;
      return [moved, free(childOf(parentOf(dir), nameOf(moved)))];
    }),
  );
}

/** What to paste; or, while git has stopped midway, what has to come first. */
export function commandOf(way: WayOut, { enter, inside, isTaken, stopped }: Reader): string {
  if (stopped) return `first ${enter}git ${stopped} --continue, or --abort; then ask again`;
  const { unsaved, dropped, setAside, restored, movedBack = new Map<string, string>(), startsBranch, step } = way;
  const word = (path: string) => shellWord(inside(path));
  // To git, app/[id] also means app/i.
  const pathspecs = (paths: readonly string[]) =>
    paths.map((path) => (/[*?[\\]/.test(inside(path)) ? shellWord(`:(literal)${inside(path)}`) : word(path))).join(" ");
  const committing = (command: string, paths: readonly string[], subject: string, along: readonly string[] = []) =>
    paths.length > 0
      ? [`git ${command} ${pathspecs(paths)}`, `git commit -m '${subject}' ${pathspecs([...paths, ...along])}`]
      : [];
  const steps = [
    ...(startsBranch ? [`git switch -c ${shellWord(startsBranch)}`] : []),
    ...(setAside.length > 0 ? [`git reset -q -- ${pathspecs(setAside)}`] : []),
    ...[...placesAside(way, isTaken)].map(([path, aside]) => `mv -n ${word(path)} ${word(aside)}`),
    ...committing("add", unsaved, "Keep my version"),
    ...(restored ? [`git checkout -q ${restored.revision.slice(0, 12)} -- ${pathspecs(restored.paths)}`] : []),
    ...committing(
      "rm",
      dropped.filter((path) => !movedBack.has(path)),
      "Give way",
      restored?.paths,
    ),
    ...[...movedBack].flatMap(([path, former]) => [
      ...(parentOf(former) ? [`mkdir -p ${word(parentOf(former))}`] : []),
      `git mv ${word(path)} ${word(former)}`,
      `git commit -m 'Move back' ${pathspecs([path, former])}`,
    ]),
  ];
  if (step.kind === "copy") {
    const folders = unique(step.paths.map(parentOf)).filter(Boolean);
    if (folders.length > 0) steps.push(`mkdir -p ${folders.map(word).join(" ")}`);
    for (const path of step.paths) steps.push(`cp -n ${shellWord(join(step.root, path))} ${word(path)}`);
  } else if (step.kind === "take") {
    steps.push(`git checkout ${shellWord(step.revision)} -- ${pathspecs(step.paths)}`);
  } else {
    const revision = shellWord(step.revision);
    const move =
      step.kind === "onto" ? `rebase --onto ${revision} ${step.squashed.slice(0, 12)}` : `${step.kind} ${revision}`;
    steps.push(`git ${move} --autostash`);
  }
  return enter + steps.join(" && ");
}
