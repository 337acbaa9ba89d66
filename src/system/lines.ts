import { closeSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { ifPresent } from "./read.ts";
import { makeFolder } from "./write.ts";

const NEWLINE = 10;

/** Appends in one write, which concurrent writers cannot interleave. After a torn line, it starts a fresh one. */
export function appendLine(path: string, line: string): void {
  makeFolder(dirname(path));
  const file = openSync(path, "a+");
  try {
    const { size } = fstatSync(file);
    const last = Buffer.from([NEWLINE]);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    writeFileSync(file, `${last[0] === NEWLINE ? "" : "\n"}${line}\n`);
  } finally {
    closeSync(file);
  }
}

/** Each line of a file of any size, cut to `limit` characters. An absent file has none. */
export function* linesIn(path: string, limit: number): Generator<string> {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return;
  try {
    const decoder = new TextDecoder();
    const chunk = Buffer.allocUnsafe(256 * 1024);
    let rest = "";
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      const lines = (rest + decoder.decode(chunk.subarray(0, size), { stream: true })).split("\n");
      rest = lines.pop()?.slice(0, limit) ?? "";
      yield* lines;
    }
    if (rest !== "") yield rest;
  } finally {
    closeSync(file);
  }
}
