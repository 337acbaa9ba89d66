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
import { type CheckoutWork, notedIn, readCheckouts } from "./checkouts.ts";
import { conflictConcerns, forecastGaps, pairRows } from "./conflicts.ts";
import { forecastCheckouts } from "./forecast.ts";
import { overlapConcerns, pathCollisions, sharedConcerns } from "./paths.ts";
import { type CheckoutRow, type Concern, findingOf, KINDS, type Picture } from "./picture.ts";
import { checkoutRows, peerRows } from "./rows.ts";
import { sameWorkConcerns, withoutKnown } from "./same-work.ts";
import { screenOf } from "./screen.ts";
import { landedConcerns, readNumbers } from "./sequences.ts";

export interface StatusChoice {
  base?: string | undefined;
  verbose?: boolean | undefined;
  /** Also lists the sequences that no checkout adds to. */
  everySequence?: boolean;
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
  const { works, graph } = await readCheckouts(clone, gaps);

  const board = tolerating(() => readBoard(clone), notedIn(gaps));
  const peers = board?.live ?? [];
  const roots = works.flatMap(({ checkout }) => (checkout.gitDir ? [checkout.root] : []));
  const [compared, rows, unguarded] = await Promise.all([
    graph && compare(clone, works, graph, choice, gaps),
    checkoutRows(clone, { works, graph }, peers, warnings),
    tolerating(() => unguardedCheckouts(clone, config, roots), notedIn(warnings)),
  ]);

  const concerns = [...(compared?.concerns ?? []), ...(board ? overlapConcerns(works, board) : [])].sort(byUrgency);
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
    ...concerns.filter(({ kind }) => kind !== "collision" && kind !== "number").map(findingOf),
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
  { verbose, everySequence }: StatusChoice,
  gaps: Finding[],
) {
  // Each part notes its own gaps, so that their order does not depend on which ends first.
  const noted: [Finding[], Finding[], Finding[], Finding[], Finding[]] = [[], [], [], [], []];
  const [paths, numbers, forecast, sameWork, landed, comparison] = await Promise.all([
    tolerating(() => pathCollisions(clone, works, verbose), notedIn(noted[0])),
    tolerating(() => readNumbers(clone, works, everySequence), notedIn(noted[1])),
    tolerating(() => forecastCheckouts(clone, works, graph), notedIn(noted[2])),
    tolerating(() => sameWorkConcerns(clone, works), notedIn(noted[3])),
    tolerating(() => landedConcerns(clone), notedIn(noted[4])),
    comparisonOf(clone),
  ]);
  const trials = forecast?.trials ?? [];
  const pairs = pairRows(clone, trials);
  // A folder that is gone is named in its row.
  const unread = clone.gaps().filter(isFailure).map(asWarning);
  gaps.push(...noted.flat(), ...(numbers?.gaps ?? []), ...forecastGaps(pairs, forecast?.skipped ?? 0), ...unread);
  const named = [
    ...(paths?.concerns ?? []),
    ...(numbers?.concerns ?? []),
    ...(landed?.concerns ?? []),
    ...((await tolerating(() => conflictConcerns(clone, trials, verbose), notedIn(gaps))) ?? []),
  ];
  const findings = [...(paths?.findings ?? []), ...(numbers?.findings ?? []), ...(landed?.findings ?? [])];
  return {
    concerns: [
      ...named,
      ...withoutKnown(sameWork ?? [], paths?.concerns ?? []),
      ...((await tolerating(() => sharedConcerns(clone, works, trials, named), notedIn(gaps))) ?? []),
    ],
    findings,
    damage: [...(paths?.damage ?? []), ...(numbers?.damage ?? [])],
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
