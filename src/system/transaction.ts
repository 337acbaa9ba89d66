import { isUtf8 } from "node:buffer";
import { chmodSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import * as z from "zod/mini";
import { broken, refused } from "../core/problem.ts";
import { digest } from "./digest.ts";
import { entryAt, exists, readBytes, readText } from "./read.ts";
import { type Parsed, parseRecord } from "./records.ts";
import { isAllowed, makeFolder, pruneEmptyFolders, removeFile, replaceFile } from "./write.ts";

/** A person's file as text that can be written back byte for byte; undefined for a link, and when it is not UTF-8. */
export function readEditable(path: string): string | undefined {
  const bytes = entryAt(path)?.isFile() ? readBytes(path) : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** A file's new place, its new text, or both. */
export interface FileUpdate {
  path: string;
  movedTo?: string | undefined;
  text?: string | undefined;
}

type Rename = [from: string, to: string];

const journalSchema = () =>
  z.object({
    version: z.literal(1),
    /** Whether every draft is whole. Until then nothing has changed. */
    isReady: z.boolean(),
    /** Each file that gets a new text, with the digest of its old one. */
    edits: z.array(z.object({ path: z.string(), digest: z.string() })),
    moves: z.array(z.tuple([z.string(), z.string()])),
  });
type Journal = Parsed<typeof journalSchema>;

const pendingOf = (path: string): string => `${path}.majordomus-draft`;
const digestOf = (bytes: Buffer | undefined): string => (bytes ? digest("sha256", bytes) : "");

/**
 * Changes several files, all or none. Every new text is written beside its file first, so a full disk changes nothing.
 * What remains is renames: a failure undoes them, and after a kill `finishInterrupted` completes them from `journal`.
 */
export function updateFiles(journal: string, updates: readonly FileUpdate[]): void {
  const rewrites = updates.flatMap(({ path, text }) =>
    text === undefined ? [] : [{ path, text, old: readFileSync(path) }],
  );
  const edits = rewrites.map(({ path, old }) => ({ path, digest: digestOf(old) }));
  const moves = updates.flatMap(({ path, movedTo }): Rename[] => (movedTo ? [[path, movedTo]] : []));
  const isJournalled = record(journal, { version: 1, isReady: false, edits, moves });
  const undo: (() => void)[] = [];
  try {
    for (const { path, text } of rewrites) writeDraft(path, text);
    if (isJournalled) record(journal, { version: 1, isReady: true, edits, moves });
    for (const { path, old } of rewrites) {
      renameSync(pendingOf(path), path);
      undo.push(() => replaceFile(path, old));
    }
    for (const [from, to] of moves) {
      move(from, to);
      undo.push(() => move(to, from));
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    for (const { path } of edits) removeFile(pendingOf(path));
    throw error;
  } finally {
    if (isJournalled) removeFile(journal);
  }
}

/** Completes an `updateFiles` that was killed after it began to change files, and says whether there was one. */
export function finishInterrupted(journal: string): boolean {
  const text = readText(journal);
  if (text === undefined) return false;
  const { isReady, edits, moves } = parseJournal(journal, text);
  const pending = edits.filter(({ path }) => exists(pendingOf(path)));
  if (isReady) {
    const changed = pending.find((edit) => digestOf(readBytes(edit.path)) !== edit.digest)?.path;
    if (changed) {
      const remedy = `take what you need from ${pendingOf(changed)}, delete that file, and run this again`;
      throw refused("interrupted", changed, "has changed since an interrupted run drafted its new text", remedy);
    }
    for (const { path } of pending) renameSync(pendingOf(path), path);
    for (const [from, to] of moves) if (exists(from) && !exists(to)) move(from, to);
  } else for (const { path } of pending) removeFile(pendingOf(path));
  removeFile(journal);
  return isReady;
}

/** A sandbox may allow no write beside the journal. The change is then safe from a failure, though not from a kill. */
const record = (journal: string, content: Journal): boolean =>
  isAllowed(() => replaceFile(journal, JSON.stringify(content)));

function parseJournal(path: string, text: string): Journal {
  const journal = parseRecord(journalSchema, text);
  if (journal) return journal;
  throw broken("interrupted", path, "is damaged, or from another release", "look through git status, then delete it");
}

function writeDraft(path: string, text: string): void {
  removeFile(pendingOf(path));
  writeFileSync(pendingOf(path), text, { flag: "wx", flush: true });
  chmodSync(pendingOf(path), statSync(path).mode);
}

function move(from: string, to: string): void {
  makeFolder(dirname(to));
  try {
    renameSync(from, to);
  } finally {
    for (const [path, other] of [
      [from, to],
      [to, from],
    ] as const)
      pruneEmptyFolders(dirname(path), sharedFolderOf(path, other));
  }
}

const sharedFolderOf = (path: string, other: string): string =>
  other.startsWith(path + sep) || dirname(path) === path ? path : sharedFolderOf(dirname(path), other);
