import { asWarning, Exit, type Finding, fail, type Report } from "./report.ts";

/** Stops a command for a reason that its user can mend. Any other error is majordomus's own fault. */
export class Problem extends Error {
  readonly exit: Exit;
  readonly findings: Finding[];

  constructor(exit: Exit, ...findings: Finding[]) {
    super(findings.map(({ subject, message }) => `${subject}: ${message}`).join("; "));
    this.exit = exit;
    this.findings = findings;
  }
}

export const misuse = (subject: string, message: string, remedy: string): Problem =>
  new Problem(Exit.usage, fail("usage", subject, message, remedy));

export const unmeasured = (category: string, subject: string, message: string, remedy: string): Problem =>
  new Problem(Exit.unmeasured, fail(category, subject, message, remedy));

export const broken = (category: string, subject: string, message: string, remedy: string): Problem =>
  new Problem(Exit.broken, fail(category, subject, message, remedy));

export const refused = (category: string, subject: string, message: string, remedy: string): Problem =>
  new Problem(Exit.refused, fail(category, subject, message, remedy));

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Any error as a problem: a failed system call could not measure, and all else is majordomus's own fault. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall) {
    const remedy = "check the permissions and the free space there, then run this again";
    return unmeasured("system", path ?? syscall, errorMessage(error), remedy);
  }
  const remedy = "this is a bug in majordomus: report it with the command that you ran";
  return new Problem(Exit.fault, fail("internal", "majordomus", errorMessage(error), remedy));
}

export function reportOfError(error: unknown): Report {
  const { exit, findings } = problemOf(error);
  return { exit, findings, data: {} };
}

/** Runs one part of a larger job. When it meets a problem, `instead` stands in for it. A fault is never tolerated. */
export function tolerating<Value, Other>(
  part: () => Promise<Value>,
  instead: (problem: Problem) => Other,
): Promise<Value | Other>;
export function tolerating<Value, Other>(part: () => Value, instead: (problem: Problem) => Other): Value | Other;
export function tolerating(part: () => unknown, instead: (problem: Problem) => unknown): unknown {
  const recover = (error: unknown) => {
    const problem = problemOf(error);
    if (problem.exit === Exit.fault) throw error;
    return instead(problem);
  };
  try {
    const result = part();
    return result instanceof Promise ? result.catch(recover) : result;
  } catch (error) {
    return recover(error);
  }
}

/** For bookkeeping, whose failure must not cost the job that it goes with. */
export const ifPossible = <Value>(part: () => Value): Value | undefined => tolerating(part, () => undefined);

/** What stands in for a part that met a problem, where its findings go on as warnings. */
export const warningsOf = ({ findings }: Problem): Finding[] => findings.map(asWarning);

/** `tolerating` for a part whose problem is its report. */
export const attempt = <Data extends object>(part: () => Promise<Report<Data>>): Promise<Report<Partial<Data>>> =>
  tolerating(part, ({ exit, findings }) => ({ exit, findings, data: {} }));
