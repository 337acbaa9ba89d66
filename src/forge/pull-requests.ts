// Asks GitHub or GitLab for the open pull requests, and the files that each changes.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../core/problem.ts";
import { excerpt } from "../core/text.ts";
import { BAD_TIMEOUT, secondsAllowed } from "../system/process.ts";
import { inScratchFolder } from "../system/write.ts";
import type { Failure, ForgeClient, Inquiry } from "./client.ts";
import { readGitHub } from "./github.ts";
import { readGitLab } from "./gitlab.ts";
import type { PullRequest } from "./listing.ts";

export type PullRequestListing =
  | { reached: true; pullRequests: PullRequest[] /** Why some may be missing. */; incomplete?: string }
  | { reached: false /** Short, with the next step. */; reason: string };

interface Where {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The base's first. The first that is on another machine is asked. */
  remoteUrls: string[];
}

const USUAL_SECONDS = 8;

const READERS = { gh: readGitHub, glab: readGitLab };

const NO_FORGE = "no remote is on GitHub or GitLab";
const UNKNOWN_HOST =
  "neither gh nor glab is logged in to the host of the base's remote; run gh auth login or glab auth login";

export const hasForge = (listing: PullRequestListing): boolean => listing.reached || listing.reason !== NO_FORGE;

/** False where there is no forge, or nobody has set a client up for it. Nothing has failed then. */
export const isSetUp = (listing: PullRequestListing): boolean =>
  listing.reached || (hasForge(listing) && !/is not installed;|auth login$/.test(listing.reason));

/** Every open pull request, through the user's own `gh` or `glab`. It never throws, never prompts, and ends in time. */
export async function listPullRequests({ cwd, env, remoteUrls }: Where): Promise<PullRequestListing> {
  const seconds = secondsAllowed(USUAL_SECONDS, env);
  if (!seconds) return { reached: false, reason: BAD_TIMEOUT };
  const inquiry = { cwd, env, seconds, deadline: Date.now() + seconds * 1000 };
  const [url, ...others] = remoteUrls.filter(addressOf);
  try {
    if (env.GH_REPO || env.GITLAB_REPO) return await ask(inquiry, [env.GH_REPO ? "gh" : "glab"]);
    if (!url) return { reached: false, reason: NO_FORGE };
    // Left to choose, both clients prefer a remote named upstream.
    const { client, repository } = forgeOf(url, env) ?? {};
    if (client === "gh") return await ask({ ...inquiry, env: { ...env, GH_REPO: repository } }, [client]);
    // Where the host is not known, both are tried: each refuses one that it is not logged in to.
    const clients: ForgeClient[] = client ? [client] : ["gh", "glab"];
    if (others.length === 0) return await ask(inquiry, clients);
    if (repository) return await ask({ ...inquiry, env: { ...env, GITLAB_REPO: repository } }, clients);
    return await withOnlyRemote(url, (folder) => ask({ ...inquiry, cwd: folder }, clients));
  } catch (error) {
    return { reached: false, reason: `${excerpt(errorMessage(error))}; try again, or pass --offline` };
  }
}

async function ask(inquiry: Inquiry, clients: readonly ForgeClient[]): Promise<PullRequestListing> {
  let failure: Failure | undefined;
  for (const client of clients) {
    const answer = await READERS[client](inquiry);
    if ("value" in answer) {
      const { pullRequests, gaps } = answer.value;
      return { reached: true, pullRequests, ...(gaps.length > 0 && { incomplete: gaps.join("; ") }) };
    }
    ({ failure } = answer);
    // A client that knows the repository has the last word.
    if (!failure.isStranger) return { reached: false, reason: failure.reason };
  }
  return { reached: false, reason: failure && clients.length === 1 ? failure.reason : UNKNOWN_HOST };
}

/** The client for a host that is public or that the environment names, and the repository as that client takes it. */
function forgeOf(url: string, env: NodeJS.ProcessEnv): { client: ForgeClient; repository: string } | undefined {
  const { host: named = "", path } = addressOf(url) ?? {};
  const host = named.replace(/^(ssh|altssh|www)\.(?=git(hub|lab)\.com$)/, "");
  // gh itself takes github.localhost for GitHub.
  if (["github.com", "github.localhost", ...namedHosts(env.GH_HOST)].includes(host)) {
    return { client: "gh", repository: `${host}/${path}` };
  }
  const isGitLab = ["gitlab.com", ...namedHosts(env.GITLAB_HOST, env.GITLAB_URI, env.GL_HOST)].includes(host);
  return isGitLab ? { client: "glab", repository: `https://${host}/${path}` } : undefined;
}

const namedHosts = (...settings: (string | undefined)[]): string[] =>
  settings.flatMap(
    (setting) => (setting && addressOf(setting.includes("://") ? setting : `ssh://${setting}`)?.host) || [],
  );

/** Naming an unknown host to a client would send it a request, and a token. Given a remote, the client decides that. */
const withOnlyRemote = <Result>(url: string, work: (folder: string) => Promise<Result>): Promise<Result> =>
  inScratchFolder((folder) => {
    for (const name of ["objects", "refs"]) mkdirSync(join(folder, ".git", name), { recursive: true });
    writeFileSync(join(folder, ".git/HEAD"), "ref: refs/heads/main\n");
    writeFileSync(join(folder, ".git/config"), `[remote "origin"]\nurl = ${JSON.stringify(url)}\n`);
    return work(folder);
  });

interface Address {
  /** In lower case, without a port. */
  host: string;
  /** "team/app". */
  path: string;
}

/** Of `scheme://user@host:port/path` or `user@host:path`; undefined for a local path. */
export function addressOf(url: string): Address | undefined {
  const pattern = url.includes("://")
    ? /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?(.*)/
    : /^(?:[^/@]*@)?([^/\\:]{2,}):(.*)/;
  const [, host, path = ""] = pattern.exec(url) ?? [];
  return host ? { host: host.toLowerCase(), path: withoutEnds(path) } : undefined;
}

const withoutEnds = (path: string): string => path.replace(/^\/+|(\.git)?\/*$/g, "");

/** Whether two addresses name one repository, whatever their credentials and protocols. */
export function isSameRepository(url: string, other: string): boolean {
  const keyOf = (each: string) => {
    const { host = "", path = withoutEnds(each.replace(/^file:\/\//, "")) } = addressOf(each) ?? {};
    return `${host}/${path}`.toLowerCase();
  };
  return keyOf(url) === keyOf(other);
}
