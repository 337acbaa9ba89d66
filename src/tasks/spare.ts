// `git clean -x` and `git sparse-checkout` delete ignored files, so each file of a checkout's state has a second name
// in its git directory. A note in the state says that it is whole. While that is missing, the spare fills the gaps.
import { accessSync, constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { gitDirOf, isCopy, markCheckout, ownPath } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import { appendLine, linesIn } from "../system/lines.ts";
import { entriesOf, entryAt, exists, ifPresent } from "../system/read.ts";
import { createFile, isAllowed, mirrorFile, removeFile } from "../system/write.ts";

export const TASK = "current.yaml";
export const LEDGER = "ledger.jsonl";

const NOTE = "spare.txt";
const NOTE_TEXT =
  "majordomus keeps a spare of this folder in the git directory, and brings it back when this file is gone.\n";

interface Rooted {
  root: string;
}

/** Where a file of the state is written. */
export const statePath = ({ root }: Rooted, ...names: string[]): string => join(root, LAYER.state, ...names);

function spareOf({ root }: Rooted): string | undefined {
  const gitDir = gitDirOf(root);
  return gitDir && !isCopy({ root, gitDir }) ? ownPath(gitDir, "spare") : undefined;
}

/** `outdated` is an earlier state of this checkout that has been put back, as `git stash pop` does after `--all`. */
function conditionOf(checkout: Rooted, spare = spareOf(checkout)): "whole" | "incomplete" | "outdated" {
  const note = entryAt(statePath(checkout, NOTE));
  if (!note) return "incomplete";
  const [path, kept] = [statePath(checkout, LEDGER), join(spare ?? "", LEDGER)];
  const [ledger, keptLedger] = [entryAt(path), spare ? entryAt(kept) : undefined];
  if (keptLedger && !ledger) return "incomplete";
  // A ledger that is shorter under the note that was always there has been cut by its owner.
  if (!ledger || !keptLedger || ledger.size >= keptLedger.size || note.mtimeMs < keptLedger.mtimeMs) return "whole";
  const isItsPast = ifPresent(() => readFileSync(kept).subarray(0, ledger.size).equals(readFileSync(path)));
  return isItsPast ? "outdated" : "whole";
}

/** Where a file or folder of the state is read. A command that only reads leaves the bringing back to the next write. */
export function storedPath(checkout: Rooted, ...names: string[]): string {
  const [path, spare] = [statePath(checkout, ...names), spareOf(checkout)];
  const condition = conditionOf(checkout, spare);
  if (condition === "whole") return path;
  const kept = spare ? join(spare, ...names) : path;
  return condition === "outdated" || (exists(kept) && !exists(path)) ? kept : path;
}

/** The folder ignores itself, so it stays out of git on a branch whose .gitignore lacks the line. */
export function hideLocalState({ root }: Rooted): void {
  const ignore = join(root, LAYER.local, ".gitignore");
  if (!exists(ignore)) createFile(ignore, "*\n");
}

/** Readies the state for a write: out of git's sight, and with all that the spare has. */
export function restoreState(checkout: Rooted): void {
  hideLocalState(checkout);
  const condition = conditionOf(checkout);
  if (condition === "whole") return;
  const spare = spareOf(checkout);
  if (spare && condition === "outdated")
    bringUpToDate(statePath(checkout), spare, () => conditionOf(checkout) === "outdated");
  else if (spare) fillGaps(statePath(checkout), spare);
  createFile(statePath(checkout, NOTE), NOTE_TEXT);
}

function fillGaps(state: string, spare: string): void {
  for (const name of filesBelow(spare)) {
    const [kept, path] = [join(spare, name), join(state, name)];
    if (!exists(path)) ifPresent(() => mirrorFile(kept, path, { replace: false }));
    else if (name === LEDGER && !isSameFile(kept, path)) joinLedgers(kept, path);
  }
}

/** Makes `folder` the same as `source`, for as long as that is right. The ledger, which says so, comes last. */
function bringUpToDate(folder: string, source: string, isStillRight: () => boolean): void {
  const names = unique([...filesBelow(source), ...filesBelow(folder)]).filter((name) => name !== LEDGER);
  for (const name of [...names, LEDGER]) {
    const [from, to] = [join(source, name), join(folder, name)];
    // Looked at again after each step, so that no pause leaves an older version in place of a newer.
    for (let tries = 0; tries < 3 && !isSameFile(from, to) && isStillRight(); tries++) {
      if (exists(from)) ifPresent(() => mirrorFile(from, to, { replace: true }));
      else removeFile(to);
    }
  }
}

/** A write that was under way when the state was deleted has begun a new ledger. */
function joinLedgers(kept: string, path: string): void {
  const lines = new Set(linesIn(path, LIMITS.settings));
  for (const line of linesIn(kept, LIMITS.settings)) if (!lines.has(line)) appendLine(path, line);
}

/** Brings the spare up to date. A sandbox may forbid that, and the agent's hooks, which run outside it, catch up. */
export function keepSpare(checkout: Rooted): void {
  const [gitDir, spare] = [gitDirOf(checkout.root), spareOf(checkout)];
  if (!gitDir || !spare) return;
  isAllowed(() => {
    accessSync(gitDir, constants.W_OK);
    markCheckout({ root: checkout.root, gitDir });
    bringUpToDate(spare, statePath(checkout), () => conditionOf(checkout) === "whole");
  });
}

/** Whether the state has changed behind the spare's back: in a sandbox, by hand, or under an earlier release. */
export function lacksSpare(checkout: Rooted): boolean {
  const spare = spareOf(checkout);
  if (!spare || !exists(statePath(checkout))) return false;
  const isLedgerKept = entryAt(statePath(checkout, LEDGER))?.size === entryAt(join(spare, LEDGER))?.size;
  return !isLedgerKept || !isSameFile(statePath(checkout, TASK), join(spare, TASK));
}

/** For the hook on every edit: a few looks, and work only where there is any. */
export function catchUpSpare(checkout: Rooted): void {
  isAllowed(() => {
    if (!lacksSpare(checkout)) return;
    restoreState(checkout);
    keepSpare(checkout);
  });
}

/** Without the note, locks and drafts. */
const filesBelow = (folder: string): string[] =>
  entriesOf(folder).flatMap((entry) => {
    const { name } = entry;
    if (name === NOTE || /\.lock(\.|$)|\.tmp$/.test(name)) return [];
    if (!entry.isDirectory()) return entry.isFile() ? name : [];
    return filesBelow(join(folder, name)).map((below) => join(name, below));
  });

/** Also true of two that are both absent. */
function isSameFile(path: string, other: string): boolean {
  const [one, two] = [entryAt(path), entryAt(other)];
  if (!one || !two) return one === two;
  if (one.dev === two.dev && one.ino === two.ino) return true;
  return one.size === two.size && (ifPresent(() => readFileSync(path).equals(readFileSync(other))) ?? false);
}
