import { entryOf } from "../core/collections.ts";
import { childOf, folded, type PathTrie } from "../core/paths.ts";
import { escapeRegExp } from "../core/text.ts";
import { streamObjects, type TakeObject } from "./object-stream.ts";
import type { Repository } from "./repository.ts";

/** One node of the trie, as some branch spells it. */
interface Folder {
  path: string;
  node: PathTrie;
  finder: RegExp;
  /** By the bytes of the name. Undefined for a name that is not wanted. */
  children: Map<string, Folder | undefined>;
  /** The distinct trees that stand here. */
  visits: Map<string, Visit>;
}

/** One tree object at one folder. All the roots that share the subtree share the visit. */
interface Visit {
  /** What names the tree to git. */
  name: string;
  folder: Folder;
  /** The paths found here, and the subtrees to look in. */
  hits: (string | Visit)[];
  found?: string[];
}

/**
 * For each root tree, what it has at the wanted paths, in any letter case, and each file that stands where one needs
 * a folder. Branches share most subtrees, so this walks only the distinct ones.
 */
export async function probeTrees(
  repo: Repository,
  roots: readonly string[],
  trie: PathTrie,
): Promise<Map<string, string[]>> {
  const idLength = repo.objectFormat === "sha256" ? 32 : 20;
  const top = folderAt("", trie, idLength);
  const queue: Visit[] = [];
  let isAnywhere = trie.isWanted;
  const visit = (folder: Folder, name: string): Visit => {
    let known = folder.visits.get(name);
    if (!known) {
      known = { name, folder, hits: folder.node.isWanted ? [folder.path] : [] };
      folder.visits.set(name, known);
      queue.push(known);
    }
    return known;
  };
  const readTree: TakeObject<Visit> = ({ folder, hits }, content, bytes, start) => {
    const { finder } = folder;
    for (let entry = finder.exec(content); entry; entry = finder.exec(content)) {
      const child = childNamed(folder, entry[1] as string, idLength);
      const id = start + finder.lastIndex;
      finder.lastIndex += idLength;
      if (!child) continue;
      isAnywhere ||= child.node.isWanted || !entry[2];
      const goesOn = entry[2] !== undefined && child.node.children.size > 0;
      hits.push(goesOn ? visit(child, bytes.toString("hex", id, id + idLength)) : child.path);
    }
  };

  for (const root of roots) visit(top, root);
  if (trie.children.size > 0) await streamObjects(repo, queue, readTree);
  return new Map(isAnywhere ? roots.map((root) => [root, foundIn(visit(top, root))]) : []);
}

function foundIn(visit: Visit): string[] {
  if (visit.found) return visit.found;
  visit.found = [];
  for (const hit of visit.hits) {
    if (typeof hit === "string") visit.found.push(hit);
    else for (const path of foundIn(hit)) visit.found.push(path);
  }
  return visit.found;
}

const childNamed = ({ path, node, children }: Folder, bytes: string, idLength: number): Folder | undefined =>
  children.get(bytes) ??
  entryOf(children, bytes, () => {
    const name = Buffer.from(bytes, "latin1").toString();
    const child = node.children.get(folded(name));
    return child && folderAt(childOf(path, name), child, idLength);
  });

const MOST_NAMES = 64;

/**
 * A tree object is a run of entries, each "<mode> <name>\0<id>", where a folder has the mode 40000. The finder skips to
 * a wanted name in compiled code, and only then looks back for a mode that stands where an entry starts.
 */
function folderAt(path: string, node: PathTrie, idLength: number): Folder {
  const names = [...node.children.keys()];
  // Outside ASCII one name has several encodings, so each has to be looked at.
  const isPlain = names.length <= MOST_NAMES && names.every((name) => Buffer.byteLength(name) === name.length);
  const wanted = isPlain ? names.map(escapeRegExp).join("|") : "[^\\0]+";
  const finder = new RegExp(` (${wanted})\\0(?<=(?:^|\\0[^]{${idLength}})(?:(0?40000)|\\d+) \\1\\0)`, "gi");
  return { path, node, finder, children: new Map(), visits: new Map() };
}
