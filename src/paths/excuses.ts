import type { Acceptance } from "../board/acceptances.ts";
import { byText, groupBy, unique } from "../core/collections.ts";
import { isMigration } from "../core/numbered-name.ts";
import { isWithin, relativeTo } from "../core/paths.ts";
import { quoted } from "../core/text.ts";
import { span } from "../core/time.ts";
import type { PathOptions } from "../holders/filter.ts";
import type { View } from "../holders/view.ts";
import type { Policy } from "../layer/policy.ts";
import type { PathClaim } from "./claims.ts";
import { acceptancesAmong, acceptedName, headParty } from "./parties.ts";

export const ACCEPTING_LABEL = "collision:accepted";

/** A collision, and why it only warns, if it does. */
export interface Collision extends PathClaim {
  excuse?: string | undefined;
  isMigration?: boolean;
}

export const bySubject = (one: PathClaim, other: PathClaim): number => byText(one.subject, other.subject);

/** What acceptances and the policy say of each of `claims`, for the head. */
export async function excusesFor(view: View, claims: readonly PathClaim[], { ci }: PathOptions) {
  const { clone } = view;
  const owner = headParty(view);
  const { records, damage } =
    ci || claims.length === 0
      ? { records: [], damage: [] }
      : await acceptancesAmong(clone, [owner, ...unique(claims.map(({ holder }) => holder))]);
  const excused = (claim: PathClaim): Collision => ({
    ...claim,
    isMigration: isMigrationFile(claim.theirs.path, clone.policy),
    excuse: ci?.hasLabel
      ? `accepted by the label ${ACCEPTING_LABEL}`
      : excuseFor(claim, acceptedName(owner), clone.policy, records),
  });
  return { excused, damage };
}

/** A database migration, or a numbered companion of one. */
const isMigrationFile = (path: string, { sequences }: Policy): boolean =>
  isMigration(path) ||
  sequences.some(
    ({ kind, dir }) => kind === "migrations" && isWithin(path, dir) && /(^|\/)[VU]?\d/.test(relativeTo(dir, path)),
  );

const MIGRATION = "a migration: whichever merges second is generated again";

/** Why a collision only warns `owner`, if it does. With no owner, why it only warns everyone. */
function excuseFor(
  { subject, holder, theirs, time }: PathClaim,
  owner: string | undefined,
  policy: Policy,
  acceptances: readonly Acceptance[],
): string | undefined {
  const acceptance = acceptances.find(
    ({ holder: name, owner: acceptedBy, path }) =>
      name === acceptedName(holder) &&
      (path === null || (acceptedBy === owner && (isWithin(subject, path) || isWithin(theirs.path, path)))),
  );
  if (acceptance) return `accepted: ${quoted(acceptance.why)}`;
  if (holder.kind === "base") return undefined;
  if (isMigrationFile(theirs.path, policy)) return MIGRATION;
  const { staleAfter } = policy.collisions;
  const isStale = !theirs.uncommitted && time !== undefined && Date.now() - time > staleAfter;
  return isStale ? `idle for over ${span(staleAfter)}` : undefined;
}

/** Why a collision between two holders only warns; with no rival, why its collisions with branches all do. */
export function excusesAmong(policy: Policy, acceptances: readonly Acceptance[]) {
  const byHolder = groupBy(acceptances, ({ holder }) => holder);
  const excuse = (claim: PathClaim, rival: PathClaim | undefined) => {
    const accepted = byHolder.get(acceptedName(claim.holder)) ?? [];
    const why = excuseFor(claim, rival && acceptedName(rival.holder), policy, accepted);
    // Once the base has the migration, the other side is the one that merges second.
    return why === MIGRATION && rival?.holder.kind === "base" ? undefined : why;
  };
  return (one: PathClaim, rival?: PathClaim): string | undefined => excuse(one, rival) ?? (rival && excuse(rival, one));
}
