// What an agent is told of a write: its words, when it hears them, and what it has heard before.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Finding, foldFindings, isFailure, isWarning, lineOf } from "../core/report.ts";
import { DAY } from "../core/time.ts";
import { locateCheckout, ownPath } from "../git/whereabouts.ts";
import { UNCHECKED } from "../guards/write/mode.ts";
import { nameFor } from "../system/digest.ts";
import { entriesOf, entryAt, readText, realPath } from "../system/read.ts";
import { createFile, isAllowed, replaceFile } from "../system/write.ts";
import type { HookEvent } from "./event.ts";

/** Claude Code cuts what a hook hands it at 10,000 characters. */
const MOST_CHARACTERS = 9000;

export const blockText = (findings: readonly Finding[]): string =>
  textOf("majordomus stopped this write:", findings.filter(isFailure));

export function noteText(findings: readonly Finding[]): string | undefined {
  const warnings = findings.filter(isWarning);
  return warnings.length > 0 ? textOf("majordomus let this write through, and notes:", warnings) : undefined;
}

/** `heading`, and a line for each finding that fits. */
export function textOf(heading: string, findings: readonly Finding[]): string {
  const lines = foldFindings(findings, "of the same kind").map(lineOf);
  let room = MOST_CHARACTERS - heading.length;
  const shown = lines.filter((line, index) => {
    room -= line.length + 1;
    return index === 0 || room >= 0;
  });
  const rest = lines.length - shown.length;
  return [heading, ...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
}

// Some clients hear a note only after the write, when a new file no longer looks new. So the note from before the
// write waits in the checkout's git directory.

function folderFor({ writes }: HookEvent, name = "notes"): string | undefined {
  for (const { path } of writes) {
    const checkout = locateCheckout(realPath(path));
    if (checkout) return ownPath(checkout.gitDir, name);
  }
  return undefined;
}

const fileIn = (folder: string, { agent, writes }: HookEvent): string =>
  join(folder, `${nameFor(agent, ...writes.map(({ path }) => path))}.txt`);

/** Replaces what an earlier try at this write left, since the user may have declined that one. */
export function holdNote(event: HookEvent, note: string | undefined): void {
  takeNote(event);
  const folder = note && folderFor(event);
  if (folder) replaceFile(fileIn(folder, event), note);
}

/** The note held for this write, once. */
export function takeNote(event: HookEvent): string | undefined {
  const folder = folderFor(event);
  if (!folder || entriesOf(folder).length === 0) return undefined;
  const own = fileIn(folder, event);
  const note = readText(own);
  rmSync(own, { force: true });
  forgetOldFiles(folder);
  return note;
}

/** What nobody came for within a day. */
function forgetOldFiles(folder: string): void {
  for (const file of entriesOf(folder).map(({ name }) => join(folder, name))) {
    if ((entryAt(file)?.mtimeMs ?? 0) < Date.now() - DAY) rmSync(file, { force: true });
  }
}

/** Leaves out each gap that this agent has been told of: a repeat at every new file would teach it to skip notes. */
export function withoutRepeats(event: HookEvent, findings: readonly Finding[]): Finding[] {
  return findings.filter(({ category, subject }) => {
    const folder = category === UNCHECKED && folderFor(event, "said");
    let isNews = true;
    if (folder) {
      isAllowed(() => {
        forgetOldFiles(folder);
        isNews = createFile(join(folder, nameFor(event.agent, subject)), "");
      });
    }
    return isNews;
  });
}
