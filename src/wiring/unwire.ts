// Takes back what `wire` added, and names whatever goes on calling majordomus.

import { unique } from "../core/collections.ts";
import { tolerating, warningsOf } from "../core/problem.ts";
import { Exit, type Finding, ok, type Report, report, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { type Checkout, listCheckouts } from "../git/checkouts.ts";
import { readConfig } from "../git/config.ts";
import { installLfsHooks, usesLfs } from "../git/lfs.ts";
import { openRepository, pathInside, type Repository } from "../git/repository.ts";
import { removeAgents } from "./agents/edits.ts";
import { contentBeforeWiring, takeOut } from "./apply.ts";
import { callPattern, wordsIn } from "./call-state.ts";
import { callersIn, shownPlace } from "./callers.ts";
import { removeCiJobs } from "./ci/edits.ts";
import { CATEGORY, planChanges } from "./edit.ts";
import { callsLfs } from "./git-hooks/block.ts";
import { removeGitHooks } from "./git-hooks/edits.ts";
import { hooksOf, readHook, siteOf } from "./git-hooks/sites.ts";
import { removeLauncher } from "./launcher.ts";
import { hasOwnMergeDriver } from "./merge-driver.ts";
import { preview, stepsOf, summary, type WiringData } from "./steps.ts";

/** Another checkout, and its files that call majordomus. */
interface WiredCheckout {
  path: string;
  files: string[];
}

interface UnwireOptions {
  dryRun: boolean;
  /** What another checkout is told to run. */
  command?: string;
}

/** It changes no other checkout's files, and nothing that a person wrote. It does not read the policy. */
export async function unwire(
  repo: Repository,
  { dryRun, command = "unwire" }: UnwireOptions,
): Promise<Report<WiringData & { still_wired: WiredCheckout[] }>> {
  const { config, hooks, changes, obstacles, staying } = await planUnwiring(repo);
  const uploadsLfs = () => callsLfs(readHook(siteOf(hooks, "pre-push").script) ?? "");
  const uploadedLfs = usesLfs(repo, config) && uploadsLfs();
  const withDriver = hasOwnMergeDriver(config);
  const others = await otherCheckouts(repo, new Set([...changes.map(({ file }) => file), ...staying]), command);

  if (!dryRun) await takeOut(repo, { changes, withDriver });

  const steps = stepsOf(repo, changes, withDriver);
  const byHand = staying
    .map((place) => shownPlace(repo, place))
    .filter((place) => !obstacles.some(({ subject }) => subject === place));
  const findings = [
    ...(dryRun ? preview(steps, "would remove") : summary(steps, "unwired")),
    ...obstacles,
    ...byHand.map((place) =>
      warn(CATEGORY, place, "still calls majordomus, in a line that wire did not write, or that was added to", BY_HAND),
    ),
    ...others.flatMap(({ findings }) => findings),
  ];
  // The block stood where Git LFS would have put its own hook.
  if (uploadedLfs && !uploadsLfs() && !(await installLfsHooks(repo)) && !uploadsLfs()) {
    findings.push(warn(CATEGORY, "pre-push", "no longer uploads the files of Git LFS", "git lfs update --manual"));
  }
  const data = {
    dry_run: dryRun,
    changed: steps.map(({ name }) => name),
    still_wired: others.flatMap(({ wired }) => wired ?? []),
  };
  return report(findings.length > 0 ? findings : [ok(CATEGORY, "guards", "none was wired")], data, Exit.refused);
}

const BY_HAND = "take that line out yourself";

async function planUnwiring(repo: Repository) {
  const config = await readConfig(repo);
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const jobs = removeCiJobs(repo);
  const edits = [...removeGitHooks(repo, hooks), ...removeAgents(repo), ...jobs.edits, removeLauncher(repo)];
  const { changes, blocked } = planChanges(repo, edits, (file, content) => contentBeforeWiring(repo, file, content));
  const call = callPattern("(?:doctor|finish|check|collision-check|gate|generate|hook|mcp)");
  const staying = callersIn(repo, config).flatMap(({ place, text }) => {
    const { after = "" } = changes.find(({ file }) => file === place) ?? { after: text };
    return call.test(wordsIn(after)) ? place : [];
  });
  return { config, hooks, changes, obstacles: [...jobs.notes, ...blocked], staying: unique(staying) };
}

/** A tracked hook or setting is each checkout's own file. `covered` has the places that this checkout answers for. */
async function otherCheckouts(repo: Repository, covered: ReadonlySet<string>, command: string) {
  const look = async ({ root, gitDir }: Checkout): Promise<{ wired?: WiredCheckout; findings: Finding[] }> => {
    if (!gitDir) {
      const remedy = `if it was moved, run majordomus ${command} there; if it was deleted: git worktree prune`;
      return { findings: [warn("checkout", root, "is not where git lists it, and may still be wired", remedy)] };
    }
    const there = await openRepository(root);
    const { changes, staying } = await planUnwiring(there);
    const isItsOwn = (place: string) => !covered.has(place) && pathInside(repo.commonDir, place) === undefined;
    const removable = changes.map(({ file }) => file).filter(isItsOwn);
    const files = unique([...removable, ...staying.filter(isItsOwn)]).map((place) => shownPlace(there, place));
    if (files.length === 0) return { findings: [] };
    const remedy =
      removable.length > 0
        ? `commit the removal and merge it there, or: majordomus --repo ${shellWord(root)} ${command}`
        : "take the calls out there yourself";
    const message = `is still wired, by ${listed(files)}`;
    return { wired: { path: root, files }, findings: [warn("checkout", root, message, remedy)] };
  };
  const others = (await listCheckouts(repo)).filter(({ root }) => root !== repo.root);
  return Promise.all(
    others.map((checkout) =>
      tolerating(
        () => look(checkout),
        (problem) => ({ wired: undefined, findings: warningsOf(problem) }),
      ),
    ),
  );
}
