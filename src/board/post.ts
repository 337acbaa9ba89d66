import { LIMITS, shownSize } from "../core/limits.ts";
import { misuse } from "../core/problem.ts";
import { type Finding, warn } from "../core/report.ts";
import { markCheckout } from "../git/whereabouts.ts";
import type { Project } from "../project/project.ts";
import { nameFor } from "../system/digest.ts";
import { serialized } from "../system/records.ts";
import { isAllowed, removeFile, replaceFile } from "../system/write.ts";
import { isForgotten, readLocalPeers } from "./entries.ts";
import { boardPath } from "./folders.ts";
import type { Entry } from "./formats.ts";

/** A checkout has one task, whichever agent started it; every other entry is one agent's, under one name. */
export const slotOf = ({ checkout, agent, name, task }: Entry): string =>
  task ? nameFor(checkout) : nameFor(checkout, agent, name ?? "");

/** A published entry gains a few keys, and must still be within the limit for those who fetch it. */
const ROOM_TO_PUBLISH = 1024;

/** Each entry is a file of its own, so writers never meet. */
export function postEntry(project: Project, entry: Entry): void {
  const id = markCheckout(project.repo);
  const text = serialized({ ...entry, checkout_id: id });
  if (Buffer.byteLength(text) > LIMITS.boardRecord - ROOM_TO_PUBLISH) {
    throw misuse(
      "scope",
      `makes the entry larger than the limit of ${shownSize(LIMITS.boardRecord)}`,
      "name folders or globs",
    );
  }
  const file = boardPath(project.repo, "entries", `${nameFor(slotOf(entry), id ?? "")}.json`);
  replaceFile(file, text);
  // An entry that was posted before its checkout moved has another file.
  removeEntries(project, (other, its) => its !== file && slotOf(other) === slotOf(entry));
}

/** Removes and returns the entries that `matches`. Forgotten ones go with them. */
export function removeEntries(project: Project, matches: (entry: Entry, file: string) => boolean): Entry[] {
  return readLocalPeers(project).peers.flatMap(({ entry, file, lapsesAt }) => {
    const isMatch = file !== undefined && matches(entry, file);
    if (file && (isMatch || isForgotten(lapsesAt))) removeFile(file);
    return isMatch ? [entry] : [];
  });
}

/** What to say when a sandbox keeps a command from writing to the board. */
export const readOnlyWarning = (undone: string, tool: string): Finding =>
  warn("board", "git directory", `is read-only here, so nothing was ${undone}`, `call the MCP tool ${tool}, which can`);

/** The warning for a board that a sandbox keeps read-only; undefined when the write went through. */
export const writingBoard = (write: () => void, undone: string, tool: string): Finding | undefined =>
  isAllowed(write) ? undefined : readOnlyWarning(undone, tool);
