import { posix } from "node:path";
import { unique } from "../../core/collections.ts";
import { nameOf, shownPath } from "../../core/paths.ts";
import { type Finding, fail, warn } from "../../core/report.ts";
import { listed, shellWord } from "../../core/text.ts";
import type { Reader } from "../../holders/reader.ts";
import { commandOf, givesWay, NOTHING_GIVES_WAY } from "../../holders/way-out.ts";
import { describeClaim } from "../claims.ts";
import type { Document } from "../documents.ts";
import { isRefused, type MigrationRuling, type Ruling, refusing } from "../ruling.ts";
import type { Command, Fault, Framework, Setting } from "./framework.ts";

export function findingsOnMigration(ruling: Ruling, migration: MigrationRuling, reader: Reader): Finding[] {
  const { document, rivals } = ruling;
  if (rivals.length === 0 && !migration.fault) return [];
  const isUnmerged = rivals.length > 0 && refusing(rivals, ruling.use).length === 0;
  const message = messageOn(ruling, migration, isUnmerged);
  if (isUnmerged) return [warn("number", document.path, message)];
  return [(isRefused(ruling) ? fail : warn)("number", document.path, message, repairOf(ruling, migration, reader))];
}

function messageOn(
  { view, document, rivals, use }: Ruling,
  { fault, framework, isBehind }: MigrationRuling,
  isUnmerged: boolean,
) {
  const named = listed(unique([...refusing(rivals, use), ...rivals]).map(describeClaim), 5, "; ");
  const sequel = fault?.kind === "heads" ? "needs a merge migration" : "has to be generated again";
  const why = isUnmerged ? `whichever merges second ${sequel}` : "the other came first";
  if (!fault) return `in ${view.head.name}, it shares ${document.written} with ${named}; ${why}`;
  if (fault.kind === "late" && !fault.isTolerated)
    return `would run before ${rivals[0]?.path}, which the base ${view.clone.base.name} has ${isBehind ? "gained" : "already"}`;
  const leaves = `in ${view.head.name}, it would leave ${framework?.name} with ${fault.text}${named && `, beside ${named}`}`;
  return isUnmerged ? `${leaves}; ${why}` : leaves;
}

function repairOf(ruling: Ruling, migration: MigrationRuling, reader: Reader): string {
  const { sequence, document, rivals, givingWay, catchUp } = ruling;
  const { framework, fault, home, isBehind, redone, removed } = migration;
  const setting = settingOf(sequence.dir, home);
  const isWritten = !migration.isUnwritten;
  const catchingUp = (kind: "merge" | "rebase", way = NOTHING_GIVES_WAY) =>
    `catch up with the base (${commandOf({ ...way, step: { kind, revision: reader.base } }, reader)})`;
  const first = isBehind ? `${catchingUp("merge")}, then ` : "";

  if (fault?.kind === "order" && removed.length > 0)
    return `bring back ${listed(removed)}, which this branch has removed or renamed: other migrations follow it`;
  // A note has no room for the commands, and half of them would only drop the migration.
  const asking = `${reader.program} number check gives the commands`;
  if (fault?.kind === "heads" && framework?.join && isWritten)
    return reader.role === "author"
      ? `add a merge migration: ${asking}`
      : `${first}add a merge migration (${joining(framework, setting, fault, reader)}), and commit it`;
  if (isWritten && givesWay(givingWay) === 0)
    return "undo that change, or make what follows it follow another migration";
  const draft = draftOf(redone[0] ?? document, setting);
  const generate = framework?.generate ? ` (${shown(framework.generate(draft), home, reader)})` : "";
  if (!isWritten) {
    const after = rivals[0]?.path ? nameOf(rivals[0].path) : "the last one";
    const how = framework?.keysOn === "parents" ? `as the child of ${after}` : `with a version after the last one's`;
    return `${isBehind ? `${catchingUp(catchUp)}, then ` : ""}generate it again${generate}, or write it ${how}`;
  }

  // A rebase would stop at a file of the base's very name, or at the journal, though that is undone afterwards.
  const isNamesake = rivals.some(
    ({ state, written }) => state === "merged" && written?.document.stem === document.stem,
  );
  const kind = isNamesake || givingWay.restored ? "merge" : catchUp;
  const [what, it] =
    redone.length > 1 ? [`this branch's ${redone.length} migrations`, "them"] : ["this migration", "it"];
  if (reader.role === "author") return `drop ${what}, catch up with the base and generate ${it} again: ${asking}`;
  const kept = givingWay.dropped.length > 0 ? "stays in the branch's history" : "is kept as .orig";
  return `drop ${what} and ${catchingUp(kind, givingWay)}, then generate ${it} again${generate}; what you wrote by hand ${kept}`;
}

export const settingOf = (dir: string, home: string): Setting => ({
  dir,
  home,
  folder: shownPath(posix.relative(`/${home}`, `/${dir}`)),
});

function draftOf({ path, rest, form, width, stem }: Document, setting: Setting) {
  const words = form === "name" ? stem.replace(/^.*?[\da-f]{4,}_(?=\D)/, "") : rest.replace(/\..*/s, "");
  const name = words.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "") || "migration";
  return { ...setting, name, extension: posix.extname(path).slice(1) || "sql", digits: form ? undefined : width };
}

/** The command that writes a merge migration. */
export function joining(
  framework: Framework,
  setting: Setting,
  { ids }: Pick<Fault, "ids">,
  reader: Reader,
): string | undefined {
  return framework.join && shown(framework.join(setting, ids), setting.home, reader);
}

function shown(command: Command, home: string, { enter, inside }: Reader): string {
  const folder = shownPath(inside(command.in ?? home));
  return `${enter}${folder === "." ? "" : `cd ${shellWord(folder)} && `}${command.words.map(shellWord).join(" ")}`;
}
