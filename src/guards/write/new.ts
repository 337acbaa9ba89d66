import { join } from "node:path";
import { readBoard } from "../../board/board.ts";
import { releaseHolds, takeHolds } from "../../board/holds.ts";
import { unique } from "../../core/collections.ts";
import type { Fact } from "../../core/fact.ts";
import { foldersAbove } from "../../core/paths.ts";
import { tolerating } from "../../core/problem.ts";
import { type Finding, isFailure } from "../../core/report.ts";
import { ignoredAmong } from "../../git/attributes.ts";
import { absolutePath } from "../../git/repository.ts";
import type { Clone } from "../../holders/clone.ts";
import type { HeadChoice } from "../../holders/head.ts";
import { readerOf } from "../../holders/reader.ts";
import { type View, viewFrom } from "../../holders/view.ts";
import { isNumberedPath } from "../../numbers/folders.ts";
import { checkPaths, isClear } from "../../paths/check.ts";
import { entriesOf } from "../../system/read.ts";
import { overlapFacts, pathFacts } from "./facts.ts";
import { failingOpen, unchecked, underMode } from "./mode.ts";
import { draftsAmong, guardNumbers } from "./numbers.ts";

type Texts = HeadChoice["texts"];

/** An ignored file is nobody's business. Git is asked which those are only when there is something to say or to reserve. */
export async function guardNewFiles(clone: Clone, created: readonly string[], texts: Texts): Promise<Fact[]> {
  const findings = created.some(isNumberedPath) ? undefined : await guardShared(clone, created, texts);
  if (findings?.length === 0) return [];
  const ignored = await ignoredAmong(clone.repo, created);
  const shared = created.filter((path) => !ignored.has(path));
  const facts = findings && ignored.size === 0 ? findings : await guardShared(clone, shared, texts);
  if (facts.some(isFailure)) releaseHolds(clone.repo, created);
  return facts;
}

/** Paths first, since they are offline; a number is reserved only for a write that will go through. */
async function guardShared(clone: Clone, paths: readonly string[], texts: Texts): Promise<Fact[]> {
  const { guard } = clone.policy;
  const isNumbered = guard.numbers !== "off" && paths.some(isNumberedPath);
  if (paths.length === 0 || (guard.paths === "off" && !isNumbered)) return [];

  const { view, gaps } = await viewIfAny(clone, texts);
  if (clone.repo.isShallow) return gaps;
  const drafts = isNumbered ? await draftsAmong(clone, paths) : [];
  const drafted = new Set(drafts.flatMap(({ documents }) => documents.flatMap(({ files }) => files)));
  // A draft gets the advice on numbers in place of that on paths, so long as that blocks too.
  const others = guard.numbers === "block" ? paths.filter((path) => !drafted.has(path)) : paths;

  const findings: Fact[] = [...gaps];
  if (view && guard.paths !== "off" && others.length > 0) {
    findings.push(...underMode(guard.paths, await failingOpen(() => guardPaths(view, others))));
  }
  if (drafts.length > 0 && !findings.some(isFailure)) {
    findings.push(...underMode(guard.numbers, await failingOpen(() => guardNumbers(clone, view, drafts))));
  }
  return findings;
}

/** With no base there are no paths to compare, but a number can still be reserved, or be in a pull request. */
function viewIfAny(clone: Clone, texts: Texts): Promise<{ view?: View; gaps: Finding[] }> {
  const { remote, branches, checkouts, failure } = clone.listing;
  if (failure) throw failure;
  // A repository's first branch has nobody to be compared with.
  const isAlone = !remote && branches.length <= 1 && checkouts.length <= 1;
  return tolerating(
    async () => ({ view: await viewFrom(clone, { texts }), gaps: clone.gaps().map(unchecked) }),
    ({ findings }) => ({ gaps: isAlone ? [] : findings.map(unchecked) }),
  );
}

/** Blocks a new file that a holder has. A new folder that a holder also creates, or a peer's scope, is a note. */
async function guardPaths(view: View, files: readonly string[]): Promise<Fact[]> {
  const { clone } = view;
  const { repo } = clone;
  const folders = unique(
    files.flatMap((path) => foldersAbove(path).find((folder) => holdsNoFile(absolutePath(repo, folder))) ?? []),
  );
  // Held before the others are looked at, so that of two at once one sees the other's hold or its file.
  const holds = clone.listing.checkouts.length > 1 ? await takeHolds(repo, files) : [];
  const check = await checkPaths(view, { files, folders, holds });
  const board = readBoard(clone);
  // An entry of this checkout may be the agent's own, made through a server or a shell that knows it by another id.
  const others = board.othersThan({ checkout: repo.root });
  return [
    ...(isClear(check) ? [] : pathFacts(check, readerOf(clone, "agent"))),
    ...overlapFacts(others, files),
    ...board.damage.map(unchecked),
  ];
}

/** Absent, or only made ready: agents often run mkdir first. */
const holdsNoFile = (folder: string): boolean =>
  entriesOf(folder).every((entry) => entry.isDirectory() && holdsNoFile(join(folder, entry.name)));
