import { crc32 } from "node:zlib";

// node:crypto takes milliseconds to load, so it is loaded by the first digest and not by every importer.
export const digest = (algorithm: "sha1" | "sha256", content: string | Buffer): string =>
  process.getBuiltinModule("node:crypto").createHash(algorithm).update(content).digest("hex");

/** A short file name that stands for any texts. */
export const nameFor = (...texts: string[]): string => digest("sha256", JSON.stringify(texts)).slice(0, 16);

export const randomHex = (bytes: number): string =>
  process.getBuiltinModule("node:crypto").randomBytes(bytes).toString("hex");

/** The same for the hook on every edit, which cannot wait for node:crypto. It keeps nothing secret. */
export const quickNameFor = (text: string): string =>
  [text, [...text].reverse().join("")].map((each) => crc32(each).toString(16).padStart(8, "0")).join("");
