// Writes the files that agents and editors read, from the layer in .ai/repo: take the inventory, compare it with the
// plan, then apply what differs.

import { unmeasured } from "../core/problem.ts";
import {
  asWarning,
  Exit,
  type Finding,
  fail,
  foldFindings,
  info,
  isFailure,
  lineOf,
  ok,
  type Report,
  report,
  warn,
} from "../core/report.ts";
import { count, listed } from "../core/text.ts";
import { type Repository, requireCheckout } from "../git/repository.ts";
import { filesInIndex } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { readPolicy } from "../layer/policy.ts";
import { mayLackLayer, type Project } from "../project/project.ts";
import { apply } from "./apply.ts";
import { compare, type FileState, hasOwnText, needsWork } from "./compare.ts";
import { workingFiles } from "./files.ts";
import { allCurrent, driftFinding, formatterWarning, keptFinding, pathsIn, statesOf, worthNaming } from "./findings.ts";
import { type Inventory, takeInventory } from "./inventory.ts";
import { type GenerateTarget, takesRegion } from "./locations.ts";
import { unsavedAmong } from "./unsaved.ts";

export interface GenerateOptions {
  target?: GenerateTarget | undefined;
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
  const inventory = await takeInventory(repo, files, tools, target);
  const { states, kept } = await sparingUnsaved(repo, inventory, Boolean(check));
  const data = statesOf(states);
  const blocked = states.filter(({ state }) => state === "blocked");
  const work = states.filter(needsWork);
  const ofFormatter = formatterWarning(inventory, states);

  if (!skipBlocked) {
    const stops = [...blocked.map(refusal), ...inventory.unknown, ...inventory.findings, ...ofFormatter];
    const exit = blocked.length > 0 ? Exit.refused : inventory.unknown.length > 0 ? Exit.unmeasured : Exit.broken;
    if (stops.some(isFailure)) return report(stops, data, exit);
  }
  const notes = [
    ...blocked.map(skipped),
    ...kept.map(keptFinding),
    ...inventory.unknown.map(tasksSkipped),
    ...inventory.findings.map(asWarning),
    ...ofFormatter,
  ];
  if (work.length === 0) return report([...notes, allCurrent(states)], data);
  if (check) {
    const remedy = ["majordomus generate", target, skipBlocked && "--skip-blocked"].filter(Boolean).join(" ");
    return report([...notes, ...worthNaming(work).map((file) => driftFinding(file, remedy))], data);
  }
  if (dryRun) return report([...notes, ...work.map((file) => change(file, inventory, PLANNED))], data);
  apply(repo.root, work);
  const named = work.filter(({ state }) => state !== "missing").map((file) => change(file, inventory, DONE));
  const done = report([...notes, ...named, summaryOf(work)], data);
  // Many findings would fold into a count, and no second run could name what this one changed.
  const wouldFold = foldFindings(named).at(-1) !== named.at(-1);
  return wouldFold ? { ...done, body: named.map(lineOf).join("\n"), inBody: named } : done;
}

const UNSAVED = "has text of a person's that would be lost";

/** A planned file with a person's unsaved text is blocked, unless nothing is to be written. Any other is `kept`. */
async function sparingUnsaved(repo: Repository, inventory: Inventory, onlyChecks: boolean) {
  const first = compare(inventory);
  const atRisk = onlyChecks ? first.filter(({ state }) => state === "orphaned") : first;
  const unsaved = await unsavedAmong(repo, inventory.texts, atRisk);
  if (unsaved.length === 0) return { states: first, kept: [] };
  const blocked = unsaved.flatMap((file): FileState[] =>
    file.state === "stale" ? [{ ...file, state: "blocked", reason: UNSAVED }] : [],
  );
  const kept = pathsIn(unsaved, "orphaned");
  // What is kept is not generated, so the manifest and the attributes no longer name it.
  const texts = new Map([...inventory.texts].filter(([path]) => !kept.includes(path)));
  const others = compare({ ...inventory, texts }, new Set(pathsIn(blocked, "blocked")));
  return { states: [...blocked, ...others], kept };
}

/** What is generated from a layer that a sparse checkout left out would lose all that the layer says. */
export async function requireLayerOnDisk(repo: Repository): Promise<void> {
  if (!mayLackLayer(repo) || (await filesInIndex(repo, [LAYER.policy])).length === 0) return;
  const remedy = "git sparse-checkout add .ai .agents .claude .vscode .zed";
  throw unmeasured("generated", LAYER.repo, "is left out of this sparse checkout", remedy);
}

function refusal({ path, reason }: FileState): Finding {
  const mend =
    reason === UNSAVED
      ? `move that text into ${LAYER.repo}${takesRegion(path) ? " or out of the marked region" : ""}, or take it out`
      : takesRegion(path)
        ? "mend it"
        : "move it away, or take its product out of tools in the policy";
  const remedy = `${mend}; or leave it as it is: majordomus generate --skip-blocked`;
  return fail("generated", path, `${reason}, so nothing was written`, remedy);
}

const skipped = ({ path, reason }: FileState): Finding =>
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

function change({ path, state }: FileState, { texts }: Inventory, verbs: typeof DONE): Finding {
  if (state === "missing") return info("generated", path, `${verbs.write} it`);
  if (!hasOwnText(path, texts.get(path))) {
    return info("generated", path, `${state === "orphaned" ? verbs.remove : verbs.rewrite} it`);
  }
  return info("generated", path, `${state === "orphaned" ? verbs.remove : verbs.write} its marked region`);
}

function summaryOf(work: FileState[]): Finding {
  const created = pathsIn(work, "missing");
  const mainFirst = created.toSorted((one, other) => Number(isBookkeeping(one)) - Number(isBookkeeping(other)));
  const message = created.length > 0 ? `changed; new: ${listed(mainFirst)}` : "changed";
  return ok("generated", count(work.length, "file"), message);
}

const isBookkeeping = (path: string): boolean => path === LAYER.manifest || path.endsWith(".gitattributes");
