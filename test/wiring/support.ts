import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { tools } from "../support/policy.ts";
import { repository } from "../support/repository.ts";

export const STAND_IN = `#!/bin/sh
echo "$*" >> "$HOME/calls"
test -z "$ANSWER" || { cat > "$HOME/input"; echo "$ANSWER"; echo "the reason" >&2; }
exit "\${VERDICT:-0}"
`;

export function writeScript(checkout, path, text) {
  checkout.write({ [path]: text });
  chmodSync(checkout.path(path), 0o755);
}

const onPath = (repo) => join(repo.box.folder, "bin", "majordomus");

/** A repository whose hooks find a stand-in, which notes its arguments and exits with $VERDICT. */
export async function project(files = {}) {
  const repo = await repository({ "README.md": "# Example\n", ...tools(), ...files });
  rmSync(onPath(repo));
  writeFileSync(onPath(repo), STAND_IN, { mode: 0o755 });
  return repo;
}

/** Takes majordomus off PATH. */
export function uninstall(repo) {
  rmSync(onPath(repo));
  const folders = repo.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, "majordomus")));
  repo.env.PATH = repo.box.env.PATH = folders.join(delimiter);
}

/** The lines that were noted since the last look. */
export function calls(checkout) {
  const log = join(checkout.env.HOME, "calls");
  const lines = existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : [];
  rmSync(log, { force: true });
  return lines;
}

export const OWN_LINE = 'echo mine >> "$HOME/calls"';

export function tryCommit(checkout, env = {}) {
  checkout.write({ [`note-${++checkout.box.commits}.txt`]: "text\n" });
  return checkout.sh("git add -A && git commit -qm note", { env });
}

/** Every file, link and folder at or below `path`, with its mode and bytes. */
export function snapshot(path, found = {}) {
  // Any command may write the cache, and make the folder that holds it.
  if (path.endsWith(".git/majordomus/cache")) return found;
  const entry = lstatSync(path);
  const content = entry.isFile() ? readFileSync(path, "latin1") : entry.isSymbolicLink() ? readlinkSync(path) : "";
  if (!path.endsWith(".git/majordomus") || readdirSync(path).join() !== "cache")
    found[path] = `${entry.mode.toString(8)} ${content}`;
  const isObjectStore = path.endsWith("objects") && existsSync(join(dirname(path), "HEAD"));
  if (entry.isDirectory() && !isObjectStore) for (const name of readdirSync(path)) snapshot(join(path, name), found);
  return found;
}

const aboutWiring = async (checkout, command) =>
  (await checkout.json(command)).findings.filter(({ category }) => category === "wiring");

export const warnings = (checkout) => aboutWiring(checkout, "doctor");

export const unguarded = (checkout) => aboutWiring(checkout, "status");
