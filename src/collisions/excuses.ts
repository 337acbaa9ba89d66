import type { Acceptance } from "../board/acceptances.ts";
import { groupBy } from "../core/collections.ts";
import { isMigration } from "../core/numbered-name.ts";
import { isWithin, relativeTo } from "../core/paths.ts";
import { quoted } from "../core/text.ts";
import { span } from "../core/time.ts";
import type { Policy } from "../layer/policy.ts";
import type { Judgement } from "./judge.ts";
import { acceptedName } from "./parties.ts";

/** A database migration, or a numbered companion of one. */
export const isMigrationFile = (path: string, { sequences }: Policy): boolean =>
  isMigration(path) ||
  sequences.some(
    ({ kind, dir }) => kind === "migrations" && isWithin(path, dir) && /(^|\/)[VU]?\d/.test(relativeTo(dir, path)),
  );

const MIGRATION = "a migration: whichever merges second is generated again";

/** Why a collision only warns `owner`, if it does. With no owner, why it only warns everyone. */
export function excuseFor(
  { subject, holder, theirs }: Judgement,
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
  const isStale = !theirs.uncommitted && holder.time !== undefined && Date.now() - holder.time > staleAfter;
  return isStale ? `idle for over ${span(staleAfter)}` : undefined;
}

/** Why a collision between two holders only warns; with no rival, why its collisions with branches all do. */
export function excusesAmong(policy: Policy, acceptances: readonly Acceptance[]) {
  const byHolder = groupBy(acceptances, ({ holder }) => holder);
  const excuse = (judgement: Judgement, rival: Judgement | undefined) => {
    const accepted = byHolder.get(acceptedName(judgement.holder)) ?? [];
    const why = excuseFor(judgement, rival && acceptedName(rival.holder), policy, accepted);
    // Once the base has the migration, the other side is the one that merges second.
    return why === MIGRATION && rival?.holder.kind === "base" ? undefined : why;
  };
  return (one: Judgement, rival?: Judgement): string | undefined => excuse(one, rival) ?? (rival && excuse(rival, one));
}
