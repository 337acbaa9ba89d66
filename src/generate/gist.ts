import { parse } from "jsonc-parser";
import { entryOf } from "../core/collections.ts";
import { nameFor } from "../system/digest.ts";
import { frontMatterData } from "./front-matter.ts";
import { isTaskList, PROVIDER_FILES } from "./locations.ts";
import { plainMarkdown } from "./markdown.ts";

/** Each tool's copy of a skill has the same text. */
const known = new Map<string, string>();

/** A short digest of what a source or a generated text says, which a formatter leaves as it is. */
export function gistOf(path: string, text: string): string {
  if (isTaskList(path)) return nameFor(plainJson(text));
  if (PROVIDER_FILES.includes(path)) return nameFor(plainMarkdown(text));
  if (!/\.mdc?$/i.test(path)) return nameFor(text);
  return entryOf(known, text, () => {
    const { data, body } = frontMatterData(text);
    return nameFor(data, plainMarkdown(body));
  });
}

/** With its comments, since those may be a person's. */
function plainJson(text: string): string {
  const errors: never[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true });
  const comments = text.match(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g)?.filter((token) => token[0] === "/");
  return errors.length > 0 ? text : JSON.stringify([data, comments]);
}
