import { unmeasured } from "../core/problem.ts";
import { asWarning, Exit, type Finding, fail, info, isFailure, ok, type Report, report, warn } from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { requireCheckout } from "../git/repository.ts";
import { filesInIndex } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { readPolicy } from "../layer/policy.ts";
import type { Project } from "../project/project.ts";
import { mayLackLayer } from "../project/project.ts";
import { apply } from "./apply.ts";
import { compare, type Facts, hasOwnText, needsWork, type Verdict } from "./compare.ts";
import { workingFiles } from "./files.ts";
import { allCurrent, driftFinding, keptFinding, pathsIn, statesOf, worthNaming } from "./findings.ts";
import { type Target, takesRegion } from "./locations.ts";
import { survey } from "./survey.ts";
import { unsavedAmong } from "./unsaved.ts";

export interface GenerateOptions {
  target?: Target | undefined;
  /** Writes nothing, and fails on each file that a run would change. */
  check?: boolean;
  /** Writes nothing, and names each file that a run would change. */
  dryRun?: boolean;
  /** Goes past what is someone's, or cannot be read, with a warning. */
  skipBlocked?: boolean;
  /** Layer files that are not written yet. */
  overlay?: Map<string, string>;
}

/** Each file's `state` in the report is the one that it had before the run. */
export async function generate({ repo, policy }: Project, options: GenerateOptions = {}): Promise<Report> {
  const { target, check, dryRun, skipBlocked, overlay } = options;
  requireCheckout(repo);
  await requireLayerOnDisk(repo);
  const files = workingFiles(repo, overlay);
  const { tools } = overlay?.has(LAYER.policy) ? await readPolicy(repo, files) : policy;
  const facts = await survey(repo, files, tools, target);
  const { verdicts, kept } = await sparingUnsaved(repo, facts, Boolean(check));
  const data = statesOf(verdicts);
  const blocked = verdicts.filter(({ state }) => state === "blocked");
  const work = verdicts.filter(needsWork);

  if (!skipBlocked) {
    const stops = [...blocked.map(refusal), ...facts.unknown, ...facts.findings];
    const exit = blocked.length > 0 ? Exit.refused : facts.unknown.length > 0 ? Exit.unmeasured : Exit.broken;
    if (stops.some(isFailure)) return report(stops, data, exit);
  }
  const notes = [
    ...blocked.map(skipped),
    ...kept.map(keptFinding),
    ...facts.unknown.map(tasksSkipped),
    ...facts.findings.map(asWarning),
  ];
  if (work.length === 0) return report([...notes, allCurrent(verdicts)], data);
  if (check) {
    const remedy = ["majordomus generate", target, skipBlocked && "--skip-blocked"].filter(Boolean).join(" ");
    return report([...notes, ...worthNaming(work).map((verdict) => driftFinding(verdict, remedy))], data);
  }
  if (dryRun) return report([...notes, ...work.map((verdict) => change(verdict, facts, PLANNED))], data);
  apply(repo.root, work);
  return report([...notes, ...summaryOf(work, facts)], data);
}

const UNSAVED = "has text of a person's that would be lost";

/** A planned file with a person's unsaved text is blocked, unless nothing is to be written. Any other is `kept`. */
async function sparingUnsaved(repo: Repository, facts: Facts, onlyChecks: boolean) {
  const first = compare(facts);
  const unsaved = await unsavedAmong(
    repo,
    facts,
    onlyChecks ? first.filter(({ state }) => state === "orphaned") : first,
  );
  if (unsaved.length === 0) return { verdicts: first, kept: [] };
  const blocked = unsaved.flatMap((verdict): Verdict[] =>
    verdict.state === "stale" ? [{ ...verdict, state: "blocked", reason: UNSAVED }] : [],
  );
  const kept = pathsIn(unsaved, "orphaned");
  // What is kept is not generated, so the manifest and the attributes no longer name it.
  const texts = new Map([...facts.texts].filter(([path]) => !kept.includes(path)));
  return {
    verdicts: [
      ...blocked,
      ...compare({
        ...facts,
        texts,
        isHeld: (path) => facts.isHeld(path) || blocked.some((each) => each.path === path),
      }),
    ],
    kept,
  };
}

/** What is generated from a layer that a sparse checkout left out would lose all that the layer says. */
export async function requireLayerOnDisk(repo: Repository): Promise<void> {
  if (!mayLackLayer(repo) || (await filesInIndex(repo, [LAYER.policy])).length === 0) return;
  const remedy = "git sparse-checkout add .ai .agents .claude .vscode .zed";
  throw unmeasured("generated", LAYER.repo, "is left out of this sparse checkout", remedy);
}

function refusal({ path, reason }: Verdict): Finding {
  const mend =
    reason === UNSAVED
      ? `move that text into ${LAYER.repo}${takesRegion(path) ? " or out of the marked region" : ""}, or take it out`
      : takesRegion(path)
        ? "mend it"
        : "move it away, or take its product out of tools in the policy";
  const remedy = `${mend}; or leave it as it is: majordomus generate --skip-blocked`;
  return fail("generated", path, `${reason}, so nothing was written`, remedy);
}

const skipped = ({ path, reason }: Verdict): Finding =>
  warn(
    "generated",
    path,
    `skipped: it ${reason}`,
    "to have it generated, move what is there away, and run majordomus generate",
  );

const tasksSkipped = ({ subject, message, remedy }: Finding): Finding =>
  warn("generated", subject, `skipped: ${message}`, `${remedy}; then majordomus generate`);

const DONE = { write: "wrote", rewrite: "rewrote", remove: "removed" };
const PLANNED = { write: "would write", rewrite: "would rewrite", remove: "would remove" };

function change({ path, state }: Verdict, { texts }: Facts, verbs: typeof DONE): Finding {
  if (state === "missing") return info("generated", path, `${verbs.write} it`);
  if (!hasOwnText(path, texts.get(path))) {
    return info("generated", path, `${state === "orphaned" ? verbs.remove : verbs.rewrite} it`);
  }
  return info("generated", path, `${state === "orphaned" ? verbs.remove : verbs.write} its marked region`);
}

/** New files are counted; whatever was there before is named. */
function summaryOf(work: Verdict[], facts: Facts): Finding[] {
  const created = work.filter(({ state }) => state === "missing").map(({ path }) => path);
  const named = work.filter(({ state }) => state !== "missing").map((verdict) => change(verdict, facts, DONE));
  const mainFirst = created.toSorted((one, other) => Number(isBookkeeping(one)) - Number(isBookkeeping(other)));
  const message = created.length > 0 ? `changed; new: ${listed(mainFirst)}` : "changed";
  return [...named, ok("generated", count(work.length, "file"), message)];
}

const isBookkeeping = (path: string): boolean => path === LAYER.manifest || path.endsWith(".gitattributes");
