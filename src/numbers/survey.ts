import type { Caller } from "../board/board.ts";
import { type Exchange, exchange } from "../board/exchange.ts";
import { uniqueBy } from "../core/collections.ts";
import type { NumberedName } from "../core/numbered-name.ts";
import { shownPath } from "../core/paths.ts";
import { ifPossible } from "../core/problem.ts";
import { asWarning, type Finding, info, warn } from "../core/report.ts";
import type { PullRequestListing } from "../forge/pull-requests.ts";
import type { Clone } from "../holders/clone.ts";
import { askForge } from "../holders/pull-requests.ts";
import {
  type Claim,
  checkoutSources,
  type NameOfHolder,
  namesEverIn,
  refSource,
  reservationSource,
  type Source,
} from "./claims.ts";
import { isPlaceholder, PLACEHOLDER, paddedLike } from "./documents.ts";
import { folderChosen, type OpenSequence, openSequence, type SequenceChoice, sequenceOpener } from "./folders.ts";
import { findingsOf, type LostInUse, lostInUse } from "./lost.ts";
import { pullRequestSource } from "./proposals.ts";
import { categoryOf, isCountedIn, type Sequence } from "./sequence.ts";

/** Every number that anyone has, or ever had, in one sequence. */
export interface Survey {
  clone: Clone;
  sequence: OpenSequence;
  sources: Source[];
  /** Highest first; the base's own documents are named as the base's. */
  claims: Claim[];
  next: number;
  highestFile: number;
  isOffline: boolean;
  exchanged: Exchange;
  lost: LostInUse[];
  /** Reservations that could not be read. */
  damage: Finding[];
}

export async function survey(clone: Clone, choice: SequenceChoice & Pick<Caller, "offline">): Promise<Survey> {
  const { offline = false } = choice;
  const dir = await folderChosen(clone, choice);
  const opening = openSequence(clone, { dir, isAdrFolder: choice.isAdrFolder || choice.dir === undefined });
  const [sequence, [names = []], pullRequests, exchanged] = await Promise.all([
    opening,
    namesEverIn(clone, [dir]),
    opening.then(() => (offline ? undefined : askForge(clone))),
    opening.then(() => exchange(clone, { offline })),
  ]);
  return surveyFrom(clone, { sequence, names, pullRequests, exchanged, offline });
}

/** Offline, with as many git processes for all of `sequences` as for one. One that has no numbers to give is left out. */
export async function surveyEach(clone: Clone, sequences: readonly Sequence[]): Promise<Survey[]> {
  const [dirs, offline] = [sequences.map(({ dir }) => dir), true];
  if (dirs.length === 0) return [];
  const [open, names, exchanged] = await Promise.all([
    sequenceOpener(clone, dirs),
    namesEverIn(clone, dirs),
    exchange(clone, { offline }),
  ]);
  return Promise.all(
    sequences.flatMap(({ dir, kind }, index) => {
      const sequence = ifPossible(() => open(dir, kind === "adr"));
      return sequence ? surveyFrom(clone, { sequence, names: names[index] ?? [], exchanged, offline }) : [];
    }),
  );
}

interface Readings {
  sequence: OpenSequence;
  names: NameOfHolder[];
  pullRequests?: PullRequestListing | undefined;
  exchanged: Exchange;
  offline: boolean;
}

async function surveyFrom(
  clone: Clone,
  { sequence, names, pullRequests, exchanged, offline }: Readings,
): Promise<Survey> {
  const files = [...checkoutSources(clone, sequence), refSource(clone, sequence, names)];
  const highestFile = highestOf(
    followed(
      sequence,
      files.flatMap(({ claims }) => claims),
    ),
  );
  const reserved = reservationSource(clone, sequence);
  const sources = [...files, reserved, await pullRequestSource(clone, sequence, pullRequests, highestFile)];

  const basePaths = new Set(sequence.inBase.map(({ path }) => path));
  const holder = `the base ${clone.baseIfAny?.name}`;
  const claims = sources
    .flatMap((source) => source.claims)
    .map((claim) => (claim.path && basePaths.has(claim.path) ? { ...claim, holder } : claim))
    .sort((one, other) => other.value - one.value);
  const next = nextFree(sequence, claims);
  return {
    clone,
    sequence,
    sources,
    claims,
    next,
    highestFile,
    isOffline: offline,
    exchanged,
    lost: await lostInUse(clone, exchanged),
    damage: reserved.damage,
  };
}

export function surveyFindings(result: Survey): Finding[] {
  const { clone, sources, isOffline, exchanged, lost, damage } = result;
  const gaps = sources.flatMap(({ name, gap, isReached, isMoot }) =>
    gap && !isOffline && !isMoot
      ? [(isReached ? warn : info)("source", name, `${isReached ? "read in part" : "unreachable"}: ${gap}`)]
      : [],
  );
  return [...farJumps(result), ...clone.gaps().map(asWarning), ...gaps, ...damage, ...findingsOf(exchanged, lost)];
}

const followed = ({ ignore }: Sequence, claims: readonly Claim[]): Claim[] =>
  claims.filter(({ value }) => !ignore.includes(value));

/** One above the highest of `claims`. A hole is never offered: it was withdrawn, or is not written yet. */
export const nextFree = (sequence: Sequence, claims: readonly Claim[]): number =>
  numberAfter(sequence, highestOf(followed(sequence, claims)));

/** The first number above `value` that may be given out: neither ignored nor a placeholder. */
export function numberAfter({ ignore }: Sequence, value: number): number {
  let next = value + 1;
  while (ignore.includes(next) || isPlaceholder({ number: String(next) })) next++;
  return next;
}

const highestOf = (claims: readonly { value: number }[]): number =>
  claims.reduce((most, { value }) => Math.max(most, value), 0);

const FAR = 20;

/** A jump is followed, since it may be meant. It is named while it is the top, or while the base has not passed it. */
function farJumps(result: Survey): Finding[] {
  const { sequence, claims } = result;
  if (sequence.isByDate) return [];
  const steps = uniqueBy(followed(sequence, claims), ({ value }) => value);
  const settled = Math.min(highestOf(sequence.inBase.filter(({ form }) => !form)) + 1, steps[0]?.value ?? 0);
  return steps.flatMap(({ value, path, holder }, index) => {
    const below = steps[index + 1]?.value;
    if (value < settled || below === undefined || value - below <= FAR) return [];
    const remedy = `if it is a mistake, add { dir: ${shownPath(sequence.dir)}, ignore: [${value}] } to the policy's sequences`;
    return [
      warn(
        categoryOf(sequence),
        path ?? `${shownPath(sequence.dir)} ${padded(result, value)}`,
        `jumps from ${padded(result, below)} to ${padded(result, value)}, in ${holder}`,
        remedy,
      ),
    ];
  });
}

/** The names that show the folder's habits, newest first: those here and in the base, else those anywhere. */
function examplesIn({ claims, sequence }: Survey): NumberedName[] {
  const isUsual = (name: NumberedName) =>
    isCountedIn(sequence, name) && name.value !== PLACEHOLDER && !sequence.ignore.includes(name.value);
  const current = [...sequence.inBase, ...sequence.here].filter(
    (document) => !document.isAttachment && isUsual(document),
  );
  const names = current.length > 0 ? current : claims.flatMap(({ name }) => name ?? []);
  return names.sort((one, other) => other.value - one.value);
}

/** The name that a new document should imitate. */
export const modelName = (result: Survey): NumberedName | undefined => examplesIn(result)[0];

/** A number as the folder writes it. */
export const padded = (result: Survey, value: number | string): string => paddedLike(examplesIn(result), value);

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
