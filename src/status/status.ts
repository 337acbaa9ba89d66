// The whole picture: every checkout, and where they collide or would conflict. It asks what the other commands ask.

import { readBoard } from "../board/board.ts";
import { byText } from "../core/collections.ts";
import { tolerating } from "../core/problem.ts";
import { progress } from "../core/progress.ts";
import { asWarning, distinct, Exit, type Finding, isFailure, type Report } from "../core/report.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import type { Repository } from "../git/repository.ts";
import { type Clone, comparisonOf, readClone } from "../holders/clone.ts";
import { policyOf } from "../layer/policy.ts";
import { openProject } from "../project/project.ts";
import { unguardedCheckouts } from "../wiring/inspect.ts";
import { explainedBy, withSameWork } from "./causes.ts";
import { type CheckoutWork, notedIn, readCheckouts } from "./checkouts.ts";
import { forecastCheckouts, forecastGaps, pairRows } from "./forecast.ts";
import { landedAmong } from "./landed.ts";
import { meetingConcerns } from "./meetings.ts";
import { duplicateConcerns, readNumbers } from "./numbers.ts";
import { overlapConcerns, pathCollisions } from "./paths.ts";
import { type CheckoutRow, type Concern, findingOf, KINDS, type Picture } from "./picture.ts";
import { questionConcerns } from "./questions.ts";
import { landedConcerns } from "./removal.ts";
import { checkoutRows, peerRows } from "./rows.ts";
import { readMatches, sameWorkConcerns } from "./same-work.ts";
import { screenOf } from "./screen.ts";

export interface StatusChoice {
  base?: string | undefined;
  verbose?: boolean | undefined;
  /** The page lists every sequence, and its reader may stand anywhere. */
  isForPage?: boolean;
}

/** The whole picture. Its body is the screen, which says all that its findings say. An invalid policy is only named. */
export async function statusOf(repo: Repository, choice: StatusChoice = {}): Promise<Report<Picture>> {
  progress("reading every checkout");
  const gaps: Finding[] = [];
  const project = (await tolerating(() => openProject(repo), notedIn(gaps))) ?? { repo, policy: policyOf({}) };
  const clone = await readClone(project, choice);
  const { config, failure } = clone.listing;
  if (failure) throw failure;
  const warnings = [...project.policy.warnings];
  const { works, graph } = await readCheckouts(clone, gaps, choice);

  const board = tolerating(() => readBoard(clone), notedIn(gaps));
  const peers = board?.live ?? [];
  const roots = works.flatMap(({ checkout }) => (checkout.gitDir ? [checkout.root] : []));
  const questions = questionConcerns(clone, works, gaps);
  const [compared, rows, unguarded] = await Promise.all([
    graph && compare(clone, works, graph, choice, gaps),
    checkoutRows(clone, { works, graph }, peers, warnings),
    tolerating(() => unguardedCheckouts(clone, config, roots), notedIn(warnings)),
  ]);

  const done = board && compared?.landed;
  const landed = done && (await tolerating(() => landedConcerns(clone, done, peers, questions), notedIn(gaps)));
  const ofCheckouts = [...questions, ...(board ? overlapConcerns(works, board) : []), ...(landed ?? [])];
  const concerns = [...(compared?.concerns ?? []), ...ofCheckouts].sort(byUrgency);
  const picture: Picture = {
    base: graph ? clone.base.name : null,
    checkouts: inOrderOfAttention(rows, concerns),
    peers: peerRows(peers),
    concerns,
    pairs: compared?.pairs ?? [],
    sequences: compared?.sequences ?? [],
    fetched_at: compared?.fetchedAt ?? null,
    unmeasured: distinct(gaps),
    warnings: distinct([...warnings, ...(board?.damage ?? []), ...(compared?.damage ?? []), ...(unguarded ?? [])]),
  };
  const findings = distinct([
    ...(compared?.findings ?? []),
    ...ofCheckouts.map(findingOf),
    ...picture.unmeasured,
    ...picture.warnings,
  ]);
  return {
    exit: Exit.ok,
    findings,
    inBody: findings,
    data: picture,
    body: screenOf(picture, compared?.text, choice.verbose),
  };
}

async function compare(
  clone: Clone,
  works: readonly CheckoutWork[],
  graph: UnmergedGraph,
  { verbose, isForPage }: StatusChoice,
  gaps: Finding[],
) {
  // Each part notes its own gaps, so that their order does not depend on which ends first.
  const noted: Finding[][] = [];
  const part = <Value>(read: () => Promise<Value>) => {
    const own: Finding[] = [];
    noted.push(own);
    return tolerating(read, notedIn(own));
  };
  const [paths, numbers, forecast, matches, duplicates, landed, comparison] = await Promise.all([
    part(() => pathCollisions(clone, works, verbose)),
    part(() => readNumbers(clone, works, isForPage)),
    part(() => forecastCheckouts(clone, works, graph)),
    part(() => readMatches(clone)),
    part(() => duplicateConcerns(clone)),
    part(() => landedAmong(clone, works, graph)),
    comparisonOf(clone),
  ]);
  const trials = forecast?.trials ?? [];
  const pairs = pairRows(clone, trials);
  // A folder that is gone is named in its row.
  const unread = clone.gaps().filter(isFailure).map(asWarning);
  gaps.push(...noted.flat(), ...(numbers?.gaps ?? []), ...forecastGaps(pairs, forecast?.skipped ?? 0), ...unread);

  const ofMigrations = numbers?.ofMigrations ?? new Map<Concern, string>();
  const isOfMigrations = explainedBy([], ofMigrations);
  const collisions = (paths?.concerns ?? []).filter(
    ({ holders, files }) => !files.every(({ path }) => isOfMigrations(holders, path)),
  );
  const named = [...collisions, ...(numbers?.concerns ?? []), ...(duplicates?.concerns ?? [])];
  const meeting = { landed: landed ?? new Set<CheckoutWork>(), isExplained: explainedBy(named, ofMigrations), verbose };
  const met = (await tolerating(() => meetingConcerns(clone, works, trials, meeting), notedIn(gaps))) ?? [];
  const sameWork = sameWorkConcerns(clone, works, matches ?? [], paths?.concerns ?? []);
  return {
    concerns: [...named, ...withSameWork(met, sameWork)],
    findings: [
      ...[paths, numbers, duplicates].flatMap((each) => each?.findings ?? []),
      ...[...sameWork, ...met].sort(byUrgency).map(findingOf),
    ],
    damage: [paths, numbers].flatMap((each) => each?.damage ?? []),
    landed,
    pairs,
    sequences: numbers?.sequences,
    text: comparison.text,
    fetchedAt: comparison.data.fetched_at,
  };
}

const byUrgency = (one: Concern, other: Concern): number =>
  Number(other.urgent) - Number(one.urgent) || KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind);

function inOrderOfAttention(rows: readonly CheckoutRow[], concerns: readonly Concern[]): CheckoutRow[] {
  const ranks = new Map<string, number>();
  for (const { urgent, kind, holders } of concerns.toReversed()) {
    if (urgent) for (const holder of holders) ranks.set(holder, KINDS.indexOf(kind));
  }
  const rankOf = ({ name }: CheckoutRow) => ranks.get(name) ?? KINDS.length;
  return rows.toSorted(
    (one, other) => rankOf(one) - rankOf(other) || byText(other.active_at ?? "", one.active_at ?? ""),
  );
}
