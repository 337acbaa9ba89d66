import { once } from "../core/collections.ts";
import { isWithin } from "../core/paths.ts";
import { attempt, tolerating, warningsOf } from "../core/problem.ts";
import {
  asWarning,
  Exit,
  type Finding,
  fail,
  info,
  isFailure,
  isNotable,
  isWarning,
  ok,
  type Report,
  report,
  warn,
} from "../core/report.ts";
import { count } from "../core/text.ts";
import { checkGenerated } from "../generate/check.ts";
import { isOutdated } from "../generate/findings.ts";
import { mergingCommits } from "../git/checkouts.ts";
import { type Config, readConfig, remotesIn } from "../git/config.ts";
import { absolutePath, type Repository, requireCheckout } from "../git/repository.ts";
import { readUncommitted, type Uncommitted } from "../git/status.ts";
import { filesInIndex, indexTree, storedTree } from "../git/trees.ts";
import { readClone } from "../holders/clone.ts";
import type { CheckoutFiles } from "../holders/head.ts";
import { LAYER } from "../layer/layout.ts";
import { type Policy, policyOf, readPolicy } from "../layer/policy.ts";
import { type Project, policyOfCheckout } from "../project/project.ts";
import { exists, spelledAsOnDisk } from "../system/read.ts";
import { catchUpSpare, lacksSpare } from "../tasks/spare.ts";
import { caveatsOf } from "../wiring/agents/inspect.ts";
import { fetchingCallers } from "../wiring/callers.ts";
import { inspectWiring } from "../wiring/inspect.ts";
import { areHooksOff, isGitHookOff } from "../wiring/off-switch.ts";
import { renewLossyWiring } from "../wiring/upgrade.ts";
import { judgeAdditions } from "./doctor-additions.ts";

export interface DoctorRequest {
  /** Judges the index, and fails only on what this commit introduces. */
  staged?: boolean;
  strict?: boolean;
  base?: string | undefined;
}

/** The pre-commit hook: offline, and blocking only on what it found. What it could not measure is a warning. */
export async function doctor(
  repo: Repository,
  { staged = false, strict = false, base }: DoctorRequest,
): Promise<Report> {
  if (await isGitHookOff()) return report([], { staged, strict, warnings: 0 });
  requireCheckout(repo);
  const listing = once(async () => {
    const [stored, changes] = await Promise.all([filesInIndex(repo), readUncommitted(repo, { untracked: !staged })]);
    return { stored, changes };
  });
  const { policy, isValid, findings: ofPolicy } = await judgePolicy(repo, staged ? await listing() : undefined);
  const project = { repo, policy };
  const clone = once(() => readClone(project, { base }));

  const additions = async () => {
    const isAnyNew = !staged || (await listing()).changes.some(({ isStaged, inHead }) => isStaged && !inHead);
    return isAnyNew ? judgeAdditions(await clone(), listing(), staged) : report([], {});
  };
  const generated = () =>
    checkGenerated(project, { index: staged ? storedTree(repo, async () => (await listing()).stored) : undefined });
  const renewed: Finding[] = [];
  const wiring = async () => {
    const before = await (staged ? readConfig(repo) : clone().then((read) => read.listing.config));
    // Git hands an index only to its hooks. A commit comes before the rebase or the push that would lose it.
    if (staged && repo.indexFile) renewed.push(...(await renewLossyWiring(repo, before)));
    const config = renewed.length > 0 ? await readConfig(repo) : before;
    const whenAsked = staged ? [] : [...fetchingCallers(repo, config), ...danglingIn(project, config)];
    return report([...inspectWiring(project, config), ...whenAsked], {});
  };
  // What should be generated depends on the policy.
  const [files, ...parts] = await Promise.all([
    listing(),
    ...[additions, ...(isValid ? [generated] : []), wiring].map(notableIn),
  ]);

  const older =
    exists(absolutePath(repo, `${LAYER.legacy}/policy.yaml`)) || exists(absolutePath(repo, `${LAYER.legacy}/state`));
  const findings = [
    ...(areHooksOff()
      ? [warn("wiring", "MAJORDOMUS=0", "is set, which turns every hook off", "unset MAJORDOMUS")]
      : []),
    ...ofPolicy,
    ...trackedLocalState(repo, staged, files),
    ...renewed,
    ...tolerating(() => spareOfState(repo, staged), warningsOf),
    ...parts.flat(),
    ...(staged ? [] : caveatsOf(project)),
    ...(older ? [warn("layer", LAYER.legacy, "is the older layout, which is not read", "majordomus migrate")] : []),
  ];
  const warnings = findings.filter(isWarning).length;
  const data = { staged, strict, warnings };
  if (findings.some(isFailure)) return report(findings, data);
  if (strict && warnings > 0) {
    return report(
      [...findings, fail("doctor", "--strict", `fails on ${count(warnings, "warning")}`, "mend each one above")],
      data,
    );
  }
  const verdict =
    warnings > 0
      ? `nothing fails; ${count(warnings, "warning")}`
      : staged
        ? "is in order"
        : "policy, local state, numbers, paths, generated files and wiring are in order";
  return report([...findings, ok("doctor", staged ? "this commit" : "this checkout", verdict)], data);
}

/** Only as git's hook does it write. */
function spareOfState(repo: Repository, staged: boolean): Finding[] {
  if (staged && repo.indexFile) catchUpSpare(repo);
  const message = "has no spare of its latest change, so git clean -x would delete that";
  return !staged && lacksSpare(repo) ? [info("state", LAYER.state, message, "majordomus checkpoint")] : [];
}

/** What a part could not measure only warns. */
async function notableIn(part: () => Promise<Report>): Promise<Finding[]> {
  const { exit, findings } = await attempt(part);
  const notable = findings.filter((finding) => isNotable(finding) || isOutdated(finding));
  return exit === Exit.unmeasured ? notable.map(asWarning) : notable;
}

/** What a merge stages was introduced by another commit. */
const isIntroduced = (repo: Repository, file: Uncommitted | undefined): boolean =>
  Boolean(file?.isStaged) && mergingCommits(repo).length === 0;

/** With `staged`, the policy of the commit being made. */
async function judgePolicy(
  repo: Repository,
  staged: CheckoutFiles | undefined,
): Promise<{ policy: Policy; isValid: boolean; findings: Finding[] }> {
  const change = staged?.changes.find(({ path }) => path === LAYER.policy);
  return tolerating(
    async () => {
      const policy = await (change ? readPolicy(repo, indexTree(repo)) : policyOfCheckout(repo));
      return { policy, isValid: true, findings: policy.warnings };
    },
    (problem) => ({
      // With no tools, the defaults say nothing about wiring that the real policy may not want.
      policy: policyOf({ tools: [] }),
      isValid: false,
      findings: !staged || isIntroduced(repo, change) ? problem.findings : warningsOf(problem),
    }),
  );
}

function trackedLocalState(repo: Repository, staged: boolean, { stored, changes }: CheckoutFiles): Finding[] {
  const tracked = stored.filter(({ path }) => isWithin(path, LAYER.local));
  const changed = new Map(changes.filter(({ path }) => isWithin(path, LAYER.local)).map((file) => [file.path, file]));
  return tracked.map(({ path }) => {
    const finding = fail(
      "local",
      path,
      "is tracked, and would travel to other checkouts",
      `git rm -r --cached ${LAYER.local}`,
    );
    return !staged || isIntroduced(repo, changed.get(path)) ? finding : asWarning(finding);
  });
}

/** A misspelt name is a valid value, and would leave something unguarded without a word. */
function danglingIn({ repo, policy }: Project, config: Config): Finding[] {
  const { remote } = policy.board;
  const isUnknown = remote !== undefined && !/[:/\\]/.test(remote) && !remotesIn(config).includes(remote);
  const absent = policy.sequences.filter(({ dir }) => !exists(absolutePath(repo, spelledAsOnDisk(repo.root, dir))));
  return [
    ...absent.map(({ dir }) =>
      warn("policy", LAYER.policy, `names the sequence ${dir}, which is no folder here`, "check its spelling"),
    ),
    ...(isUnknown
      ? [warn("policy", LAYER.policy, `names ${remote} as board.remote, which is no remote here`, "git remote -v")]
      : []),
  ];
}
