import { unique } from "../core/collections.ts";
import { shownPath } from "../core/paths.ts";
import { type Finding, fail, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import type { Reader } from "../holders/reader.ts";
import { commandOf, givesWay, NOTHING_GIVES_WAY } from "../holders/way-out.ts";
import { type Claim, describeClaim } from "./claims.ts";
import { cameFirst, hasToMove, type Ruling, refusing } from "./ruling.ts";
import { categoryOf, type Sequence } from "./sequence.ts";

export const nextCommand = ({ kind, dir }: Sequence): string =>
  kind === "adr" ? "majordomus adr next" : `majordomus number next ${shellWord(shownPath(dir))}`;

/** A rebase would stop at a file of the base's very name, though it is dropped afterwards. */
function regenerating({ givingWay, document, rivals, catchUp }: Ruling, reader: Reader): string {
  const isNamesake = rivals.some(
    ({ state, written }) => state === "merged" && written?.document.stem === document.stem,
  );
  const step = { kind: isNamesake ? "merge" : catchUp, revision: reader.base } as const;
  const drop = givesWay(givingWay) > 0 ? "drop this migration and " : "";
  return `${drop}catch up with the base (${commandOf({ ...givingWay, step }, reader)}), then generate it again`;
}

/** What a ruling means for its document: nothing, a clash of numbers, or a migration out of order. */
export const findingsOn = (ruling: Ruling, reader: Reader): Finding[] => [
  ...clashIn(ruling, reader),
  ...disorderIn(ruling, reader),
];

export function clashIn(ruling: Ruling, reader: Reader): Finding[] {
  const { view, sequence, document, rivals, use } = ruling;
  if (rivals.length === 0) return [];
  const refusals = refusing(rivals, use);
  const named = unique([...refusals, ...rivals]).map(describeClaim);
  const { why, remedy } = consequenceOf(refusals, ruling, reader);
  const message = `in ${view.head.name} shares ${document.written} with ${listed(named, 5, "; ")}; ${why}`;
  const category = categoryOf(sequence);
  return [
    refusals.length > 0 ? fail(category, document.path, message, remedy) : warn(category, document.path, message),
  ];
}

function disorderIn(ruling: Ruling, reader: Reader): Finding[] {
  const [{ document, precedes }, { base }] = [ruling, reader];
  if (!precedes) return [];
  const message = `would run before ${precedes.path}, which the base ${base} has ${precedes.isInSight ? "already" : "gained"}`;
  return [(precedes.isInSight ? warn : fail)("number", document.path, message, regenerating(ruling, reader))];
}

/** Which side moves, and how. */
function consequenceOf(refusals: readonly Claim[], ruling: Ruling, reader: Reader) {
  const { sequence, isCommitted, isInBase } = ruling;
  if (sequence.kind === "migrations") {
    const why = refusals.length > 0 ? "the other came first" : "whichever merges second has to be generated again";
    return { why, remedy: regenerating(ruling, reader) };
  }
  const renumber = (program: string, path = "", options = "") =>
    `${program} ${categoryOf(sequence)} renumber ${shellWord(path)}${options}  # it takes what ${nextCommand(sequence)} offers`;
  // In CI the reader may have nothing but git.
  const byHand =
    reader.role === "pull request" ? "git mv it to a free number and update its heading and links, or " : "";
  const moveThis = byHand + renumber(reader.program, reader.inside(ruling.document.path), reader.baseOption);

  if (refusals.length === 0) {
    const standing = ruling.use === "settled" ? "merged already" : isCommitted ? "committed" : "reserved";
    return { why: `this one is ${standing}, so the other moves`, remedy: "" };
  }
  if (isInBase && refusals.every(({ state }) => state === "merged")) {
    const rebase = commandOf({ ...NOTHING_GIVES_WAY, step: { kind: ruling.catchUp, revision: reader.base } }, reader);
    return {
      why: "this one came first, and the base has both, which only warns once this branch has caught up",
      remedy: rebase,
    };
  }
  if (refusals.every(({ state }) => state === "uncommitted")) {
    return { why: "this one is neither committed nor reserved, so it moves", remedy: moveThis };
  }
  if (ruling.movedBy) {
    const step = { kind: "merge", revision: ruling.movedBy.revision } as const;
    const why = `this one came from ${ruling.movedBy.name}, which has moved it since`;
    return { why, remedy: commandOf({ ...NOTHING_GIVES_WAY, step }, reader) };
  }
  if (hasToMove(ruling)) {
    const isFirst = refusals.every((rival) => cameFirst(ruling, rival));
    const trunk = refusals.find(({ written }) => written?.side.isTrunk)?.holder;
    const why = trunk
      ? `what ${trunk} has stays`
      : isFirst
        ? "this one came first, but a tag cannot move"
        : "the other came first";
    return { why: `${why}, so this one moves`, remedy: moveThis };
  }
  const { path, reservation, written } = refusals[0] ?? {};
  const there = written?.side.holder.checkout?.gitDir && written.side.holder.checkout.root;
  const theirs = renumber(
    there ? `majordomus --repo ${shellWord(there)}` : "majordomus",
    path ?? reservation?.document ?? undefined,
  );
  const remedy = `if that work is abandoned, delete its branch or tag; if not, on the other side, and then commit there: ${theirs}`;
  return { why: "this one came first, so the other moves", remedy };
}
