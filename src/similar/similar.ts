// `similar` as a command, and as the warning that other commands pass on.

import { groupBy } from "../core/collections.ts";
import { requireNote } from "../core/limits.ts";
import { misuse, tolerating, warningsOf } from "../core/problem.ts";
import { asWarning, Exit, type Finding, info, isFailure, ok, type Report, report, warn } from "../core/report.ts";
import { count, listed, quoted } from "../core/text.ts";
import { hasForge, isSetUp } from "../forge/pull-requests.ts";
import type { Clone } from "../holders/clone.ts";
import { loneBaseIn } from "../holders/gaps.ts";
import type { HeadChoice } from "../holders/head.ts";
import { askForge } from "../holders/pull-requests.ts";
import { type View, viewFrom } from "../holders/view.ts";
import type { Comparison } from "./compare.ts";
import { findingFor, type LeftOut, leftOutFindings, leftOutOf, matchData, pairFinding } from "./findings.ts";
import type { Match } from "./match.ts";
import { MOST_GAINS, matchesAmongAll, matchesFor, type Search } from "./search.ts";
import { wordsIn } from "./text/words.ts";

export interface SimilarRequest extends Omit<Search, "pullRequests">, Pick<HeadChoice, "head"> {
  all?: boolean | undefined;
  offline?: boolean | undefined;
  /** Lists nothing that is merely alike. */
  isOnlyLikely?: boolean;
}

const MOST_LISTED = 5;

/** Is someone else doing this already, under whatever name? `known` is the view, for a caller that has one. */
export async function similar(clone: Clone, request: SimilarRequest, known?: View): Promise<Report> {
  const text = request.text === undefined ? undefined : requireNote("text", request.text);
  if (request.all && (text || request.head)) {
    throw misuse("--all", `takes no ${text ? "text" : "--head"}`, "majordomus similar --help");
  }
  const [view, forge] = await Promise.all([
    known ?? viewFrom(clone, request),
    readPullRequests(clone, request.offline),
  ]);
  const search = { ...request, text, pullRequests: forge.pullRequests };
  const answer = request.all ? await amongAll(clone, search) : await forHead(view, search);
  const { comparison, subject } = answer;

  const leftOut = [...leftOutOf(comparison), ...answer.leftOut];
  const data = { base: clone.base.name, ...answer.data, compared: comparison.others.length, left_out: leftOut };
  const gaps = [...clone.gaps(), ...comparison.gaps, ...forge.gaps];
  if (comparison.others.length === 0 && !request.ci) {
    const reasons = [...gaps, ...(gaps.some(isFailure) ? [] : loneBaseIn(clone.listing, clone.base))];
    if (reasons.some(isFailure)) return report(reasons, data, Exit.unmeasured);
  }
  const basis = basisOf(clone, comparison, request);
  const verdict = answer.obstacle
    ? info("similar", subject, answer.obstacle.message, answer.obstacle.remedy)
    : answer.likely > 0
      ? info("compared", subject, `${count(answer.likely, "likely match", "likely matches")} (${basis})`)
      : ok("similar", subject, `nothing is likely the same work (${basis})`);
  return report([...answer.findings, ...gaps.map(asWarning), ...leftOutFindings(leftOut), verdict], data);
}

interface Answer {
  comparison: Comparison;
  subject: string;
  likely: number;
  findings: Finding[];
  data: object;
  leftOut: LeftOut[];
  /** Why finding nothing says nothing. */
  obstacle?: { message: string; remedy: string } | undefined;
}

const likelyAmong = (matches: readonly Match[]): Match[] => matches.filter(({ isLikely }) => isLikely);

async function forHead(view: View, search: Search & SimilarRequest): Promise<Answer> {
  const { comparison, matches, hasWork, unreadGains, competing, damage } = await matchesFor(view, search);
  const { base } = view.clone;
  const shown = (search.isOnlyLikely ? likelyAmong(matches) : matches).slice(0, MOST_LISTED);
  const older = `${count(unreadGains, "commit")} that it gained before its newest ${MOST_GAINS}`;
  const meant = info("similar", listed(competing), "meant to compete with this branch, and not compared");
  const isVague = search.text !== undefined && wordsIn(search.text).length === 0 && shown.length === 0;
  return {
    comparison,
    subject: search.text ? quoted(search.text, 60) : view.head.name,
    likely: likelyAmong(matches).length,
    findings: [
      ...shown.map((match) => findingFor(match, base.name)),
      ...(competing.length > 0 ? [meant] : []),
      ...damage,
    ],
    leftOut: unreadGains > 0 ? [{ what: older, holders: [base.name] }] : [],
    data: { similar: shown.map(matchData) },
    obstacle: isVague
      ? {
          message: "has no word that tells one change from another",
          remedy: "name the feature, the fault or its issue",
        }
      : hasWork
        ? undefined
        : { message: "has no work of its own to compare", remedy: 'ask about an intent: majordomus similar "TEXT"' },
  };
}

async function amongAll(clone: Clone, search: Search): Promise<Answer> {
  const { comparison, matches } = await matchesAmongAll(clone, search);
  const likely = likelyAmong(matches);
  const unopened = comparison.unopened.map(({ name }) => name);
  const pairData = (match: Match) => ({
    ...matchData(match),
    other: match.ours.effort.name,
    other_kind: match.ours.effort.kind,
  });
  return {
    comparison,
    subject: "every checkout and recent branch",
    likely: likely.length,
    leftOut:
      unopened.length > 0
        ? [{ what: "all pairs with these, which are the least alike by subjects and file names", holders: unopened }]
        : [],
    findings: likely.map((match) => pairFinding(match, clone.base.name)),
    data: { similar: likely.slice(0, MOST_LISTED).map(pairData), pairs: likely.map(pairData) },
  };
}

async function readPullRequests(clone: Clone, offline: boolean | undefined) {
  const listing = offline ? undefined : await askForge(clone);
  const reason = listing && (listing.reached ? listing.incomplete : listing.reason);
  const message = `were not ${listing?.reached ? "all " : ""}compared: ${reason}`;
  const gaps =
    listing && reason && hasForge(listing)
      ? [(isSetUp(listing) ? warn : info)("source", "pull requests", message)]
      : [];
  return { pullRequests: listing?.reached ? listing.pullRequests : [], gaps };
}

const PLURALS = {
  head: ["head"],
  checkout: ["checkout"],
  branch: ["branch", "branches"],
  board: ["board entry", "board entries"],
  "pull request": ["pull request"],
  base: ["new commit of the base", "new commits of the base"],
} as const;

function basisOf({ base }: Clone, { others, unopened }: Comparison, { exclude = [] }: SimilarRequest): string {
  const kinds = [...groupBy(others, ({ kind }) => kind)].map(([kind, { length }]) =>
    count(length, PLURALS[kind][0], PLURALS[kind][1]),
  );
  return [
    `base ${base.name}, ${kinds.join(", ") || "nobody else has work"}`,
    ...(unopened.length > 0 ? [`the code of the ${others.length - unopened.length} nearest and newest`] : []),
    ...(exclude.length > 0 ? [`leaving out ${listed(exclude)}`] : []),
  ].join("; ");
}

/** What a command that was asked something else says: only what is likely, and from this machine alone. */
export async function likelyMatches(view: View, search: Search): Promise<{ matches: Match[]; gaps: Finding[] }> {
  if (view.clone.policy.guard.similar === "off") return { matches: [], gaps: [] };
  const { matches, comparison } = await matchesFor(view, search);
  return { matches: likelyAmong(matches).slice(0, MOST_LISTED), gaps: comparison.gaps };
}

export function sameWorkWarnings(clone: Clone, search: Search): Promise<Finding[]> {
  return tolerating(async () => {
    if (clone.policy.guard.similar === "off" || !clone.baseIfAny) return [];
    const { matches, gaps } = await likelyMatches(await viewFrom(clone), search);
    return [...matches.map((match) => findingFor(match, clone.base.name)), ...gaps];
  }, warningsOf);
}
