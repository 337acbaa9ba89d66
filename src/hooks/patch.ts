import type { Write } from "../guards/write/target.ts";

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

/** The files that an `apply_patch` text touches. A move deletes one path and writes another. */
export function writesInPatch(patch: string): Write[] {
  const writes: Write[] = [];
  let updated: Write | undefined;
  for (const line of patch.split("\n")) {
    // A header may be indented, except within an update: there an indented line is the file's own text.
    const [, action, path] = HEADER.exec(updated ? line.trimEnd() : line.trim()) ?? [];
    if (!path) continue;
    const write = { path, isDeletion: action === "Delete File" };
    writes.push(write);
    if (action !== "Move to") updated = action === "Update File" ? write : undefined;
    else if (updated) updated.isDeletion = true;
  }
  return writes;
}
