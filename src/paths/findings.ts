import { join } from "node:path";
import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { folded, isWithin, shownPath } from "../core/paths.ts";
import { asWarning, type Finding, fail, info, warn } from "../core/report.ts";
import { listed, quoted, shellWord } from "../core/text.ts";
import { ago, timestamp } from "../core/time.ts";
import { describeHolder } from "../holders/holder.ts";
import type { Reader } from "../holders/view.ts";
import type { PathCheck } from "./check.ts";
import type { PathClaim } from "./claims.ts";
import { ACCEPTING_LABEL, type Collision } from "./excuses.ts";

/** All that a check has to say to a reader whom it does not stop: a collision and a gap both only warn. */
export const warningsFor = (check: PathCheck, reader: Reader): Finding[] =>
  [...findingsFor(check, reader), ...check.gaps].map(asWarning);

/** The verdicts, without the gaps. */
export const findingsFor = ({ collisions, sharedFolders, damage }: PathCheck, reader: Reader): Finding[] => [
  ...collisionFindings(collisions, reader),
  ...sharedFolderFindings(sharedFolders, reader),
  ...damage,
];

/** One finding for each path, which names each holder once. */
function collisionFindings(collisions: readonly Collision[], reader: Reader): Finding[] {
  return [...groupBy(collisions, ({ subject }) => subject)].map(([subject, here]) => {
    const [first, ...rest] = here.filter(({ excuse }) => !excuse);
    const ordered = here.toSorted((one, other) => urgency(other) - urgency(one));
    const message = listed(holdings(ordered), reader.verbose ? Infinity : 5, "; ");
    return first
      ? fail("collision", shownPath(subject), message, remedyFor([first, ...rest], reader))
      : warn("collision", shownPath(subject), message, `read it: ${readingOf(here, reader)}`);
  });
}

const urgency = ({ excuse, holder }: Collision): number => (excuse ? 0 : holder.kind === "base" ? 2 : 1);

const readingOf = ([first]: readonly PathClaim[], { base, typed }: Reader) =>
  readingCommand(first as PathClaim, base, typed);

function sharedFolderFindings(claims: readonly PathClaim[], reader: Reader): Finding[] {
  return [...groupBy(claims, ({ subject }) => subject)].map(([folder, here]) => {
    const message = `is a new folder on both sides, with different files: ${listed(holdings(here), 3, "; ")}`;
    return warn("folder", folder, message, `see if it is the same work: ${readingOf(here, reader)}`);
  });
}

function holdings(collisions: readonly Collision[]): string[] {
  return [...groupBy(collisions, ({ holder }) => holder.name).values()].map((files) => {
    // A holder with one file that blocks is not shown as excused for another.
    const [latest] = files.toSorted((one, other) => urgency(other) - urgency(one) || recency(other) - recency(one));
    const { subject, holder, theirs, lastEdit, excuse } = latest as Collision;
    const paths = unique(files.map((file) => file.theirs.path));
    const what = theirs.path === subject ? "it" : `${listed(paths, 2)}${clashOf(subject, theirs.path)}`;
    if (theirs.uncommitted === "hold" && !excuse)
      return `${describeHolder(holder)} is about to create ${what} (held for it for up to five minutes)`;
    const verb =
      holder.kind === "base"
        ? "gained"
        : files.every((file) => file.theirs.kind === theirs.kind)
          ? theirs.kind
          : "changed";
    const commit =
      lastEdit &&
      `(last commit ${lastEdit.commit.id.slice(0, 8)} ${quoted(lastEdit.commit.subject, 50)}, ${ago(lastEdit.commit.committedAt)})`;
    const isPending = theirs.uncommitted === "file" || (theirs.uncommitted && theirs.kind !== "added");
    const when = (!isPending && commit) || "(not committed yet)";
    return `${describeHolder(holder)} ${verb} ${what} ${when}${excuse ? ` [${excuse}]` : ""}`;
  });
}

export const recency = ({ theirs, lastEdit }: PathClaim): number =>
  theirs.uncommitted ? Number.MAX_SAFE_INTEGER : (lastEdit?.commit.committedAt ?? 0);

function clashOf(subject: string, path: string): string {
  if (folded(subject) === folded(path)) return " (one name on macOS and Windows)";
  return isWithin(folded(subject), folded(path)) ? " (a file, where this needs a folder)" : "";
}

const PASSES = {
  derived: "has it too, and it is regenerated on merge",
  landed: "has a version that is already in the base",
  same: "has the same bytes",
  stacked: "shares the commit that wrote it",
  copy: "has a copy of the same work",
  collision: "collides",
};

/** The holders that have a path and are no collision: "2 stacked (parent), 1 landed (old)". */
export function passedSummary(claims: readonly PathClaim[]): string {
  return [...groupBy(claims, ({ verdict }) => verdict)]
    .map(([verdict, alike]) => {
      const paths = unique(alike.map(({ theirs }) => theirs.path)).length;
      return `${paths} ${verdict} (${listed(unique(alike.map(({ holder }) => holder.name)), 2)})`;
    })
    .join(", ");
}

export const passedFindings = (claims: readonly PathClaim[]): Finding[] =>
  uniqueBy(claims, ({ holder, theirs }) => `${holder.name}\0${theirs.path}`).map(({ verdict, holder, theirs }) =>
    info(verdict, theirs.path, `${describeHolder(holder)} ${PASSES[verdict]}`),
  );

export const claimData = ({ subject, holder, verdict, theirs, lastEdit, excuse }: Collision) => ({
  path: shownPath(subject),
  verdict,
  holder: holder.name,
  holder_kind: holder.kind,
  holder_path: theirs.path,
  revision: holder.revision,
  checkout: holder.checkout?.root ?? null,
  uncommitted: Boolean(theirs.uncommitted),
  commit: lastEdit?.commit.id ?? null,
  committed_at: lastEdit ? timestamp(lastEdit.commit.committedAt) : null,
  excuse: excuse ?? null,
});

/** What to do about the collisions that block one path. */
function remedyFor(blocking: readonly [Collision, ...Collision[]], reader: Reader): string {
  const [first] = blocking;
  const inBase = blocking.find(({ holder }) => holder.kind === "base");
  const read = (claim: PathClaim) => readingCommand(claim, reader.base, reader.typed);
  const base = shellWord(reader.base);
  if (reader.role === "agent") {
    // An agent takes the shortest way round a block, so none is offered that would only hide the duplicate.
    const when = !inBase && first.theirs.uncommitted === "hold" ? "once it is written, " : "";
    const build = `${when}read that work (${read(inBase ?? first)}) and build on it${inBase ? ` (git rebase ${base})` : ""}`;
    const ask = "stop and ask the user, who can allow both with majordomus accept";
    return `${build}, or ${ask}. Do not write it elsewhere: the duplicate is the work itself`;
  }
  if (reader.role === "author") {
    const settle = inBase ? `git rebase ${base} and build on it` : "build on it, or agree who goes on";
    return `read it (${read(inBase ?? first)}), then ${settle}. Another name would only hide the duplicate`;
  }
  if (reader.role === "onlooker") {
    const mover = blocking.find((each) => each !== inBase) ?? first;
    const rival = inBase ?? blocking.find(({ holder }) => holder.name !== mover.holder.name) ?? first;
    const settle = inBase ? `rebase ${mover.holder.name} onto ${base}` : "keep one";
    const accept = "majordomus accept --holder BRANCH --why TEXT";
    return `read both (${read(mover)}; ${read(rival)}), then ${settle}; if one is abandoned: ${accept}`;
  }
  const accept =
    reader.role === "pull request"
      ? `add the label ${ACCEPTING_LABEL}`
      : `majordomus accept ${shellWord(reader.typed(first.subject))} --why TEXT`;
  if (!inBase) return `read it (${read(first)}), then build on it or ask; if both are wanted: ${accept}`;
  if (inBase.isMigration) {
    return `read it (${read(inBase)}), then drop your migration, git rebase ${base}, and generate it again`;
  }
  return `read it (${read(inBase)}), then git rebase ${base}: it may be your parent branch, squashed; to go on anyway: ${accept}`;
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
