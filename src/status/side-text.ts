import { join } from "node:path";
import { shownSize } from "../core/limits.ts";
import { readBlob } from "../git/blob.ts";
import type { Repository } from "../git/repository.ts";
import { decode, entryAt, readBytes, realPath } from "../system/read.ts";
import type { FileSide, SideText } from "./picture.ts";

const LARGEST = 512 * 1024;

/** What one side has in a contested file, or why that is not shown. */
export async function readSide(repo: Repository, { checkout, path, object }: FileSide): Promise<SideText> {
  const content = checkout ? onDisk(join(checkout, path)) : object ? await readBlob(repo, object, LARGEST) : undefined;
  if (content === undefined) return { note: "No such file on this side." };
  if (content === "too large") return { note: `Larger than ${shownSize(LARGEST)}, so not shown.` };
  if (content === "not fetched") return { note: "Its content is not in this clone." };
  if (content === "link") return { note: "A symbolic link, which is not followed." };
  return content.includes(0) ? { note: `A binary file of ${content.length} bytes.` } : { text: decode(content) };
}

function onDisk(file: string): Buffer | "too large" | "link" | undefined {
  const entry = entryAt(file);
  // A checkout's root is a real path, so any difference is a link on the way.
  if (entry?.isSymbolicLink() || realPath(file) !== file) return "link";
  if (!entry?.isFile()) return undefined;
  return entry.size > LARGEST ? "too large" : readBytes(file, LARGEST);
}
