// The numbers that are only spoken for: by an open pull request, or in an announced intent.

import { once, unique } from "../core/collections.ts";
import { isDated } from "../core/numbered-name.ts";
import { count, quoted } from "../core/text.ts";
import { hasForge, isSetUp, type PullRequestListing } from "../forge/pull-requests.ts";
import type { Clone } from "../holders/clone.ts";
import { isPullRequestOf } from "../holders/pull-requests.ts";
import { adrFoldersAmong } from "./adr-folder.ts";
import type { Claim, Source } from "./claims.ts";
import { type Document, documentsIn, entriesIn, isPlaceholder, PLACEHOLDER } from "./documents.ts";
import type { OpenSequence } from "./folders.ts";
import { isCountedIn, sequenceAt } from "./sequence.ts";

const CITATION = /(?<![a-z\d])adrs?[\s#_:/.-]{0,3}(\d{1,8})(?!\d)/gi;

/** The decisions that a title, a branch name or an intent speaks of: "ADR 0063", "adr#63" and "x-adr-0063-y" are all 63. */
export function numbersCitedIn(text: string): number[] {
  const citations = [...text.matchAll(CITATION)].filter(
    (match) => !isDated(text.slice(match.index + match[0].length - (match[1]?.length ?? 0))),
  );
  return unique(citations.map((match) => Number(match[1])));
}

const FARTHEST_CLAIM = 1000;

/** In a monorepo, "ADR 63" may be of another package's folder. */
function decisionsElsewhere(clone: Clone, { dir }: OpenSequence, paths: readonly string[]): Document[] {
  return [...adrFoldersAmong(clone, paths).keys()].flatMap((other) =>
    other === dir
      ? []
      : documentsIn(sequenceAt(other, entriesIn(other, paths), clone.policy, { isAdrFolder: true }), paths),
  );
}

/**
 * Tells the numbers that some texts claim: not one whose document is already written, in any folder of decisions, nor one far
 * beyond every file. `addedPaths` come with the texts.
 */
export async function claimsOfTexts(clone: Clone, sequence: OpenSequence, highestFile: number) {
  const basePaths = await clone.basePathsIfAny();
  const known = once(() => [...sequence.here, ...sequence.inBase, ...decisionsElsewhere(clone, sequence, basePaths)]);
  return (texts: readonly string[], addedPaths: readonly string[] = []): number[] => {
    const cited = texts
      .flatMap(numbersCitedIn)
      .filter((number) => number > 0 && number !== PLACEHOLDER && number <= highestFile + FARTHEST_CLAIM);
    if (cited.length === 0) return [];
    const written = [...known(), ...decisionsElsewhere(clone, sequence, addedPaths)];
    return cited.filter((number) => !written.some(({ value }) => value === number));
  };
}

/** The numbers in the added files, titles and branch names of other people's pull requests. Bodies only cite. */
export async function pullRequestSource(
  clone: Clone,
  sequence: OpenSequence,
  answer: PullRequestListing | undefined,
  highestFile: number,
): Promise<Source> {
  const unreached = { name: "pull requests" as const, claims: [], extent: "", isReached: false };
  if (!answer) return { ...unreached, extent: "offline", gap: "skipped while offline" };
  if (!answer.reached)
    return { ...unreached, gap: answer.reason, isAbsent: !isSetUp(answer), isMoot: !hasForge(answer) };

  const stems = new Set([...sequence.here, ...sequence.inBase].map(({ stem }) => stem));
  const claimedIn = sequence.kind === "adr" ? await claimsOfTexts(clone, sequence, highestFile) : () => [];
  const claims = answer.pullRequests.flatMap((pullRequest): Claim[] => {
    if (isPullRequestOf(pullRequest, clone.listing.here ?? {}, clone.listing)) return [];
    const { label, title, branch, addedPaths } = pullRequest;
    const proposed = { state: "proposed" as const, holder: `pull request ${label} ${quoted(title, 60)}` };
    const files = documentsIn(sequence, addedPaths)
      .filter((document) => isCountedIn(sequence, document) && !isPlaceholder(document) && !stems.has(document.stem))
      .map((name) => ({ ...proposed, number: name.number, value: name.value, path: name.path, name }));
    const spoken = claimedIn([title, branch], addedPaths);
    return [...files, ...spoken.map((value) => ({ ...proposed, number: String(value), value }))];
  });
  const extent = count(answer.pullRequests.length, "pull request");
  return { name: "pull requests", claims, extent, gap: answer.incomplete, isReached: true };
}
