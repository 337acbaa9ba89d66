import { readPeers } from "../board/entries.ts";
import { begun, byText } from "../core/collections.ts";
import { progress } from "../core/progress.ts";
import { asWarning, distinct, Exit, type Finding, info, isFailure, type Report, warn } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { readClone } from "../holders/clone.ts";
import { gapsIn } from "../holders/gaps.ts";
import { comparisonOf, hasManyBranches } from "../holders/standpoint.ts";
import { policyOf } from "../layer/policy.ts";
import { openProject } from "../project/project.ts";
import { unguardedCheckouts } from "../wiring/inspect.ts";
import { conflictConcerns, forecastGaps, pairRows } from "./conflicts.ts";
import { type ComparedFleet, readFleet } from "./fleet.ts";
import { forecastFleet } from "./forecast.ts";
import { measured } from "./gaps.ts";
import { overlapConcerns } from "./overlaps.ts";
import { pathCollisions } from "./path-collisions.ts";
import { type CheckoutRow, type Concern, KINDS, type Picture } from "./picture.ts";
import { checkoutRows, peerRows } from "./rows.ts";
import { screenOf } from "./screen.ts";
import { readNumbers } from "./sequences.ts";
import { sharedConcerns } from "./shared-files.ts";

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
  const clone = begun(readClone(repo));
  const project = (await measured(gaps, () => openProject(repo))) ?? { repo, policy: policyOf({}) };
  const warnings = [...project.policy.warnings];
  const fleet = await readFleet(project, await clone, choice.base, gaps);
  const { standpoint, graph } = fleet;
  const board = await measured(gaps, () => readPeers(project));
  const peers = board?.peers.filter(({ isLapsed }) => !isLapsed) ?? [];
  const roots = fleet.members.flatMap(({ checkout }) => (checkout.gitDir ? [checkout.root] : []));
  const [compared, rows, unguarded] = await Promise.all([
    standpoint && graph && compare({ ...fleet, standpoint, graph }, choice, gaps),
    checkoutRows(fleet, peers, warnings),
    measured(warnings, () => unguardedCheckouts(project, fleet.clone.config, roots)),
  ]);
  const concerns = [...(compared?.concerns ?? []), ...overlapConcerns(fleet, peers)].sort(byUrgency);
  const picture: Picture = {
    base: standpoint?.base.name ?? null,
    checkouts: inOrderOfAttention(rows, concerns),
    peers: peerRows(peers),
    concerns,
    pairs: compared?.pairs ?? [],
    sequences: compared?.sequences ?? [],
    fetched_at: compared?.fetchedAt ?? null,
    unmeasured: distinct(gaps),
    warnings: distinct([...warnings, ...(board?.damage ?? []), ...(compared?.damage ?? []), ...(unguarded ?? [])]),
  };
  const findings = [
    ...(compared?.findings ?? []),
    ...concerns.filter(({ kind }) => kind !== "collision" && kind !== "number").map(findingOf),
    ...picture.unmeasured,
    ...picture.warnings,
  ];
  return {
    exit: Exit.ok,
    findings: distinct(findings),
    data: picture,
    body: screenOf(picture, compared?.text, choice.verbose),
  };
}

async function compare(fleet: ComparedFleet, { verbose, everySequence }: StatusChoice, gaps: Finding[]) {
  const [paths, numbers, forecast, comparison] = await Promise.all([
    measured(gaps, () => pathCollisions(fleet, verbose)),
    measured(gaps, () => readNumbers(fleet, everySequence)),
    measured(gaps, () => forecastFleet(fleet)),
    comparisonOf(fleet.standpoint, { countsUnmerged: !hasManyBranches(fleet.standpoint) }),
  ]);
  const meetings = forecast?.meetings ?? [];
  const pairs = pairRows(fleet, meetings);
  // A folder that is gone is named in its row.
  const unread = gapsIn(fleet.clone).filter(isFailure).map(asWarning);
  gaps.push(...forecastGaps(pairs, forecast?.skipped ?? 0), ...unread);
  const named = [
    ...(paths?.concerns ?? []),
    ...(numbers?.concerns ?? []),
    ...(await conflictConcerns(fleet, meetings, verbose)),
  ];
  const findings = [...(paths?.findings ?? []), ...(numbers?.findings ?? [])];
  return {
    concerns: [...named, ...(await sharedConcerns(fleet, meetings, named))],
    findings,
    damage: findings.filter(({ category }) => category === "record"),
    pairs,
    sequences: numbers?.sequences,
    text: comparison.text,
    fetchedAt: comparison.data.fetched_at,
  };
}

const findingOf = ({ urgent, kind, subject, message, remedy }: Concern): Finding =>
  (urgent ? warn : info)(kind, subject, message, remedy ?? undefined);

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
