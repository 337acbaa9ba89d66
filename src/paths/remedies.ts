// What to do about a collision, for each kind of reader.

import { join } from "node:path";
import { entryOf, groupBy } from "../core/collections.ts";
import { isDrizzleRecord } from "../core/migration-name.ts";
import { isWithin, shownPath } from "../core/paths.ts";
import { shellWord } from "../core/text.ts";
import type { Reader } from "../holders/reader.ts";
import { commandOf, givesWay, type WayOut } from "../holders/way-out.ts";
import type { PathCheck } from "./check.ts";
import type { PathClaim } from "./claims.ts";
import { ACCEPTING_LABEL, type Collision } from "./excuses.ts";

/** A command for more subjects than these is long, and is given once. */
const MOST_REPEATS = 3;

const ACTIONS: Record<WayOut["step"]["kind"], string> = {
  merge: "build on it",
  rebase: "build on it",
  onto: "leave behind the commits that were squashed into the base",
  take: "build on a copy, since its branch is not for this base",
  copy: "build on a copy, since it is not committed",
};

/** The remedy for the collisions that block one path, and the words for building on one claim's holder. */
export function remediesFor({ waysOut, passed }: PathCheck, reader: Reader) {
  const read = (claim: PathClaim) => readingCommand(claim, reader.base, reader.typed);
  const claimsOf = groupBy(waysOut.keys(), (claim) => waysOut.get(claim));
  const givenFor = new Map<WayOut, string>();

  const builtOnFirst = new Set(
    passed.flatMap(({ subject, holder, verdict }) =>
      verdict !== "landed" && reader.isFirst(subject, holder) ? subject : [],
    ),
  );

  function building(claim: Collision): string {
    const way = waysOut.get(claim);
    if (!way) return waitingFor(claim, reader);
    const first = entryOf(givenFor, way, () => claim.subject);
    const isLong = givesWay(way) > MOST_REPEATS && (claimsOf.get(way)?.length ?? 0) > MOST_REPEATS;
    // A note has no room for the commands that give way.
    const isAsked = reader.role === "author" && givesWay(way) > 0;
    const command = isAsked
      ? `${reader.program} collision-check gives the commands`
      : isLong && first !== claim.subject
        ? `the command for ${first} does this too`
        : commandOf(way, reader);
    if (claim.isMigration && claim.holder.kind === "base" && way.step.kind !== "onto") {
      // A snapshot cannot go without its migration and its entry in the journal.
      return [...way.dropped, ...way.setAside].some(isDrizzleRecord)
        ? `drop your migration and generate it again, with the commands that the number check gives (${reader.program} number check${reader.baseOption})`
        : `drop your migration (${command}), and generate it again`;
    }
    return `${ACTIONS[way.step.kind]} (${command})${way.dropped.length > 0 && !reader.stopped && !isAsked ? ", which leaves your version in your history" : ""}`;
  }

  // Of branches that are stacked, the oldest brings the least along.
  const rankOf = (claim: PathClaim): number => {
    const { kind, branch } = claim.holder;
    if (kind === "base") return -1;
    if (reader.isFirst(claim.subject, claim.holder)) return 0;
    return waysOut.get(claim)?.step.kind !== "merge" ? 3 : reader.base.endsWith(`/${branch}`) ? 1 : 2;
  };

  function remedyFor(blocking: readonly [Collision, ...Collision[]]): string {
    if (reader.role === "onlooker") return forOnlooker(blocking, read, reader);
    const [claim = blocking[0]] = blocking.toSorted(
      (one, other) => rankOf(one) - rankOf(other) || (one.time ?? 0) - (other.time ?? 0),
    );
    const isHeld = claim.theirs.uncommitted === "hold";
    const build = `${isHeld ? "once it is written, " : ""}read it (${read(claim)}), then ${building(claim)}`;
    // An agent takes the shortest way round a block, so none is offered that would only hide the duplicate.
    if (reader.role === "agent") {
      const ask = "stop and ask the user, who can allow both with majordomus accept";
      return `${build}, or ${ask}. Do not write it elsewhere: the duplicate is the work itself`;
    }
    // Told to give way to each other, two agents would both drop their file.
    const stays =
      (reader.isFirst(claim.subject) || builtOnFirst.has(claim.subject)) &&
      blocking.every(({ subject, holder }) => holder.checkout && !reader.isFirst(subject, holder));
    if (reader.role === "author") {
      return stays
        ? `read it (${read(claim)}), then keep yours, which came first: theirs has to build on it`
        : `${build}, or agree who goes on. Another name would only hide the duplicate`;
    }
    if (claim.isMigration && claim.holder.kind === "base") return build;
    const accept =
      reader.role === "pull request"
        ? `add the label ${ACCEPTING_LABEL}`
        : `${reader.program} accept ${shellWord(reader.inside(claim.subject))}${reader.baseOption} --why TEXT`;
    const hasRivals =
      claim.holder.kind !== "base" &&
      blocking.some(({ theirs }) => theirs.path === claim.theirs.path && theirs.blob !== claim.theirs.blob);
    const lead = stays ? "keep yours, which came first: theirs has to build on it. To give way instead, " : "";
    return `${lead}${build}; ${hasRivals ? "to allow the other holders' versions too" : "if both are wanted"}: ${accept}`;
  }
  return { building, remedyFor };
}

function waitingFor({ holder, theirs }: PathClaim, { enter }: Reader): string {
  const merge = holder.ref ? ` (${enter}git merge ${shellWord(holder.revision)} --autostash)` : "";
  return theirs.uncommitted === "hold" ? "build on it" : `once it is committed there, build on it${merge}`;
}

/** The holders of one path, from the one that keeps it to the one that gives way first. */
export function inOrderOfKeeping<Claim extends PathClaim>(claims: readonly Claim[], reader: Reader): Claim[] {
  const rankOf = ({ subject, holder, theirs }: Claim) =>
    holder.kind === "base" ? 0 : reader.isFirst(subject, holder) ? 1 : theirs.uncommitted ? 3 : 2;
  return claims.toSorted((one, other) => rankOf(one) - rankOf(other) || byAge(one, other));
}

const byAge = (one: PathClaim, other: PathClaim): number => (one.time ?? Infinity) - (other.time ?? Infinity);

function forOnlooker(
  blocking: readonly [Collision, ...Collision[]],
  read: (claim: PathClaim) => string,
  reader: Reader,
) {
  const [oldest = blocking[0]] = blocking.filter(({ holder }) => holder.kind !== "base").sort(byAge);
  const [keeper = oldest, ...others] = inOrderOfKeeping(blocking, reader);
  const moving = others.find(({ holder }) => holder.name !== keeper.holder.name) ?? oldest;
  const mover = moving.holder;
  const head = mover.checkout?.gitDir
    ? `--repo ${shellWord(mover.checkout.root)}`
    : `--head ${shellWord(mover.revision)}`;
  const ask = `majordomus collision-check ${head}${reader.baseOption}`;
  const accept = `majordomus accept --holder ${shellWord(oldest.holder.name)}${reader.baseOption} --why TEXT`;
  return `read both (${read(keeper)}; ${read(moving)}), then get the commands for ${mover.name} to build on ${keeper.holder.name} (${ask}); if ${oldest.holder.name} is abandoned: ${accept}`;
}

/** A command that shows the other side's work, and needs only git. */
export function readingCommand(
  { subject, holder, theirs }: Pick<PathClaim, "subject" | "holder" | "theirs">,
  base: string,
  typed: Reader["typed"],
): string {
  const isFolder = subject !== theirs.path && isWithin(theirs.path, subject);
  const path = isFolder ? subject : theirs.path;
  const root = holder.checkout?.root;
  if (root && theirs.uncommitted) {
    if (!isFolder && theirs.kind === "added") return `cat ${shellWord(join(root, path))}`;
    return `git -C ${shellWord(root)} ${isFolder ? "status -uall" : "diff HEAD"} -- ${shellWord(shownPath(path))}`;
  }
  if (theirs.kind === "added" && !isFolder) return `git show ${shellWord(`${holder.revision}:${path}`)}`;
  const range = `${holder.kind === "base" ? "HEAD" : base}...${holder.revision}`;
  return `git diff ${shellWord(range)} -- ${shellWord(typed(path))}`;
}
