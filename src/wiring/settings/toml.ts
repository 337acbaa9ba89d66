import { parse, TomlError } from "smol-toml";
import { escapeRegExp, lineEndOf } from "../../core/text.ts";
import { type Format, invalid, isTable, type Table } from "./format.ts";

/** JSON spells all but a table alike. */
const spelled = (value: unknown): string =>
  isTable(value)
    ? `{ ${Object.entries(value)
        .map(([key, inner]) => `${JSON.stringify(key)} = ${spelled(inner)}`)
        .join(", ")} }`
    : JSON.stringify(value);

/** Entries are whole tables, at the end of the file. */
export const TOML: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw invalid("TOML", error.line, error.message.replace(/^Invalid TOML document: |\n[\s\S]*/g, ""));
    }
  },

  insert(text, path, value) {
    const eol = lineEndOf(text);
    const keys = Object.entries(value as Table).map(([key, inner]) => `${key} = ${spelled(inner)}`);
    const blank = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
    return text + blank + [`[${path.join(".")}]`, ...keys, ""].join(eol);
  },

  remove(text, path) {
    const header = String.raw`(?:^\r?\n)?^\[${escapeRegExp(path.join("."))}(?:\.[^\]]+)?\].*\r?\n`;
    return text.replace(new RegExp(String.raw`${header}(?:[^[#\r\n].*(?:\r?\n|$))*`, "gm"), "");
  },
};
