import { isatty } from "node:tty";
import { onProgress } from "../core/progress.ts";
import {
  Exit,
  type Finding,
  findingsBesideBody,
  foldFindings,
  isNotable,
  type Level,
  lineOf,
  type Report,
  statementOf,
  toDocument,
} from "../core/report.ts";
import { oneLine, printable } from "../core/text.ts";

export interface Style {
  json: boolean;
  verbose: boolean;
  /** Standard output carries the body alone, for `$(…)`. */
  quiet: boolean;
}

const COLOURS: Record<Level, number> = { OK: 32, INFO: 36, WARN: 33, FAIL: 31 };

export function print(report: Report, style: Style): void {
  // The runner reads both streams, and under --json standard output is taken.
  for (const line of report.annotations ?? []) (style.json ? process.stderr : process.stdout).write(`${line}\n`);
  if (style.json) {
    process.stdout.write(`${JSON.stringify(toDocument(report), null, 2)}\n`);
    return;
  }
  const stream =
    style.quiet || report.exit === Exit.usage || report.exit === Exit.fault ? process.stderr : process.stdout;
  const wanted = findingsBesideBody(report).filter((finding) => !style.quiet || isNotable(finding));
  const lines = (style.verbose ? wanted : foldFindings(wanted)).map(stream.isTTY ? forTerminal : lineOf);
  if (report.body) process.stdout.write(`${printable(report.body).trimEnd()}\n`);
  if (lines.length > 0) stream.write(`${lines.join("\n")}\n`);
}

/** A terminal wraps long lines, so there the remedy gets its own. */
function forTerminal(finding: Finding): string {
  const plain = process.env.NO_COLOR || process.env.TERM === "dumb";
  const level = plain ? finding.level : `\x1b[1;${COLOURS[finding.level]}m${finding.level}\x1b[0m`;
  const statement = level + statementOf(finding).slice(finding.level.length);
  return finding.remedy ? `${statement}\n     Next: ${oneLine(finding.remedy)}` : statement;
}

const CLEAR_LINE = "\r\x1b[K";

/** Shows the current step on a terminal, once the work has taken a second. */
export async function withProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  if (!isatty(2)) return work();
  const started = Date.now();
  let step = "";
  let isShown = false;
  const show = () => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    if (seconds < 1 || (!step && !isShown)) return;
    process.stderr.write(step ? `${CLEAR_LINE}${step}… ${seconds}s` : CLEAR_LINE);
    isShown = step !== "";
  };
  onProgress((next) => {
    step = next;
    show();
  });
  const timer = setInterval(show, 250);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    onProgress(undefined);
    if (isShown) process.stderr.write(CLEAR_LINE);
  }
}
