import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isCache } from "../support/cache.ts";

/** Makes commits in one git process. Each is `{ on, files, from, merge, message, time, authored }`; null deletes a file, and `from: null` starts a history. */
export async function load(repo, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const tips = new Map(
    (await repo.git(["branch", "--format=%(refname:short) %(objectname)"])).split("\n").map((line) => line.split(" ")),
  );
  const stream = commits.map(({ on, files = {}, from, merge, message, time, authored }, index) => {
    const parent = from === null ? undefined : (tips.get(from ?? on) ?? tips.get("main"));
    const parents = [parent && `from ${parent}\n`, merge && `merge ${tips.get(merge)}\n`];
    tips.set(on, `:${index + 1}`);
    return [
      `commit refs/heads/${on}\nmark :${index + 1}\n`,
      authored && `author agent <agent@example.invalid> ${Math.floor(authored / 1000)} +0000\n`,
      `committer agent <agent@example.invalid> ${Math.floor((time ?? Date.now()) / 1000)} +0000\n`,
      data(message ?? `${on} ${++repo.box.commits}`),
      ...parents,
      ...Object.entries(files).map(([path, text]) =>
        text === null ? `D ${JSON.stringify(path)}\n` : `M 100644 inline ${JSON.stringify(path)}\n${data(text)}`,
      ),
    ].join("");
  });
  await repo.git("fast-import --quiet --force", { input: stream.join("") });
}

/** Adds commits as `load` does, a new branch leaving main as it then stands, and checks out `mine`. */
export async function story(repo, ...commits) {
  await load(repo, commits.some(({ on }) => on === "mine") ? commits : [...commits, { on: "mine" }]);
  await repo.git("checkout -qf mine");
  return repo;
}

export const on = (branch, files = {}, rest = {}) => ({ on: branch, files, ...rest });

/** So many lines, each its own. */
export const linesOf = (word, length) => Array.from({ length }, (_, index) => `${word} ${index}\n`).join("");

/** Every verdict of a `--json` document, as "verdict path holder", in order. */
export const verdictsIn = ({ data }) =>
  [
    ...new Set([...data.collisions, ...data.passed].map((each) => `${each.verdict} ${each.path} ${each.holder}`)),
  ].sort();

export const verdicts = async (repo, command = "", options = undefined) =>
  verdictsIn(await repo.json(`collision-check ${command}`, options));

/** Every file below a folder but the cache, with its time and its bytes. */
export const snapshotOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !isCache(name))
    .sort()
    .map((name) => {
      const stats = statSync(join(folder, name));
      // Making room for the cache changes the time of the git directory.
      if (stats.isDirectory() && name.endsWith(".git")) return name;
      return `${name} ${stats.mtimeMs} ${stats.isFile() ? readFileSync(join(folder, name), "base64") : ""}`;
    });
