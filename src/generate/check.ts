import { join } from "node:path";
import { DEFAULT_TOOLS } from "../clients/clients.ts";
import { isWithin } from "../core/paths.ts";
import { tolerating } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, isFailure, type Report, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { ignoredAmong } from "../git/attributes.ts";
import type { Repository } from "../git/repository.ts";
import { commitTree, indexTree } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { readPolicy } from "../layer/policy.ts";
import { mayLackLayer, type Project } from "../project/project.ts";
import { exists } from "../system/read.ts";
import type { Tree } from "../system/working-tree.ts";
import { compare, needsWork, whyNotOurs } from "./compare.ts";
import { obstacleTo, storedFiles, workingFiles } from "./files.ts";
import { allCurrent, driftFinding, formatterWarning, pathsIn, statesOf, worthNaming } from "./findings.ts";
import { type Inventory, takeInventory } from "./inventory.ts";
import { skillLinksIn } from "./links.ts";
import { isPlannable, skillAt } from "./locations.ts";
import { parseManifest } from "./manifest.ts";

/**
 * Whether the generated files are current: those on disk, or with `index` those of the commit being made, under its
 * policy. A layer with no manifest generates nothing, unless one `isExpected`.
 */
export async function checkGenerated(
  { repo, policy }: Project,
  { index, isExpected }: { index?: Tree | undefined; isExpected?: boolean } = {},
): Promise<Report> {
  const staged = index !== undefined;
  // What a sparse checkout leaves off the disk is still this checkout's.
  const stored = index ?? (mayLackLayer(repo) ? indexTree(repo) : undefined);
  const files = stored ? await storedFiles(stored) : workingFiles(repo);
  if (!files.kindAt(LAYER.manifest) && !(isExpected && files.kindAt(LAYER.repo))) {
    return report([info("generated", LAYER.manifest, "is absent, so nothing is generated here")], statesOf([]));
  }
  // A policy that was never added is not the commit's.
  const tools = staged && !files.kindAt(LAYER.policy) ? DEFAULT_TOOLS : policy.tools;
  const inventory = await takeInventory(repo, files, tools);
  const { states, ignored, blocked } = await compareShared(repo, inventory);
  const work = states.filter(needsWork);
  const isInherited =
    staged && work.some(({ state }) => state !== "outdated") ? await inheritedStaleness(repo) : () => false;

  const command = `majordomus generate${blocked.length > 0 ? " --skip-blocked" : ""}`;
  const remedy = staged ? `${command}, then git add what it changed and the sources` : command;
  const drift = worthNaming(work).map((file) => {
    const isSkill = file.state === "orphaned" && skillAt(file.path);
    const finding = driftFinding(file, isSkill ? `${remedy}; to keep it as your own, delete its banner first` : remedy);
    return isInherited(file.path) ? asWarning(finding) : finding;
  });
  const notes = [
    ...inventory.findings.map(asWarning),
    ...formatterWarning(inventory, states),
    ...takenOver(inventory, blocked, command),
    ...(staged ? [] : absentNote(ignored, command)),
  ];
  if (drift.some(isFailure)) return report([...drift, ...inventory.unknown.map(asWarning), ...notes], statesOf(states));
  const findings = [...drift, ...inventory.unknown];
  return report(
    [...(findings.length > 0 ? findings : [allCurrent(states)]), ...notes],
    statesOf(states),
    Exit.unmeasured,
  );
}

/** A file is not compared where no commit could make it current: git ignores it, or someone's own file has its place. */
async function compareShared(repo: Repository, inventory: Inventory) {
  const first = compare(inventory);
  const blocked = pathsIn(first, "blocked");
  const missing = pathsIn(first, "missing");
  const disk = workingFiles(repo);
  const obstructed = missing.filter((path) => obstacleTo(disk, path));
  const reachable = missing.filter((path) => !obstructed.includes(path));
  const [ignored, texts] = await Promise.all([ignoredAmong(repo, reachable), disk.read(reachable)]);
  const taken = [...obstructed, ...[...texts].flatMap(([path, text]) => (whyNotOurs(path, text) ? path : []))];
  const { personal = [] } = obstructed.length > 0 ? await skillLinksIn(disk) : {};
  const excused = new Set([...ignored, ...taken, ...blocked]);
  return {
    states: excused.size > 0 ? compare(inventory, excused) : first,
    ignored: [...ignored].filter(isPlannable),
    blocked: [...taken, ...blocked].filter((path) => !personal.some((link) => isWithin(path, link))),
  };
}

/** A file that a person has made their own is not stale, but must lose its mark before a merge passes over it. */
const takenOver = ({ texts }: Inventory, blocked: string[], remedy: string): Finding[] =>
  (parseManifest(texts.get(LAYER.manifest)) ?? [])
    .filter(({ path }) => blocked.includes(path))
    .map(({ path }) => warn("generated", path, "can no longer be generated, but is still listed as such", remedy));

const absentNote = (ignored: string[], remedy: string): Finding[] =>
  ignored.length > 0
    ? [info("generated", count(ignored.length, "ignored file"), `not in this checkout: ${listed(ignored)}`, remedy)]
    : [];

/** Tells the staleness that a commit only carries along from that which it brings. */
async function inheritedStaleness(repo: Repository): Promise<(path: string) => boolean> {
  if (takesOthersCommit(repo)) return () => true;
  // An unborn branch, or a last commit that cannot be compared, hands nothing down.
  const stale = await tolerating(
    () => staleInHead(repo),
    (): string[] => [],
  );
  return (path) => stale.includes(path);
}

async function staleInHead(repo: Repository): Promise<string[]> {
  const commit = await storedFiles(commitTree(repo, "HEAD"));
  if (!commit.kindAt(LAYER.manifest)) return [];
  const inventory = await takeInventory(repo, commit, (await readPolicy(repo, commit)).tools);
  const { states } = await compareShared(repo, inventory);
  return states.filter((file) => needsWork(file) && file.state !== "outdated").map(({ path }) => path);
}

/** pre-merge-commit runs before MERGE_HEAD is written; there, only the environment names the other parent. */
const takesOthersCommit = ({ gitDir }: Repository): boolean =>
  Object.keys(process.env).some((name) => /^GITHEAD_[0-9a-f]+$/.test(name)) ||
  // A cherry-pick and a revert leave MERGE_MSG, also where a reftable keeps their refs.
  ["MERGE_HEAD", "SQUASH_MSG", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD"].some((name) =>
    exists(join(gitDir, name)),
  );
