import { broken, misuse } from "./problem.ts";

const KiB = 1024;
const MiB = 1024 * KiB;

/** Sizes in bytes. docs/commands.md states each of them. */
export const LIMITS = {
  /** A policy, a gates file or a task record. */
  settings: 256 * KiB,
  /** Any other file that is read whole. */
  file: 8 * MiB,
  /** An intent, a title, a reason, a question: whatever is typed on a command line. */
  note: 4 * KiB,
  handover: 256 * KiB,
  /** One board entry, reservation or acceptance. */
  boardRecord: 64 * KiB,
  /** A file whose text `similar` reads. */
  compared: 512 * KiB,
  hookPayload: 32 * MiB,
} as const;

export const shownSize = (bytes: number): string => (bytes >= MiB ? `${bytes / MiB} MiB` : `${bytes / KiB} KiB`);

export function requireFileWithin(limit: number, path: string, size: number): void {
  if (size > limit) throw broken("limit", path, `is larger than the limit of ${shownSize(limit)}`, "make it smaller");
}

/** A text that the user typed, trimmed; refused when it is empty or too long. */
export function requireNote(what: string, text: string, limit: number = LIMITS.note): string {
  if (Buffer.byteLength(text) > limit) {
    throw misuse(what, `is longer than the limit of ${shownSize(limit)}`, "shorten it, and keep the detail in a file");
  }
  if (text.trim() === "") throw misuse(what, "is empty", "say it in a few words");
  return text.trim();
}
