import { isSkillId, SKILL_FILE } from "../clients/client.ts";
import { byText, unique, uniqueBy } from "../core/collections.ts";
import { folded, isWithin, nameOf, parentOf, relativeTo } from "../core/paths.ts";
import { type Finding, fail, warn } from "../core/report.ts";
import { excerpt, quoted } from "../core/text.ts";
import { LAYER } from "../layer/layout.ts";
import type { Project } from "../project/project.ts";
import type { TreeFile } from "../system/working-tree.ts";
import { workingFiles } from "./files.ts";
import { type FrontMatter, type FrontMatterOf, withFrontMatter } from "./front-matter.ts";

export interface SourceFile {
  path: string;
  text: string;
}

export interface LayerDocument extends SourceFile {
  kind: "skill" | "rule" | "workflow";
  /** A skill's folder; a rule's or workflow's path within its folder, without `.md`. */
  id: string;
  description: string;
  /** A skill's other front matter, which its generated copies repeat. */
  settings?: string | undefined;
}

export interface Catalogue {
  instructions: SourceFile | undefined;
  /** The active skills, rules and workflows, in path order. */
  documents: LayerDocument[];
  /** Skills that are meant to be active but cannot be read. What was generated from them stays. */
  unreadable: Set<string>;
  findings: Finding[];
}

const LONGEST_DESCRIPTION = 1024;

/** Where the layer keeps what is generated from. */
export const SOURCE_PLACES = [LAYER.instructions, LAYER.rules, LAYER.workflows, LAYER.skills];

export async function listDocuments({ repo }: Pick<Project, "repo">): Promise<LayerDocument[]> {
  const files = workingFiles(repo);
  const listed = await files.list(SOURCE_PLACES);
  const texts = await files.read(sourcesAmong(listed));
  return withFrontMatter(repo, (read) => catalogueOf(listed, texts, read)).documents;
}

const withoutLinks = (listed: readonly TreeFile[]): string[] =>
  listed.flatMap(({ path, isLink }) => (isLink ? [] : path)).sort(byText);

/** The files whose text `catalogueOf` needs. */
export function sourcesAmong(listed: readonly TreeFile[]): string[] {
  const paths = withoutLinks(listed);
  const definitions = uniqueBy(paths.filter(isDefinition), parentOf);
  const pages = paths.filter((path) => !isWithin(path, LAYER.skills) && /^[^.].*\.mdc?$/i.test(nameOf(path)));
  return [...pages, ...definitions].sort(byText);
}

export function catalogueOf(
  listed: readonly TreeFile[],
  texts: ReadonlyMap<string, string>,
  read: FrontMatterOf,
): Catalogue {
  const catalogue: Catalogue = { instructions: undefined, documents: [], unreadable: new Set(), findings: [] };

  for (const { path, isLink } of listed) {
    const isSkillsOwnFile = isWithin(path, LAYER.skills) && parentOf(path).length > LAYER.skills.length;
    if (!isLink || (isSkillsOwnFile && !isDefinition(path))) continue;
    catalogue.findings.push(
      warn("generated", path, "is a symbolic link, and is left out", "put the file itself there"),
    );
  }
  const defined = new Set(listed.flatMap(({ path }) => (isDefinition(path) ? parentOf(path) : [])));
  for (const folder of unique(withoutLinks(listed).map(parentOf))) {
    if (parentOf(folder) !== LAYER.skills || defined.has(folder)) continue;
    catalogue.findings.push(warn("generated", folder, `has no ${SKILL_FILE}, so it is no skill`));
  }

  for (const path of sourcesAmong(listed)) {
    const source = { path, text: texts.get(path) ?? "" };
    if (path === LAYER.instructions) catalogue.instructions = source;
    else if (isDefinition(path)) addSkill(catalogue, source, read);
    else addPage(catalogue, source, read);
  }
  return catalogue;
}

const isDefinition = (path: string): boolean =>
  parentOf(parentOf(path)) === LAYER.skills && folded(nameOf(path)) === folded(SKILL_FILE);

const isActive = (fields: FrontMatter["fields"]): boolean => folded(fields.status ?? "active") === "active";

function addSkill(catalogue: Catalogue, source: SourceFile, read: FrontMatterOf): void {
  const id = nameOf(parentOf(source.path));
  const { fields, settings, fault, doubt } = read(source.text);
  const description = fields.description ?? "";
  if (!isActive(fields)) return;
  if (!isSkillId(id)) {
    const message = "is left out: editors accept only names of up to 64 lower-case letters, digits and single hyphens";
    catalogue.findings.push(warn("generated", parentOf(source.path), message, "rename the folder"));
    return;
  }
  const complaint = fault ?? complaintAbout(description);
  if (!complaint) {
    catalogue.documents.push({ kind: "skill", id, description, settings, ...source });
    catalogue.findings.push(...doubtAbout(source, doubt));
    return;
  }
  catalogue.unreadable.add(id);
  const remedy = 'start the file with three lines: ---, description: "when to use this skill", ---';
  catalogue.findings.push(fail("generated", source.path, complaint, remedy));
}

function doubtAbout({ path }: SourceFile, word: string | undefined): Finding[] {
  const remedy = "if that is right, put the value in quotes; for a comment, put a space after the #";
  return word
    ? [warn("generated", path, `has ${quoted(word)} in its front matter, which is read as text`, remedy)]
    : [];
}

function complaintAbout(description: string): string | undefined {
  if (!description) return "has no description in its front matter";
  if ([...description].length <= LONGEST_DESCRIPTION) return undefined;
  return `has a description longer than the ${LONGEST_DESCRIPTION} characters that editors accept`;
}

/** Formatters turn an underlined heading into one with `#`, and take closing ones away. */
function firstHeading(markdown: string): string {
  const [, marked, underlined] =
    /^#+ +(.+?)(?: +#+)? *$|(?<![^\n]\n)^(?![-*+>] )(\S.*)\n(?:=+|-{2,}) *$/m.exec(markdown) ?? [];
  return marked ?? underlined ?? "";
}

function addPage(catalogue: Catalogue, source: SourceFile, read: FrontMatterOf): void {
  const { fields, body, fault, doubt } = read(source.text);
  if (fault) catalogue.findings.push(warn("generated", source.path, fault));
  if (!isActive(fields)) return;
  catalogue.findings.push(...doubtAbout(source, doubt));
  const isRule = isWithin(source.path, LAYER.rules);
  const summary = fields.description ?? fields.title ?? firstHeading(body);
  catalogue.documents.push({
    kind: isRule ? "rule" : "workflow",
    id: relativeTo(isRule ? LAYER.rules : LAYER.workflows, source.path).replace(/\.\w+$/, ""),
    description: excerpt(summary, 200),
    ...source,
  });
}
