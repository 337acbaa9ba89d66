import { type ParseError, parse } from "jsonc-parser";
import { nameOf } from "../core/paths.ts";
import { CacheTable } from "../system/cache.ts";
import { nameFor } from "../system/digest.ts";
import { plainYaml, splitFrontMatter } from "./front-matter.ts";
import { PROVIDER_FILES } from "./locations.ts";
import { plainMarkdown } from "./markdown.ts";

/** A short digest of what a source or a generated text says, which a formatter leaves as it is. */
export function gistOf(path: string, text: string): string {
  if (path.endsWith(".json")) return nameFor(plainJson(text));
  if (path.endsWith(".yaml")) return nameFor(plainYaml(text));
  if (PROVIDER_FILES.includes(path)) return nameFor(plainMarkdown(text));
  if (!/\.mdc?$/i.test(path)) return nameFor(text);
  const { yaml, body } = splitFrontMatter(text);
  return nameFor(plainYaml(yaml), plainMarkdown(body));
}

export interface Gists {
  of(path: string, text: string): string;
  save(): void;
}

/** Where a formatter restyles every skill, each run would parse them all. Elsewhere the table is never opened. */
export function cachedGists(repo: { commonDir: string }): Gists {
  let table: CacheTable<string> | undefined;
  return {
    of(path, text) {
      table ??= new CacheTable(repo, "gists");
      const key = nameFor(nameOf(path), text);
      return table.get(key) ?? table.set(key, gistOf(path, text));
    },
    save: () => table?.save(),
  };
}

/** With its comments, since those may be a person's. */
function plainJson(text: string): string {
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true });
  const comments = text.match(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g)?.filter((token) => token[0] === "/");
  return errors.length > 0 ? text : JSON.stringify([data, comments]);
}
