// The issues that a prompt gives an agent to work on. A subject's `#12` is an issue; a prompt's is as often a step, a
// frame of a pasted stack or an error's code, and what is found here is stored.

import { unique } from "../../core/collections.ts";
import { issuesIn } from "./issues.ts";

/** What makes the next word an issue, wherever it stands. */
const GIVES =
  /^(?:fix|close|resolve|solve|implement|address|tackle|finish|handle|investigate|issue|ticket|bug|task|story|pr|mr|gh)(?:e?s|e?d|ing)?$/;
/** In the first line, these will do too. */
const POINTS = /^(?:on|for|in|into|of|per|see|from|with|about|to|at|do|up|and|take|start|read)$/;
const COUNTS =
  /^(?:step|option|point|item|number|no|line|error|rule|comment|attempt|try|frame|colou?r|priority|test|case)$/;
const FORBIDS = /\b(?:not|never|don'?t|except|unlike|ignore)\b/;

const ADDRESS = /([\w.-]+)(?:\/-)?\/(?:issues|pull|merge_requests)\/(\d+)|^[\w.-]+\/([\w.-]+)#(\d+)/;

/** `repositories` are the names of this one on its forges, in lower case. With none, any address counts. */
export function issuesGivenIn(prompt: string, repositories: readonly string[]): string[] {
  return unique(
    prompt
      .trim()
      .split("\n")
      .flatMap((line, row) => {
        const words = line.trim().split(/\s+/);
        return words.flatMap((word, at) =>
          givenBy(word, words.slice(Math.max(0, at - 3), at), row === 0, repositories),
        );
      }),
  );
}

function givenBy(
  word: string,
  before: readonly string[],
  isFirstLine: boolean,
  repositories: readonly string[],
): string[] {
  if (!/\d/.test(word) || word.length > 300 || FORBIDS.test(before.join(" ").toLowerCase())) return [];
  const [, name, number, shortName = name, shortNumber = number] = ADDRESS.exec(word) ?? [];
  if (shortName) {
    const isOurs = repositories.includes(shortName.toLowerCase()) || (repositories.length === 0 && name !== undefined);
    return isOurs ? [`#${shortNumber}`] : [];
  }
  const last = (before.at(-1) ?? "").toLowerCase().replace(/\W/g, "");
  const issues = issuesIn(`${last} ${word}`).filter((issue) => !issue.includes("/"));
  if (GIVES.test(last) || /^(?:issue|gh)|\/browse\//i.test(word)) return issues;
  if (!isFirstLine || COUNTS.test(last)) return [];
  const isPointedAt = before.length === 0 || /^[([]/.test(word) || POINTS.test(last);
  // With nothing before it to say so, one digit is a rank, and six are a colour.
  return issues.filter(
    (issue) => /^#\d{2,5}$/.test(issue) || (isPointedAt && (before.length > 0 || !/^#\d$/.test(issue))),
  );
}
