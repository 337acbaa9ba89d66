import { rmSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../core/time.ts";
import { locateCheckout, ownPath } from "../git/whereabouts.ts";
import { nameFor } from "../system/digest.ts";
import { entriesOf, entryAt, readText, realPath } from "../system/read.ts";
import type { HookEvent } from "./event.ts";

// Some clients hear a note only after the write, when a new file no longer looks new. So the note from before the
// write waits in the checkout's git directory.

function folderFor({ writes }: HookEvent): string | undefined {
  for (const { path } of writes) {
    const checkout = locateCheckout(realPath(path));
    if (checkout) return ownPath(checkout.gitDir, "notes");
  }
  return undefined;
}

const fileIn = (folder: string, { agent, writes }: HookEvent): string =>
  join(folder, `${nameFor(agent, ...writes.map(({ path }) => path))}.txt`);

/** Replaces what an earlier try at this write left, since the user may have declined that one. */
export async function holdNote(event: HookEvent, note: string | undefined): Promise<void> {
  takeNote(event);
  const folder = note && folderFor(event);
  if (folder) (await import("../system/write.ts")).replaceFile(fileIn(folder, event), note);
}

/** The note held for this write, once. Notes that nobody came for within a day go with it. */
export function takeNote(event: HookEvent): string | undefined {
  const folder = folderFor(event);
  const held = folder ? entriesOf(folder).map(({ name }) => join(folder, name)) : [];
  if (!folder || held.length === 0) return undefined;
  const own = fileIn(folder, event);
  const note = readText(own);
  const isForgotten = (file: string) => (entryAt(file)?.mtimeMs ?? 0) < Date.now() - DAY;
  for (const file of [own, ...held.filter(isForgotten)]) rmSync(file, { force: true });
  return note;
}
