import { unique } from "../core/collections.ts";
import { type Finding, fail, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import type { Reader } from "../holders/reader.ts";
import { commandOf, NOTHING_GIVES_WAY } from "../holders/way-out.ts";
import { DEFAULT_ADR_FOLDER } from "./adr-folder.ts";
import { type Claim, describeClaim } from "./claims.ts";
import { findingsOnMigration } from "./migrations/findings.ts";
import { cameFirst, hasToMove, type Ruling, refusing } from "./ruling.ts";
import { categoryOf, type Sequence } from "./sequence.ts";

export const nextCommand = ({ kind, dir }: Sequence, typed: Reader["typed"]): string =>
  kind === "adr"
    ? `majordomus adr next${dir === DEFAULT_ADR_FOLDER ? "" : ` --dir ${shellWord(typed(dir))}`}`
    : `majordomus number next ${shellWord(typed(dir))}`;

/** What a ruling means for its document: nothing, or one finding. */
export function findingsOn(ruling: Ruling, reader: Reader): Finding[] {
  const { view, sequence, document, rivals, use, migration } = ruling;
  if (migration) return findingsOnMigration(ruling, migration, reader);
  if (rivals.length === 0) return [];
  const refusals = refusing(rivals, use);
  const named = unique([...refusals, ...rivals]).map(describeClaim);
  const { why, remedy } = consequenceOf(refusals, ruling, reader);
  const message = `in ${view.head.name}, it shares ${document.written} with ${listed(named, 5, "; ")}; ${why}`;
  const category = categoryOf(sequence);
  return [
    refusals.length > 0 ? fail(category, document.path, message, remedy) : warn(category, document.path, message),
  ];
}

/** Which side moves, and how. */
function consequenceOf(refusals: readonly Claim[], ruling: Ruling, reader: Reader) {
  const { sequence, isCommitted, isInBase } = ruling;
  const renumber = (program: string, path = "", options = "") =>
    `${program} ${categoryOf(sequence)} renumber ${shellWord(path)}${options}  # it takes what ${nextCommand(sequence, reader.inside)} offers`;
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
  const remedy = `if that work is abandoned, delete its branch or tag; if not, run this on its side, and commit there: ${theirs}`;
  return { why: "this one came first, so the other moves", remedy };
}
