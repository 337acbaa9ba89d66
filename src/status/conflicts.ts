import { relative } from "node:path";
import { contestsIn } from "../board/acceptances.ts";
import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { parentOf } from "../core/paths.ts";
import { type Finding, warn } from "../core/report.ts";
import { count, listed, shellWord, together } from "../core/text.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { ruleFor } from "../layer/policy.ts";
import { isIndexOf, KEEP_BOTH_ROWS } from "../numbers/indexes.ts";
import { isAdrFolderName } from "../numbers/sequence.ts";
import { baseName, type CheckoutWork } from "./checkouts.ts";
import { MOST_PAIRS, type Trial } from "./forecast.ts";
import type { Concern, PairRow } from "./picture.ts";

const MOST_PAIRS_APART = 3;

const revisionOf = ({ checkout }: CheckoutWork): string => checkout.branch ?? checkout.commit ?? "HEAD";

export function pairRows(clone: Clone, trials: readonly Trial[]): PairRow[] {
  return trials
    .filter(({ other, forecast }) => other || forecast.verdict !== "clean")
    .map(({ one, other, forecast: { verdict, files, reason } }) => ({
      holders: [one.name, other?.name ?? baseName(clone)],
      forecast: verdict,
      conflicts: verdict === "conflict" ? files : [],
      reason: reason ?? null,
    }));
}

/** One concern for each pair. Many pairs that conflict in the same files, as over a lock file, fold into one. */
export async function conflictConcerns(clone: Clone, trials: readonly Trial[], verbose = false) {
  // Of attempts that compete, only one is merged.
  const { between } = contestsIn(clone.repo);
  const conflicts = trials.filter(
    ({ one, other, forecast }) =>
      forecast.verdict === "conflict" && !between(one.checkout.branch, other?.checkout.branch),
  );
  const landed = await landedAmong(clone, conflicts);
  const open = conflicts.filter(({ one, other }) => !landed.has(one) && !(other && landed.has(other)));
  const concerns = [...groupBy(open, ({ other, forecast }) => [!other, ...forecast.files].join("\0")).values()]
    .flatMap((alike) => (verbose || alike.length <= MOST_PAIRS_APART ? alike.map((trial) => [trial]) : [alike]))
    .map((alike) => concernOf(clone, alike));
  return [...concerns, ...[...landed].map(landedConcern)];
}

/** The checkouts in `conflicts` whose every change the base has had: squashed in, so nobody will merge them again. */
async function landedAmong(clone: Clone, conflicts: readonly Trial[]): Promise<Set<CheckoutWork>> {
  const works = unique(conflicts.flatMap(({ one, other }) => (other ? [one, other] : [one])));
  const settled = works.filter(({ changes }) => changes.length > 0 && changes.every(({ uncommitted }) => !uncommitted));
  const { hasLanded } = await clone.landingsAt(
    unique(settled.flatMap(({ changes }) => changes.map(({ path }) => path))),
  );
  return new Set(settled.filter(({ changes }) => changes.every(hasLanded)));
}

const landedConcern = ({ name }: CheckoutWork): Concern => ({
  kind: "conflict",
  urgent: false,
  subject: name,
  message: "has landed in the base, and would conflict only if it were merged again",
  remedy: null,
  holders: [name],
  files: [],
});

function concernOf(clone: Clone, alike: readonly Trial[]): Concern {
  const [first] = alike as [Trial];
  const { other, forecast } = first;
  const partyOf = (work: CheckoutWork | undefined) => ({
    holder: work?.name ?? baseName(clone),
    commit: work?.checkout.commit ?? clone.base.commit,
  });
  const parties = uniqueBy(
    alike.flatMap((trial) => [partyOf(trial.one), partyOf(trial.other)]),
    ({ holder }) => holder,
  );
  const holders = parties.map(({ holder }) => holder);
  const pairs = alike.length > 1 ? `${alike.length} pairs among ` : "";
  const isAdrIndex = (path: string) =>
    isIndexOf(parentOf(path), path) &&
    (isAdrFolderName(parentOf(path)) || ruleFor(clone.policy, parentOf(path))?.kind === "adr");
  const advice = forecast.files.some(isAdrIndex) ? `; in the index of decisions, ${KEEP_BOTH_ROWS}` : "";
  return {
    kind: "conflict",
    urgent: true,
    subject: listed(forecast.files, 2) || "a renamed folder",
    message: other
      ? `${pairs}${together(holders)} would conflict${advice}`
      : `${together(alike.map((trial) => trial.one.name))} would conflict with ${baseName(clone)}${advice}`,
    remedy: alike.length > 1 ? "majordomus status --verbose" : commandFor(clone, first),
    holders,
    files: forecast.files.map((path) => ({
      path,
      sides: parties.map(({ holder, commit }) => ({ holder, path, checkout: null, object: `${commit}:${path}` })),
    })),
  };
}

/** What resolves a conflict with the base, or shows one between two checkouts. */
function commandFor({ repo, base }: Clone, { one, other, forecast }: Trial): string {
  const words = other
    ? [
        "diff",
        revisionOf(one),
        revisionOf(other),
        "--",
        ...forecast.files.slice(0, 1).map((path) => typedPath(repo, path)),
      ]
    : ["-C", relative(repo.cwd, one.checkout.root) || ".", "merge", base.name];
  return `git ${words.map(shellWord).join(" ")}`;
}

export function forecastGaps(pairs: readonly PairRow[], skipped: number): Finding[] {
  const unknown = groupBy(
    pairs.filter(({ reason }) => reason),
    ({ reason }) => reason,
  );
  const gaps = [...unknown].map(([reason, alike]) =>
    warn(
      "forecast",
      listed(
        alike.map(({ holders }) => holders.join(" with ")),
        2,
      ),
      `not forecast: ${reason}`,
      "try the merge in a spare worktree",
    ),
  );
  const message = `not forecast: past the limit of ${MOST_PAIRS} pairs that share files`;
  return skipped > 0
    ? [...gaps, warn("forecast", count(skipped, "pair"), message, "remove the checkouts that are done")]
    : gaps;
}
