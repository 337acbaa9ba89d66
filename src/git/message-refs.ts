import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BAD_TIMEOUT, type Outcome, secondsAllowed } from "../system/process.ts";
import { inScratchFolder } from "../system/write.ts";
import { gitOnline, whyUnreachable } from "./network.ts";
import { EMPTY_TREE, objectId, readObjects } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { asLines, git, linesOf } from "./run.ts";

// A message ref is a ref on a remote whose commit has no parent and no files, only a message. No local ref is made
// for one, so there is no ref lock to contend for, or to be left behind by a kill.

/** How long one step waits for the remote. */
const USUAL_SECONDS = 10;

export class RemoteUnreachable extends Error {}

export interface RefUpdate {
  ref: string;
  /** The id that the remote must hold now; undefined when the ref must not exist. */
  expected: string | undefined;
  /** Undefined deletes the ref. */
  message: string | undefined;
}

// A fixed identity and date make the id a function of the message, so publishing twice is publishing once.
const SIGNATURE = "majordomus <majordomus@invalid> 946684800 +0000";

const commitOf = (repo: Repository, message: string): string =>
  `tree ${EMPTY_TREE[repo.objectFormat]}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\n${message}\n`;

export const idOfMessage = (repo: Repository, message: string): string =>
  objectId(repo.objectFormat, "commit", commitOf(repo, message));

/** What a dropped connection is called. A busy server drops them; anything else that fails will fail again. */
const DROPPED = [
  /reset by peer|hung up|early EOF|Broken pipe|ended by SIGPIPE|^fatal: Could not read from remote/, // git
  /error: (429|50[234])|Empty reply from server/, // HTTP
  /non-properly terminated|SSL_ERROR_SYSCALL|unexpected eof while reading/, // GnuTLS and OpenSSL
  /Connection closed by/, // SSH, past the server's MaxStartups
];

const isPassing = ({ stderr }: Outcome): boolean => DROPPED.some((words) => words.test(stderr));

async function online(repo: Repository, args: readonly string[], input?: string): Promise<Outcome> {
  const seconds = secondsAllowed(USUAL_SECONDS);
  if (!seconds) throw new RemoteUnreachable(BAD_TIMEOUT);
  const deadline = Math.min(Date.now() + seconds * 1000, repo.deadline ?? Number.POSITIVE_INFINITY);
  for (let pause = 100; ; pause *= 2) {
    const outcome = await gitOnline(repo, args, Math.max(1, deadline - Date.now()), input);
    if (outcome.code === 0 || !isPassing(outcome) || Date.now() + 4 * pause > deadline) return outcome;
    await sleep(pause * (0.5 + Math.random()));
  }
}

export async function listRemoteRefs(repo: Repository, remote: string, prefix: string): Promise<Map<string, string>> {
  const outcome = await online(repo, ["ls-remote", "--refs", "--", remote, `${prefix}*`]);
  if (outcome.code !== 0) throw new RemoteUnreachable(whyUnreachable(outcome));
  const refs = linesOf(outcome.stdout.toString()).map((line) => line.split("\t").reverse() as [string, string]);
  return new Map(refs.filter(([ref]) => ref.startsWith(prefix)));
}

/** Each update succeeds or fails alone, and only a new listing tells which. Returns what the remote objected. */
export async function pushMessages(repo: Repository, remote: string, updates: readonly RefUpdate[]): Promise<string> {
  await storeMessages(
    repo,
    updates.flatMap(({ message }) => message ?? []),
  );
  const outcome = await online(repo, [
    ...[
      "-c",
      `remote.${remote}.mirror=false`,
      "-c",
      "push.negotiate=false",
      "-c",
      "push.pushOption=",
      "push",
      "--porcelain",
    ],
    ...["--no-verify", "--no-follow-tags", "--no-signed", "--no-force-if-includes", "--recurse-submodules=no"],
    ...updates.map(({ ref, expected }) => `--force-with-lease=${ref}:${expected ?? ""}`),
    ...["--", remote, ...updates.map(({ ref, message }) => `${message ? idOfMessage(repo, message) : ""}:${ref}`)],
  ]);
  const answer = outcome.stdout.toString();
  if (outcome.code !== 0 && !/^[ +*=!-]\t/m.test(answer)) throw new RemoteUnreachable(whyUnreachable(outcome));
  return /^!\t.*\((.+)\)$/m.exec(answer)?.[1] ?? "";
}

async function storeMessages(repo: Repository, messages: readonly string[]): Promise<void> {
  await inScratchFolder(async (folder) => {
    const files = messages.map((message, index) => {
      writeFileSync(join(folder, String(index)), commitOf(repo, message));
      return join(folder, String(index));
    });
    await git(repo, ["hash-object", "-w", "-t", "tree", "--stdin"], { input: "" });
    await git(repo, ["hash-object", "-w", "-t", "commit", "--stdin-paths"], { input: asLines(files) });
  });
}

/** The message of each id, fetched if need be. An object that is no commit, or is over `limit` bytes, is left out. */
export async function fetchMessages(
  repo: Repository,
  remote: string,
  ids: readonly string[],
  limit: number,
): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const describe = async () =>
    linesOf(await git(repo, ["cat-file", "--batch-check"], { input: asLines(ids) })).map((line) => line.split(" "));
  let objects = await describe();
  const missing = objects.flatMap(([id = "", type]) => (type === "missing" ? [id] : []));
  if (missing.length > 0) {
    const quietly = [
      "--no-tags",
      "--no-prune",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--no-auto-maintenance",
    ];
    const args = [
      "-c",
      "fetch.negotiationAlgorithm=noop",
      "fetch",
      "--quiet",
      "--refmap=",
      ...quietly,
      "--stdin",
      "--",
      remote,
    ];
    const outcome = await online(repo, args, asLines(missing));
    if (outcome.code !== 0) throw new RemoteUnreachable(whyUnreachable(outcome));
    objects = await describe();
  }
  const readable = objects.flatMap(([id = "", type, size]) => (type === "commit" && Number(size) <= limit ? [id] : []));
  const commits = await readObjects(repo, readable);
  return new Map([...commits].map(([id, commit]) => [id, commit.toString("utf8", commit.indexOf("\n\n")).trim()]));
}
