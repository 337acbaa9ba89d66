import { unique } from "../core/collections.ts";
import { table } from "../core/columns.ts";
import { shownPath } from "../core/paths.ts";
import { asWarning, info, report, warn } from "../core/report.ts";
import { excerpt, listed } from "../core/text.ts";
import { readObjectsIfAny } from "../git/objects.ts";
import { absolutePath } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { decode, readText } from "../system/read.ts";
import { statusIn, titleOf } from "./decision-fields.ts";
import { outlineOf } from "./decision-text.ts";
import { compareDocuments, type Document, textFileOf } from "./documents.ts";
import { openSequence, type SequenceChoice } from "./folders.ts";
import type { Sequence } from "./sequence.ts";
import { distinctDocuments, namesakesOfBase, readWritten, type WrittenDocument } from "./written.ts";

/** A document, who has it, and where its text is: in a checkout, or in a blob. */
interface ListedDecision {
  document: Document;
  holders: string[];
  isMerged: boolean;
  root?: string | undefined;
  blob?: string | undefined;
}

async function documentsOfHolders(clone: Clone, sequence: Sequence): Promise<ListedDecision[]> {
  const written = await readWritten(clone, { sequences: [sequence], holders: clone.holders() });
  const namesakes = namesakesOfBase(written, sequence).map((each) => [each]);
  const isHere = ({ side }: WrittenDocument) => side.root === clone.repo.root;
  return [...distinctDocuments(written, sequence), ...namesakes].map((copies) => {
    const { side, document } = copies.find(isHere) ?? (copies[0] as WrittenDocument);
    const { uncommitted, blob } = side.versions.get(textFileOf(document)) ?? {};
    const holders = unique([side, ...copies.map((each) => each.side)].map(({ holder }) => holder.name));
    return { document, holders, isMerged: side.isBase, root: uncommitted && side.root, blob };
  });
}

export async function listDecisions(clone: Clone, choice: SequenceChoice) {
  const { repo, listing, baseIfAny: base } = clone;
  const sequence = await openSequence(clone, { ...choice, isAdrFolder: true });
  const held = base ? await documentsOfHolders(clone, sequence) : [];
  const self = listing.here?.branch ?? "this checkout";
  const stemsOf = (some: readonly ListedDecision[]) => new Set(some.map(({ document }) => document.stem));
  const [own, known] = [
    stemsOf(held.filter(({ holders, isMerged }) => !isMerged && holders.includes(self))),
    stemsOf(held),
  ];
  const here = new Set(sequence.here.map(({ stem }) => stem));
  const all = [
    // A decision of the base is shown as this checkout has edited it.
    ...held.map((each) =>
      each.isMerged && here.has(each.document.stem) && !own.has(each.document.stem)
        ? { ...each, root: repo.root }
        : each,
    ),
    ...sequence.here.flatMap((document) =>
      known.has(document.stem) ? [] : { document, holders: [self], isMerged: false, root: repo.root, blob: undefined },
    ),
  ].sort((one, other) => compareDocuments(one.document, other.document));

  // A decision whose text a partial clone lacks goes by its file name.
  const objects = await readObjectsIfAny(repo, unique(all.flatMap(({ root, blob }) => (!root && blob ? [blob] : []))));

  const described = all.map(({ document, holders, isMerged, root, blob = "" }) => {
    const outline = outlineOf(
      (root ? readText(absolutePath({ root }, textFileOf(document))) : decode(objects.get(blob) ?? Buffer.alloc(0))) ??
        "",
    );
    const title = excerpt(titleOf(outline) || document.rest.replace(/^[-_ ]+|\.\w+$/g, ""), 200);
    return {
      number: document.written,
      status: statusIn(outline) ?? null,
      title,
      holder: holders[0] ?? self,
      holders,
      merged: isMerged,
      path: document.path,
    };
  });
  // Under the base's very name and title, it is a draft of the base's decision, unless this checkout has written it.
  const merged = new Set(described.flatMap(({ merged, path, title }) => (merged ? `${path}\0${title}` : [])));
  const decisions = described.filter(
    (each) => each.merged || each.holder === self || !merged.has(`${each.path}\0${each.title}`),
  );
  const data = { dir: shownPath(sequence.dir), base: base?.name ?? null, decisions };
  const gaps = clone.gaps().map(asWarning);
  if (!base && listing.branches.length > 1) {
    gaps.push(warn("base", "the base branch", "is unknown, so no other branch was read", "name it with --base REF"));
  }
  if (decisions.length === 0)
    return report([...gaps, info("adr", data.dir, "has no decisions yet", 'majordomus adr new "TITLE"')], data);
  const rows = decisions.map(({ number, status, title, holders }) => [
    number,
    excerpt(status ?? "-", 12),
    excerpt(title, 60),
    listed(holders),
  ]);
  return { ...report(gaps, data), body: table([["NUMBER", "STATUS", "TITLE", "HOLDER"], ...rows]) };
}
