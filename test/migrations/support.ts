import { realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { call, eventFrom } from "../agents/clients.ts";
import { findProgram } from "../support/programs.ts";
import { pasted } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";

/** From here on, `python3` is the one that `program` runs with. */
export function withPythonOf(repo, program) {
  const python = join(dirname(realpathSync(findProgram(program))), "python3");
  writeFileSync(join(repo.box.folder, "bin/python3"), `#!/bin/sh\nexec '${python}' "$@"\n`, { mode: 0o755 });
  repo.env.PYTHONDONTWRITEBYTECODE = "1";
  return repo;
}

/** `mine` and the base have each gone their own way since `start`. */
export async function diverged(start, theirs, mine) {
  const repo = await repository(start);
  await repo.start("mine", mine);
  await repo.commitOn("main", theirs);
  return repo;
}

/** Whether the base would merge, and `script` then succeed. */
export async function passesMerged(repo, script) {
  await repo.git("switch -q --detach");
  const { exit } = await repo.sh(`git merge -q main; ${script}`);
  await repo.sh("git reset -q --hard; git switch -q mine");
  return exit === 0;
}

export async function refusalOf(repo, options = undefined) {
  const { exit, findings } = await repo.json("gate adr-collision", options);
  expect(exit, JSON.stringify(findings)).toBe(10);
  return findings.find(({ level }) => level === "FAIL");
}

/** Pastes each command of the gate's remedy, with the commit hook wired, and commits what they leave. */
export async function followRemedy(repo) {
  const { remedy } = await refusalOf(repo);
  await repo.sh("majordomus wire; git clean -fdq .claude .mcp.json .zed .agents .gitattributes");
  for (const [, command] of remedy.matchAll(/\(([^()]+)\)/g)) await pasted(repo, command);
  await repo.commit();
  return remedy;
}

/** The hook's answer before an agent writes `content`. */
export const aboutToWrite = (repo, path, content) =>
  call(
    "claude",
    repo,
    eventFrom("claude", repo, "before", { tool_name: "Write", tool_input: { file_path: repo.path(path), content } }),
  );

/** A Django migration. `parents` are names in the app shop, or pairs. */
export const django = (parents, more = "") =>
  `from django.conf import settings\nfrom django.db import migrations\n\n\nclass Migration(migrations.Migration):\n    dependencies = [${parents
    .map((parent) => (typeof parent === "string" ? `("shop", "${parent}")` : `("${parent[0]}", "${parent[1]}")`))
    .join(", ")}]\n${more && `    ${more}\n`}`;

export const alembic = (id, parents, more = "") =>
  `revision = "${id}"\ndown_revision = ${parents.length > 1 ? `("${parents.join('", "')}")` : parents[0] ? `"${parents[0]}"` : "None"}\n${more}\ndef upgrade():\n    pass\n`;
