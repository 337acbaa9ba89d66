import { valueAt } from "../core/collections.ts";
import { errorMessage, unmeasured } from "../core/problem.ts";
import { excerpt } from "../core/text.ts";
import { readText } from "../system/read.ts";

/** What a CI run is about. The checkout there is a detached commit, so git alone cannot tell. */
export interface CiEvent {
  forge: "github" | "gitlab";
  kind: "pull request" | "merge queue" | "push";
  /** Branch names are short, and on the repository's own remote. */
  baseBranch: string | undefined;
  defaultBranch: string | undefined;
  /** The branch under test, as the forge names it. */
  branch: string | undefined;
  /** A fork's branch is not here, and one of that name here is someone else's. */
  isFork: boolean;
  /** When the job itself runs in the fork: the address of the repository that is merged into. */
  upstream?: string | undefined;
  head: string;
  labels: string[];
}

type Environment = NodeJS.ProcessEnv;

export function ciEvent(env: Environment): CiEvent | undefined {
  if (env.GITHUB_ACTIONS === "true") return gitHubEvent(env);
  return env.GITLAB_CI === "true" ? gitLabEvent(env) : undefined;
}

const EVENT_LIMIT = 32 * 1024 * 1024;

function payloadOf(path: string | undefined): unknown {
  try {
    return JSON.parse((path && readText(path, EVENT_LIMIT)) || "{}");
  } catch (error) {
    throw unmeasured("ci", "GITHUB_EVENT_PATH", `is no event: ${excerpt(errorMessage(error))}`, "run the job again");
  }
}

function gitHubEvent(env: Environment): CiEvent {
  const payload = payloadOf(env.GITHUB_EVENT_PATH);
  const text = (path: string, from = payload) => {
    const value = valueAt(from, path.split("."));
    return typeof value === "string" && value !== "" ? value : undefined;
  };
  const common = {
    forge: "github" as const,
    defaultBranch: text("repository.default_branch"),
    isFork: false,
    labels: [],
  };
  if (env.GITHUB_EVENT_NAME === "merge_group" || valueAt(payload, ["merge_group"])) {
    const baseBranch = text("merge_group.base_ref")?.replace(/^refs\/heads\//, "");
    return {
      ...common,
      kind: "merge queue",
      baseBranch,
      branch: undefined,
      head: text("merge_group.head_sha") ?? "HEAD",
    };
  }
  const baseBranch = text("pull_request.base.ref") ?? (env.GITHUB_BASE_REF || undefined);
  if (!baseBranch) {
    const branch = /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? "")?.[1] ?? (env.GITHUB_REF_NAME || undefined);
    return { ...common, kind: "push", baseBranch, branch, head: "HEAD" };
  }
  const labels = valueAt(payload, ["pull_request", "labels"]);
  const source = text("pull_request.head.repo.full_name");
  const target = text("pull_request.base.repo.full_name") ?? text("repository.full_name") ?? env.GITHUB_REPOSITORY;
  return {
    ...common,
    kind: "pull request",
    baseBranch,
    branch: text("pull_request.head.ref") ?? (env.GITHUB_HEAD_REF || undefined),
    isFork: source && target ? source !== target : valueAt(payload, ["pull_request", "head", "repo", "fork"]) === true,
    head: text("pull_request.head.sha") ?? "HEAD",
    labels: Array.isArray(labels) ? labels.flatMap((label) => text("name", label) ?? []) : [],
  };
}

function gitLabEvent(env: Environment): CiEvent {
  const request = (name: string) => env[`CI_MERGE_REQUEST_${name}`] || undefined;
  const baseBranch = request("TARGET_BRANCH_NAME");
  const isQueued = request("EVENT_TYPE") === "merge_train";
  const [source, target] = [request("SOURCE_PROJECT_ID"), request("PROJECT_ID")];
  const upstream = upstreamOf(env);
  return {
    forge: "gitlab",
    kind: isQueued ? "merge queue" : baseBranch ? "pull request" : "push",
    baseBranch,
    defaultBranch: (upstream === undefined && env.CI_DEFAULT_BRANCH) || undefined,
    upstream,
    branch: request("SOURCE_BRANCH_NAME") ?? (env.CI_COMMIT_BRANCH || undefined),
    isFork: upstream !== undefined || (source !== undefined && target !== undefined && source !== target),
    head: (!isQueued && request("SOURCE_BRANCH_SHA")) || "HEAD",
    labels:
      request("LABELS")
        ?.split(",")
        .map((label) => label.trim()) ?? [],
  };
}

function upstreamOf(env: Environment): string | undefined {
  const { CI_PROJECT_ID: own, CI_MERGE_REQUEST_PROJECT_ID: target } = env;
  if (target) return own && own !== target ? (env.CI_MERGE_REQUEST_PROJECT_URL ?? "") : undefined;
  // A branch pipeline knows only this of its merge requests: "group/project!12,…".
  const path = env.CI_OPEN_MERGE_REQUESTS?.split("!")[0];
  return path && env.CI_PROJECT_PATH && path !== env.CI_PROJECT_PATH ? `${env.CI_SERVER_URL}/${path}` : undefined;
}
