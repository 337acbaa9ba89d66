// Gives each guard a caller: git's hooks, the agents' hooks and MCP entries, CI jobs and the merge driver. Each part
// returns edits, which are planned together and then put in or taken out.

import { basename } from "node:path";
import { AGENTS } from "../clients/clients.ts";
import { misuse } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, ok, type Report, report, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ignoredAmong } from "../git/attributes.ts";
import { readConfig } from "../git/config.ts";
import { installLfsHooks, usesLfs } from "../git/lfs.ts";
import { pathInside, type Repository, requireCheckout } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { realPath } from "../system/read.ts";
import { addAgents, cloneFileOf, removeAgents } from "./agents/edits.ts";
import { hasHandlers } from "./agents/handlers.ts";
import { contentBeforeWiring, putIn, takeOut } from "./apply.ts";
import { addCiJob, forgeNamed, forgesWithOwnJob, removeCiJobs } from "./ci/edits.ts";
import { CATEGORY, type PlannedChange, planChanges, shownFile } from "./edit.ts";
import { callsLfs } from "./git-hooks/block.ts";
import { addGitHooks, removeGitHooks } from "./git-hooks/edits.ts";
import { hooksOf, readHook, siteOf } from "./git-hooks/sites.ts";
import { hooksThatNeverRun } from "./inspect.ts";
import { addLauncher, launcherPath, removeLauncher } from "./launcher.ts";
import { hasLossyMergeDriver, hasMergeDriver, hasOwnMergeDriver, MERGE_DRIVER } from "./merge-driver.ts";

export interface WireOptions {
  /** "github" or "gitlab". */
  ci?: string | undefined;
  /** Where the CI job gets majordomus. */
  from?: string | undefined;
  dryRun?: boolean;
  /** What cannot be wired is a warning, and no failure. */
  skipBlocked?: boolean;
}

export interface WiringData {
  dry_run: boolean;
  /** Each file that was, or would be, written or removed; and the merge driver's name. */
  changed: string[];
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
  const agents = repo.hasCheckout ? addAgents(repo, policy.tools) : [];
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

/** Takes back what `wire` added, and nothing that a person wrote. It does not read the policy. */
export async function unwire(
  { repo }: Pick<Project, "repo">,
  { dryRun = false }: { dryRun?: boolean } = {},
): Promise<Report<WiringData>> {
  const config = await readConfig(repo);
  const jobs = removeCiJobs(repo);
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const gitHooks = removeGitHooks(repo, hooks);
  const uploadsLfs = () => callsLfs(readHook(siteOf(hooks, "pre-push").script) ?? "");
  const uploadedLfs = usesLfs(repo, config) && uploadsLfs();
  const edits = [...gitHooks, ...removeAgents(repo), ...jobs.edits, removeLauncher(repo)];
  const plan = planChanges(repo, edits, (file, content) => contentBeforeWiring(repo, file, content));
  const removesDriver = hasOwnMergeDriver(config);

  if (!dryRun) await takeOut(repo, { changes: plan.changes, withDriver: removesDriver });

  const steps = stepsOf(repo, plan.changes, removesDriver);
  const done = dryRun ? preview(steps, "would remove") : summary(steps, "unwired");
  const rest = [...jobs.notes, ...plan.blocked];
  // The block stood where Git LFS would have put its own hook.
  if (uploadedLfs && !uploadsLfs() && !(await installLfsHooks(repo)) && !uploadsLfs()) {
    rest.push(warn(CATEGORY, "pre-push", "no longer uploads the files of Git LFS", "git lfs update --manual"));
  }
  const findings = done.length + rest.length === 0 ? [ok(CATEGORY, "guards", "none was wired")] : [...done, ...rest];
  return report(findings, { dry_run: dryRun, changed: steps.map(({ name }) => name) }, Exit.refused);
}

/** One file or setting that is changed. */
interface Step {
  name: string;
  what: string;
  /** For what stays in this clone, what to call it in a summary. The rest is the project's, to be committed. */
  localName: string | undefined;
}

function stepsOf(repo: Repository, changes: readonly PlannedChange[], withDriver: boolean): Step[] {
  const localName = (file: string) => {
    if (file === launcherPath(repo)) return "the path to majordomus";
    if (AGENTS.some((agent) => realPath(cloneFileOf(repo, agent) ?? "/") === file)) return shownFile(repo, file);
    return pathInside(repo.commonDir, file) === undefined ? undefined : basename(file);
  };
  const driver = { name: MERGE_DRIVER, what: "the merge driver for generated files", localName: "the merge driver" };
  return [
    ...changes.map(({ file, what }) => ({
      name: shownFile(repo, file),
      what: what.join(", ") || "what wire added",
      localName: localName(file),
    })),
    ...(withDriver ? [driver] : []),
  ];
}

const preview = (steps: readonly Step[], verb: string): Finding[] =>
  steps.map(({ name, what }) => info(CATEGORY, name, `${verb} ${what}`));

function summary(steps: readonly Step[], verb: string): Finding[] {
  const line = (subject: string, names: string[]) =>
    names.length > 0 ? [ok(CATEGORY, subject, `${verb} ${names.join(", ")}`)] : [];
  const local = steps.flatMap(({ localName }) => localName ?? []);
  const shared = steps.flatMap(({ name, localName }) => (localName ? [] : [name]));
  return [...line("this clone", local), ...line("files to commit", shared)];
}
