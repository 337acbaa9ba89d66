// What `similar` compares: one holder's work, whatever form it has so far.

import type { Peer } from "../board/entries.ts";
import { isLockFile } from "../core/paths.ts";
import type { PullRequest } from "../forge/listing.ts";
import type { Checkout } from "../git/checkouts.ts";
import type { FileChange } from "../git/raw-diff.ts";
import type { Holder } from "../holders/holder.ts";
import type { Patch } from "./text/patch.ts";

export interface Effort {
  kind: "branch" | "checkout" | "base" | "pull request" | "board" | "head";
  name: string;
  holder?: Holder | undefined;
  pullRequest?: PullRequest | undefined;
  peer?: Peer | undefined;
  /** Its work is the unmerged history of these. */
  tips: readonly string[];
  /** For a change that the base has gained. */
  gain?: string | undefined;
  /** The commits that it is built on, where it has no tips to tell. */
  standsOn?: readonly string[];
  /** Whose uncommitted files are part of it. */
  checkout?: Checkout | undefined;
  branch?: string | undefined;
  /** What it is said to be for: a task's title, an announcement, a pull request's title. */
  intents: readonly string[];
  /** The paths that it has announced. */
  scope: readonly string[];
}

/** One commit, or what a checkout has not committed, or the files of a pull request that is not here. */
export interface Step {
  commit?: { id: string; authoredAt: number };
  subject: string;
  body: string;
  edits: FileEdit[];
  /** Whether it has more edits than these. */
  isCut?: boolean;
}

export interface FileEdit extends Pick<FileChange, "path" | "kind" | "before" | "blob"> {
  /** The checkout that has it on disk. */
  root?: string;
  /** Absent where its text was not read. */
  patch?: Patch | undefined;
}

export const editsOf = ({ steps }: { steps: readonly Step[] }): FileEdit[] => steps.flatMap(({ edits }) => edits);

const TRAILER = /^[\w-]{2,40}:\s/;
const CLOSING_TRAILER = /^(?:closes|fixes|resolves):/i;
/** Who or what wrote a commit is no evidence. */
const CREDIT = /^[\w-]{2,40}-by:|generated (?:with|by)\b|^\(cherry picked from/i;

/** A commit's subject and body, without its trailers. */
export function partsOfMessage(message: string): Pick<Step, "subject" | "body"> {
  const [subject = "", ...rest] = message.trim().split(/\r?\n/);
  const lastParagraph = rest.findLastIndex((line) => line.trim() === "");
  const isTrailer = (line: string, index: number) =>
    index > lastParagraph && TRAILER.test(line) && !CLOSING_TRAILER.test(line);
  return { subject, body: rest.filter((line, index) => !isTrailer(line, index) && !CREDIT.test(line)).join("\n") };
}

const MADE_BY_A_TOOL =
  /(?:^|\/)(?:node_modules|__generated__)\/|\.(?:min\.(?:js|css)|(?:js|css)\.map|snap|pb\.go)$|_pb2\.py$|[._]generated\.\w+$/;

export const isGeneratedByName = (path: string): boolean => isLockFile(path) || MADE_BY_A_TOOL.test(path);

/** Its edits that say something. A commit that has only others says nothing, in its message either. */
export function withoutSilent(step: Step, isSilent: (edit: FileEdit) => boolean): Step[] {
  const edits = step.edits.filter((edit) => !isSilent(edit));
  return edits.length === 0 && step.edits.length > 0 ? [] : [{ ...step, edits }];
}
