import { mapConcurrently, unique } from "../core/collections.ts";
import { listed } from "../core/text.ts";
import type { Answer } from "./client.ts";

/** How many file lists are asked for at once. */
const PARALLEL_REQUESTS = 6;

export interface PullRequest {
  /** "#12" or "!12". */
  label: string;
  title: string;
  branch: string;
  isFork: boolean;
  headCommit: string | undefined;
  url: string;
  /** Every file that it adds, changes or deletes. */
  paths: string[];
  /** Added, renamed to or copied. Where an old gh gives no change type, every path. */
  addedPaths: string[];
}

export type Files = Pick<PullRequest, "paths" | "addedPaths">;

/** What one forge said. `gaps` holds the reasons why some of it may be missing. */
export interface Reading {
  pullRequests: PullRequest[];
  gaps: string[];
}

/** A pull request, and how to read those of its files that the list itself did not carry. */
export interface Listed {
  pullRequest: PullRequest;
  readFiles?: (() => Promise<Files & { gap?: string }>) | undefined;
}

/** Reads the outstanding file lists. One that fails costs only itself. */
export async function withFiles(list: Listed[], gaps: string[]): Promise<Answer<Reading>> {
  const results = await mapConcurrently(list, PARALLEL_REQUESTS, async ({ pullRequest, readFiles }) => {
    const more = await readFiles?.();
    const all = (key: keyof Files) => unique([...pullRequest[key], ...(more?.[key] ?? [])]);
    return { gap: more?.gap, pullRequest: { ...pullRequest, paths: all("paths"), addedPaths: all("addedPaths") } };
  });
  const unread = results.filter(({ gap }) => gap);
  const labels = listed(unread.map(({ pullRequest }) => pullRequest.label));
  const fileGaps = unread.slice(0, 1).map(({ gap }) => `not every file of ${labels} was read: ${gap}`);
  return { value: { pullRequests: results.map(({ pullRequest }) => pullRequest), gaps: [...gaps, ...fileGaps] } };
}
