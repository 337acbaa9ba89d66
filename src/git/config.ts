import { entryOf } from "../core/collections.ts";
import { fieldsOf, git, type Place } from "./run.ts";

/** Every value of each key, from all of git's files. Section and variable names are in lower case. */
export type Config = Map<string, string[]>;

export async function readConfig(place: Place): Promise<Config> {
  const config: Config = new Map();
  for (const field of fieldsOf(await git(place, ["config", "--list", "-z"]))) {
    const [key = "", ...value] = field.split("\n");
    entryOf(config, key, () => []).push(value.join("\n"));
  }
  return config;
}

export const configValue = (config: Config, key: string): string | undefined => config.get(key)?.at(-1);

export const remotesIn = (config: Config): string[] =>
  [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);

/** Writes to the configuration that every checkout of this clone shares. */
export async function setLocalConfig(place: Place, key: string, value: string): Promise<void> {
  await git(place, ["config", "--local", key, value]);
}

export async function removeLocalSection(place: Place, section: string): Promise<void> {
  await git(place, ["config", "--local", "--remove-section", section]);
}
