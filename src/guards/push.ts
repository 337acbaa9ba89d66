// The pre-push hook.

import { isDeepStrictEqual } from "node:util";
import { unique } from "../core/collections.ts";
import { tolerating, warningsOf } from "../core/problem.ts";
import { asWarning, distinct, Exit, type Finding, isFailure, type Report, report } from "../core/report.ts";
import { readConfig } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";
import { filesInCommit } from "../git/trees.ts";
import { readClone } from "../holders/clone.ts";
import { readerOf } from "../holders/reader.ts";
import { viewFrom } from "../holders/view.ts";
import { ruleOnAdded } from "../numbers/check.ts";
import { findingsOn } from "../numbers/findings.ts";
import { isNumberedPath } from "../numbers/folders.ts";
import { rivalsAmong } from "../numbers/ruling.ts";
import { openProject } from "../project/project.ts";
import { checkCommitted } from "../tasks/task/check.ts";
import { absenceOf } from "../tasks/task/record.ts";
import { PUSHED } from "../wiring/git-hooks/block.ts";
import { isGitHookOff } from "../wiring/off-switch.ts";
import { renewBeforePush } from "../wiring/upgrade.ts";

export async function checkBeforePush(repo: Repository): Promise<Report> {
  // Git sets this for its hooks.
  const isHook = Boolean(process.env.GIT_EXEC_PATH);
  const renewed = isHook ? await renewBeforePush(repo, await readConfig(repo)) : [];
  // Not even the switch lets a push go without its large files.
  if (await isGitHookOff()) return report(renewed, {});
  const [{ findings, data, exit }, numbers] = await Promise.all([
    checkCommitted(repo),
    tolerating(() => judgeNumbers(repo, pushedIn(process.env[PUSHED])), warningsOf),
  ]);
  // That there is no task answers a question, and a push has asked none.
  const said = findings.filter((finding) => !isHook || !isDeepStrictEqual(finding, absenceOf({ state: "none" })));
  return report(distinct([...renewed, ...said, ...numbers]), data, exit || Exit.broken);
}

/** Git's lines are "LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID". A hook that does not pass them on is taken to push HEAD. */
function pushedIn(lines: string | undefined): string[] {
  if (lines === undefined) return ["HEAD"];
  const pushed = [...lines.matchAll(/^(.*) (?!0+ )([0-9a-f]+) refs\/heads\/\S+ \S+$/gm)];
  return unique(pushed.map(([, ref = "", commit = ""]) => (/^(HEAD$|refs\/heads\/)/.test(ref) ? ref : commit)));
}

/** Only a number that the pushed commit itself has twice stops it. A branch must stay free to be saved, whoever its rival is. */
async function judgeNumbers(repo: Repository, revisions: readonly string[]): Promise<Finding[]> {
  const pathsIn = (revision: string) =>
    tolerating(
      async () => (await filesInCommit(repo, revision)).map(({ path }) => path),
      () => [],
    );
  const trees = await Promise.all(revisions.map(pathsIn));
  const numbered = revisions.filter((_, index) => trees[index]?.some(isNumberedPath));
  if (numbered.length === 0) return [];
  const clone = await readClone(await openProject(repo), { head: numbered[0] });
  if (!clone.baseIfAny) return [];
  const findings: Finding[] = [];
  for (const head of numbered) {
    const view = await viewFrom(clone, { head });
    const { rulings, unread } = await ruleOnAdded(view);
    const [reader, paths] = [readerOf(clone, "person", false, view.head), trees[revisions.indexOf(head)] ?? []];
    for (const ruling of rulings) {
      const refusals = findingsOn(ruling, reader).filter(isFailure);
      findings.push(...(rivalsAmong(ruling, paths).length > 0 ? refusals : refusals.map(asWarning)));
    }
    findings.push(...unread.filter(isFailure).map(asWarning));
  }
  return findings;
}
