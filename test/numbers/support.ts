import { preloading } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";

/** `{ "docs/adr/0002-queue.md": text }` for each name, every text different. */
export const decisions = (...names) => filesIn("docs/adr", ...names.map((name) => `${name}.md`));

export const filesIn = (dir, ...names) =>
  Object.fromEntries(names.map((name) => [`${dir}/${name}`, `# About ${name}\n`]));

/** A repository whose base has decision 0001. */
export const withOneDecision = (files = {}) => repository({ ...decisions("0001-start"), ...files });

export const next = async (repo, command = "adr next") => (await repo.json(`${command} --offline`)).data.next;

/** Commits on a new branch, at a given day of January, and stays there. */
export async function startOn(repo, name, day, files) {
  await repo.git(["switch", "-qc", name, "main"]);
  await repo.commit(files, name, { env: { GIT_AUTHOR_DATE: `2024-01-${day}T12:00:00Z` } });
}

const SABOTAGE = `
const fs = require("node:fs");
const { how, at, where } = JSON.parse(process.env.SABOTAGE);
let calls = 0;
for (const name of ["writeFileSync", "renameSync", "linkSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    // A failure to write the cache is no fault of the command.
    const isMeant = typeof path === "string" && path.includes(where) && !path.includes("/majordomus/cache/");
    if (!isMeant || (at && ++calls !== at)) return real(path, ...rest);
    if (how === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error(how), { code: how, syscall: name, path });
  };
}`;

/** Options under which the command's `at`th write below `where`, or every one, is killed or fails with a code. */
export function sabotaged(repo, how, { at = 0, where = "" } = {}) {
  return preloading(repo, SABOTAGE, { SABOTAGE: JSON.stringify({ how, at, where }) });
}

/** The content of every file of the checkout, tracked or not. */
export async function snapshot(repo) {
  const paths = (await repo.git("ls-files -z --cached --others"))
    .split("\0")
    .filter((path) => path && repo.exists(path));
  return Object.fromEntries(paths.map((path) => [path, repo.read(path)]));
}

/** With today's date, in any time zone, as TODAY. */
export const undated = (text) =>
  text.replace(/\d{4}-\d\d-\d\d/g, (date) =>
    Math.abs(Date.parse(date) - Date.now()) < 2 * 86_400_000 ? "TODAY" : date,
  );
