// Adopts a repository: writes the starter layer, generates from it, and wires the guards.

import { CLIENTS, DEFAULT_TOOLS, TOOLS, type Tool } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { shownPath } from "../core/paths.ts";
import { attempt, misuse, refused } from "../core/problem.ts";
import { Exit, type Finding, info, ok, type Report, report, warn } from "../core/report.ts";
import { excerpt, listed, nearest } from "../core/text.ts";
import { workingFiles } from "../generate/files.ts";
import { generate, requireLayerOnDisk } from "../generate/generate.ts";
import { readStyle } from "../generate/style.ts";
import { ignoredAmong } from "../git/attributes.ts";
import { listCheckouts } from "../git/checkouts.ts";
import { absolutePath, type Repository, requireCheckout } from "../git/repository.ts";
import { visiblePaths } from "../git/trees.ts";
import { baseNamed } from "../holders/base.ts";
import { readListing } from "../holders/listing.ts";
import { LAYER } from "../layer/layout.ts";
import { policyOf } from "../layer/policy.ts";
import { adrFoldersAmong, declaredAdrFolder, likeliestAmong } from "../numbers/adr-folder.ts";
import { sequencesIn } from "../numbers/folders.ts";
import { openProject, type Project } from "../project/project.ts";
import { entryAt, exists } from "../system/read.ts";
import { createFile, removeAbandonedDrafts } from "../system/write.ts";
import { catchUpSpare } from "../tasks/spare.ts";
import { type WireOptions, wire } from "../wiring/wire.ts";
import { ignoreLocalState, type ListedSequence, starterFiles } from "./starter-files.ts";

export interface InitRequest {
  /** As typed, repeated or comma-separated. With none, those that the repository shows signs of. */
  tools: readonly string[];
  wire: boolean;
  dryRun: boolean;
}

/** It only ever adds, so running it again is safe. */
export async function init(repo: Repository, request: InitRequest): Promise<Report> {
  requireCheckout(repo);
  await requireLayerOnDisk(repo);
  const { dryRun } = request;
  const has = (path: string) => exists(absolutePath(repo, path));
  if (has(`${LAYER.legacy}/policy.yaml`))
    throw refused(
      "layer",
      LAYER.legacy,
      "is the older layout, with a policy of its own",
      "majordomus migrate, then majordomus init",
    );
  const link = [LAYER.root, LAYER.repo].find((path) => entryAt(absolutePath(repo, path))?.isDirectory() === false);
  if (link)
    throw refused(
      "layer",
      link,
      "is a file or a symbolic link, where a folder is needed",
      "move it away, then run this again",
    );

  const asked = toolsNamed(request.tools);
  const existing = await openProject(repo);
  const found = TOOLS.filter((tool) => CLIENTS[tool].signs.some(has));
  const tools = has(LAYER.policy)
    ? existing.policy.tools
    : ([asked, found].find((each) => each.length > 0) ?? DEFAULT_TOOLS);
  const project = has(LAYER.policy) ? existing : { repo, policy: policyOf({ tools: [...tools] }) };
  const sequences = await sequencesOf(project);
  const style = await readStyle(workingFiles(repo));
  const missing = new Map([...starterFiles(tools, sequences, style)].filter(([path]) => !has(path)));

  const findings: Finding[] = [...project.policy.warnings];
  if (asked.some((tool) => !tools.includes(tool))) {
    findings.push(
      warn("layer", "--tools", "changes no policy that exists", `edit tools in ${LAYER.policy}, then run this again`),
    );
  }
  if (!dryRun) {
    removeAbandonedDrafts([...missing.keys()].map((path) => absolutePath(repo, path)));
    for (const [path, text] of missing) createFile(absolutePath(repo, path), text);
  }
  if (missing.size > 0) {
    const folders = sequences.length > 0 ? `; sequences: ${listed(sequences.map(({ dir }) => shownPath(dir)))}` : "";
    const names = [...missing.keys()].map((path) => path.slice(LAYER.repo.length + 1)).join(", ");
    const message = `${names}${missing.has(LAYER.policy) ? `; tools: ${tools.join(", ")}${folders}` : ""}`;
    findings.push(
      dryRun ? info("layer", LAYER.repo, `would write ${message}`) : ok("layer", LAYER.repo, `wrote ${message}`),
    );
  }
  findings.push(...ignoreLocalState(repo, { dryRun }));
  const base = await chosenBase(project);
  findings.push(...(await ignoredLayer(repo)), base.finding);
  // Where generating meets a problem, the guards are still wired.
  const steps: Report[] = [
    await attempt(() => generate(project, { dryRun, skipBlocked: true, ...(dryRun && { overlay: missing }) })),
  ];
  if (request.wire) steps.push(await attempt(() => wireUp(project, { dryRun, skipBlocked: true })));
  findings.push(...steps.flatMap((step) => step.findings));
  if (missing.size > 0 && !dryRun)
    findings.push(
      info("init", "done", "review the changes, then commit them", 'git add -A && git commit -m "Adopt majordomus"'),
    );
  const data = {
    dry_run: dryRun,
    base: base.name,
    tools,
    sequences: sequences.map(({ dir }) => shownPath(dir)),
    written: [...missing.keys()],
  };
  return report(findings, data, steps.find(({ exit }) => exit !== Exit.ok)?.exit);
}

/** A wrong base makes every later answer wrong, and this is when someone is reading. */
async function chosenBase({ repo, policy }: Project): Promise<{ name: string | null; finding: Finding }> {
  const listing = await readListing(repo);
  const base = await baseNamed(repo, listing, policy.base);
  const setting = `set base in ${LAYER.policy}`;
  if (base) {
    const message = `is the branch that work merges into${policy.base ? ", as the policy says" : ""}; to choose another, ${setting}`;
    return { name: base.name, finding: ok("base", base.name, message) };
  }
  const lacking = "so no work can be compared";
  const finding = policy.base
    ? warn("base", policy.base, `does not resolve, ${lacking}`, `fetch it, or ${setting} to another`)
    : listing.branches.length === 0
      ? info("base", "none found", "there is no commit yet", `commit on main, or ${setting}`)
      : warn(
          "base",
          "none found",
          `no remote has a HEAD, and no branch has a usual name such as main, ${lacking}`,
          `${setting} to the branch that work merges into`,
        );
  return { name: null, finding };
}

async function ignoredLayer(repo: Repository): Promise<Finding[]> {
  if ((await ignoredAmong(repo, [LAYER.policy])).size === 0) return [];
  const remedy = `narrow the rule to ${LAYER.local}/; git check-ignore -v ${LAYER.policy} shows it`;
  return [warn("layer", LAYER.repo, "is ignored by git, so no other checkout will get it", remedy)];
}

function toolsNamed(typed: readonly string[]): Tool[] {
  const names = typed.flatMap((each) => each.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  return unique(names).map((name) => {
    const tool = TOOLS.find((known) => known === name);
    if (!tool)
      throw misuse(
        excerpt(name),
        `is no tool; the nearest is ${nearest(name, TOOLS)}`,
        `choose from ${TOOLS.join(", ")}`,
      );
    return tool;
  });
}

/** Listed so that the `adr` commands choose as they did before: their folder leads, and no guess becomes a word. */
async function sequencesOf(project: Project): Promise<ListedSequence[]> {
  const paths = await visiblePaths(project.repo);
  const [declared, held] = [declaredAdrFolder(project), adrFoldersAmong(project, paths)];
  const [chosen, rival] = declared === undefined ? likeliestAmong(project, held, "") : [declared];
  const isDecided = (dir: string) => rival === undefined && (dir === chosen || held.has(dir));
  const others = sequencesIn(project, paths)
    .filter(({ dir }) => rival !== undefined || dir !== chosen)
    .map(({ dir, kind }) => (kind === "adr" && !isDecided(dir) ? { dir } : { dir, kind }))
    .sort((one, other) => one.dir.split("/").length - other.dir.split("/").length);
  const isListed = rival === undefined && chosen !== undefined;
  return [...(isListed ? [{ dir: chosen, kind: "adr" as const }] : []), ...others];
}

/** `wire` is also the step after an upgrade, so it gives the state of every checkout its spare. */
export async function wireUp(project: Project, options: WireOptions) {
  const { json } = await readStyle(workingFiles(project.repo));
  const wired = await wire(project, { ...options, indent: json.indent });
  if (!options.dryRun) (await listCheckouts(project.repo)).forEach(catchUpSpare);
  return wired;
}
