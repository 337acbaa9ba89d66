import { unique } from "../core/collections.ts";
import { type Config, configValue, remotesIn } from "./config.ts";

export const CONVENTIONAL = ["main", "master", "trunk", "develop"];

/** `others` are remotes that have branches here, and no configuration. */
export function defaultRemoteIn(config: Config, others: readonly (string | undefined)[] = []): string | undefined {
  const remotes = unique([...remotesIn(config), ...others]).filter(Boolean);
  const preferred = [configValue(config, "checkout.defaultremote"), "origin", "upstream"];
  return preferred.find((name) => name && remotes.includes(name)) ?? remotes[0];
}

/** The refs that may be the repository's trunk, the likeliest first. */
export const defaultBaseRefs = (remote: string | undefined): string[] => [
  ...["HEAD", ...CONVENTIONAL].map((name) => `refs/remotes/${remote}/${name}`),
  ...CONVENTIONAL.map((name) => `refs/heads/${name}`),
];

/** The refs that the name of a base may stand for. */
export const namedBaseRefs = (name: string): string[] => [
  name,
  `refs/heads/${name}`,
  `refs/remotes/${name}`,
  `refs/remotes/${name}/HEAD`,
];
