import { appendFileSync } from "node:fs";
import { type Finding, foldFindings } from "../core/report.ts";
import { oneLine } from "../core/text.ts";

const COMMANDS: Partial<Record<Finding["level"], string>> = { FAIL: "error", WARN: "warning" };

/** The categories whose subject is a path of the pull request. */
const ABOUT_A_FILE = new Set(["collision", "adr", "number", "generated"]);

const escaped = (text: string, special: RegExp): string =>
  text.replace(special, (letter) => encodeURIComponent(letter));
const property = (text: string): string => escaped(text, /[%\r\n:,]/g);

/** GitHub Actions' workflow commands, which put each finding on its file. */
export function annotationsOf(findings: readonly Finding[]): string[] {
  const unfolded = new Set(findings);
  return foldFindings(findings, "see the job's summary").flatMap((finding) => {
    const { level, category, subject, message, remedy } = finding;
    const command = COMMANDS[level];
    const file = ABOUT_A_FILE.has(category) && unfolded.has(finding) ? `file=${property(subject)},` : "";
    const text = oneLine(`${subject} — ${message}${remedy ? `. Next: ${remedy}` : ""}`);
    return command ? [`::${command} ${file}title=${property(`majordomus ${category}`)}::${escaped(text, /%/g)}`] : [];
  });
}

/** The runner still obeys its older `##[command]` form anywhere in a line, so a commit subject must not spell it. */
export function disarmed(finding: Finding): Finding {
  const disarm = (text: string) => text.replaceAll("##[", "## [");
  const { subject, message, remedy } = finding;
  return { ...finding, subject: disarm(subject), message: disarm(message), ...(remedy && { remedy: disarm(remedy) }) };
}

/** As a code span, where Markdown, HTML and mentions are all plain text. */
function cell(text: string): string {
  const plain = oneLine(text).slice(0, 1000).replace(/\\*\|/g, "\\|").replaceAll("<", "‹");
  const fence = "`".repeat(1 + Math.max(0, ...(plain.match(/`+/g) ?? []).map((run) => run.length)));
  return plain === "" ? "" : `${fence} ${plain} ${fence}`;
}

/** A step's summary may not pass 1 MiB. */
const MOST_ROWS = 100;

export function appendSummary(file: string, findings: readonly Finding[]): void {
  const first = findings.toSorted((one, other) => Number(other.level === "FAIL") - Number(one.level === "FAIL"));
  const rows = first
    .slice(0, MOST_ROWS)
    .map(
      ({ level, subject, message, remedy = "" }) =>
        `| ${level} | ${cell(subject)} | ${cell(message)} | ${cell(remedy)} |`,
    );
  const more =
    findings.length > MOST_ROWS ? ["", `${findings.length - MOST_ROWS} more: run majordomus gate --verbose.`] : [];
  appendFileSync(
    file,
    ["## majordomus", "", "| | What | Finding | Next |", "|---|---|---|---|", ...rows, ...more, ""].join("\n"),
  );
}
