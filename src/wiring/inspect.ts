import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { distinct, type Finding, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import type { Config } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { exists } from "../system/read.ts";
import { agentsToWire } from "./agents/edits.ts";
import { inspectAgent } from "./agents/inspect.ts";
import { inspectCiJobs } from "./ci/edits.ts";
import { CATEGORY, shownFile } from "./edit.ts";
import { obstacleAt } from "./git-hooks/edits.ts";
import { GIT_GUARDS, type GitGuard, type Hooks, hooksOf } from "./git-hooks/sites.ts";
import { type HookState, hookState } from "./git-hooks/state.ts";
import { canHooksFindProgram, isStillThere, launcherPath } from "./launcher.ts";
import { hasMergeDriver, MERGE_DRIVER } from "./merge-driver.ts";
import { olderWiring } from "./upgrade.ts";

const WIRE = "majordomus wire";

type Lapse = HookState & { guard: GitGuard; message: string };

/** The git guards that can stop nothing in one checkout. */
function lapsesIn(hooks: Hooks): Lapse[] {
  const lapses: Lapse[] = [];
  for (const guard of GIT_GUARDS) {
    const found = hookState(hooks, guard);
    const call = `majordomus ${guard.args} on ${guard.hook}`;
    if (found.state.kind === "absent") lapses.push({ ...found, guard, message: `nothing calls ${call}` });
    if (found.state.kind === "flawed") lapses.push({ ...found, guard, message: `${call} ${found.state.flaw}` });
  }
  return lapses;
}

function warningOf(repo: Repository, hooks: Hooks, { file, site, guard, message, remedy }: Lapse): Finding {
  return warn(CATEGORY, shownFile(repo, file), message, remedy ?? obstacleAt(repo, hooks, site, guard)?.remedy ?? WIRE);
}

/** A warning for each guard that nothing calls, or whose exit code is lost. */
export function inspectWiring(project: Project, config: Config): Finding[] {
  const { repo, policy } = project;
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const lapses = lapsesIn(hooks);
  const agents = repo.hasCheckout ? agentsToWire(policy.tools) : [];
  const findings = [
    ...lapses.map((lapse) => warningOf(repo, hooks, lapse)),
    ...agents.flatMap((agent) => inspectAgent(repo, agent)),
    ...olderWiring(project, config),
    ...inspectCiJobs(repo),
  ];
  if (!hasMergeDriver(config)) {
    findings.push(warn(CATEGORY, MERGE_DRIVER, "is not set, so generated files conflict in merges", WIRE));
  }
  if (exists(launcherPath(repo)) && !canHooksFindProgram(repo)) {
    findings.push(warn(CATEGORY, "majordomus", "has moved, so the hooks find nothing to run", WIRE));
  }
  if (exists(launcherPath(repo)) && !isStillThere(repo, "node")) {
    findings.push(warn(CATEGORY, "node", "has moved, so no hook runs for a program that lacks it on its PATH", WIRE));
  }
  return distinct(findings);
}

/** After `wire`: the calls that are written and still stop nothing, apart from those that it has named. */
export function hooksThatNeverRun(repo: Repository, hooks: Hooks, named: readonly Finding[]): Finding[] {
  const lapses = lapsesIn(hooks).filter(({ state }) => state.kind === "flawed");
  const warnings = lapses.map((lapse) => warningOf(repo, hooks, lapse));
  const fresh = warnings.filter(({ subject }) => !named.some((finding) => finding.subject === subject));
  return uniqueBy(fresh, ({ remedy }) => remedy);
}

/** Names each of `roots` whose commits or pushes pass unguarded, in a clone that was wired. */
export function unguardedCheckouts({ repo }: Project, config: Config, roots: readonly string[]): Finding[] {
  const checkouts = unique([repo.root, ...roots])
    .filter(exists)
    .map((root) => ({ root, lapses: lapsesIn(hooksOf(root, repo.commonDir, config)) }));
  const hasCall = (lapses: Lapse[]) => lapses.filter(({ state }) => state.kind === "absent").length < GIT_GUARDS.length;
  if (!exists(launcherPath(repo)) && !checkouts.some(({ lapses }) => hasCall(lapses))) return [];
  const unguarded = checkouts.flatMap(({ root, lapses: [lapse] }) =>
    lapse && roots.includes(root) ? [{ root, lapse }] : [],
  );
  return [...groupBy(unguarded, ({ lapse }) => lapse.message).values()].map(([first, ...others]) => {
    const { root, lapse } = first as (typeof unguarded)[number];
    const alike = others.length > 0 ? `, like ${listed(others.map((other) => other.root))}` : "";
    const remedy = lapse.remedy ?? `majordomus --repo ${shellWord(root)} wire`;
    return warn(CATEGORY, root, `is unguarded${alike}: ${lapse.message}`, remedy);
  });
}
