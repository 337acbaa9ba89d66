import { shownPath } from "../core/paths.ts";
import { ifPossible, unmeasured } from "../core/problem.ts";
import { type Finding, info, ok, report, warn } from "../core/report.ts";
import { absolutePath } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { exists } from "../system/read.ts";
import type { SequenceChoice } from "./folders.ts";
import { reserveNext } from "./reserve.ts";
import { categoryOf, type Sequence } from "./sequence.ts";
import { padded, type Survey, sourceData, survey, surveyEach, surveyFindings } from "./survey.ts";

export interface NextRequest extends SequenceChoice {
  reserve?: boolean | undefined;
  offline?: boolean | undefined;
  verbose?: boolean | undefined;
}

export async function nextNumber(clone: Clone, request: NextRequest) {
  const result = await survey(clone, request);
  const { sequence, claims } = result;
  const [category, dir] = [categoryOf(sequence), shownPath(sequence.dir)];
  const isMissing = claims.length === 0 && !exists(absolutePath(clone.repo, sequence.dir));
  if (isMissing && sequence.kind !== "adr" && !sequence.isEvident) {
    const remedy = "check the name; to start a sequence, create the folder";
    throw unmeasured(category, dir, "is no folder here or on any branch", remedy);
  }
  const free = freeIn(result);
  const sources = sourceData(result);
  const findings = surveyFindings(result);
  if (request.verbose) {
    const untold = sources.filter(({ name, reached }) => reached || !findings.some(({ subject }) => subject === name));
    findings.push(...untold.map(sourceFinding));
  }
  const mayReserve = request.reserve && sequence.kind !== "migrations";
  if (request.reserve && !mayReserve) {
    findings.push(warn(category, dir, "holds migrations, which are never reserved: their framework picks the number"));
  }
  const taken = mayReserve ? await reserveNext(result) : undefined;
  const [next, reserved] = [padded(result, taken?.number ?? free), taken?.isReserved ?? false];
  const state = reserved
    ? `is reserved for ${clone.listing.here?.branch ?? "this checkout"}`
    : isMissing
      ? "is the first, and the folder does not exist yet"
      : standingOf(result);
  findings.push(...(taken?.findings ?? []), ok(category, dir, `${next} ${state} (${extentOf(result)})`));
  return report(findings, { next, reserved, dir, base: clone.baseIfAny?.name ?? null, sources });
}

const freeIn = (result: Survey): number => (result.sequence.kind === "migrations" ? nextVersion(result) : result.next);

/** What `nextNumber` gives offline for each of `sequences` that is counted, by its folder. */
export async function nextNumbers(
  clone: Clone,
  sequences: readonly Sequence[],
): Promise<Map<string, string | undefined>> {
  const surveys = await surveyEach(
    clone,
    sequences.filter(({ isByDate }) => !isByDate),
  );
  return new Map(surveys.map((result) => [result.sequence.dir, ifPossible(() => padded(result, freeIn(result)))]));
}

/** Among timestamps of the usual form it is the time now, unless someone has taken a later one. */
function nextVersion({ sequence, claims, next }: Survey): number {
  const now = new Date().toISOString().replace(/\D/g, "").slice(0, "YYYYMMDDhhmmss".length);
  if (sequence.isByDate && claims[0]?.name?.written.length === now.length) return Math.max(Number(now), next);
  if (!sequence.isByDate && (claims.length > 0 || sequence.here.length + sequence.inBase.length === 0)) return next;
  const remedy = "generate the migration with its framework, which names it";
  throw unmeasured("number", shownPath(sequence.dir), "holds migrations that are not counted", remedy);
}

function standingOf(result: Survey): string {
  const highest = result.claims.find(({ value }) => !result.sequence.ignore.includes(value));
  if (!highest) return "is the first";
  const isInBase = result.sequence.inBase.some(({ path }) => path === highest.path);
  return `is next, after ${padded(result, highest.value)}${isInBase ? "" : ` in ${highest.holder}`}`;
}

const extentOf = ({ clone: { baseIfAny: base }, sources }: Survey): string =>
  [base ? `base ${base.name}` : "no base", ...sources.map(({ extent }) => extent)].filter(Boolean).join(", ");

function sourceFinding({ name, highest, holder, reason, reached }: ReturnType<typeof sourceData>[number]): Finding {
  if (!reached) return info("source", name, reason ?? "unreachable");
  return info("source", name, highest ? `up to ${highest}${holder === name ? "" : `, in ${holder}`}` : "no number");
}
