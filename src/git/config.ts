import { entryOf } from "../core/collections.ts";
import { isOlder } from "../core/text.ts";
import { fieldsOf, git, gitFailure, gitVersion, type Place, tryGit } from "./run.ts";

/** Every value of each key, from all of git's files. Section and variable names are in lower case. */
export type Config = Map<string, string[]>;

export async function readConfig(place: Place): Promise<Config> {
  const config: Config = new Map();
  for (const field of fieldsOf(await git(place, ["config", "--list", "-z"]))) {
    const [key = "", ...value] = field.split("\n");
    entryOf(config, key, () => []).push(value.join("\n"));
  }
  // An older git ignores the hooks in its configuration.
  const hooks = [...config.keys()].filter((key) => HOOK_COMMAND.test(key));
  if (hooks.length > 0 && isOlder((await gitVersion(place)) ?? "", "2.54")) {
    for (const key of hooks) config.delete(key);
  }
  return config;
}

const HOOK_COMMAND = /^hook\.(.+)\.command$/;

/** A shell command that git runs before the script in its hooks folder. */
export interface ConfiguredHook {
  key: string;
  command: string;
  /** Those on which it is enabled. */
  events: string[];
}

export function configuredHooks(config: Config): ConfiguredHook[] {
  const isEnabled = (name: string) => !/^(false|no|off|0)$/i.test(configValue(config, `hook.${name}.enabled`) ?? "");
  return [...config.keys()].flatMap((key) => {
    const name = HOOK_COMMAND.exec(key)?.[1];
    if (name === undefined || !isEnabled(name)) return [];
    const named = config.get(`hook.${name}.event`) ?? [];
    // An empty value clears the list so far.
    const events = named.slice(named.lastIndexOf("") + 1).filter(isEnabled);
    return { key, command: configValue(config, key) ?? "", events };
  });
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

/** A key that the clone's own file lacks is no failure. */
export async function unsetLocalConfig(place: Place, key: string): Promise<void> {
  const args = ["config", "--local", "--unset-all", key];
  const { code, stderr } = await tryGit(place, args);
  if (code !== 0 && code !== 5) throw gitFailure(args, stderr);
}
