import { type ParseError, parse } from "jsonc-parser";
import { entryOf } from "../core/collections.ts";
import { nameFor } from "../system/digest.ts";
import { plainYaml, splitFrontMatter } from "./front-matter.ts";
import { PROVIDER_FILES } from "./locations.ts";
import { plainMarkdown } from "./markdown.ts";

/** Each tool's copy of a skill has the same text. */
const known = new Map<string, string>();

/** A short digest of what a source or a generated text says, which a formatter leaves as it is. */
export function gistOf(path: string, text: string): string {
  if (path.endsWith(".json")) return nameFor(plainJson(text));
  if (path.endsWith(".yaml")) return nameFor(plainYaml(text));
  if (PROVIDER_FILES.includes(path)) return nameFor(plainMarkdown(text));
  if (!/\.mdc?$/i.test(path)) return nameFor(text);
  return entryOf(known, text, () => {
    const { yaml, body } = splitFrontMatter(text);
    return nameFor(plainYaml(yaml), plainMarkdown(body));
  });
}

/** With its comments, since those may be a person's. */
function plainJson(text: string): string {
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true });
  const comments = text.match(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g)?.filter((token) => token[0] === "/");
  return errors.length > 0 ? text : JSON.stringify([data, comments]);
}
