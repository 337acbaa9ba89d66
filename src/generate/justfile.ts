import { posix } from "node:path";
import { byText, groupBy } from "../core/collections.ts";
import { folded, isJustfileName, isWithin, parentOf } from "../core/paths.ts";
import { LAYER } from "../layer/layout.ts";
import type { SourceFile } from "./catalogue.ts";
import type { Files } from "./files.ts";

export interface JustSource extends SourceFile {
  /** The text, with every import that other machines would lack pointed at nothing. */
  copy: string;
}

export interface Justfile {
  path: string;
  sources: JustSource[];
  /** `module` is empty for a plain import. */
  imports: { importer: string; file: string; module: string; isPrivate: boolean }[];
  /** Imports and modules that are required but not shared. */
  lacking: string[];
}

const STRING = String.raw`x?(?:'[^'\n]*'|"[^"\n]*")`;
const IMPORT = new RegExp(String.raw`^(import[ \t]*\??)[ \t]*()(${STRING})`, "gm");
const MODULE = new RegExp(
  String.raw`^(mod[ \t]*\?|mod(?=[ \t]))[ \t]*([\w-]+)[ \t]*(${STRING})?(?=[ \t]*(?:#|$))`,
  "gm",
);
const MODULE_FILES = ["mod.just", "justfile", ".justfile"];

export const justfileNames = (files: Files): string[] => files.namesIn("").filter(isJustfileName).sort(byText);

/** The root's justfile and all that it imports, as far as every clone has them. */
export async function readJustfile(files: Files): Promise<Justfile | undefined> {
  const names = justfileNames(files);
  if (names.length === 0) return undefined;
  const shared = groupBy(await sharedPaths(files, names), folded);
  const sharedFiles = (path: string) => (shared.get(folded(path)) ?? []).filter((one) => files.kindAt(one) === "file");
  const [path] = names.flatMap(sharedFiles);
  if (!path) return undefined;

  const justfile: Justfile = { path, sources: [], imports: [], lacking: [] };
  const seen = new Set([path]);
  for (let unread = [path]; unread.length > 0; ) {
    const texts = await files.read(unread);
    const known = seen.size;
    for (const [path, text] of texts) {
      const follow = (
        statement: string,
        keyword: string,
        name: string,
        literal: string | undefined,
        at: number,
        whole: string,
      ) => {
        const [found] = candidatesFor(path, name, literal).flatMap(sharedFiles);
        if (found) {
          seen.add(found);
          justfile.imports.push({
            importer: path,
            file: found,
            module: name,
            isPrivate: endsInPrivate(whole.slice(0, at)),
          });
        } else if (!keyword.endsWith("?")) justfile.lacking.push(literal ?? name);
        return found ? statement : `${keyword} ${name} 'not-tracked-by-git'`;
      };
      justfile.sources.push({ path, text, copy: text.replace(IMPORT, follow).replace(MODULE, follow) });
    }
    unread = [...seen].slice(known);
  }
  return justfile;
}

/** Whether the attributes at the end of `text` make what follows private. */
function endsInPrivate(text: string): boolean {
  const lines = text.split("\n").slice(0, -1);
  const attributes = lines.slice(lines.findLastIndex((line) => !line.startsWith("[")) + 1).join("\n");
  return /[[,]\s*private\s*[\],]/.test(attributes.replace(new RegExp(`${STRING}|#.*`, "g"), ""));
}

/** Tracked files. A new justfile also counts while the manifest is new, since both go into the same first commit. */
async function sharedPaths(files: Files, names: string[]): Promise<string[]> {
  const tracked = await files.tracked();
  const isFirstCommit = ![LAYER.manifest, ...names].some((path) => tracked.includes(path));
  return (isFirstCommit ? await files.addable() : tracked).filter((path) => !isWithin(path, LAYER.local));
}

/** Where just would look. A path from the home folder, the disk's root or a variable is never the repository's. */
function candidatesFor(importer: string, module: string, literal: string | undefined): string[] {
  const written = literal?.replace(/^x?.|.$/g, "");
  if (written !== undefined && /^[~/]|\$/.test(written)) return [];
  const path = posix.join(parentOf(importer), written ?? module);
  if (!module) return [path];
  return [written === undefined ? `${path}.just` : path, ...MODULE_FILES.map((name) => posix.join(path, name))];
}
