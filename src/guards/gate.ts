import { once, unique, uniqueBy } from "../core/collections.ts";
import { attempt, misuse, unmeasured } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, isFailure, lineOf, type Report, report } from "../core/report.ts";
import { excerpt, shellWord } from "../core/text.ts";
import { type CiEvent, ciEvent } from "../forge/ci-event.ts";
import { annotationsOf, appendSummary, disarmed } from "../forge/ci-output.ts";
import { isSameRepository } from "../forge/pull-requests.ts";
import { checkGenerated } from "../generate/check.ts";
import { configValue, remotesIn } from "../git/config.ts";
import { fetchEveryRemote } from "../git/network.ts";
import type { Repository } from "../git/repository.ts";
import { commitTree } from "../git/trees.ts";
import { type Base, baseNamed, missingBase } from "../holders/base.ts";
import { type CloneChoice, cloneFrom, readClone } from "../holders/clone.ts";
import type { PathOptions } from "../holders/filter.ts";
import { requireHistory } from "../holders/gaps.ts";
import { type Listing, readListing } from "../holders/listing.ts";
import { type View, viewFrom } from "../holders/view.ts";
import { GATES, type Gate, readGates } from "../layer/gates.ts";
import { LAYER } from "../layer/layout.ts";
import { type Policy, readPolicy } from "../layer/policy.ts";
import { ADR_DIR_FILE, folderNamedIn } from "../numbers/adr-folder.ts";
import { checkNumbers, sequencesAddedTo } from "../numbers/check.ts";
import { collisionCheck } from "../paths/collision-check.ts";
import { ACCEPTING_LABEL } from "../paths/excuses.ts";
import { openProject } from "../project/project.ts";
import { similar } from "../similar/similar.ts";
import { type Tree, workingTree } from "../system/working-tree.ts";

export interface GateRequest extends CloneChoice {
  names: readonly string[];
}

/** Runs every gate, and exits as the first that fails. What cannot be measured fails. */
export async function gate(repo: Repository, request: GateRequest): Promise<Report> {
  const unknown = request.names.find((name) => !GATES.some((known) => known === name));
  if (unknown !== undefined) throw misuse(excerpt(unknown), "is no gate", `choose from ${GATES.join(", ")}`);
  const event = ciEvent(process.env);
  const outcome = await attempt(() => runGates(repo, request, event));
  // Opening the clone comes before any gate, and may fail too.
  const result = unique(request.names).join() === "similar" ? onlyWarning(outcome) : outcome;
  if (event?.forge !== "github") return result;
  const findings = result.findings.map(disarmed);
  if (process.env.GITHUB_STEP_SUMMARY) appendSummary(process.env.GITHUB_STEP_SUMMARY, findings);
  return { ...result, findings, annotations: annotationsOf(findings) };
}

async function runGates(repo: Repository, request: GateRequest, event: CiEvent | undefined) {
  const { clone, rules, ci } = event
    ? await openInCi(repo, request, event)
    : { clone: await readClone(await openProject(repo), request), rules: workingTree(repo.root), ci: undefined };
  const { policy } = clone;
  const listed = await readGates(rules);
  const view = once(async () => {
    const seen = await viewFrom(clone, {
      head: request.head ?? event?.head,
      ownBranch: event?.isFork ? undefined : event?.branch,
    });
    const { here } = clone.listing;
    // The detached merge commit that CI checks out is the pull request itself.
    const isOwn = event && here && !here.branch;
    return isOwn ? { ...seen, holders: () => seen.holders().filter(({ checkout }) => checkout !== here) } : seen;
  });

  const runners: Record<Gate, () => Promise<Report>> = {
    "collision-check": async () => pathGate(await view(), event, ci),
    "adr-collision": async () => numberGate(await view(), event),
    similar: async () => onlyWarning(await attempt(async () => similarGate(await view(), event, ci))),
    // The files under test were generated for the tools that their own policy names.
    generated: async () =>
      checkGenerated(await openProject(repo), { isExpected: (await rules.list([LAYER.manifest])).length > 0 }),
  };
  const results: (Report & { name: Gate })[] = [];
  for (const name of unique(request.names.length > 0 ? (request.names as Gate[]) : listed.gates)) {
    results.push({ name, ...(await attempt(runners[name])) });
  }
  const none = results.length === 0 ? [info("gates", LAYER.gates, "lists no gate, so nothing was checked")] : [];
  return {
    exit: results.find(({ exit }) => exit !== Exit.ok)?.exit ?? Exit.ok,
    findings: saidOnce([
      ...policy.warnings,
      ...listed.warnings,
      ...none,
      ...results.flatMap(({ findings }) => findings),
    ]),
    data: { gates: results.map(({ name, exit, data }) => ({ name, exit, data })) },
  };
}

/** Several gates may meet one obstacle. Where one of them fails on it, the others need not warn. */
function saidOnce(findings: readonly Finding[]): Finding[] {
  const failures = new Set(findings.filter(isFailure).map(asWarning).map(lineOf));
  return uniqueBy(findings, lineOf).filter((finding) => !failures.has(lineOf(finding)));
}

/** In CI the rules come from the default branch, so that a pull request cannot excuse itself. */
async function openInCi(repo: Repository, request: GateRequest, event: CiEvent) {
  if (request.fetch) await fetchEveryRemote(repo);
  const listed = await readListing(repo);
  requireHistory(repo, listed);
  const listing = event.upstream === undefined ? listed : seenFromUpstream(listed, event.upstream);
  const trustedCommit = await defaultBranchCommit(repo, listing, event);
  const rules = commitTree(repo, trustedCommit);
  const policy = await policyWithAdrFolder(repo, rules);
  // The policy's origin is the project itself, whatever its remote is called in a fork.
  const branch = event.baseBranch ?? (event.upstream ? policy.base?.replace(/^origin\//, "") : undefined);
  const clone = await cloneFrom({ repo, policy }, listing, {
    head: request.head ?? event.head,
    base: request.base ?? (branch && onRemote(listing, branch)),
    rulesFrom: trustedCommit,
  });
  return { clone, rules, ci: { hasLabel: event.labels.includes(ACCEPTING_LABEL) } };
}

/** A fork's own branches are old copies at best. Those that count are the project's, which the job has to fetch. */
function seenFromUpstream(listing: Listing, url: string): Listing {
  const { config } = listing;
  const remote = remotesIn(config).find((name) =>
    isSameRepository(configValue(config, `remote.${name}.url`) ?? "", url),
  );
  const branches = listing.branches.filter((branch) => remote && branch.remote === remote);
  if (branches.length > 0) return { ...listing, remote, branches };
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
const onRemote = ({ remote }: Listing, branch: string): string =>
  remote ? `refs/remotes/${remote}/${branch}` : branch;

async function defaultBranchCommit(
  repo: Repository,
  listing: Listing,
  { defaultBranch, baseBranch }: CiEvent,
): Promise<string> {
  const named = (branch: string) => baseNamed(repo, listing, onRemote(listing, branch));
  const base = defaultBranch
    ? await named(defaultBranch)
    : ((await baseNamed(repo, listing, undefined)) ?? (baseBranch && (await named(baseBranch))));
  if (!base) throw missingBase(defaultBranch ?? baseBranch, listing.remote);
  return base.commit;
}

async function pathGate(view: View, event: CiEvent | undefined, ci: PathOptions["ci"]): Promise<Report> {
  const { base } = view.clone;
  if (event?.kind === "merge queue") {
    return report([info("collision", "merge queue", "paths are not checked here, since no label reaches a queue")], {});
  }
  if (isPushOfBase(event, base)) {
    return report([info("collision", base.name, "is the base itself, which adds no path")], {});
  }
  return collisionCheck(view.clone, { paths: [], ci, hasUnseenBranch: event?.isFork }, view);
}

async function numberGate(view: View, event: CiEvent | undefined): Promise<Report> {
  const [{ base }, { branch, commits }] = [view.clone, view.head];
  const isOnTheBase = commits[0] === base.commit || (branch !== undefined && branch === base.branch?.short);
  return checkNumbers(view, await sequencesAddedTo(view), { role: event && "pull request", isOnTheBase });
}

async function similarGate(view: View, event: CiEvent | undefined, ci: PathOptions["ci"]): Promise<Report> {
  const { policy, base } = view.clone;
  const hasNoWork = event?.kind === "merge queue" || isPushOfBase(event, base);
  if (policy.guard.similar === "off" || hasNoWork) return report([], {});
  // Only a job that was given a token can see the pull requests of forks.
  const hasToken = event && ["GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN"].some((name) => process.env[name]);
  return similar(view.clone, { ci, offline: !hasToken, isOnlyLikely: true }, view);
}

/** The same work is a judgement, so not even a failure to measure it fails a job. */
const onlyWarning = ({ findings, data }: Report): Report => report(findings.map(asWarning), data);

const isPushOfBase = (event: CiEvent | undefined, base: Base): boolean =>
  event?.kind === "push" && !event.isFork && event.branch === base.branch?.short;
