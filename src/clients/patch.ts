// The text of `apply_patch`, which GPT models write in every client.

import type { Replacement, ToolWrite } from "./dialect.ts";

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

/** The files that a patch touches. A move deletes one path and writes another. */
export function writesInPatch(patch: string): ToolWrite[] {
  const writes: ToolWrite[] = [];
  const bodies = new Map<ToolWrite, string[]>();
  let updated: ToolWrite | undefined;
  let added: Replacement | undefined;
  for (const line of patch.split("\n")) {
    // A header may be indented, except within an update: there an indented line is the file's own text.
    const [, action, path] = HEADER.exec(updated ? line.trimEnd() : line.trim()) ?? [];
    if (!path) {
      if (updated) bodies.get(updated)?.push(line);
      else if (added && line.startsWith("+")) added.text += `${line.slice(1)}\n`;
      continue;
    }
    added = action === "Add File" ? { old: undefined, text: "" } : undefined;
    const write = { path, isDeletion: action === "Delete File", ...(added && { replacements: [added] }) };
    writes.push(write);
    if (action === "Update File") bodies.set(write, []);
    if (action !== "Move to") updated = action === "Update File" ? write : undefined;
    else if (updated) updated.isDeletion = true;
  }
  for (const [write, lines] of bodies)
    write.replacements = `\n${lines.join("\n")}`.split(/\n@@.*/).flatMap(replacementIn);
  return writes;
}

function replacementIn(chunk: string): Replacement[] {
  const side = (sign: string) =>
    chunk
      .split("\n")
      .slice(1)
      .flatMap((line) => (line === "" || line[0] === " " || line[0] === sign ? line.slice(1) : []))
      .join("\n")
      .trimEnd();
  const old = side("-");
  return old ? [{ old, text: side("+") }] : [];
}
