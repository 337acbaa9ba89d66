import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { shellWord } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { ownPath } from "../git/whereabouts.ts";
import { readText } from "../system/read.ts";
import { FOUND } from "./calls.ts";
import type { FileEdit } from "./edit.ts";

/** The last place where a hook looks for majordomus, and the only one that knows this machine's paths. */
export const launcherPath = (repo: Repository): string => ownPath(repo.commonDir, "bin", "majordomus");

const script = () => `#!/bin/sh
# Written by majordomus wire: the installation and the Node that it was run from.
program=${shellWord(join(import.meta.dirname, "bin.cjs"))}
node=${shellWord(process.execPath)}
test -x "$node" || node=node
command -v node >/dev/null || PATH=$PATH:\${node%/*}
found=$${FOUND}
unset ${FOUND}
test -z "$found" || exec "$found" "$@"
test -f "$program" || exit 127
exec "$node" "$program" "$@"
`;

export const addLauncher = (repo: Repository): FileEdit => ({
  file: launcherPath(repo),
  what: "where majordomus is installed",
  mode: 0o755,
  apply: script,
});

export const removeLauncher = (repo: Repository): FileEdit => ({ ...addLauncher(repo), apply: () => undefined });

/** Looks where the hooks look. */
export function canHooksFindProgram(repo: Repository): boolean {
  const installed = [repo.root, dirname(repo.commonDir)].map((root) => join(root, "node_modules", ".bin"));
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...installed];
  if (folders.some((folder) => existsSync(join(folder, "majordomus")))) return true;
  return isStillThere(repo, "program");
}

/** Whether what the launcher noted is where it was. */
export function isStillThere(repo: Repository, what: "program" | "node"): boolean {
  const path = new RegExp(`^${what}='?(.*?)'?$`, "m").exec(readText(launcherPath(repo)) ?? "")?.[1];
  return path !== undefined && existsSync(path.replaceAll(`'\\''`, "'"));
}
