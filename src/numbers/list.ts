import { readSides } from "../collisions/sides.ts";
import { unique, uniqueBy } from "../core/collections.ts";
import { isWithin, shownPath } from "../core/paths.ts";
import { asWarning, info, report, warn } from "../core/report.ts";
import { table } from "../core/table.ts";
import { excerpt } from "../core/text.ts";
import { readObjectsIfAny } from "../git/objects.ts";
import type { FileChange } from "../git/raw-diff.ts";
import { absolutePath } from "../git/repository.ts";
import { gapsIn } from "../holders/gaps.ts";
import type { Holder } from "../holders/holder.ts";
import { type Standpoint, takeStandpoint } from "../holders/standpoint.ts";
import { readWork } from "../holders/work.ts";
import type { Project } from "../project/project.ts";
import { decode, entriesOf, readText } from "../system/read.ts";
import { outlineOf, statusOf, titleOf } from "./decision-text.ts";
import { compareDocuments, type Document, documentsIn, entriesIn, isProse } from "./documents.ts";
import type { Sequence } from "./sequence.ts";
import { openShelf, type SequenceChoice } from "./shelf.ts";

/** A document, who has it, and where its text is: in a checkout, or in a blob. */
export interface Held {
  document: Document;
  holder: string;
  isMerged: boolean;
  root?: string | undefined;
  blob?: string | undefined;
}

/** The file that has a document's title: in a folder, its README or else its first text. */
const textOf = ({ path, files }: Document): string =>
  files.find((file) => file === path || /\/(readme|index)\.\w+$/i.test(file)) ?? files.find(isProse) ?? path;

/** The base's documents, and those that a branch or checkout has added and not landed. */
export async function documentsEverywhere(standpoint: Standpoint, sequence: Sequence): Promise<Held[]> {
  const { base, holders, baseFiles } = standpoint;
  const blobs = await baseFiles();
  const merged = documentsIn(sequence, blobs.keys()).map((document) => ({
    document,
    holder: base.name,
    isMerged: true,
    blob: blobs.get(textOf(document)),
  }));
  const names = new Set(entriesIn(sequence.dir, blobs.keys()).map(({ name }) => name));
  // Listing a folder is far cheaper than asking git for a checkout's status.
  const hasNews = ({ checkout }: Holder) =>
    checkout?.gitDir && entriesOf(absolutePath(checkout, sequence.dir)).some(({ name }) => !names.has(name));
  const keep = ({ kind, path }: FileChange) => kind === "added" && isWithin(path, sequence.dir) && !blobs.has(path);
  const works = await readWork(standpoint, holders, { paths: [sequence.dir], keep }, new Set(holders.filter(hasNews)));
  if (works.length === 0) return merged;
  const sides = await readSides(standpoint, { works });
  const unmerged = sides.holders.flatMap(({ holder, versions }) => {
    const open = [...versions.values()].filter((version) => !sides.facts.hasLanded(version));
    return documentsIn(
      sequence,
      open.map(({ path }) => path),
    ).map((document): Held => {
      const version = versions.get(textOf(document));
      return {
        document,
        holder: holder.name,
        isMerged: false,
        root: version?.uncommitted && holder.checkout?.root,
        blob: version?.blob,
      };
    });
  });
  return uniqueBy(
    [...merged, ...unmerged.filter(({ document }) => !document.isAttachment)],
    ({ document }) => document.stem,
  );
}

export async function listDecisions(project: Project, choice: SequenceChoice) {
  const { repo } = project;
  const { sequence, base, clone, here, inBase, claimant } = await openShelf(project, { ...choice, isAdrFolder: true });
  const merged = new Set(inBase.map(({ stem }) => stem));
  const local = here.map((document): Held => {
    const isMerged = merged.has(document.stem);
    return {
      document,
      isMerged,
      holder: (isMerged ? base?.name : claimant.branch) ?? "this checkout",
      root: repo.root,
    };
  });
  const elsewhere = base ? await documentsEverywhere(await takeStandpoint(project, choice, clone), sequence) : [];
  const all = uniqueBy([...local, ...elsewhere], ({ document }) => document.stem).sort((one, other) =>
    compareDocuments(one.document, other.document),
  );
  // A decision whose text a partial clone lacks goes by its file name.
  const objects = await readObjectsIfAny(repo, unique(all.flatMap(({ root, blob }) => (!root && blob ? [blob] : []))));

  const decisions = all.map(({ document, holder, isMerged, root, blob = "" }) => {
    const outline = outlineOf(
      (root ? readText(absolutePath({ root }, textOf(document))) : decode(objects.get(blob) ?? Buffer.alloc(0))) ?? "",
    );
    const title = excerpt(titleOf(outline) || document.rest.replace(/^[-_ ]+|\.\w+$/g, ""), 200);
    return {
      number: document.written,
      status: statusOf(outline) ?? null,
      title,
      holder,
      merged: isMerged,
      path: document.path,
    };
  });
  const data = { dir: shownPath(sequence.dir), base: base?.name ?? null, decisions };
  const gaps = gapsIn(clone).map(asWarning);
  if (!base && clone.branches.length > 1) {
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
