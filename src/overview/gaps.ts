import { reportOfError } from "../core/problem.ts";
import { asWarning, Exit, type Finding } from "../core/report.ts";

/** Runs one part of the picture. When it meets a problem, that goes into `gaps` and the other parts go on. */
export async function measured<Value>(
  gaps: Finding[],
  part: () => Value | Promise<Value>,
  checkout?: string,
): Promise<Value | undefined> {
  try {
    return await part();
  } catch (error) {
    const { exit, findings } = reportOfError(error);
    if (exit === Exit.fault) throw error;
    const where = checkout ? ` in ${checkout}` : "";
    gaps.push(...findings.map((finding) => asWarning({ ...finding, subject: finding.subject + where })));
    return undefined;
  }
}
