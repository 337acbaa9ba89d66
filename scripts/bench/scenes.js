import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { command } from "./measure.js";

const filesOf = (length, entry) => Object.fromEntries(Array.from({ length }, (_, index) => entry(index)));

export const ADR_FOLDER = "bench/adr";

const POLICY_EDITS = `collisions:
  ignore_branches: ["archive/**"]
scope:
  always: [CHANGELOG.md, "docs/**/*.md"]
verify: npm test
`;

/** Adopts the repository with an edited policy, and gives its base some decisions. Returns a way to pick its files and folders. */
export function adopt(repo, decisions) {
  repo.write(
    filesOf(decisions, (index) => [
      `${ADR_FOLDER}/${String(index + 1).padStart(4, "0")}-choice.md`,
      `# ${index + 1}. Choice\n`,
    ]),
  );
  repo.write({ ".adr-dir": `${ADR_FOLDER}\n` });
  repo.majordomus("init", "--tools", "claude,zed");
  appendFileSync(join(repo.root, ".ai/repo/policy.yaml"), POLICY_EDITS);
  repo.commit();
  repo.land();
  const files = repo
    .git(["ls-files", "-z"])
    .split("\0")
    .filter((path) => path.includes("/") && !/^(\.|bench\/)/.test(path));
  // Spread over the whole tree, so that no part of it is favoured.
  const fileAt = (index) => files[(index * 7919) % files.length];
  const folderOf = (path) => path.replace(/\/[^/]+$/, "");
  // As deep as the median file.
  const usual = files.toSorted((one, other) => one.split("/").length - other.split("/").length)[files.length >> 1];
  const sizes = new Map();
  for (const folder of files.map((path) => folderOf(path).split("/", 2).join("/")))
    sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const [[busyFolder]] = [...sizes].sort((one, other) => other[1] - one[1]);
  return { fileAt, folderAt: (index) => folderOf(fileAt(index)), usualFolder: folderOf(usual), busyFolder };
}

/** A checkout with a task whose scope is globs, and whose branch adds `paths` files that nobody else has. */
export function featureIn(repo, { folderAt, usualFolder }, paths) {
  const feature = repo.worktree(`feature-${paths}`);
  const files = filesOf(paths, (index) => [`${folderAt(index)}/bench-${paths}-${index}.ts`, `// ${index}\n`]);
  const scope = new Set([usualFolder, ...Object.keys(files)].map((path) => `${path.split("/")[0]}/**/*.ts`));
  feature.majordomus("start", "bench", "--scope", [...scope].join());
  feature.commit(files);
  return { feature, edited: Object.keys(files)[0] };
}

/** What happens between two warm runs: somebody else's branch gains a commit. */
export function branchMoverIn(repo) {
  const ref = repo.git(["for-each-ref", "--count=1", "--format=%(refname)", "--no-merged=origin/main", "refs/remotes"]);
  if (ref) return () => repo.advance(ref);
  repo.git(["update-ref", "refs/remotes/origin/moving", "origin/main"]);
  return () => repo.advance("refs/remotes/origin/moving");
}

/** Takes on the largest of the folders two levels down, in which many branches have changed something. */
export const startIn = (checkout, { busyFolder }) =>
  command(checkout, `start bench --replace --scope ${busyFolder}/**/*.ts`);

/** Checkouts that each commit a little and leave a little uncommitted. Every fifth changes a file that the last did. */
export function fleetIn(repo, { fileAt, folderAt }, checkouts) {
  return Array.from({ length: checkouts }, (_, index) => {
    const checkout = repo.worktree(`agent-${index}`);
    const edited = fileAt(index % 5 === 4 ? index - 1 : index);
    checkout.commit({ [edited]: `// agent ${index}\n`, [`${folderAt(index)}/agent-${index}.ts`]: `// ${index}\n` });
    checkout.write({ [`${folderAt(index)}/draft-${index}.ts`]: "// draft\n" });
    return checkout;
  });
}

export function ledgerIn(checkout, lines) {
  checkout.majordomus("checkpoint", "a note of ordinary length about how far the work has come");
  const [event] = JSON.parse(checkout.majordomus("history", "--limit", "1", "--json")).data.events;
  checkout.write({ ".ai/local/state/ledger.jsonl": `${JSON.stringify(event)}\n`.repeat(lines) });
}

export const skillsUnder = (folder) =>
  filesOf(50, (index) => [
    `${folder}/skill-${index}/SKILL.md`,
    `---\nname: skill-${index}\ndescription: Does job ${index}\n---\n\nThe steps.\n`,
  ]);

export const withoutOutput = (checkout) => () => {
  for (const folder of [".agents", ".claude/skills"])
    rmSync(join(checkout.root, folder), { recursive: true, force: true });
};

export const hookAt = (checkout, hook_event_name, rest, options) =>
  command(checkout, "hook claude", {
    input: JSON.stringify({ session_id: "bench", cwd: checkout.root, hook_event_name, ...rest }),
    ...options,
  });

export const hookOn = (checkout, tool_name, path, options) =>
  hookAt(checkout, "PreToolUse", { tool_name, tool_input: { file_path: join(checkout.root, path) } }, options);

/** A new session each time, so that it is a first edit. It replaces the file's first line. */
export function firstEditOf(checkout, path) {
  const file_path = join(checkout.root, path);
  const [old_string] = existsSync(file_path) ? readFileSync(file_path, "utf8").split("\n") : [];
  const tool_input = { file_path, old_string, new_string: "// bench" };
  return hookAt(checkout, "PreToolUse", { session_id: randomUUID(), tool_name: "Edit", tool_input });
}
