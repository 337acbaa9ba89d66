import { groupBy, once, unique } from "../core/collections.ts";
import { isLockFile } from "../core/paths.ts";
import { progress } from "../core/progress.ts";
import { derivedAmong } from "../git/attributes.ts";
import { without } from "../git/commits.ts";
import type { UnmergedGraph } from "../git/graph.ts";
import { type Edit, readEdits } from "../git/history.ts";
import { mapOnCores } from "../system/process.ts";
import type { Clone } from "./clone.ts";
import { blobsOfHead, type Head } from "./head.ts";
import { type Holder, localRefOf } from "./holder.ts";
import type { Facts, Side, Version } from "./verdict.ts";
import type { Work } from "./work.ts";

/** A side, and where more can be read of it. */
export interface OpenSide extends Side {
  /** The checkout that has its uncommitted files. */
  root: string | undefined;
  head?: Head;
  holder?: Holder;
}

export interface HolderSide extends OpenSide {
  holder: Holder;
  /** When its branch's last commit was made. */
  time: number | undefined;
}

export interface Sides {
  holders: HolderSide[];
  /** For a head of the request. */
  sideOf(head: Head): OpenSide;
  facts: Facts;
}

export interface SidesRequest {
  works: readonly Work[];
  heads: readonly Head[];
  /** The heads' paths that meet theirs under another spelling. */
  alsoPaths?: readonly string[];
}

/** Reads all that a verdict needs about the paths in `works`. History is walked once, however many paths and sides. */
export async function readSides(clone: Clone, request: SidesRequest): Promise<Sides> {
  const { repo } = clone;
  const { works, heads, alsoPaths = [] } = request;
  const paths = unique([...works.flatMap(({ changes }) => changes.map(({ path }) => path)), ...alsoPaths]);
  const tips = [...heads.flatMap(({ commits }) => commits), ...works.flatMap(({ holder }) => holder.commit ?? [])];
  progress("reading the history of the shared paths");
  const [landings, inTrunks, edits, derived, baseFiles, graph, ofHeads, ofHolders] = await Promise.all([
    clone.landingsAt(paths),
    Promise.all(clone.trunks.map((trunk) => clone.landingsAt(paths, trunk))),
    readEdits(repo, [...tips, ...without(clone.merged)], new Set(paths)),
    derivedAmong(repo, paths, clone.attributesFrom),
    clone.baseFiles(),
    clone.graph(tips),
    mapOnCores(heads, (head) => versionsOfHead(clone, head, paths)),
    mapOnCores(works, (work) => versionsIn(clone, work)),
  ]);
  const editsFrom = editsBySide(edits, graph);
  const baseBlobs = once(() => new Set(baseFiles.values()));
  const editsOfHolder = ({ kind, trunk, commit }: Holder) => {
    const merged = kind === "base" ? landings : trunk && inTrunks[clone.trunks.indexOf(trunk)];
    return merged?.editsOf ?? editsFrom(commit ? [commit] : []);
  };
  const headSides = heads.map(
    (head, index): OpenSide => ({
      head,
      root: head.root,
      isBase: false,
      isTrunk: false,
      branch: head.branch,
      ref: head.ref,
      commit: head.commits[0],
      isCopy: false,
      versions: ofHeads[index] ?? new Map(),
      editsOf: editsFrom(head.commits),
    }),
  );
  return {
    holders: works.map(({ holder }, index) => ({
      holder,
      root: holder.checkout?.root,
      time: graph.timeOf(holder.ref?.commit),
      isBase: holder.kind === "base",
      isTrunk: holder.trunk !== undefined,
      branch: holder.branch,
      ref: localRefOf(holder),
      commit: holder.commit,
      isCopy: holder.copyOf !== undefined,
      versions: ofHolders[index] ?? new Map(),
      editsOf: editsOfHolder(holder),
    })),
    sideOf: (head) => headSides[heads.indexOf(head)] as OpenSide,
    facts: {
      isDerived: (path) => derived.has(path) || isLockFile(path),
      hasLanded: (version) =>
        landings.hasLanded(version) || (!!version.blob && inTrunks.some((each) => each.hasLanded(version))),
      editsInBase: landings.editsOf,
      isInBase: (blob) => baseBlobs().has(blob),
    },
  };
}

/** Deals one walk's edits out to the sides. Each side costs its own commits, however many others edited the path. */
function editsBySide(edits: ReadonlyMap<string, Edit[]>, graph: UnmergedGraph) {
  const aged = [...edits.values()].flatMap((history) => history.map((edit, age) => ({ edit, age })));
  const byCommit = groupBy(aged, ({ edit }) => edit.commit.id);
  return (tips: readonly string[]) => {
    const own = once(() => {
      const made = [...graph.commitsOf(tips)].flatMap((commit) => byCommit.get(commit) ?? []);
      const newestFirst = made.sort((one, other) => one.age - other.age).map(({ edit }) => edit);
      return groupBy(newestFirst, ({ path }) => path);
    });
    return (path: string) => own().get(path) ?? [];
  };
}

async function versionsOfHead(clone: Clone, head: Head, paths: readonly string[]): Promise<Map<string, Version>> {
  const [{ atFork, uncommitted }, blobs] = await Promise.all([head.files(), blobsOfHead(clone, head, paths)]);
  const versionOf = (path: string, blob: string): Version => ({
    path,
    blob,
    kind: atFork.has(path) ? "changed" : "added",
    ...(uncommitted.has(path) && { uncommitted: "file" }),
  });
  return new Map([...blobs].map(([path, blob]) => [path, versionOf(path, blob)]));
}

async function versionsIn(clone: Clone, { holder, changes }: Work): Promise<Map<string, Version>> {
  const versions = new Map<string, Version>(changes.map((change) => [change.path, change]));
  const unhashed = changes.filter(({ uncommitted, kind }) => uncommitted && kind !== "deleted");
  if (!holder.checkout || unhashed.length === 0) return versions;
  const blobs = await clone.blobsOnDisk(
    holder.checkout.root,
    unhashed.map(({ path }) => path),
  );
  for (const change of unhashed) versions.set(change.path, { ...change, blob: blobs.get(change.path) ?? change.blob });
  return versions;
}
