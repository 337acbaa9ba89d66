// In a monorepo, several folders may each have a document 44.

import { posix } from "node:path";
import { isWithin, nameOf, parentOf } from "../../core/paths.ts";
import type { Project } from "../../project/project.ts";
import { nearnessOf, packageOf } from "../adr-folder.ts";
import { type Document, documentsIn } from "../documents.ts";
import { sequencesIn } from "../folders.ts";
import type { Sequence } from "../sequence.ts";

export function citingWords({ kind, prefix, dir }: Sequence): string[] {
  const candidates = [prefix.replace(/[-_ ]+$/, ""), nameOf(dir).replace(/s$/, "")];
  const words = candidates.filter((word) => /^[A-Za-z][\w-]+$/.test(word)).map((word) => word.toLowerCase());
  return kind === "adr" || words.length === 0 ? ["adr", ...words] : words;
}

export interface OtherFolders {
  /** Whether a number alone, in this file, can only mean the document's folder. */
  isAtHome(file: string): boolean;
  /** Whether the document's name, written in `file` after `folder`, means it and no namesake. */
  leadsHere(file: string, folder: string): boolean;
}

export function otherFolders(
  project: Project,
  sequence: Sequence,
  document: Document,
  paths: readonly string[],
): OtherFolders {
  const words = citingWords(sequence);
  const others = sequencesIn(project, paths).flatMap((other) => {
    const documents =
      other.dir === sequence.dir ? [] : documentsIn(other, paths).filter(({ number }) => number === document.number);
    const isCitedAlike =
      other.kind !== "migrations" &&
      (other.kind === "adr") === (sequence.kind === "adr") &&
      citingWords(other).some((word) => words.includes(word));
    return documents.length > 0
      ? { dir: other.dir, isCitedAlike, hasNamesake: documents.some(({ stem }) => stem === document.stem) }
      : [];
  });
  const [cited, twins] = [
    others.filter(({ isCitedAlike }) => isCitedAlike),
    others.filter(({ hasNamesake }) => hasNamesake),
  ];
  const isNearest = (file: string, among: typeof others) =>
    among.every(({ dir }) => nearnessOf(sequence.dir, file) > nearnessOf(dir, file));
  return {
    isAtHome: (file) => isNearest(file, cited),
    leadsHere(file, folder) {
      if (twins.length === 0) return true;
      const dirs = [sequence.dir, ...twins.map(({ dir }) => dir)];
      const homes = dirs
        .map(packageOf)
        .filter((home) => isWithin(file, home))
        .sort((one, other) => other.length - one.length);
      // From the file, from its package, from the root, or as the end of an address.
      const [meant] = [
        ...[parentOf(file), ...homes, ""]
          .map((from) => posix.join(folder.startsWith("/") ? "" : from, folder, ".").replace(/^\//, ""))
          .filter((dir) => dirs.includes(dir)),
        ...dirs.filter((dir) => `/${folder}`.endsWith(`/${dir}/`)).sort((one, other) => other.length - one.length),
      ];
      return meant === undefined ? folder === "" && isNearest(file, twins) : meant === sequence.dir;
    },
  };
}
