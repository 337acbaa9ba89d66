import { checkPaths } from "../collisions/check.ts";
import { ACCEPTING_LABEL, type Setting } from "../collisions/field.ts";
import { once, unique, uniqueBy } from "../core/collections.ts";
import { lineOf } from "../core/lines.ts";
import { attempt, misuse, unmeasured } from "../core/problem.ts";
import { Exit, info, type Report, report } from "../core/report.ts";
import { excerpt, shellWord } from "../core/text.ts";
import type { Tree } from "../core/tree.ts";
import { type CiEvent, ciEvent } from "../forge/ci-event.ts";
import { annotationsOf, appendSummary, disarmed } from "../forge/ci-output.ts";
import { isSameRepository } from "../forge/pull-requests.ts";
import { checkGenerated } from "../generate/check.ts";
import { configValue, remotesIn } from "../git/config.ts";
import { fetchEveryRemote } from "../git/network.ts";
import type { Repository } from "../git/repository.ts";
import { commitTree } from "../git/trees.ts";
import { defaultBase, missingBase, namedBase } from "../holders/base.ts";
import { type Clone, readClone, requireWholeHistory } from "../holders/clone.ts";
import { type Standpoint, type StandpointChoice, takeStandpoint } from "../holders/standpoint.ts";
import { GATES, type Gate, readGates } from "../layer/gates.ts";
import { LAYER } from "../layer/layout.ts";
import type { Policy } from "../layer/policy.ts";
import { readPolicy } from "../layer/policy.ts";
import { checkNumbers, sequencesAddedTo } from "../numbers/check.ts";
import { ADR_DIR_FILE, folderNamedIn } from "../numbers/folders.ts";
import { openProject, openWithoutBoard } from "../project/project.ts";
import { workingTree } from "../system/working-tree.ts";

export interface GateRequest extends Pick<StandpointChoice, "base" | "head" | "fetch"> {
  names: readonly string[];
}

/** Runs every gate, and exits as the first that fails. What cannot be measured fails. */
export async function gate(repo: Repository, request: GateRequest): Promise<Report> {
  const unknown = request.names.find((name) => !GATES.some((known) => known === name));
  if (unknown !== undefined) throw misuse(excerpt(unknown), "is no gate", `choose from ${GATES.join(", ")}`);
  const event = ciEvent(process.env);
  const result = await attempt(() => runGates(repo, request, event));
  if (event?.forge !== "github") return result;
  const findings = result.findings.map(disarmed);
  if (process.env.GITHUB_STEP_SUMMARY) appendSummary(process.env.GITHUB_STEP_SUMMARY, findings);
  return { ...result, findings, annotations: annotationsOf(findings) };
}

async function runGates(repo: Repository, request: GateRequest, event: CiEvent | undefined) {
  if (request.fetch) await fetchEveryRemote(repo);
  const clone =
    event?.upstream === undefined ? await readClone(repo) : seenFromUpstream(await readClone(repo), event.upstream);
  // In CI the rules come from the default branch, so that a pull request cannot excuse itself.
  const trustedCommit = event && (await defaultBranchCommit(repo, clone, event));
  const rules = trustedCommit ? commitTree(repo, trustedCommit) : workingTree(repo.root);
  const [policy, listed] = await Promise.all([
    trustedCommit ? policyWithAdrFolder(repo, rules) : openProject(repo).then((project) => project.policy),
    readGates(rules),
  ]);
  // The policy's origin is the project itself, whatever its remote is called in a fork.
  const baseBranch = event?.baseBranch ?? (event?.upstream ? policy.base?.replace(/^origin\//, "") : undefined);
  const choice: StandpointChoice = {
    base: request.base ?? (baseBranch && onRemote(clone, baseBranch)),
    head: request.head ?? event?.head,
    ownBranch: event?.isFork ? undefined : event?.branch,
  };
  const standpoint = once(async () => {
    const taken = await takeStandpoint({ repo, policy }, choice, clone);
    // The detached merge commit that CI checks out is the pull request itself.
    const isOwn = event && clone.here && !clone.here.branch;
    return isOwn ? { ...taken, holders: taken.holders.filter(({ checkout }) => checkout !== clone.here) } : taken;
  });
  const ci = trustedCommit ? { trustedCommit, hasLabel: event.labels.includes(ACCEPTING_LABEL) } : undefined;

  const runners: Record<Gate, () => Promise<Report>> = {
    "collision-check": async () => pathGate(await standpoint(), event, ci),
    "adr-collision": async () =>
      checkNumbers(await standpoint(), await sequencesAddedTo(await standpoint()), { inCi: Boolean(event) }),
    // The files under test were generated for the tools that their own policy names.
    generated: async () =>
      checkGenerated(await openWithoutBoard(repo), { isExpected: (await rules.list([LAYER.manifest])).length > 0 }),
  };
  const results: (Report & { name: Gate })[] = [];
  for (const name of unique(request.names.length > 0 ? (request.names as Gate[]) : listed.gates)) {
    results.push({ name, ...(await attempt(runners[name])) });
  }
  const none = results.length === 0 ? [info("gates", LAYER.gates, "lists no gate, so nothing was checked")] : [];
  return {
    exit: results.find(({ exit }) => exit !== Exit.ok)?.exit ?? Exit.ok,
    findings: uniqueBy(
      [...policy.warnings, ...listed.warnings, ...none, ...results.flatMap(({ findings }) => findings)],
      lineOf,
    ),
    data: { gates: results.map(({ name, exit, data }) => ({ name, exit, data })) },
  };
}

/** A fork's own branches are old copies at best. Those that count are the project's, which the job has to fetch. */
function seenFromUpstream(clone: Clone, url: string): Clone {
  const { config } = clone;
  const remote = remotesIn(config).find((name) =>
    isSameRepository(configValue(config, `remote.${name}.url`) ?? "", url),
  );
  const branches = clone.branches.filter((branch) => remote && branch.remote === remote);
  if (branches.length > 0) return { ...clone, remote, branches };
  const remedy = `before the gate: git remote add upstream ${shellWord(`${url}.git`)} && git fetch upstream; the job of majordomus wire --ci gitlab does`;
  throw unmeasured(
    "ci",
    "this pipeline",
    "runs in a fork, and the branches of the project that it merges into are not here",
    remedy,
  );
}

/** `.adr-dir` is a rule too, so it is taken from where the policy is. */
async function policyWithAdrFolder(repo: Repository, rules: Tree): Promise<Policy> {
  const [policy, texts] = await Promise.all([readPolicy(repo, rules), rules.read([ADR_DIR_FILE])]);
  const dir = folderNamedIn(texts.get(ADR_DIR_FILE));
  return dir === undefined ? policy : { ...policy, sequences: [...policy.sequences, { dir, kind: "adr", ignore: [] }] };
}

/** A CI checkout has the branches on its remote, and any local one of that name is only the pull request's. */
const onRemote = ({ remote }: Clone, branch: string): string => (remote ? `refs/remotes/${remote}/${branch}` : branch);

async function defaultBranchCommit(
  repo: Repository,
  clone: Clone,
  { defaultBranch, baseBranch }: CiEvent,
): Promise<string> {
  requireWholeHistory(repo);
  const named = (branch: string) => namedBase(repo, clone, onRemote(clone, branch));
  const base = defaultBranch
    ? await named(defaultBranch)
    : (defaultBase(clone) ?? (baseBranch && (await named(baseBranch))));
  if (!base) throw missingBase(defaultBranch ?? baseBranch, clone.remote);
  return base.commit;
}

async function pathGate(standpoint: Standpoint, event: CiEvent | undefined, ci: Setting["ci"]): Promise<Report> {
  const { base } = standpoint;
  if (event?.kind === "merge queue") {
    return report([info("collision", "merge queue", "paths are not checked here, since no label reaches a queue")], {});
  }
  if (event?.kind === "push" && !event.isFork && event.branch === base.branch?.short) {
    return report([info("collision", base.name, "is the base itself, which adds no path")], {});
  }
  return checkPaths(standpoint, { mode: "added" }, { ci, hasUnseenBranch: event?.isFork ?? false });
}
