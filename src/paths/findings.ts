import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { folded, isWithin, shownPath } from "../core/paths.ts";
import { asWarning, type Finding, fail, info, warn } from "../core/report.ts";
import { listed, quoted } from "../core/text.ts";
import { ago, timestamp } from "../core/time.ts";
import { describeHolder } from "../holders/holder.ts";
import type { Reader } from "../holders/reader.ts";
import type { Verdict } from "../holders/verdict.ts";
import type { PathCheck } from "./check.ts";
import type { PathClaim } from "./claims.ts";
import type { Collision } from "./excuses.ts";
import { readingCommand, remediesFor } from "./remedies.ts";

/** All that a check has to say to a reader whom it does not stop: a collision and a gap both only warn. */
export const warningsFor = (check: PathCheck, reader: Reader): Finding[] =>
  [...findingsFor(check, reader), ...check.gaps].map(asWarning);

/** The verdicts, without the gaps. */
export function findingsFor(check: PathCheck, reader: Reader): Finding[] {
  const remedies = remediesFor(check, reader);
  return [
    ...collisionFindings(check.collisions, remedies, reader),
    ...nearCopyFindings(check, remedies, reader),
    ...sharedFolderFindings(check.sharedFolders, reader),
    ...check.damage,
  ];
}

type Remedies = ReturnType<typeof remediesFor>;

/** One finding for each path, which names each holder once. */
function collisionFindings(collisions: readonly Collision[], { remedyFor }: Remedies, reader: Reader): Finding[] {
  return [...groupBy(collisions, ({ subject }) => subject)].map(([subject, here]) => {
    const [first, ...rest] = here.filter(({ excuse }) => !excuse);
    const ordered = here.toSorted((one, other) => urgency(other) - urgency(one));
    const message = listed(holdings(ordered), reader.verbose ? Infinity : 5, "; ");
    return first
      ? fail("collision", shownPath(subject), message, remedyFor([first, ...rest]))
      : warn("collision", shownPath(subject), message, `read it: ${readingOf(here, reader)}`);
  });
}

function nearCopyFindings({ nearCopies, waysOut }: PathCheck, { building }: Remedies, reader: Reader): Finding[] {
  return [...groupBy(nearCopies, ({ subject }) => subject)].map(([subject, here]) => {
    const squashed = here.find((claim) => waysOut.get(claim)?.step.kind === "onto");
    const { shared, smaller } = here[0]?.likeness ?? {};
    const message = `is a near copy, with ${shared} of ${smaller} lines in common: ${listed(holdings(here), 3, "; ")}`;
    const remedy = `read it (${readingOf(here, reader)}); the two will conflict, so only one should merge`;
    return warn("collision", shownPath(subject), message, squashed ? building(squashed) : remedy);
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
  own: "has an earlier version of this branch's own",
  derived: "has it too, and it is regenerated on merge",
  landed: "has a version that is already in the base",
  same: "has the same bytes",
  stacked: "shares the commit that wrote it, or a copy of that",
  copy: "has a copy of the same work",
  "near copy": "has most of the same lines",
  collision: "collides",
};

const shownVerdict = (verdict: Verdict) => (verdict === "near copy" ? "copy" : verdict);

/** The holders that have a path and are no collision: "2 stacked (parent), 1 landed (old)". */
export function passedSummary(claims: readonly PathClaim[]): string {
  return [...groupBy(claims, ({ verdict }) => shownVerdict(verdict))]
    .map(([verdict, alike]) => {
      const paths = unique(alike.map(({ theirs }) => theirs.path)).length;
      return `${paths} ${verdict} (${listed(unique(alike.map(({ holder }) => holder.name)), 2)})`;
    })
    .join(", ");
}

export const passedFindings = (claims: readonly PathClaim[]): Finding[] =>
  uniqueBy(claims, ({ holder, theirs }) => `${holder.name}\0${theirs.path}`).map(({ verdict, holder, theirs }) =>
    info(shownVerdict(verdict), theirs.path, `${describeHolder(holder)} ${PASSES[verdict]}`),
  );

export const claimData = ({ subject, holder, verdict, theirs, lastEdit, excuse }: Collision) => ({
  path: shownPath(subject),
  verdict: shownVerdict(verdict),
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
