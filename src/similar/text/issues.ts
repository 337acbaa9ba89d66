// The issues that a text names, each in one spelling: "#1200" or "PROJ-1200".

import { unique } from "../../core/collections.ts";

const NUMBERED =
  /(?:(?<![\w&/])#|\b(?:issues?|gh|bug|ticket)[-_/ ]?#?|\/(?:pull|merge_requests)\/)([1-9]\d{0,7})(?![a-z\d]|\.\d)/gi;
const GREY = /(?<=\b(?:to|is|colou?r):? )#(\d)\1\1(?:\1{3})?\b/g;
/** Another repository's issue: "nodejs/node#12". */
const FOREIGN = /\b[\w.-]{1,100}\/[\w.-]{1,100}#\d{1,8}\b/g;
const KEYED = /(?<![A-Za-z\d])([A-Z][A-Z\d]{1,9})-(\d{1,8})(?![A-Za-z\d]|\.\d)/g;
/** Standards and documents, which look like a tracker's keys. */
const NO_TRACKER = /^(UTF|UCS|SHA|MD|AES|RSA|ISO|RFC|PEP|CVE|CWE|ADR|ES|HTTP|TLS|GPT|IE|GH|ISSUE|BUG|TICKET|X\d+)$/;

/** Most texts have none, and `matchAll` is slow to start. */
const matchesIn = (text: string, pattern: RegExp) => (text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)]);

export function issuesIn(text: string): string[] {
  return unique([
    ...matchesIn(text.replace(GREY, ""), NUMBERED).map(([, number]) => `#${number}`),
    ...(text.includes("#") ? (text.match(FOREIGN) ?? []) : []),
    ...matchesIn(text, KEYED).flatMap(([key, tracker = ""]) => (NO_TRACKER.test(tracker) ? [] : [key])),
  ]);
}

/** "1200-x" and "fix/1200-x" as forges name a branch, but no year or version. */
const LEADING_NUMBER =
  /(?:^|\/)(?:(?:fix|feat|feature|bugfix|hotfix)[-_])?(?!20[23]\d\b)([1-9]\d{1,6})(?=[-_][a-z]|$)/i;
/** A branch may spell a tracker's key in lower case, but so does "agent-12". */
const LEADING_KEY = /(?:^|\/)([a-z][a-z\d]{1,9}-\d{3,7})(?=[-_][a-z]|$)/i;

export function issuesInBranch(name: string): string[] {
  if (!/\d/.test(name)) return [];
  const named = issuesIn(name);
  if (named.length > 0) return named;
  const number = LEADING_NUMBER.exec(name)?.[1];
  return number ? [`#${number}`] : issuesIn(LEADING_KEY.exec(name)?.[1]?.toUpperCase() ?? "");
}

const CLOSING = /\b(?:(?:clos|resolv|solv|address|implement)(?:e|es|ed|s|ing)?|fix(?:es|ed|ing)?)\b[^\n]{0,200}/gi;

/** Those that a commit's body says it resolves. It cites many more. */
export const issuesClosedBy = (body: string): string[] =>
  unique((body.match(CLOSING) ?? []).flatMap((sentence) => issuesIn(sentence.split(/\.\s/)[0] ?? "")));

/** A text that names no issue, whatever looks like one. */
export const withoutIssues = (text: string): string =>
  [/\bhttps?:\S+/g, FOREIGN, NUMBERED, KEYED].reduce((rest, pattern) => rest.replace(pattern, " "), text);
