import { unique, uniqueBy } from "../core/collections.ts";
import { table } from "../core/columns.ts";
import { shownPath } from "../core/paths.ts";
import { asWarning, info, report, warn } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { readObjectsIfAny } from "../git/objects.ts";
import { absolutePath } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { viewFrom } from "../holders/view.ts";
import { decode, readText } from "../system/read.ts";
import { outlineOf, statusIn, titleOf } from "./decision-text.ts";
import { compareDocuments, type Document, textFileOf } from "./documents.ts";
import { openSequence, type SequenceChoice } from "./folders.ts";
import type { Sequence } from "./sequence.ts";
import { distinctDocuments, readWritten } from "./written.ts";

/** A document, who has it, and where its text is: in a checkout, or in a blob. */
interface ListedDecision {
  document: Document;
  holder: string;
  isMerged: boolean;
  root?: string | undefined;
  blob?: string | undefined;
}

async function documentsElsewhere(clone: Clone, sequence: Sequence): Promise<ListedDecision[]> {
  const written = await readWritten(clone, { sequences: [sequence], holders: (await viewFrom(clone)).holders() });
  return distinctDocuments(written, sequence).map(({ side: { holder, isBase, versions }, document }) => {
    const { uncommitted, blob } = versions.get(textFileOf(document)) ?? {};
    return { document, holder: holder.name, isMerged: isBase, root: uncommitted && holder.checkout?.root, blob };
  });
}

export async function listDecisions(clone: Clone, choice: SequenceChoice) {
  const { repo, listing, baseIfAny: base } = clone;
  const sequence = await openSequence(clone, { ...choice, isAdrFolder: true });
  const merged = new Set(sequence.inBase.map(({ stem }) => stem));
  const local = sequence.here.map((document): ListedDecision => {
    const isMerged = merged.has(document.stem);
    const holder = (isMerged ? base?.name : listing.here?.branch) ?? "this checkout";
    return { document, isMerged, holder, root: repo.root };
  });
  const elsewhere = base ? await documentsElsewhere(clone, sequence) : [];
  const all = uniqueBy([...local, ...elsewhere], ({ document }) => document.stem).sort((one, other) =>
    compareDocuments(one.document, other.document),
  );

  // A decision whose text a partial clone lacks goes by its file name.
  const objects = await readObjectsIfAny(repo, unique(all.flatMap(({ root, blob }) => (!root && blob ? [blob] : []))));

  const decisions = all.map(({ document, holder, isMerged, root, blob = "" }) => {
    const outline = outlineOf(
      (root ? readText(absolutePath({ root }, textFileOf(document))) : decode(objects.get(blob) ?? Buffer.alloc(0))) ??
        "",
    );
    const title = excerpt(titleOf(outline) || document.rest.replace(/^[-_ ]+|\.\w+$/g, ""), 200);
    return {
      number: document.written,
      status: statusIn(outline) ?? null,
      title,
      holder,
      merged: isMerged,
      path: document.path,
    };
  });
  const data = { dir: shownPath(sequence.dir), base: base?.name ?? null, decisions };
  const gaps = clone.gaps().map(asWarning);
  if (!base && listing.branches.length > 1) {
    gaps.push(warn("base", "the base branch", "is unknown, so no other branch was read", "name it with --base REF"));
  }
  if (decisions.length === 0)
    return report([...gaps, info("adr", data.dir, "has no decisions yet", 'majordomus adr new "TITLE"')], data);
  const rows = decisions.map(({ number, status, title, holder }) => [
    number,
    excerpt(status ?? "-", 12),
    excerpt(title, 60),
    holder,
  ]);
  return { ...report(gaps, data), body: table([["NUMBER", "STATUS", "TITLE", "HOLDER"], ...rows]) };
}
