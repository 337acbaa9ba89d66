import { unique } from "../../core/collections.ts";
import type { Fact } from "../../core/fact.ts";
import { childOf } from "../../core/paths.ts";
import { asWarning, type Finding, fail, isFailure } from "../../core/report.ts";
import { listed } from "../../core/text.ts";
import { visiblePaths } from "../../git/trees.ts";
import type { Clone } from "../../holders/clone.ts";
import { readerOf } from "../../holders/reader.ts";
import type { View } from "../../holders/view.ts";
import { type Claim, describeClaim } from "../../numbers/claims.ts";
import { docketsOf, ruleOn } from "../../numbers/dockets.ts";
import { type Document, documentsIn, isPlaceholder, textFileOf } from "../../numbers/documents.ts";
import { numberedFoldersAbove, sequencesAmong } from "../../numbers/folders.ts";
import { reserveExactly } from "../../numbers/reserve.ts";
import { type Docket, isRefused, type Ruling, refusing } from "../../numbers/ruling.ts";
import { categoryOf } from "../../numbers/sequence.ts";
import { numberAfter, padded, type Survey, survey } from "../../numbers/survey.ts";
import { readingCommand } from "../../paths/remedies.ts";
import { numberFacts } from "./facts.ts";
import { unchecked } from "./mode.ts";

/** The numbered documents that are about to be written in one sequence. */
type Drafts = Omit<Docket, "view">;

/** The documents that `paths` would start. Unless it is a migration's, a number that this checkout has is left to `doctor`. */
export async function draftsAmong(clone: Clone, paths: readonly string[]): Promise<Drafts[]> {
  const visible = await visiblePaths(clone.repo, unique(paths.flatMap(numberedFoldersAbove)));
  const drafted = new Set(paths);
  return (await sequencesAmong(clone, [...visible, ...paths], paths)).flatMap((sequence) => {
    const isMigrations = sequence.kind === "migrations";
    const claimsIn = (files: readonly string[]) =>
      documentsIn(sequence, files).filter(
        (document) => !document.isAttachment && (isMigrations || !isPlaceholder(document)),
      );
    const keyOf = ({ number, stem }: Document) => (isMigrations ? stem : number);
    // After a shell command, the drafts themselves are on disk.
    const written = new Set(claimsIn(visible.filter((path) => !drafted.has(path))).map(keyOf));
    const documents = claimsIn(paths).filter((document) => !written.has(keyOf(document)));
    return documents.length > 0 ? [{ sequence, documents }] : [];
  });
}

/** Blocks each draft whose number someone has, and reserves the others'. */
export async function guardNumbers(clone: Clone, view: View | undefined, drafts: readonly Drafts[]): Promise<Fact[]> {
  // A migration's framework picks its number, so there is none to reserve or to offer.
  const surveyOf = ({ sequence: { dir, kind } }: Drafts) =>
    kind === "migrations" ? undefined : survey(clone, { dir, isAdrFolder: kind === "adr" });
  // Side by side, so that the forge's deadline is waited for once.
  const [{ rulings, unread }, surveys] = await Promise.all([
    Promise.all(view ? drafts.map((each) => docketOf(view, each)) : []).then((dockets) => ruleOn(clone, dockets)),
    Promise.all(drafts.map(surveyOf)),
  ]);
  const findings = drafts.map(({ documents }, index) => {
    // A document of the merge base that is written again is not new. Nor is a holder's own, which has its number.
    const isNew = (ruling: Ruling) => !ruling.isInBase && (!ruling.isShared || isRefused(ruling));
    const ruled = rulings.filter((ruling) => documents.includes(ruling.document) && isNew(ruling));
    const result = surveys[index];
    if (!result) return ruled.flatMap((ruling) => numberFacts(ruling, readerOf(clone, "agent")));
    return reserveOrRefuse(
      result,
      view ? ruled : documents.map((document) => ({ document, rivals: [], use: "unsecured" })),
    );
  });
  return [...(await Promise.all(findings)).flat(), ...unread.filter(isFailure).map(asWarning)];
}

/** A draft of a migration may clash with one that the head has written before. */
async function docketOf(view: View, { sequence, documents }: Drafts): Promise<Docket> {
  const [added] = sequence.kind === "migrations" ? await docketsOf([view], [sequence]) : [];
  const earlier = added?.documents.filter(({ stem }) => !documents.some((draft) => draft.stem === stem)) ?? [];
  return { view, sequence, documents: [...earlier, ...documents] };
}

async function reserveOrRefuse(
  result: Survey,
  rulings: readonly Pick<Ruling, "document" | "rivals" | "use">[],
): Promise<Finding[]> {
  // Each refused draft is offered a number of its own, above the other drafts'.
  let next = Math.max(result.next, ...rulings.map(({ document }) => document.value + 1));
  const refuse = (document: Document, holders: readonly Claim[], lowest = 0) => {
    next = numberAfter(result.sequence, Math.max(next, lowest) - 1);
    return taken(result, document, holders, next++);
  };
  const refusals = rulings.flatMap(({ document, rivals, use }) => {
    // Whose a reservation is, the ruling has weighed, and the attempt to reserve will say.
    const surveyed = result.claims.filter(({ number, state }) => number === document.number && state !== "reserved");
    const holders = [...(refusing(rivals, use).length > 0 ? rivals : []), ...refusing(surveyed, use)];
    return holders.length > 0 ? [refuse(document, holders)] : [];
  });
  if (refusals.length > 0) return refusals;

  const findings = [
    ...result.exchanged.gaps,
    ...[...result.damage, ...result.exchanged.damage].map(unchecked),
    ...result.sources.flatMap(({ name, gap, isAbsent }) =>
      gap && !isAbsent ? unchecked({ subject: name, message: gap }) : [],
    ),
  ];
  for (const { document } of rulings) {
    const outcome = await reserveExactly(result, document.number, document.path);
    if ("rival" in outcome) findings.push(refuse(document, [outcome.rival], outcome.next));
    else findings.push(...outcome.findings);
  }
  return findings;
}

function taken(result: Survey, document: Document, holders: readonly Claim[], next: number): Finding {
  const { path, written, prefix, rest } = document;
  const free = padded(result, next);
  const message = `${written} is taken by ${listed(unique(holders.map(describeClaim)), 3, "; ")}; the next free number is ${free}`;
  const renumbered = childOf(result.sequence.dir, prefix + free + rest);
  const remedy = `if that is the same subject, read it${readingOf(result.clone, holders)} and build on it; if not, write this as ${renumbered}, with ${free} in its heading`;
  return fail(categoryOf(result.sequence), path, message, remedy);
}

/** Only a document that git has can be shown, and not a reservation or a pull request. */
function readingOf(clone: Clone, claims: readonly Claim[]): string {
  const written = claims.find((claim) => claim.written)?.written;
  const theirs = written?.side.versions.get(textFileOf(written.document));
  if (!written || !theirs) return "";
  const { base, typed } = readerOf(clone);
  return ` (${readingCommand({ subject: theirs.path, holder: written.side.holder, theirs }, base, typed)})`;
}
