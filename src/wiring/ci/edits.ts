import { isJustfileName } from "../../core/paths.ts";
import { misuse } from "../../core/problem.ts";
import { type Finding, info, warn } from "../../core/report.ts";
import { excerpt } from "../../core/text.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { digest } from "../../system/digest.ts";
import { entriesOf, exists, readText } from "../../system/read.ts";
import { CATEGORY, type Content, type FileEdit, isInProject, UnfitFile } from "../edit.ts";
import { FORGES, type Forge, JOBS } from "./jobs.ts";
import { type Fit, fitInto } from "./pipeline.ts";

const WORKFLOW = ".github/workflows/majordomus.yml";
const PIPELINE = ".gitlab-ci.yml";
/** For a project that has a pipeline of its own. */
const INCLUDED = ".gitlab/majordomus.yml";

export const CI_FILES = [WORKFLOW, PIPELINE, INCLUDED];

const WHAT = "the CI job";

const MARK = "Written by majordomus wire --ci";

const bannerOf = (job: string): string =>
  `# ${MARK} (${digest("sha256", job).slice(0, 12)}). Once edited, it is yours and is left alone.\n`;

/** Whether a file is still as `wire` wrote it. */
function isUnedited(content: Content): boolean {
  const text = content?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") ?? "";
  const job = text.slice(text.indexOf("\n") + 1);
  return text === bannerOf(job) + job;
}

const runsGate = (text = ""): boolean => /^[^#\n]*\bmajordomus["']?\s+gate\b/m.test(text);

const REMOTE =
  /^(?:(?:git\+)?https:\/\/[^@/]+\/|(?:git\+ssh|git):\/\/(?:\w+@)?[^@/]+\/|git(?:hub|lab):)[\w./#@:+~%=-]+$/;
const TARBALL = /^(?![/~-])(?!.*\.\.)[\w./+-]+\.tgz$/;
/** In package.json: from a URL or a file of the repository, and not from the registry. */
const DEPENDENCY = /"majordomus"\s*:\s*"(?!npm:|workspace:|link:|(?:git\+)?file:(?:\/|\.\.))[^"]*[/:]/;

const NO_SOURCE =
  "does not say where to get majordomus, which is no dev dependency from a URL or a tarball; a CI variable does not reach a fork's job";

export function forgeNamed(name: string): Forge {
  const forge = FORGES.find((known) => known === name.toLowerCase());
  if (!forge) throw misuse(`--ci ${excerpt(name)}`, "is no known CI", "majordomus wire --ci github, or --ci gitlab");
  return forge;
}

/** The forges whose job is still as some release of `wire` wrote it. */
export function forgesWithOwnJob(repo: Repository): Forge[] {
  const isOwn = (path: string) =>
    isInProject(repo, absolutePath(repo, path)) && isUnedited(readText(absolutePath(repo, path)));
  return FORGES.filter(
    (forge) => repo.hasCheckout && (forge === "github" ? [WORKFLOW] : [PIPELINE, INCLUDED]).some(isOwn),
  );
}

const hasDependency = (repo: Repository): boolean =>
  DEPENDENCY.test(readText(absolutePath(repo, "package.json")) ?? "");

export function addCiJob(
  repo: Repository,
  forge: Forge,
  from: string | undefined,
): { edit: FileEdit; notes: Finding[] } {
  const isSource = (text = "") => REMOTE.test(text) || (TARBALL.test(text) && exists(absolutePath(repo, text)));
  if (from !== undefined && !isSource(from)) {
    const remedy = "give a git or https URL without credentials, or the path of a committed .tgz from the root";
    throw misuse("--from", "is nothing that a CI job could install from", remedy);
  }
  const read = (path: string) => readText(absolutePath(repo, path));
  const pipeline = read(PIPELINE);
  const ownsPipeline = pipeline === undefined || isUnedited(pipeline) || runsGate(pipeline);
  const path = forge === "github" ? WORKFLOW : ownsPipeline ? PIPELINE : INCLUDED;
  // In the file, it reaches a fork's job too.
  const source =
    from ??
    /^ +MAJORDOMUS_SOURCE: "(.*)"/m.exec(read(path) ?? "")?.[1] ??
    [process.env.MAJORDOMUS_SOURCE].find(isSource);
  const fit: Fit = path === INCLUDED ? fitInto(PIPELINE, pipeline ?? "") : { runsIn: "own" };
  const job = JOBS[forge](source, fit);
  const apply = (content: Content): Content => {
    if (content?.replaceAll("\r\n", "\n").endsWith(job)) return content;
    if (content === undefined || isUnedited(content)) return bannerOf(job) + job;
    if (runsGate(content) && from === undefined) return content;
    throw new UnfitFile("was written or edited by hand", `move it away, then: majordomus wire --ci ${forge}`);
  };

  const notes: Finding[] = [];
  const note = (message: string, remedy: string) => notes.push(warn(CATEGORY, path, message, remedy));
  if (!source && !hasDependency(repo)) note(NO_SOURCE, `majordomus wire --ci ${forge} --from GIT_URL`);
  if (fit.runsIn === "branches") {
    const remedy = `for that, give ${PIPELINE} workflow rules that run merge request pipelines`;
    notes.push(
      info(CATEGORY, path, "joins your branch pipelines, which the label collision:accepted does not reach", remedy),
    );
  }
  if (path === INCLUDED && !pipeline?.includes(INCLUDED)) {
    note(`runs only once your ${PIPELINE} includes it`, `add this there: include: [{ local: ${INCLUDED} }]`);
  }
  const hasJustfile = entriesOf(repo.root).some(({ name }) => isJustfileName(name));
  if (hasJustfile && !/^[^#\n]*\bjust\b/m.test(read(path) ?? "")) {
    note("needs just for the generated gate, as there is a justfile", "install just where the file's comment says");
  }
  return { edit: { file: absolutePath(repo, path), what: WHAT, apply }, notes };
}

/** A job that a pipeline includes stays, since GitLab refuses a pipeline whose include is missing. */
export function removeCiJobs(repo: Repository): { edits: FileEdit[]; notes: Finding[] } {
  const edits: FileEdit[] = [];
  const notes: Finding[] = [];
  for (const path of CI_FILES) {
    const file = absolutePath(repo, path);
    const text = isInProject(repo, file) ? readText(file) : undefined;
    if (!text?.includes(MARK)) continue;
    if (path === INCLUDED && readText(absolutePath(repo, PIPELINE))?.includes(INCLUDED)) {
      notes.push(warn(CATEGORY, path, `stays, as ${PIPELINE} includes it`, "remove that, then: majordomus unwire"));
    } else if (isUnedited(text)) edits.push({ file, what: WHAT, apply: () => undefined });
    else notes.push(warn(CATEGORY, path, "stays, as it was edited by hand", "remove its majordomus job yourself"));
  }
  return { edits, notes };
}

/** A warning for a job that `wire` wrote, and that lets through what it should stop, or fails for every fork. */
export function inspectCiJobs(repo: Repository): Finding[] {
  const [workflow, pipeline, included] = CI_FILES.map((path) => readText(absolutePath(repo, path)));
  const findings: Finding[] = [];
  if (workflow?.includes(MARK) && workflow.includes("vars.MAJORDOMUS_SOURCE") && !hasDependency(repo)) {
    const remedy = isUnedited(workflow)
      ? "majordomus wire --ci github --from GIT_URL"
      : "put its URL in place of vars.MAJORDOMUS_SOURCE";
    findings.push(warn(CATEGORY, WORKFLOW, NO_SOURCE, remedy));
  }
  const [path, job] = pipeline?.includes(MARK) ? [PIPELINE, pipeline] : [INCLUDED, included];
  if (!pipeline || !job?.includes(MARK)) return findings;

  const note = (message: string, byHand: string) =>
    findings.push(
      warn(CATEGORY, path, message, isUnedited(job) ? "majordomus wire" : `${byHand}, as in majordomus's docs/ci.md`),
    );
  if (/^ +- if: .*merge_request_event/m.test(job) && fitInto(PIPELINE, pipeline, "majordomus").runsIn === "branches") {
    note(
      "makes a pipeline without your other jobs, so a merge request with failing tests can merge",
      `give ${PIPELINE} workflow rules`,
    );
  } else if (!job.includes("CI_MERGE_REQUEST_PROJECT_URL")) {
    note("does not fetch the project that a fork merges into, so it fails for every fork", "fetch that project");
  }
  return findings;
}
