// The ways in which a person has already joined what two tools read. Any other link is in the way.

import { posix } from "node:path";
import { AGENTS_MD } from "../clients/client.ts";
import { parentOf, tidyPath } from "../core/paths.ts";
import type { Files } from "./files.ts";
import { PROVIDER_FILES, SKILL_FOLDERS } from "./locations.ts";
import { splitAtRegion } from "./marks.ts";
import type { ProviderFiles } from "./plan.ts";

/** The one of `targets` that `path` links to. Where git may make no links, one is a file whose `text` is its target. */
async function linkAmong(files: Files, path: string, targets: readonly string[], text = "") {
  const written = files.kindAt(path) === "link" ? await files.linkTarget(path) : text;
  if (!written || written.startsWith("/") || written.includes("\n")) return undefined;
  return targets.find((target) => target !== path && target === tidyPath(posix.join(parentOf(path), written)));
}

/** A link that git ignores is `personal`: other clones have files in its place, which the manifest goes on listing. */
export async function skillLinksIn(files: Files) {
  const skillLinks = new Map<string, string>();
  const personal: string[] = [];
  for (const folder of SKILL_FOLDERS.filter((path) => files.kindAt(parentOf(path)) === "folder")) {
    const text = files.kindAt(folder) === "file" ? (await files.read([folder])).get(folder) : undefined;
    const target = await linkAmong(files, folder, SKILL_FOLDERS, text);
    if (!target) continue;
    skillLinks.set(folder, target);
    if ((await files.list([folder])).length === 0) personal.push(folder);
  }
  // Two that lead to each other lead nowhere.
  return skillLinks.size > 1 ? { skillLinks: new Map(), personal: [] } : { skillLinks, personal };
}

export async function providerFilesIn(files: Files, texts: ReadonlyMap<string, string>): Promise<ProviderFiles> {
  const links = new Map<string, string>();
  for (const path of PROVIDER_FILES) {
    const target = await linkAmong(files, path, PROVIDER_FILES, texts.get(path));
    if (target) links.set(path, target);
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
