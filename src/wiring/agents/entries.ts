import { valueAt } from "../../core/collections.ts";
import { isTable, itemsOf, type Path } from "../settings/format.ts";

/** A hook's handler or an MCP server, as a settings file has it. */
export interface SettingsEntry {
  path: Path;
  /** With its arguments. */
  command: string;
}

/** What keeps an entry from doing its job. With no remedy, `wire` mends it. */
export interface Flaw {
  message: string;
  remedy?: string | undefined;
}

export const keysOf = (value: unknown): string[] => (isTable(value) ? Object.keys(value) : []);

export const commandOf = (entry: unknown): string =>
  [valueAt(entry, ["command"]), ...itemsOf(valueAt(entry, ["args"]))].flat().join(" ");
