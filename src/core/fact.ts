import type { Finding } from "./report.ts";

/** A finding that an agent may be told unasked, and so must be told only once. */
export interface Fact extends Finding {
  /** What it says, in terms that do not change with its wording. It is news while one of them is. */
  keys?: string[];
  /** Facts of one group are said in one note. */
  group?: string;
}

export const keysOf = ({ keys, category, subject }: Fact): string[] => keys ?? [`${category} ${subject}`];

/** The same finding about another holder is another fact. */
export const factAbout = (holders: readonly string[], finding: Finding): Fact => ({
  ...finding,
  keys: holders.map((holder) => `${finding.category} ${finding.subject} ${holder}`),
  group: [finding.category, ...holders].join(" "),
});

export const plainFinding = ({ keys: _, group: __, ...finding }: Fact): Finding => finding;
