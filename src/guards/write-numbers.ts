import { unique } from "../core/collections.ts";
import { childOf } from "../core/paths.ts";
import { type Finding, fail, isFailure } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { visiblePaths } from "../git/trees.ts";
import type { Clone } from "../holders/clone.ts";
import { type Standpoint, withTags } from "../holders/standpoint.ts";
import { type Document, documentsIn, isPlaceholder } from "../numbers/documents.ts";
import { numberedFoldersAbove, sequencesAmong } from "../numbers/folders.ts";
import { reserveExactly } from "../numbers/reserve.ts";
import { challengesTo } from "../numbers/rivals.ts";
import { describeRival, rulingOn, settingOf } from "../numbers/ruling.ts";
import { categoryOf, type Sequence } from "../numbers/sequence.ts";
import { openShelf } from "../numbers/shelf.ts";
import { describeClaim, numberAfter, padded, type Survey, survey } from "../numbers/survey.ts";
import type { Project } from "../project/project.ts";
import { unchecked } from "./write-mode.ts";

/** The numbered documents that are about to be written in one sequence. */
export interface Drafts {
  sequence: Sequence;
  documents: Document[];
}

/** The documents that `paths` would start. A number that this checkout already has is left to `doctor`. */
export async function draftsAmong(project: Project, paths: readonly string[]): Promise<Drafts[]> {
  const visible = await visiblePaths(project.repo, unique(paths.flatMap(numberedFoldersAbove)));
  return sequencesAmong(project, [...visible, ...paths], paths).flatMap((sequence) => {
    const claimsIn = (files: readonly string[]) =>
      documentsIn(sequence, files).filter((document) => !document.isAttachment && !isPlaceholder(document));
    const written = new Set(claimsIn(visible).map(({ number }) => number));
    const documents = claimsIn(paths).filter(({ number }) => !written.has(number));
    return documents.length > 0 ? [{ sequence, documents }] : [];
  });
}

/** Blocks each draft whose number someone has, and reserves the others'. */
export async function guardNumbers(
  project: Project,
  clone: Clone,
  known: Standpoint | undefined,
  drafts: readonly Drafts[],
): Promise<Finding[]> {
  const standpoint = known && (await withTags(known));
  // Side by side, so that the forge's deadline is waited for once.
  const findings = await Promise.all(
    drafts.map(async ({ sequence, documents }) => {
      const heard = hear(standpoint, sequence, documents);
      // A migration's framework picks its number, so there is none to reserve or to offer.
      if (sequence.kind === "migrations") return (await heard).flatMap(({ ruling }) => ruling);
      const shelf = openShelf(
        project,
        { dir: sequence.dir, isAdrFolder: sequence.kind === "adr", forSurvey: true },
        clone,
      );
      return claim(...(await Promise.all([shelf.then((opened) => survey(opened)), heard])));
    }),
  );
  return findings.flat();
}

interface Heard {
  document: Document;
  ruling: Finding[];
  /** Those in git and on the board that refuse it. */
  rivals: string[];
}

/** What the offline check would rule. A document of the merge base that is written again is not new, and is left out. */
async function hear(standpoint: Standpoint | undefined, sequence: Sequence, documents: Document[]): Promise<Heard[]> {
  if (!standpoint) return documents.map((document) => ({ document, ruling: [], rivals: [] }));
  const hearing = { ...settingOf(standpoint), sequence, isCommitted: false };
  const { challenges } = await challengesTo(standpoint, sequence, documents);
  return challenges.flatMap((challenge) => {
    const ruling = rulingOn(challenge, hearing);
    const rivals = ruling.some(isFailure) ? challenge.rivals.map(describeRival) : [];
    return challenge.isInBase ? [] : [{ document: challenge.document, ruling, rivals }];
  });
}

async function claim(result: Survey, heard: readonly Heard[]): Promise<Finding[]> {
  const inPullRequests = result.sources.find(({ name }) => name === "pull requests")?.claims ?? [];
  // Each refused draft is offered a number of its own, above the other drafts'.
  let next = Math.max(result.next, ...heard.map(({ document }) => document.value + 1));
  const refuse = (document: Document, holders: readonly string[], lowest = 0) => {
    next = numberAfter(result.sequence, Math.max(next, lowest) - 1);
    return taken(result, document, holders, next++);
  };
  const refusals = heard.flatMap(({ document, rivals }) => {
    const holders = [
      ...rivals,
      ...inPullRequests.filter(({ number }) => number === document.number).map(describeClaim),
    ];
    return holders.length > 0 ? [refuse(document, holders)] : [];
  });
  if (refusals.length > 0) return refusals;

  const findings = [
    ...result.findings.filter(({ category }) => category === "remote"),
    ...result.findings.filter(({ category }) => category === "record").map(unchecked),
    ...result.sources.flatMap(({ name, gap, isAbsent }) =>
      gap && !isAbsent ? unchecked({ subject: name, message: gap }) : [],
    ),
  ];
  for (const { document } of heard) {
    const outcome = await reserveExactly(result, document.number, document.path);
    if ("rival" in outcome) findings.push(refuse(document, [describeClaim(outcome.rival)], outcome.next));
    else findings.push(...outcome.findings);
  }
  return findings;
}

function taken(result: Survey, document: Document, holders: readonly string[], next: number): Finding {
  const { path, written, prefix, rest } = document;
  const free = padded(result, next);
  const message = `${written} is taken by ${listed(unique(holders), 3, "; ")}; the next free number is ${free}`;
  const renumbered = childOf(result.sequence.dir, prefix + free + rest);
  const remedy = `if that is the same subject, read it and build on it; if not, write this as ${renumbered}, with ${free} in its heading`;
  return fail(categoryOf(result.sequence), path, message, remedy);
}
