// What every feature returns and every door renders: findings, and an exit code.

import { groupBy, uniqueBy } from "./collections.ts";
import { oneLine, printable } from "./text.ts";

export const Exit = {
  ok: 0,
  usage: 2,
  /** A contract is broken: scope, a number taken twice, an invalid policy, a stale generated file. */
  broken: 10,
  /** A path collision, or drift under `watch`. */
  collision: 11,
  /** Could not measure, or something required is missing. Never means "clear". */
  unmeasured: 12,
  fault: 13,
  /** It would overwrite or take what is someone else's. */
  refused: 15,
} as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

export const LEVELS = ["OK", "INFO", "WARN", "FAIL"] as const;
export type Level = (typeof LEVELS)[number];

export interface Finding {
  level: Level;
  category: string;
  subject: string;
  message: string;
  /** What to run or do next. Every FAIL has one. */
  remedy?: string;
}

export interface Report<Data extends object = object> {
  exit: Exit;
  findings: Finding[];
  data: Data;
  /** For a person, a listing or a document that is the answer itself. `data` holds the same facts for programs. */
  body?: string;
  /** Those of its findings that the body says already. Only programs get them too. */
  inBody?: readonly Finding[];
  /** Lines for a CI runner to act on. */
  annotations?: string[];
}

export const ok = (category: string, subject: string, message: string): Finding => ({
  level: "OK",
  category,
  subject,
  message,
});

export const info = (category: string, subject: string, message: string, remedy?: string): Finding => ({
  level: "INFO",
  category,
  subject,
  message,
  ...(remedy && { remedy }),
});

export const warn = (category: string, subject: string, message: string, remedy?: string): Finding => ({
  ...info(category, subject, message, remedy),
  level: "WARN",
});

export const fail = (category: string, subject: string, message: string, remedy: string): Finding => ({
  ...info(category, subject, message, remedy),
  level: "FAIL",
});

export const isFailure = (finding: Finding): boolean => finding.level === "FAIL";

export const isWarning = (finding: Finding): boolean => finding.level === "WARN";

/** What even a quiet command says. */
export const isNotable = (finding: Finding): boolean => isWarning(finding) || isFailure(finding);

/** The first of those that say the same about one subject. */
export const distinct = <Each extends Finding>(findings: readonly Each[]): Each[] =>
  uniqueBy(findings, ({ subject, message }) => `${subject}\0${message}`);

export const asWarning = <Each extends Finding>(finding: Each): Each =>
  isFailure(finding) ? { ...finding, level: "WARN" } : finding;

/** Exits with `failing` when any finding is a FAIL, and with 0 otherwise. */
export function report<Data extends object>(
  findings: Finding[],
  data: Data,
  failing: Exit = Exit.broken,
): Report<Data> {
  return { exit: findings.some(isFailure) ? failing : Exit.ok, findings, data };
}

/** The document that `--json` prints and that MCP tools return. */
export const toDocument = ({ exit, findings, data }: Report) => ({ schema: 1, exit, findings, data });

const MOST_ALIKE = 10;

/** `LEVEL category  subject — message`, without the remedy. */
export const statementOf = ({ level, category, subject, message }: Finding): string =>
  oneLine(`${level} ${category}  ${subject} — ${message}`);

export const lineOf = (finding: Finding): string =>
  statementOf(finding) + (finding.remedy ? `. Next: ${oneLine(finding.remedy)}` : "");

export function findingsBesideBody({ findings, inBody }: Report): Finding[] {
  const said = new Set(inBody);
  return findings.filter((finding) => !said.has(finding));
}

/** What a command prints into a pipe. */
export const outputOf = (report: Report): string =>
  [
    ...(report.body ? [printable(report.body).trimEnd()] : []),
    ...foldFindings(findingsBesideBody(report)).map(lineOf),
  ].join("\n");

/** Keeps the first few findings of each level and category, and counts the rest in their place. */
export function foldFindings(findings: readonly Finding[], hint = "--verbose lists them"): Finding[] {
  const replaced = new Map<Finding, Finding[]>();
  for (const alike of groupBy(findings, ({ level, category }) => `${level} ${category}`).values()) {
    const [first, ...rest] = alike.slice(MOST_ALIKE);
    if (!first || rest.length === 0) continue;
    const { level, category } = first;
    replaced.set(first, [{ level, category, subject: `${rest.length + 1} more`, message: hint }]);
    for (const finding of rest) replaced.set(finding, []);
  }
  return findings.flatMap((finding) => replaced.get(finding) ?? [finding]);
}
