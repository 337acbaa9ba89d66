import { LEVELS, lineOf, outputOf, type Report, toDocument, warn } from "../core/report.ts";
import { listed } from "../core/text.ts";

/** Claude Code refuses a result of over 25,000 tokens. This leaves room for one that is sent twice and is dense with ids. */
const MOST_CHARACTERS = 30_000;

/** A text may be this many times longer than a list. */
const CHARACTERS_AN_ITEM = 200;
const SHORTEST_TEXT = 2000;

const REMEDY = "ask about less, or run the command in a shell with --json for all of it";

const fits = (report: Report): boolean => JSON.stringify(toDocument(report)).length <= MOST_CHARACTERS;

/** Never ends in half a character. */
const startOf = (text: string, length: number): string => `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…`;

/** Shortens the longest lists and texts until the report fits, and says which. The exit and the gravest findings stay. */
export function withinLimit(report: Report): Report {
  let result = report;
  for (let most = 256; most >= 0 && !fits(result); most = Math.ceil(most * 0.75) - 1) result = cutTo(most, report);
  return result;
}

/** What the command prints. */
export function textWithinLimit(report: Report): string {
  const text = outputOf(report);
  if (text.length <= MOST_CHARACTERS) return text;
  return `${startOf(text, MOST_CHARACTERS)}\n${lineOf(warn("limit", "answer", "is too long for a client, and is cut", REMEDY))}`;
}

function cutTo(most: number, report: Report): Report {
  const cuts = new Map<string, string>();
  const longest = Math.max(SHORTEST_TEXT, most * CHARACTERS_AN_ITEM);
  function cut(value: unknown, at: string): unknown {
    if (typeof value === "string" && value.length > longest) {
      cuts.set(at, `${longest} of ${value.length} characters`);
      return startOf(value, longest);
    }
    if (Array.isArray(value)) {
      if (value.length > most) cuts.set(at, `${most} of ${value.length}`);
      return value.slice(0, most).map((item) => cut(item, `${at}[]`));
    }
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner, `${at}.${key}`)]));
  }
  const gravestFirst = report.findings.toSorted(
    (one, other) => LEVELS.indexOf(other.level) - LEVELS.indexOf(one.level),
  );
  const findings = cut(gravestFirst, "findings") as Report["findings"];
  const data = cut(report.data, "data") as object;
  const kept = [...cuts].map(([at, extent]) => `${at} (${extent})`);
  const note = warn("limit", "answer", `is too long for a client, so these are cut: ${listed(kept, 10)}`, REMEDY);
  return { exit: report.exit, findings: [...findings, note], data };
}
