import { AGENTS_MD } from "../clients/client.ts";
import { tidyPath } from "../core/paths.ts";
import type { Files } from "./files.ts";
import { PROVIDER_FILES } from "./locations.ts";
import { splitAtRegion } from "./region.ts";

/** How a person has already joined AGENTS.md, CLAUDE.md and GEMINI.md. */
export interface ProviderFiles {
  /** The file that holds the instructions: AGENTS.md, or the one of the others that it links to. */
  home: string;
  /** Files that lead to the instructions as they are, by a link or by an import of their own. */
  bridged: Set<string>;
}

export async function providerFilesIn(files: Files, texts: ReadonlyMap<string, string>): Promise<ProviderFiles> {
  const links = new Map<string, string>();
  for (const path of PROVIDER_FILES) {
    // Where git may make no links, it checks one out as a file that holds the target's name and no line end.
    const target = files.kindAt(path) === "link" ? await files.linkTarget(path) : (texts.get(path) ?? "");
    if (!target.includes("\n") && PROVIDER_FILES.includes(tidyPath(target))) links.set(path, tidyPath(target));
  }
  const follow = (path: string) => links.get(path) ?? path;
  const isBridged = (path: string) => links.has(path) || importsAgents(texts.get(path) ?? "");
  return { home: follow(follow(AGENTS_MD)), bridged: new Set(PROVIDER_FILES.filter(isBridged)) };
}

/** Whether a person's own text has the import. In a code block or a comment it is only quoted. */
function importsAgents(text: string): boolean {
  const { before = "", after = "" } = splitAtRegion(text) ?? {};
  return /^@(\.\/)?AGENTS\.md[ \t]*$/m.test((before + after).replace(/^(```|~~~).*?^\1|<!--.*?-->/gms, ""));
}
