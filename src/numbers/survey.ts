import { exchange } from "../board/sync.ts";
import { uniqueBy } from "../core/collections.ts";
import type { NumberedName } from "../core/numbered-name.ts";
import { shownPath } from "../core/paths.ts";
import { asWarning, type Finding, info, warn } from "../core/report.ts";
import { gapsIn } from "../holders/gaps.ts";
import { isPlaceholder } from "./documents.ts";
import { askForge, pullRequestSource } from "./pull-requests.ts";
import { categoryOf, type Sequence } from "./sequence.ts";
import type { Shelf } from "./shelf.ts";
import { checkoutSources, refSource, reservationSource, type Sighted, type Source } from "./sources.ts";

/** Every number that anyone has, or ever had, in one sequence. */
export interface Survey extends Shelf {
  sources: Source[];
  /** Highest first; the base's own documents are named as the base's. */
  claims: Sighted[];
  /** One above the highest ever seen. A hole is never offered: it was withdrawn, or is not written yet. */
  next: number;
  highestFile: number;
  /** The board's remote, when it answered. */
  remote: string | undefined;
  findings: Finding[];
}

export async function survey(shelf: Shelf, { offline = false } = {}): Promise<Survey> {
  const [refs, listing, exchanged] = await Promise.all([
    refSource(shelf),
    offline ? undefined : askForge(shelf),
    exchange(shelf, { offline }),
  ]);
  const { sequence, base, inBase } = shelf;
  const isFollowed = ({ value }: { value: number }) => !sequence.ignore.includes(value);
  const files = [...checkoutSources(shelf), refs];
  const highestFile = highestOf(files.flatMap(({ claims }) => claims).filter(isFollowed));
  const reserved = reservationSource(shelf);
  const pullRequests = listing ? pullRequestSource(shelf, listing, highestFile) : SKIPPED;
  const sources = [...files, reserved.source, pullRequests];

  const basePaths = new Set(inBase.map(({ path }) => path));
  const claims = sources
    .flatMap((source) => source.claims)
    .map((claim) => (claim.path && basePaths.has(claim.path) ? { ...claim, holder: `the base ${base?.name}` } : claim))
    .sort((one, other) => other.value - one.value);
  const next = numberAfter(sequence, highestOf(claims.filter(isFollowed)));
  const gaps = sources.flatMap(({ name, gap, isReached }) =>
    gap && !offline
      ? [(isReached ? warn : info)("source", name, `${isReached ? "read in part" : "unreachable"}: ${gap}`)]
      : [],
  );
  const findings = [
    ...farJumps(shelf, claims.filter(isFollowed)),
    ...gapsIn(shelf.clone).map(asWarning),
    ...gaps,
    ...reserved.damage,
    ...exchanged.findings,
  ];
  return { ...shelf, sources, claims, next, highestFile, remote: exchanged.remote, findings };
}

/** The first number above `value` that may be given out: neither ignored nor a placeholder. */
export function numberAfter({ ignore }: Sequence, value: number): number {
  let next = value + 1;
  while (ignore.includes(next) || isPlaceholder({ number: String(next) })) next++;
  return next;
}

const SKIPPED: Source = {
  name: "pull requests",
  claims: [],
  extent: "offline",
  gap: "skipped while offline",
  isReached: false,
};

const highestOf = (claims: readonly { value: number }[]): number =>
  claims.reduce((most, { value }) => Math.max(most, value), 0);

const FAR = 20;

/** A jump is followed, since it may be meant. It is named while it is the top, or while the base has not passed it. */
function farJumps({ sequence, inBase }: Shelf, descending: readonly Sighted[]): Finding[] {
  const steps = uniqueBy(descending, ({ value }) => value);
  const settled = Math.min(highestOf(inBase) + 1, steps[0]?.value ?? 0);
  return steps.flatMap(({ value, path, holder }, index) => {
    const below = steps[index + 1]?.value;
    if (value < settled || below === undefined || value - below <= FAR) return [];
    const remedy = `if it is a mistake, add { dir: ${shownPath(sequence.dir)}, ignore: [${value}] } to the policy's sequences`;
    return [
      warn(
        categoryOf(sequence),
        path ?? `${shownPath(sequence.dir)} ${value}`,
        `jumps from ${below} to ${value}, in ${holder}`,
        remedy,
      ),
    ];
  });
}

/** The names that show the folder's habits, newest first: those here and in the base, else those anywhere. */
function examplesIn({ here, inBase, claims, sequence }: Survey): NumberedName[] {
  const isUsual = (name: NumberedName) => name.number !== "9999" && !sequence.ignore.includes(name.value);
  const current = [...inBase, ...here].filter((document) => !document.isAttachment && isUsual(document));
  const names = current.length > 0 ? current : claims.flatMap(({ name }) => name ?? []);
  return names.sort((one, other) => other.value - one.value);
}

/** The name that a new document should imitate. */
export const modelName = (result: Survey): NumberedName | undefined => examplesIn(result)[0];

/** A number as the folder writes it. Only a leading zero shows padding: `12-x.md` may follow `9-x.md`. */
export function padded(result: Survey, value: number | string): string {
  const names = examplesIn(result);
  const padding = names.find(({ written }) => written.startsWith("0"))?.width ?? 1;
  return String(value).padStart(names[0] ? Math.min(names[0].width, padding) : 4, "0");
}

export const describeClaim = ({ path, holder }: Sighted): string => (path ? `${path} in ${holder}` : holder);

export const sourceData = (result: Survey) =>
  result.sources.map(({ name, claims, gap, isReached }) => {
    const [highest] = claims.toSorted((one, other) => other.value - one.value);
    return {
      name,
      reached: isReached,
      highest: highest ? padded(result, highest.value) : null,
      holder: highest?.holder ?? null,
      reason: gap ?? null,
    };
  });
