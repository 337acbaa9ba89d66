import { AGENTS_MD, SKILL_FILE } from "../clients/client.ts";
import { CLIENTS, type Tool } from "../clients/clients.ts";
import { byText, unique, uniqueBy } from "../core/collections.ts";
import { digest, nameFor } from "../system/digest.ts";
import type { Catalogue, SourceFile } from "./catalogue.ts";
import { asBlock, instructionsText, skillText, taskListText } from "./documents.ts";
import type { Gists } from "./gist.ts";
import type { Justfile } from "./justfile.ts";
import { regionOf } from "./marks.ts";
import { asIndented, type Style } from "./style.ts";

/** Part of every key. It changes with the format of a generated file, never with a release as such. */
const PROJECTION_VERSION = 1;

export interface PlannedFile {
  path: string;
  kind: "instructions" | "import" | "skill" | "tasks";
  /** The whole file, or its region. */
  text: string;
  hash: string;
  inputs: { path: string; hash: string }[];
  key: string;
  /** The key's counterpart, over what the inputs say. It takes longer, so it is for when keys differ. */
  inputsGist(gists: Gists): string;
}

/** How a person has already joined AGENTS.md, CLAUDE.md and GEMINI.md. */
export interface ProviderFiles {
  /** The file that holds the instructions: AGENTS.md, or the one of the others that it links to. */
  home: string;
  /** Files that lead to the instructions as they are, by a link or by an import of their own. */
  bridged: Set<string>;
}

export interface PlanFacts {
  tools: readonly Tool[];
  catalogue: Catalogue;
  providers: ProviderFiles;
  /** Each folder of skills that is a link to the other, with that one. */
  skillLinks: ReadonlyMap<string, string>;
  style: Style;
  /** The generated files as they are now. */
  texts: ReadonlyMap<string, string>;
  tasks: { justfile: Justfile; recipes: string[] } | undefined;
}

export const hashOf = (text: string): string => digest("sha256", text);

/** Every file that the tools should have, each once, in path order. */
export function planOf({ tools, catalogue, providers, skillLinks, style, texts, tasks }: PlanFacts): PlannedFile[] {
  const readers = tools.map((tool) => CLIENTS[tool].reads);
  const skills = catalogue.documents.filter(({ kind }) => kind === "skill");
  const pages = catalogue.documents.filter(({ kind }) => kind !== "skill");
  const sources = catalogue.instructions ? [catalogue.instructions, ...pages] : pages;
  const unhooked = tools.flatMap((tool) => (CLIENTS[tool].hooks ? [] : CLIENTS[tool].title)).sort();
  const instructions = regionOf(AGENTS_MD, instructionsText(catalogue, unhooked));
  const files = [planned(providers.home, "instructions", instructions, sources, unhooked)];

  for (const { bridge, taskList } of readers) {
    if (bridge && !providers.bridged.has(bridge.path)) {
      files.push(planned(bridge.path, "import", regionOf(bridge.path, asBlock(bridge.line)), []));
    }
    if (taskList && tasks && tasks.recipes.length > 0) {
      const text = taskListText(
        tasks.justfile.path,
        taskList.of(tasks.recipes),
        asIndented(texts.get(taskList.path), style.json),
      );
      files.push(planned(taskList.path, "tasks", text, tasks.justfile.sources));
    }
  }
  const folders = unique(readers.map((reads) => skillLinks.get(reads.skills) ?? reads.skills));
  for (const skill of skills) {
    const file = planned("", "skill", skillText(skill, style), [skill]);
    files.push(...folders.map((folder) => ({ ...file, path: `${folder}/${skill.id}/${SKILL_FILE}` })));
  }
  return uniqueBy(files, ({ path }) => path).sort((one, other) => byText(one.path, other.path));
}

/** `facts` are what the text takes from the policy. */
function planned(
  path: string,
  kind: PlannedFile["kind"],
  text: string,
  sources: SourceFile[],
  facts: string[] = [],
): PlannedFile {
  const inputs = sources
    .map((source) => ({ path: source.path.normalize("NFC"), hash: hashOf(source.text) }))
    .sort((one, other) => byText(one.path, other.path));
  const key = hashOf(JSON.stringify([PROJECTION_VERSION, kind, inputs.map(({ path, hash }) => [path, hash])]));
  const inputsGist = (gists: Gists) =>
    nameFor(
      kind,
      ...sources.map(({ path, text }) => `${path.normalize("NFC")} ${gists.of(path, text)}`).sort(),
      ...facts,
    );
  return { path, kind, text, hash: hashOf(text), inputs, key, inputsGist };
}
