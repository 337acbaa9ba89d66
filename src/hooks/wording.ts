import { type Finding, foldFindings, isFailure, isWarning, lineOf } from "../core/report.ts";

/** Claude Code cuts what a hook hands it at 10,000 characters. */
const MOST_CHARACTERS = 9000;

export const blockText = (findings: readonly Finding[]): string =>
  textOf("majordomus stopped this write:", findings.filter(isFailure));

export function noteText(findings: readonly Finding[]): string | undefined {
  const warnings = findings.filter(isWarning);
  return warnings.length > 0 ? textOf("majordomus let this write through, and notes:", warnings) : undefined;
}

/** `heading`, and a line for each finding that fits. */
export function textOf(heading: string, findings: readonly Finding[]): string {
  const lines = foldFindings(findings, "of the same kind").map(lineOf);
  let room = MOST_CHARACTERS - heading.length;
  const shown = lines.filter((line, index) => {
    room -= line.length + 1;
    return index === 0 || room >= 0;
  });
  const rest = lines.length - shown.length;
  return [heading, ...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
}
