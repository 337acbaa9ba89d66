import { join } from "node:path";
import { describePeer } from "../board/entries.ts";
import { groupBy, unique } from "../core/collections.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { type Finding, info, warn } from "../core/report.ts";
import { listed, quoted, shellWord } from "../core/text.ts";
import type { Comparison } from "./compare.ts";
import type { Effort } from "./effort.ts";
import { evidenceFor, titleOfMatch } from "./evidence.ts";
import type { Match } from "./match.ts";
import { MOST_COMMITS } from "./read/sketches.ts";
import type { Omission } from "./read/steps.ts";

import { sideBySide } from "./side-by-side.ts";

const revisionOf = ({ gain, holder, pullRequest }: Effort): string | null =>
  gain?.slice(0, 12) ?? holder?.revision ?? pullRequest?.headCommit ?? null;

export const matchData = (match: Match) => ({
  holder: match.theirs.effort.name,
  holder_kind: match.theirs.effort.kind,
  revision: revisionOf(match.theirs.effort),
  // Rounding up would give a half to what is not likely.
  score: Math.floor(match.score * 1000) / 1000,
  likely: match.isLikely,
  evidence: evidenceFor(match),
});

function describeEffort({ kind, name, checkout, pullRequest, peer }: Effort): string {
  if (kind === "base") return `the base ${name}`;
  if (kind === "pull request") return `pull request ${name}`;
  if (peer) return describePeer(peer.entry);
  if (name === checkout?.root) return `the checkout ${name}`;
  const where = [
    ...(checkout ? [`checked out at ${checkout.root}`] : []),
    ...(pullRequest ? [`pull request ${pullRequest.label}`] : []),
  ];
  return where.length > 0 ? `${name} (${where.join(", ")})` : name;
}

const PEERS = "majordomus peers";

/** The command that shows the other side. */
export function commandToShow(match: Match, base: string): string {
  const { effort, steps } = match.theirs;
  const { gain, checkout, pullRequest } = effort;
  if (gain) return `git show ${revisionOf(effort)}`;
  const onDisk = steps.find(({ commit }) => !commit)?.edits ?? [];
  // No diff shows a file that git has not been told of.
  const file = sideBySide(match)[0]?.theirs ?? (steps.length === 1 ? onDisk[0] : undefined);
  if (file?.root && file.kind === "added") return `cat ${shellWord(join(file.root, file.path))}`;
  if (checkout && onDisk.length > 0) return `git -C ${shellWord(checkout.root)} diff --merge-base ${shellWord(base)}`;
  const committed = steps.filter(({ commit }) => commit);
  if (committed.some(({ edits }) => edits.length > 0))
    return `git diff ${shellWord(`${base}...${revisionOf(effort)}`)}`;
  if (committed.length > 0) return `git log ${shellWord(`${base}..${revisionOf(effort)}`)}`;
  if (!pullRequest) return PEERS;
  return `${pullRequest.label.startsWith("#") ? "gh pr" : "glab mr"} diff ${pullRequest.label.slice(1)}`;
}

export const reasonsFor = (match: Match): string =>
  evidenceFor(match).slice(0, 3).join("; ") || "their messages or code have words in common";

export function findingFor(match: Match, base: string): Finding {
  const { theirs, isLikely } = match;
  const title = titleOfMatch(match);
  const [subject, work] = [describeEffort(theirs.effort), title ? quoted(title, 60) : "what it has not committed"];
  if (!isLikely) return info("similar", subject, `${work} is somewhat alike: ${reasonsFor(match)}`);
  const command = commandToShow(match, base);
  const remedy = theirs.effort.gain
    ? `read it (${command}), then catch up (git rebase ${shellWord(base)} --autostash), and keep only what it lacks`
    : command === PEERS
      ? `agree who builds it: ${PEERS}`
      : `read it (${command}), then build on it, or agree who goes on`;
  return warn("similar", subject, `${work} is likely the same work: ${reasonsFor(match)}`, remedy);
}

export function pairFinding(match: Match, base: string): Finding {
  const subject = [match.ours, match.theirs]
    .map(({ effort }) => (effort.peer ? describeEffort(effort) : effort.name))
    .join(" and ");
  const commands = unique(
    [{ ...match, ours: match.theirs, theirs: match.ours }, match].map((each) => commandToShow(each, base)),
  );
  return warn(
    "similar",
    subject,
    `are likely the same work: ${reasonsFor(match)}`,
    `read both (${commands.join("; ")}), then agree who goes on`,
  );
}

const OMITTED: Record<Omission, string> = {
  "older commits": `all but the newest ${MOST_COMMITS} commits`,
  "further files": "some of their many changed files",
  binary: "the content of binary files",
  "too large": `the text of files over ${shownSize(LIMITS.compared)}`,
  missing: "the text of files that are missing from this clone or cannot be read",
};

/** What was not read, and of whom. */
export interface LeftOut {
  what: string;
  holders: string[];
}

export function leftOutOf({ omissions }: Comparison): LeftOut[] {
  const all = [...omissions].flatMap(([{ name }, kinds]) => [...kinds].map((kind) => ({ name, kind })));
  return [...groupBy(all, ({ kind }) => kind)].map(([kind, alike]) => ({
    what: OMITTED[kind],
    holders: unique(alike.map(({ name }) => name)),
  }));
}

export const leftOutFindings = (leftOut: readonly LeftOut[]): Finding[] =>
  leftOut.map(({ what, holders }) => info("compared", listed(holders), `left out: ${what}`));
