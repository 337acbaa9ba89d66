import { join } from "node:path";
import { describePeer } from "../board/entries.ts";
import { groupBy, unique } from "../core/collections.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { type Finding, info, warn } from "../core/report.ts";
import { listed, quoted, shellWord } from "../core/text.ts";
import type { Comparison, Half, Match } from "./compare.ts";
import type { Effort } from "./effort.ts";
import { evidenceFor, filesToCompare, titlesOf } from "./evidence.ts";
import { MOST_COMMITS } from "./read/sketches.ts";
import { MOST_EDITS, type Omission } from "./read/steps.ts";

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

export function describeEffort({ kind, name, checkout, pullRequest, peer }: Effort): string {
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

/** What the other side calls its work. */
export function titleOf(half: Half): string {
  const [title] = titlesOf(half);
  return title ? quoted(title, 60) : "its uncommitted work";
}

/** The command that shows the other side. */
export function commandToShow(match: Match, base: string): string {
  const { effort, steps } = match.theirs;
  const { gain, checkout, pullRequest } = effort;
  if (gain) return `git show ${revisionOf(effort)}`;
  const [[, nearest] = []] = filesToCompare(match, 1);
  const onDisk = steps.find(({ commit }) => !commit)?.edits ?? [];
  // No diff shows a file that git has not been told of.
  const file = nearest ?? (steps.length === 1 ? onDisk[0] : undefined);
  if (file?.root && file.kind === "added") return `cat ${shellWord(join(file.root, file.path))}`;
  if (checkout && onDisk.length > 0) return `git -C ${shellWord(checkout.root)} diff --merge-base ${shellWord(base)}`;
  if (steps.some(({ commit }) => commit)) return `git diff ${shellWord(`${base}...${revisionOf(effort)}`)}`;
  if (!pullRequest) return "majordomus peers";
  return `${pullRequest.label.startsWith("#") ? "gh pr" : "glab mr"} diff ${pullRequest.label.slice(1)}`;
}

export const reasonsFor = (match: Match): string =>
  evidenceFor(match).slice(0, 3).join("; ") || "their code shares rare words";

export function findingFor(match: Match, base: string): Finding {
  const { theirs, isLikely } = match;
  const [subject, command] = [describeEffort(theirs.effort), commandToShow(match, base)];
  if (!isLikely) return info("similar", subject, `${titleOf(theirs)} is somewhat alike: ${reasonsFor(match)}`);
  const next = theirs.effort.gain
    ? `git rebase ${shellWord(base)} if it does the job`
    : "build on it, or agree who goes on";
  return warn(
    "similar",
    subject,
    `${titleOf(theirs)} is likely the same work: ${reasonsFor(match)}`,
    `read it (${command}), then ${next}`,
  );
}

export function pairFinding(match: Match, base: string): Finding {
  const subject = `${match.ours.effort.name} and ${match.theirs.effort.name}`;
  const commands = [{ ...match, ours: match.theirs, theirs: match.ours }, match].map((each) =>
    commandToShow(each, base),
  );
  if (!match.isLikely) return info("similar", subject, `are somewhat alike: ${reasonsFor(match)}`);
  return warn(
    "similar",
    subject,
    `are likely the same work: ${reasonsFor(match)}`,
    `read both (${unique(commands).join("; ")}), then agree who goes on`,
  );
}

const OMITTED: Record<Omission, string> = {
  "older commits": `all but the newest ${MOST_COMMITS} commits`,
  "further files": `the text of all but ${MOST_EDITS} changed files`,
  binary: "the content of binary files",
  "too large": `the text of files over ${shownSize(LIMITS.compared)}`,
  missing: "the text of files that are missing from this clone or cannot be read",
};

/** What was not read, and of whom. */
export function leftOutOf({ omissions }: Comparison): { what: string; holders: string[] }[] {
  const all = [...omissions].flatMap(([{ name }, kinds]) => [...kinds].map((kind) => ({ name, kind })));
  return [...groupBy(all, ({ kind }) => kind)].map(([kind, alike]) => ({
    what: OMITTED[kind],
    holders: unique(alike.map(({ name }) => name)),
  }));
}

export const leftOutFindings = (leftOut: ReturnType<typeof leftOutOf>): Finding[] =>
  leftOut.map(({ what, holders }) => info("compared", listed(holders), `left out: ${what}`));
