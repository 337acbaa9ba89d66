// What an earlier release wired keeps running, and some of it does harm.

import { unique } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { type Finding, fail, info, warn } from "../core/report.ts";
import { listed } from "../core/text.ts";
import type { Config } from "../git/config.ts";
import { usesLfs } from "../git/lfs.ts";
import { absolutePath, pathInside, type Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { agentsToWire } from "./agents/edits.ts";
import { hasHandlers } from "./agents/handlers.ts";
import { isAsWired, putIn } from "./apply.ts";
import { textOf } from "./callers.ts";
import { hasOlderCall } from "./calls.ts";
import { CATEGORY, planChanges, shownFile } from "./edit.ts";
import { addBlock } from "./git-hooks/edits.ts";
import { lefthookFiles } from "./git-hooks/lefthook.ts";
import { GIT_GUARDS, hooksOf, siteOf } from "./git-hooks/sites.ts";
import { hasLossyMergeDriver, MERGE_DRIVER } from "./merge-driver.ts";

const WIRE = "majordomus wire";

/** A warning for what `wire` would renew. */
export function olderWiring({ repo, policy }: Project, config: Config): Finding[] {
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const clients = agentsToWire(policy.tools)
    .filter(hasHandlers)
    .map((agent) => agent.hooks);
  const [first, ...others] = unique([
    ...GIT_GUARDS.map(({ hook }) => siteOf(hooks, hook).script),
    ...lefthookFiles(hooks.root).slice(0, 1),
    ...clients.flatMap(({ file, trust }) => (trust ? [] : absolutePath(repo, file))),
  ]).flatMap((file) => (hasOlderCall(textOf(file)) ? shownFile(repo, file) : []));
  const findings: Finding[] = [];
  if (hasLossyMergeDriver(config)) {
    const message = "is the merge driver of an earlier release, which can drop a file that you wrote";
    findings.push(warn(CATEGORY, MERGE_DRIVER, message, WIRE));
  }
  if (first) {
    const alike = others.length > 0 ? `, like ${listed(others, 2)}` : "";
    const message = `has the call of an earlier release${alike}, which can skip a guard or an upload of Git LFS`;
    findings.push(warn(CATEGORY, first, message, `${WIRE}, and commit what it changes`));
  }
  return findings;
}

/**
 * Renews, unasked, the two things that lose work: the merge driver, and a push hook that keeps Git LFS from uploading.
 * It touches only what is in the git directory and still exactly as `wire` left it.
 */
export async function renewLossyWiring(repo: Repository, config: Config): Promise<Finding[]> {
  const edits = GIT_GUARDS.filter(({ hook }) => hook === "pre-push" && usesLfs(repo, config)).flatMap((guard) => {
    const { script } = siteOf(hooksOf(repo.root, repo.commonDir, config), guard.hook);
    const text = pathInside(repo.commonDir, script) ? textOf(script) : "";
    return hasOlderCall(text) && isAsWired(repo, script, text) ? addBlock(script, guard, false) : [];
  });
  const withDriver = hasLossyMergeDriver(config);
  if (edits.length === 0 && !withDriver) return [];
  const renew = async () => {
    const done = await putIn(repo, { changes: planChanges(repo, edits).changes, withDriver });
    return [...done.changes.map(({ file }) => shownFile(repo, file)), ...(done.withDriver ? [MERGE_DRIVER] : [])];
  };
  const renewed = await tolerating(renew, () => []);
  return renewed.map((name) => info(CATEGORY, name, "was wired by an earlier release, and is now renewed"));
}

/** The hook that is running uploads nothing, and has not passed on what is being pushed. Its renewal will. */
export async function renewBeforePush(repo: Repository, config: Config): Promise<Finding[]> {
  const message = "was wired by an earlier release, and would have uploaded no file of Git LFS; it is now renewed";
  return (await renewLossyWiring(repo, config)).map((finding) =>
    finding.subject === MERGE_DRIVER ? finding : fail(CATEGORY, finding.subject, message, "push again"),
  );
}
