import type { Fact } from "../../core/fact.ts";
import { problemOf, warningsOf } from "../../core/problem.ts";
import { asWarning, type Finding, warn } from "../../core/report.ts";
import type { GuardMode } from "../../layer/policy-schema.ts";

export const underMode = (mode: GuardMode, findings: Fact[]): Fact[] =>
  mode === "block" ? findings : mode === "warn" ? findings.map(asWarning) : [];

/** A guard that cannot judge, even by our own fault, says why and blocks nothing. The other guards go on. */
export const failingOpen = (guard: () => Promise<Fact[]>): Promise<Fact[]> =>
  guard().catch((error) => warningsOf(problemOf(error)).map(notFullyChecked));

const notFullyChecked = (finding: Finding): Finding => ({
  ...finding,
  message: `${finding.message}; so this write was not fully checked`,
});

/** What no write can be checked against here. */
export const unchecked = ({ subject, message, remedy }: Pick<Finding, "subject" | "message" | "remedy">): Finding =>
  notFullyChecked(warn("unchecked", subject, message, remedy));
