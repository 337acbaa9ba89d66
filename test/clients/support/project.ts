import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../../support/repository.ts";

/** A sentence that only the generated instructions have. */
export const INSTRUCTION = "Amounts are kept in whole cents.";

const FILES = {
  "docs/adr/0001-use-postgres.md": "# 1. Use Postgres\n",
  "lib/limits.txt": "retries = 3\n\n\n\n\n\n\n\ntimeout = 30\n",
  "src/app/main.txt": "port = 80\n",
};

/** Runs majordomus to set a scene up; a failure fails the test. */
export async function arrange(checkout, command) {
  const { exit, output } = await checkout.run(command);
  if (exit !== 0) throw new Error(`majordomus ${command}: ${output}`);
}

/** Past the git hooks, which would refuse the very collisions that a scene needs. */
export async function commit(checkout, files, subject) {
  checkout.write(files);
  await checkout.git("add -A");
  await checkout.git(["commit", "-q", "--no-verify", "-m", subject]);
}

/** A repository that has adopted majordomus for this one client. */
export async function project(client, files = {}) {
  const repo = await repository({ ...FILES, ...files });
  const { folder, env } = repo.box;
  // Codex refuses a home under TMPDIR, and its sandbox may write anywhere there.
  const TMPDIR = join(folder, "tmp");
  mkdirSync(TMPDIR);
  Object.assign(env, { TMPDIR, NO_COLOR: "1", GH_NO_UPDATE_NOTIFIER: "1", GLAB_CHECK_UPDATE: "false" });
  Object.assign(repo.env, env);
  // Some clients run commands in a login shell, which resets PATH.
  writeFileSync(join(env.HOME, ".profile"), `PATH='${env.PATH}'\n`);

  await arrange(repo, `init --tools ${client.name}`);
  repo.write({ ".ai/repo/instructions.md": `${repo.read(".ai/repo/instructions.md")}\n${INSTRUCTION}\n` });
  await arrange(repo, "generate");
  await commit(repo, {}, "Adopt majordomus");
  return repo;
}

/** A worktree with one commit, whose agent never calls majordomus. */
export async function peer(repo, branch, files, subject) {
  const checkout = await repo.worktree(branch);
  await commit(checkout, files, subject);
  return checkout;
}
