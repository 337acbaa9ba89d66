import { uniqueBy } from "./collections.ts";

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

/** What every feature returns, and every door renders. */
export interface Report<Data extends object = object> {
  exit: Exit;
  findings: Finding[];
  data: Data;
  /** For a person, a listing or a document that is the answer itself. `data` holds the same facts for programs. */
  body?: string;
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
export const distinct = (findings: readonly Finding[]): Finding[] =>
  uniqueBy(findings, ({ subject, message }) => `${subject}\0${message}`);

export const asWarning = (finding: Finding): Finding => (isFailure(finding) ? { ...finding, level: "WARN" } : finding);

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
