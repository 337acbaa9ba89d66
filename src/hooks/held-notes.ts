import { rmSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../core/time.ts";
import { locateCheckout, ownPath } from "../git/whereabouts.ts";
import { nameFor } from "../system/digest.ts";
import { entriesOf, entryAt, readText, realPath } from "../system/read.ts";
import { replaceFile } from "../system/write.ts";
import type { HookEvent } from "./event.ts";

// Some clients hear a note only after the write, when a new file no longer looks new. So the note from before the
// write waits in the checkout's git directory.

export function folderFor({ writes }: HookEvent, name = "notes"): string | undefined {
  for (const { path } of writes) {
    const checkout = locateCheckout(realPath(path));
    if (checkout) return ownPath(checkout.gitDir, name);
  }
  return undefined;
}

const fileIn = (folder: string, { agent, writes }: HookEvent): string =>
  join(folder, `${nameFor(agent, ...writes.map(({ path }) => path))}.txt`);

/** Replaces what an earlier try at this write left, since the user may have declined that one. */
export async function holdNote(event: HookEvent, note: string | undefined): Promise<void> {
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
export function forgetOldFiles(folder: string): void {
  for (const file of entriesOf(folder).map(({ name }) => join(folder, name))) {
    if ((entryAt(file)?.mtimeMs ?? 0) < Date.now() - DAY) rmSync(file, { force: true });
  }
}
