import { oneLine } from "../core/text.ts";
import type { Catalogue, LayerDocument } from "./catalogue.ts";
import { bannerFor } from "./marks.ts";
import { frontMatterText, jsonText, type Layout, type Style } from "./style.ts";

const protocolFor = (unhooked: readonly string[]) => `## Working beside other agents

Other agents work in this repository at the same time. majordomus tells you when your work meets theirs: then read
theirs and build on it, or ask. Do not pick another name.

- To announce your work and keep to a scope: \`majordomus start "TASK" --scope PATH\`, and at the end
  \`majordomus finish --outcome completed\`.
- Never guess a number: \`majordomus adr new "TITLE"\`, or \`majordomus number next DIR --reserve\`.${
  unhooked.length > 0
    ? `
- No hook tells you anything in ${unhooked.join(" or ")}. There, begin with \`majordomus context\`, and run
  \`majordomus collision-check --new PATH\` before you create a file.`
    : ""
}
- If \`majordomus\` is not on your PATH, run \`node_modules/.bin/majordomus\` or
  \`"$(git rev-parse --git-common-dir)/majordomus/bin/majordomus"\`. Do not fetch it from a registry.`;

/** Skills are not listed: editors find them, and a list would make any two branches that add one conflict. */
export function instructionsText({ instructions, documents }: Catalogue, unhooked: readonly string[]): string {
  const section = (kind: LayerDocument["kind"], heading: string, lead: string) => {
    const pointers = documents.filter((document) => document.kind === kind).map(pointerTo);
    return pointers.length > 0 ? `## ${heading}\n\n${lead}\n\n${pointers.join("\n")}` : "";
  };
  const parts = [
    instructions?.text.replace(/^\s*\n/, "").trimEnd(),
    section("rule", "Rules", "Read each rule that bears on your work, and keep to it."),
    section("workflow", "Workflows", "Follow the one that fits your task."),
    protocolFor(unhooked),
  ];
  return asBlock(parts.filter(Boolean).join("\n\n"));
}

/** Blank lines keep the markers apart from the Markdown, as formatters would. */
export const asBlock = (markdown: string): string => `\n${markdown}\n\n`;

function pointerTo({ id, path, description }: LayerDocument): string {
  const label = oneLine(id.normalize("NFC")).replace(/[\\[\]<`]/g, "\\$&");
  const address = path.normalize("NFC").replace(/[\p{Cc} %#?()<>\\]/gu, percentEncoded);
  return `- [${label}](${address})${description && `: ${description}`}`;
}

const percentEncoded = (letter: string): string =>
  Buffer.from(letter).toString("hex").toUpperCase().replace(/../g, "%$&");

export function skillText({ id, path, description, settings = "" }: LayerDocument, style: Style): string {
  const name = /^(\d.*|true|false|null|yes|no|on|off|y|n)$/.test(id) ? yamlString(id) : id;
  return `---
${frontMatterText(`name: ${name}\ndescription: ${yamlString(description)}\n`, settings, style)}---

<!-- ${bannerFor(path)} -->

Read [${path}](../../../${path}) and follow it.
Paths in it start from its own folder.
`;
}

/** A JSON string is a YAML one, once the characters that only JSON allows bare are escaped. */
const yamlString = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const taskListText = (justfile: string, tasks: object, layout: Layout): string =>
  `// ${bannerFor(justfile)}\n${jsonText(tasks, layout)}`;
