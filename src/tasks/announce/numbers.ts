import type { Entry } from "../../board/formats.ts";
import { unique } from "../../core/collections.ts";
import { shownPath } from "../../core/paths.ts";
import { attempt, misuse } from "../../core/problem.ts";
import { asWarning, Exit, type Finding, fail, ok, report, warn } from "../../core/report.ts";
import { excerpt } from "../../core/text.ts";
import { repositoryPath, typedPath } from "../../git/typed-paths.ts";
import type { Clone } from "../../holders/clone.ts";
import { readerOf } from "../../holders/reader.ts";
import { viewFrom } from "../../holders/view.ts";
import { describeClaim } from "../../numbers/claims.ts";
import { docketsOf, ruleOn } from "../../numbers/dockets.ts";
import { findingsOn, nextCommand } from "../../numbers/findings.ts";
import { claimsOfTexts, numbersCitedIn } from "../../numbers/proposals.ts";
import { takeIfFree } from "../../numbers/reserve.ts";
import { isRefused, type Ruling } from "../../numbers/ruling.ts";
import { categoryOf } from "../../numbers/sequence.ts";
import { padded, type Survey, survey, surveyFindings } from "../../numbers/survey.ts";

export interface AnnouncedNumbers {
  exit: Exit;
  findings: Finding[];
  numbers: Entry["numbers"];
  /** The next free number, when an asked one was taken. */
  next?: string;
  /** Whether the board's remote has already failed to answer. */
  isRemoteDown: boolean;
}

/** "adr:61" or "61" is a decision; "specs:12" is a number in that folder. The ADR folder is `undefined`. */
function parse(clone: Clone, typed: string): { dir: string | undefined; value: number } {
  const [, folder, digits] = /^(?:(.+):|adr[-_ #]?)?0*([1-9]\d{0,7})$/i.exec(typed.trim()) ?? [];
  if (!digits)
    throw misuse(`--number ${excerpt(typed)}`, "is no number of a sequence", "write it as adr:61, or FOLDER:12");
  return {
    dir: !folder || /^adr$/i.test(folder) ? undefined : repositoryPath(clone.repo, folder),
    value: Number(digits),
  };
}

/** Reserves the numbers that an announcement asks for, and the decisions that its intent claims. */
export async function reserveAnnounced(
  clone: Clone,
  intent: string,
  typed: readonly string[],
  offline: boolean,
): Promise<AnnouncedNumbers> {
  const asked = typed.map((each) => parse(clone, each));
  const dirs = unique([...asked.map(({ dir }) => dir), ...(numbersCitedIn(intent).length > 0 ? [undefined] : [])]);
  const outcome: AnnouncedNumbers = { exit: Exit.ok, findings: [], numbers: [], isRemoteDown: false };
  for (const dir of dirs) {
    const named = asked.flatMap((each) => (each.dir === dir ? [each.value] : []));
    const { exit, findings } = await attempt(async () => {
      const result = await survey(clone, { dir, offline: offline || outcome.isRemoteDown });
      outcome.isRemoteDown = clone.policy.board.remote !== undefined && result.exchanged.remote === undefined;
      const claimed =
        dir === undefined ? (await claimsOfTexts(clone, result.sequence, result.highestFile))([intent]) : [];
      const taken = surveyFindings(result);
      const values = unique([...named, ...claimed]);
      const refused = await refusalsAt(result, values);
      for (const value of values) taken.push(...(await take(result, value, refused, outcome)));
      return report(taken, {});
    });
    // An intent that merely speaks of a number must not fail because the folder could not be surveyed.
    const counts = named.length > 0 || exit === Exit.broken;
    outcome.findings.push(...(counts ? findings : findings.map(asWarning)));
    if (counts) outcome.exit ||= exit;
  }
  return outcome;
}

async function take(
  result: Survey,
  value: number,
  refused: readonly Ruling[],
  outcome: AnnouncedNumbers,
): Promise<Finding[]> {
  const { sequence } = result;
  const { here, inBase } = sequence;
  const [category, number] = [categoryOf(sequence), String(value)];
  const subject = `${shownPath(sequence.dir)} ${padded(result, value)}`;
  if (sequence.kind === "migrations") return [warn(category, subject, "is a migration's, which is never reserved")];
  const at = (documents: typeof here) => documents.filter((document) => document.number === number);
  const written = at(inBase).length === 0 ? at(here) : [];
  const refusals = refused
    .filter(({ document }) => document.number === number)
    .flatMap((ruling) => findingsOn(ruling, readerOf(result.clone)));
  if (refusals.length > 0) {
    outcome.next = padded(result, result.next);
    return refusals.map((finding) => ({
      ...finding,
      message: `${finding.message}; the next free number is ${outcome.next}`,
    }));
  }
  const taken = written.length > 0 ? undefined : await takeIfFree(result, number);
  if (taken && "rival" in taken) {
    outcome.next = padded(result, taken.next);
    const message = `is taken by ${describeClaim(taken.rival)}; the next free number is ${outcome.next}`;
    return [
      fail(
        category,
        subject,
        message,
        `${nextCommand(sequence, (dir) => typedPath(result.clone.repo, dir))} --reserve`,
      ),
    ];
  }
  if (taken && !taken.isReserved) return taken.findings;
  outcome.numbers.push({ dir: sequence.dir, number: padded(result, value) });
  return [
    ...(taken?.findings ?? []),
    ok(category, subject, taken ? "is reserved for this branch" : "is already written here"),
  ];
}

/** What the number check holds against the documents that this checkout has written at `values`. */
async function refusalsAt({ clone, sequence }: Survey, values: readonly number[]): Promise<Ruling[]> {
  const isWritten = sequence.kind !== "migrations" && sequence.here.some(({ value }) => values.includes(value));
  if (!isWritten || !clone.baseIfAny) return [];
  return (await ruleOn(clone, await docketsOf([await viewFrom(clone)], [sequence]))).rulings.filter(isRefused);
}
