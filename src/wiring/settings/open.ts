import { type Format, Settings } from "./format.ts";
import { JSONC } from "./json.ts";
import { TOML } from "./toml.ts";
import { YAML } from "./yaml.ts";

/** Loads only the parser that this file needs. */
async function formatOf(file: string): Promise<Format> {
  if (file.endsWith(".toml")) return TOML;
  if (/\.ya?ml$/.test(file)) return YAML;
  return JSONC;
}

export const openSettings = async (file: string, text = ""): Promise<Settings> =>
  new Settings(await formatOf(file), text);
