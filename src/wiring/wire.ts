// Gives each guard a caller: git's hooks, the agents' hooks and MCP entries, CI jobs and the merge driver. Each part
// returns edits, which are planned together and then put in.

import { AGENTS } from "../clients/clients.ts";
import { misuse } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, ok, type Report, report, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ignoredAmong } from "../git/attributes.ts";
import { readConfig } from "../git/config.ts";
import { requireCheckout } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { addAgents } from "./agents/edits.ts";
import { hasHandlers } from "./agents/handlers.ts";
import { putIn } from "./apply.ts";
import { addCiJob, forgeNamed, forgesWithOwnJob } from "./ci/edits.ts";
import { CATEGORY, planChanges } from "./edit.ts";
import { addGitHooks } from "./git-hooks/edits.ts";
import { hooksOf } from "./git-hooks/sites.ts";
import { hooksThatNeverRun } from "./inspect.ts";
import { addLauncher } from "./launcher.ts";
import { hasLossyMergeDriver, hasMergeDriver } from "./merge-driver.ts";
import { preview, stepsOf, summary, type WiringData } from "./steps.ts";

export interface WireOptions {
  /** "github" or "gitlab". */
  ci?: string | undefined;
  /** Where the CI job gets majordomus. */
  from?: string | undefined;
  dryRun?: boolean;
  /** What cannot be wired is a warning, and no failure. */
  skipBlocked?: boolean;
  /** For a new JSON file, as the project's formatter wants it. */
  indent?: string;
}

/** Gives every guard a caller. What cannot be wired is named, and the rest is wired all the same. */
export async function wire({ repo, policy }: Project, options: WireOptions = {}): Promise<Report<WiringData>> {
  const { ci, from, dryRun = false, skipBlocked } = options;
  if (from !== undefined && ci === undefined) throw misuse("--from", "needs --ci", "add --ci github or --ci gitlab");
  if (ci !== undefined) requireCheckout(repo);
  const forges = ci === undefined ? forgesWithOwnJob(repo) : [forgeNamed(ci)];
  const jobs = forges.map((forge) => addCiJob(repo, forge, from));
  const config = await readConfig(repo);
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const gitHooks = addGitHooks(repo, hooks);
  const agents = repo.hasCheckout ? addAgents(repo, policy.tools, options.indent) : [];
  const plan = planChanges(repo, [...gitHooks.edits, addLauncher(repo), ...agents, ...jobs.map(({ edit }) => edit)]);
  const outcome = { changes: plan.changes, withDriver: !hasMergeDriver(config) || hasLossyMergeDriver(config) };
  const { changes, withDriver, refusals } = dryRun ? { ...outcome, refusals: [] } : await putIn(repo, outcome);

  const blocked = [...gitHooks.blocked, ...plan.blocked, ...refusals];
  const steps = stepsOf(repo, changes, withDriver);
  const ignored = await ignoredAmong(
    repo,
    steps.flatMap(({ name, localName }) => (localName ? [] : name)),
  );
  const placed = steps.map((step) => (ignored.has(step.name) ? { ...step, localName: step.name } : step));
  const done = dryRun ? preview(placed, "would add") : summary(placed, "wired");
  const findings = [
    ...(done.length === 0 && blocked.length === 0 ? [ok(CATEGORY, "guards", "are wired already")] : done),
    ...(repo.hasCheckout ? [] : [info(CATEGORY, "agents", "are wired in a checkout", "run majordomus wire in one")]),
    ...ignoredWarnings(ignored),
    ...jobs.flatMap(({ notes }) => notes),
    ...(dryRun ? [] : hooksThatNeverRun(repo, hooks, blocked)),
    ...(skipBlocked ? blocked.map(asWarning) : blocked),
  ];
  return report(findings, { dry_run: dryRun, changed: steps.map(({ name }) => name) }, Exit.refused);
}

/** A new worktree has only the files that git tracks, and those that its agent reads from the main checkout. */
function ignoredWarnings(ignored: ReadonlySet<string>): Finding[] {
  const covered = AGENTS.filter(hasHandlers).flatMap(({ hooks }) => (hooks.cloneFile ? hooks.file : []));
  return [...ignored]
    .filter((path) => !covered.includes(path))
    .map((path) =>
      warn(CATEGORY, path, "is ignored by git, so no other worktree gets it", `git add -f ${shellWord(path)}`),
    );
}
