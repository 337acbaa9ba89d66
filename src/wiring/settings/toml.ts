import { parse, TomlError } from "smol-toml";
import { escapeRegExp, lineEndOf } from "../../core/text.ts";
import { type Format, invalid, type Table } from "./format.ts";

/** Entries are whole tables, at the end of the file. Their values are strings and lists, which JSON spells alike. */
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
    const keys = Object.entries(value as Table).map(([key, inner]) => `${key} = ${JSON.stringify(inner)}`);
    const blank = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
    return text + blank + [`[${path.join(".")}]`, ...keys, ""].join(eol);
  },

  remove(text, path) {
    const header = String.raw`(?:^\r?\n)?^\[${escapeRegExp(path.join("."))}(?:\.[^\]]+)?\].*\r?\n`;
    return text.replace(new RegExp(String.raw`${header}(?:[^[#\r\n].*(?:\r?\n|$))*`, "gm"), "");
  },
};
