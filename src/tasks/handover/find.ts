import { byText, once } from "../../core/collections.ts";
import { tolerating, warningsOf } from "../../core/problem.ts";
import { type Finding, info, type Report, report } from "../../core/report.ts";
import { count } from "../../core/text.ts";
import { ago } from "../../core/time.ts";
import { createdAt, isLineageOf, type Lineage, readLineage, readWorkOn } from "../../git/lineage.ts";
import { distanceFrom } from "../../git/position.ts";
import type { Clone } from "../../holders/clone.ts";
import { positionIn } from "../../holders/listing.ts";
import { viewFrom } from "../../holders/view.ts";
import { isRecordOf, ownTaskIfAny } from "../task/record.ts";
import { type Handover, handoverFiles, readHandoverFile, sharedHandoverFiles } from "./store.ts";

export interface FoundHandover {
  handover: Handover;
  isShared: boolean;
  distance: { ahead: number; behind: number } | undefined;
  summary: string;
}

/**
 * The newest handover for this checkout and branch; else one that was shared for this branch. A derived one never
 * hides a written one: where it is the newer, it is the `sequel`.
 */
export async function findHandover(
  clone: Clone,
): Promise<{ found?: FoundHandover; sequel?: FoundHandover; damage: Finding[] }> {
  const { repo } = clone;
  const { branch } = await positionIn(repo, clone.listing);
  const lineage = branch === null ? undefined : await readLineage(repo, branch);
  const isOfBranch = branchTest(clone, lineage);
  const damage: Finding[] = [];
  const read = (path: string, onlyWritten = false) =>
    tolerating(
      () => readHandoverFile(path, { onlyWritten }) ?? [],
      (problem) => {
        damage.push(...warningsOf(problem).slice(0, 1));
        return [];
      },
    );
  const newest: { written?: FoundHandover; derived?: FoundHandover } = {};
  const consider = async (handover: Handover, isShared: boolean) => {
    const kind = handover.derived ? "derived" : "written";
    if (!newest[kind] && (await isOfBranch(handover))) newest[kind] = await described(clone, handover, isShared);
  };
  const isOfCheckout = (handover: Handover) =>
    isRecordOf(repo.root, handover) || (!!handover.task && handover.task === ownTaskIfAny(repo.root)?.id);

  for (const path of handoverFiles(repo)) {
    if (newest.written) break;
    for (const handover of [read(path, Boolean(newest.derived))].flat().filter(isOfCheckout))
      await consider(handover, false);
  }
  const shared = newest.written ? [] : sharedHandoverFiles(repo, lineage?.names ?? []).flatMap((path) => read(path));
  for (const handover of shared.sort((one, other) => byText(other.created_at, one.created_at)))
    await consider(handover, true);

  const { written, derived } = newest;
  const isSequel = written && derived && derived.handover.created_at > written.handover.created_at;
  return { found: written ?? derived, sequel: isSequel ? derived : undefined, damage };
}

/** Whether a handover was written on this branch, under whatever name, and not on an earlier one of its name. */
function branchTest(clone: Clone, lineage: Lineage | undefined): (handover: Handover) => Promise<boolean> {
  const unmergedWork = once(() =>
    tolerating(
      async () => {
        const { head } = await viewFrom(clone);
        return [...(await readWorkOn(clone.repo, await clone.graph([]), head.commits)).values()];
      },
      () => [],
    ),
  );
  return async ({ branch, branch_mark: mark, created_at, head }) => {
    if (!lineage || !branch) return !lineage && !branch;
    if (!lineage.names.includes(branch)) return false;
    if (mark)
      return isLineageOf(lineage, branch, mark) || (await unmergedWork()).some((work) => work.has(mark.work ?? ""));
    // One without a mark is an earlier branch's when this one is younger than it, and lacks its commit.
    return (
      createdAt(lineage) <= Date.parse(created_at) || !head || (await distanceFrom(clone.repo, head))?.behind === 0
    );
  };
}

async function described({ repo }: Clone, handover: Handover, isShared: boolean): Promise<FoundHandover> {
  const { created_at, head } = handover.original ?? handover;
  const distance = head ? await distanceFrom(repo, head) : undefined;
  const summary = `${handover.derived ? "derived" : "written"} ${ago(created_at)}${isShared ? `, shared from ${handover.worktree}` : ""}; ${movement(distance)}`;
  return { handover, isShared, distance, summary };
}

function movement(distance: FoundHandover["distance"]): string {
  if (!distance) return "its commit is not here";
  const { ahead, behind } = distance;
  if (ahead + behind === 0) return "git has not moved since";
  return `${count(ahead, "new commit")} since${behind > 0 ? `; this head lacks ${count(behind, "commit")} that it had` : ""}`;
}

export const NO_HANDOVER = "there is none for this checkout and branch";

export const textWithSequel = ({ handover }: FoundHandover, sequel: FoundHandover | undefined): string =>
  sequel ? `${handover.body}\n\n--- Since then (${sequel.summary}) ---\n\n${sequel.handover.body}` : handover.body;

export async function resolveHandover(clone: Clone): Promise<Report> {
  const { found, sequel, damage } = await findHandover(clone);
  if (!found) return report([info("handover", "none", NO_HANDOVER), ...damage], { handover: null });
  const { handover, isShared, distance, summary } = found;
  const data = {
    handover,
    shared: isShared,
    ahead: distance?.ahead ?? null,
    behind: distance?.behind ?? null,
    derived_since: sequel?.handover ?? null,
  };
  return { ...report([info("handover", handover.id, summary), ...damage], data), body: textWithSequel(found, sequel) };
}
