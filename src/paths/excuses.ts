import { type Acceptance, type Contest, contestsIn } from "../board/acceptances.ts";
import { byText, groupBy, unique } from "../core/collections.ts";
import { isMigration } from "../core/migration-name.ts";
import { isWithin, relativeTo } from "../core/paths.ts";
import type { Finding } from "../core/report.ts";
import { quoted } from "../core/text.ts";
import { span } from "../core/time.ts";
import { listCommits, without } from "../git/commits.ts";
import type { Clone } from "../holders/clone.ts";
import type { PathOptions } from "../holders/filter.ts";
import type { View } from "../holders/view.ts";
import type { Policy } from "../layer/policy.ts";
import type { PathClaim } from "./claims.ts";
import { acceptancesAmong, acceptedName, headParty, type Party } from "./parties.ts";

export const ACCEPTING_LABEL = "collision:accepted";

/** A collision, and why it only warns, if it does. */
export interface Collision extends PathClaim {
  excuse?: string | undefined;
  isMigration?: boolean;
}

export const bySubject = (one: PathClaim, other: PathClaim): number => byText(one.subject, other.subject);

/** All that can let a collision only warn. */
interface Grounds {
  policy: Policy;
  /** By the holder's name, newest first. */
  acceptances: ReadonlyMap<string, Acceptance[]>;
  contestBetween(one: string | undefined, other: string | undefined): Contest | undefined;
  /** The trunk whose file this is, where the holder is no rival for it. */
  trunkOf(claim: PathClaim): string | undefined;
  damage: Finding[];
}

/** In CI only the label accepts. */
async function readGrounds(clone: Clone, parties: readonly Party[], isCi = false): Promise<Grounds> {
  const [accepted, trunkOf] = await Promise.all([
    isCi ? undefined : acceptancesAmong(clone, parties),
    trunksAmong(clone, parties),
  ]);
  const contests = isCi ? undefined : contestsIn(clone.repo);
  return {
    policy: clone.policy,
    acceptances: groupBy(accepted?.records ?? [], ({ holder }) => holder),
    contestBetween: (one, other) => contests?.between(one, other),
    trunkOf,
    damage: [...(accepted?.damage ?? []), ...(contests?.damage ?? [])],
  };
}

/** A backport writes a trunk's file again, and so did the drafts of that file. Only another backport does it twice. */
async function trunksAmong(clone: Clone, parties: readonly Party[]): Promise<Grounds["trunkOf"]> {
  const { repo, base, trunks } = clone;
  if (trunks.length === 0) return () => undefined;
  const tips = unique(parties.flatMap(({ commit }) => commit ?? []));
  const [graph, onlyInBase, files] = await Promise.all([
    clone.graph(tips),
    listCommits(repo, [base.commit, ...without(trunks.map(({ commit }) => commit))]),
    Promise.all(trunks.map((trunk) => clone.baseFiles(trunk))),
  ]);
  const forBase = await graph.forkedAt(tips, [base.commit, ...onlyInBase.map(({ id }) => id)]);
  return ({ holder, theirs }) =>
    holder.trunk?.name ??
    (forBase.has(holder.commit) ? undefined : trunks.find((_, index) => files[index]?.has(theirs.path))?.name);
}

/** What acceptances and the policy say of each of `claims`, for the head. */
export async function excusesFor(view: View, claims: readonly PathClaim[], { ci }: PathOptions) {
  const { clone, head } = view;
  if (claims.length === 0) return { excused: (claim: PathClaim): Collision => claim, damage: [] };
  const owner = headParty(view);
  const grounds = await readGrounds(clone, [owner, ...unique(claims.map(({ holder }) => holder))], Boolean(ci));
  const isUnrelated = head.commits.length > 0 && (await head.forks()).length === 0;
  const ofAll = ci?.hasLabel
    ? `accepted by the label ${ACCEPTING_LABEL}`
    : isUnrelated && `${head.name} shares no history with the base`;
  const excused = (claim: PathClaim): Collision => ({
    ...claim,
    isMigration: isMigrationFile(claim.theirs.path, clone.policy),
    excuse: ofAll || excuseFor(claim, owner, grounds),
  });
  return { excused, damage: grounds.damage };
}

/** A database migration, or a numbered companion of one. */
const isMigrationFile = (path: string, { sequences }: Policy): boolean =>
  isMigration(path) ||
  sequences.some(
    ({ kind, dir }) => kind === "migrations" && isWithin(path, dir) && /(^|\/)[VU]?\d/.test(relativeTo(dir, path)),
  );

const MIGRATION = "a migration: whichever merges second is generated again";

/** Why a collision only warns `owner`, if it does. With no owner, why it only warns everyone. */
function excuseFor(claim: PathClaim, owner: Party | undefined, grounds: Grounds): string | undefined {
  const { subject, holder, theirs, time } = claim;
  const acceptance = grounds.acceptances
    .get(acceptedName(holder))
    ?.find(
      ({ owner: acceptedBy, path }) =>
        path === null ||
        (owner && acceptedBy === acceptedName(owner) && (isWithin(subject, path) || isWithin(theirs.path, path))),
    );
  if (acceptance) return `accepted: ${quoted(acceptance.why)}`;
  if (holder.kind === "base") return undefined;
  const contest = owner?.kind === "base" ? undefined : grounds.contestBetween(owner?.branch, holder.branch);
  if (contest) return `meant to compete: ${quoted(contest.why)}`;
  const trunk = grounds.trunkOf(claim);
  if (trunk) return `a file of ${trunk}, which is not the base`;
  if (isMigrationFile(theirs.path, grounds.policy)) return MIGRATION;
  const { staleAfter } = grounds.policy.collisions;
  const isStale = !theirs.uncommitted && time !== undefined && Date.now() - time > staleAfter;
  return isStale ? `idle for over ${span(staleAfter)}` : undefined;
}

/** Why a collision between two of `holders` only warns; with no rival, why its collisions with branches all do. */
export async function excusesAmong(clone: Clone, holders: readonly Party[]) {
  const grounds = await readGrounds(clone, holders);
  const excuse = (claim: PathClaim, rival: PathClaim | undefined) => {
    const why = excuseFor(claim, rival?.holder, grounds);
    // Once the base has the migration, the other side is the one that merges second.
    return why === MIGRATION && rival?.holder.kind === "base" ? undefined : why;
  };
  const excuseOf = (one: PathClaim, rival?: PathClaim): string | undefined =>
    excuse(one, rival) ?? (rival && excuse(rival, one));
  return { excuseOf, damage: grounds.damage };
}
