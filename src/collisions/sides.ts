import { availableParallelism } from "node:os";
import { entryOf, groupBy, mapConcurrently, once } from "../core/collections.ts";
import { progress } from "../core/progress.ts";
import { derivedAmong } from "../git/attributes.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { type Edit, readEdits } from "../git/history.ts";
import { hashWorkingFiles } from "../git/status.ts";
import type { Holder } from "../holders/holder.ts";
import type { Standpoint } from "../holders/standpoint.ts";
import type { Work } from "../holders/work.ts";
import type { Facts, Side, Version } from "./verdict.ts";

export interface HolderSide extends Side {
  holder: Holder;
}

export interface Sides {
  head: Side;
  holders: HolderSide[];
  facts: Facts;
}

export interface SidesRequest {
  works: readonly Work[];
  /** The head's paths that meet theirs under another spelling. */
  alsoPaths?: readonly string[];
  /** The commit whose attributes say what is derived; by default, this checkout's do. */
  attributesFrom?: string | undefined;
  /** For holders that are judged against each other. The head's side is then left empty. */
  withoutHead?: boolean;
}

/** Reads all that a verdict needs about the paths in `works`: one walk of history, however many paths and holders. */
export async function readSides(
  standpoint: Standpoint,
  { works, alsoPaths = [], attributesFrom, withoutHead }: SidesRequest,
): Promise<Sides> {
  const { repo, base, head } = standpoint;
  const paths = new Set([...works.flatMap(({ changes }) => changes.map(({ path }) => path)), ...alsoPaths]);
  const tips = [base.commit, ...head.commits, ...works.flatMap(({ holder }) => holder.commit ?? [])];
  progress("reading the history of the contested paths");
  const [edits, derived, baseFiles, graph, headFiles, headBlobs, versions] = await Promise.all([
    readEdits(repo, tips, paths),
    derivedAmong(repo, [...paths], attributesFrom ?? (repo.hasCheckout ? undefined : base.commit)),
    standpoint.baseFiles(),
    standpoint.graph(),
    withoutHead ? undefined : head.files(),
    withoutHead ? [] : head.blobsOf([...paths]),
    mapConcurrently(works, availableParallelism() + 1, (work) => versionsIn(standpoint, work)),
  ]);

  const { baseEdits, editsFrom } = editsBySide(edits, graph);
  const landed = new Map<string, Set<string | undefined>>();
  const landedAt = (path: string) => entryOf(landed, path, () => new Set(baseEdits(path).map(({ blob }) => blob)));
  const baseBlobs = new Set(baseFiles.values());
  const headVersion = (path: string, blob: string): Version => ({
    path,
    blob,
    kind: headFiles?.atFork.has(path) ? "changed" : "added",
    ...(headFiles?.uncommitted.has(path) && { uncommitted: "file" }),
  });

  return {
    head: {
      isBase: false,
      branch: head.branch,
      isCopy: false,
      versions: new Map([...headBlobs].map(([path, blob]) => [path, headVersion(path, blob)])),
      editsOf: editsFrom(head.commits),
    },
    holders: works.map(({ holder }, index) => ({
      holder,
      isBase: holder.kind === "base",
      branch: holder.branch,
      isCopy: holder.copyOf !== undefined,
      versions: versions[index] ?? new Map(),
      editsOf: holder.kind === "base" ? baseEdits : editsFrom(holder.commit ? [holder.commit] : []),
    })),
    facts: {
      isDerived: (path) => derived.has(path),
      hasLanded: ({ path, kind, blob }) =>
        blob ? landedAt(path).has(blob) : kind === "deleted" && !baseFiles.has(path),
      isInBase: (blob) => baseBlobs.has(blob),
    },
  };
}

/** Deals one walk's edits out to the sides. Each side costs its own commits, however many others edited the path. */
function editsBySide(edits: ReadonlyMap<string, Edit[]>, graph: UnmergedGraph) {
  const inBase = new Map<string, Edit[]>();
  const unmerged = new Map<string, { edit: Edit; age: number }[]>();
  for (const [path, history] of edits) {
    history.forEach((edit, age) => {
      if (graph.isUnmerged(edit.commit.id)) entryOf(unmerged, edit.commit.id, () => []).push({ edit, age });
      else entryOf(inBase, path, () => []).push(edit);
    });
  }
  const editsFrom = (tips: readonly string[]) => {
    const own = once(() => {
      const aged = [...graph.commitsOf(tips)].flatMap((commit) => unmerged.get(commit) ?? []);
      const newestFirst = aged.sort((one, other) => one.age - other.age).map(({ edit }) => edit);
      return groupBy(newestFirst, ({ path }) => path);
    });
    return (path: string) => own().get(path) ?? [];
  };
  return { baseEdits: (path: string) => inBase.get(path) ?? [], editsFrom };
}

async function versionsIn({ repo }: Standpoint, { holder, changes }: Work): Promise<Map<string, Version>> {
  const versions = new Map<string, Version>(changes.map((change) => [change.path, change]));
  const unhashed = changes.filter(({ uncommitted, kind }) => uncommitted && kind !== "deleted");
  if (!holder.checkout || unhashed.length === 0) return versions;
  const place = { root: holder.checkout.root, objectFormat: repo.objectFormat };
  const blobs = await hashWorkingFiles(
    place,
    unhashed.map(({ path }) => path),
  );
  for (const change of unhashed) versions.set(change.path, { ...change, blob: blobs.get(change.path) ?? change.blob });
  return versions;
}
