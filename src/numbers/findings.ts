import { unique } from "../core/collections.ts";
import { shownPath } from "../core/paths.ts";
import { type Finding, fail, warn } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import type { Reader } from "../holders/view.ts";
import { type Claim, describeClaim } from "./claims.ts";
import { cameFirst, hasToMove, type Ruling, refusing } from "./ruling.ts";
import { categoryOf, type Sequence } from "./sequence.ts";

export const nextCommand = ({ kind, dir }: Sequence): string =>
  kind === "adr" ? "majordomus adr next" : `majordomus number next ${shellWord(shownPath(dir))}`;

export const regenerateAdvice = (base: string): string =>
  `drop this migration, git rebase ${shellWord(base)}, and generate it again`;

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

function disorderIn({ document, precedes }: Ruling, { base }: Reader): Finding[] {
  if (!precedes) return [];
  const message = `would run before ${precedes.path}, which the base ${base} has ${precedes.isInSight ? "already" : "gained"}`;
  return [(precedes.isInSight ? warn : fail)("number", document.path, message, regenerateAdvice(base))];
}

/** Which side moves, and how. */
function consequenceOf(refusals: readonly Claim[], ruling: Ruling, reader: Reader) {
  const { sequence, isCommitted, isInBase } = ruling;
  if (sequence.kind === "migrations") {
    const why = refusals.length > 0 ? "the other came first" : "whichever merges second has to be generated again";
    return { why, remedy: regenerateAdvice(reader.base) };
  }
  const renumber = (program: string, path = "") =>
    `${program} ${categoryOf(sequence)} renumber ${shellWord(path)}  # it takes what ${nextCommand(sequence)} offers`;
  // In CI the reader may have nothing but git.
  const byHand =
    reader.role === "pull request" ? "git mv it to a free number and update its heading and links, or " : "";
  const moveThis = byHand + renumber(reader.program, reader.typed(ruling.document.path));

  if (refusals.length === 0) {
    return { why: `this one is ${isCommitted ? "committed" : "reserved"}, so the other moves`, remedy: "" };
  }
  if (isInBase && refusals.every(({ state }) => state === "merged")) {
    const remedy = `git rebase ${shellWord(reader.base)}; a duplicate that the base has then only warns`;
    return { why: "this one came first, and the base has both", remedy };
  }
  if (refusals.every(({ state }) => state === "uncommitted")) {
    return { why: "this one is neither committed nor reserved, so it moves", remedy: moveThis };
  }
  if (hasToMove(ruling)) {
    const isFirst = refusals.every((rival) => cameFirst(ruling, rival));
    const why = isFirst ? "this one came first, but a tag cannot move" : "the other came first";
    return { why: `${why}, so this one moves`, remedy: moveThis };
  }
  const theirs = renumber("majordomus", refusals[0]?.path ?? refusals[0]?.reservation?.document ?? undefined);
  const remedy = `if that work is abandoned, delete its branch or tag; if not, on the other side: ${theirs}`;
  return { why: "this one came first, so the other moves", remedy };
}
