import { attempt } from "../../core/problem.ts";
import { asWarning, type Finding, ok, type Report, report } from "../../core/report.ts";
import { count, excerpt, shellWord } from "../../core/text.ts";
import { type Repository, requireCheckout } from "../../git/repository.ts";
import { isAway, typedPath } from "../../git/typed-paths.ts";
import { inProject, type Project } from "../../project/project.ts";
import { isOver, landedNotice } from "./landed.ts";
import { absenceOf, readTask, type Task } from "./record.ts";
import { outsideScope, scopeOf, shownScope } from "./scope.ts";
import { type Touched, touchedBy } from "./touched.ts";

/** With `committed`, an uncommitted file only warns: a push does not carry it. */
export async function judgeScope({ repo, policy }: Project, task: Task, { committed = false } = {}) {
  const program = isAway(repo) ? `majordomus --repo ${shellWord(repo.cwd)}` : "majordomus";
  const { touched, position, damage } = await touchedBy(repo, task);
  const isInScope = scopeOf(repo.root, task, policy.alwaysInScope);
  // A scope may name a part of a submodule.
  const isPartInScope = ({ edits = [] }: Touched) => edits.length > 0 && edits.every((path) => isInScope({ path }));
  const outside = touched.filter((file) => !isInScope(file) && !isPartInScope(file));
  const findings: Finding[] = outside.map(({ path, isCommitted }) => {
    const otherwise = isCommitted ? "undo that change in a commit" : "undo that change";
    const finding = outsideScope(task, path, { otherwise, outcome: "partial", program, typed: typedPath(repo, path) });
    return committed && !isCommitted ? asWarning(finding) : finding;
  });
  const data = {
    task: task.id,
    scope: task.scope,
    touched: touched.map(({ path }) => path),
    outside: outside.map(({ path }) => path),
  };
  return { findings: [...findings, ...damage], position, data };
}

export async function checkTask(project: Project, options: { committed?: boolean } = {}) {
  requireCheckout(project.repo);
  const record = readTask(project.repo.root);
  if (record.state !== "own") return report([absenceOf(record)], { task: null, state: record.state });
  const { task } = record;
  if (await isOver(project, task)) return report([landedNotice(task)], { task: null, state: "none" });
  const { findings, data } = await judgeScope(project, task, options);
  const kept = ok(
    "scope",
    excerpt(task.id),
    `${count(data.touched.length, "touched file")}, none outside ${shownScope(task)}`,
  );
  return report(data.outside.length > 0 ? findings : [...findings, kept], { ...data, state: record.state });
}

/** With no task here nothing depends on the policy, so a fault in it stops no push. */
export function checkCommitted(repo: Repository): Promise<Report> {
  const check = () => inProject(repo, (project) => checkTask(project, { committed: true }));
  if (!repo.hasCheckout || readTask(repo.root).state === "own") return check();
  return attempt(check).then(({ findings, data }) => report(findings.map(asWarning), data));
}
