import { excerpt } from "../../core/text.ts";
import { UnfitFile } from "../edit.ts";

export type Path = readonly (string | number)[];
export type Table = Record<string, unknown>;

/** Splices a person's file, so that every byte outside the entry stays as it is. */
export interface Format {
  parse(text: string): unknown;
  /** Adds a key that is absent, or an item at the end of a list, with the parents that it lacks. */
  insert(text: string, path: Path, value: unknown, indent: string): string;
  /** Takes out what is at `path`, and the parents that held nothing else. */
  remove(text: string, path: Path): string;
}

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** `value`, inside the tables and lists that `path` names. */
export const nested = (path: Path, value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);

export const invalid = (language: string, line: number, reason: string): UnfitFile =>
  new UnfitFile(`is not valid ${language} at line ${line}: ${excerpt(reason)}`, "correct it, then: majordomus wire");
