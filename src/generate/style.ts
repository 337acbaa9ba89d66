// Writes JSON and YAML as the project's formatter would, so that its check passes on a file that was just written.
// Options are read from its settings as text. No formatter is run, and a wrong guess makes nothing stale.

import { parse as parseJson } from "jsonc-parser";
import { parse, stringify } from "yaml";
import { valueAt } from "../core/collections.ts";
import type { Files } from "./files.ts";

export interface Layout {
  /** A tab, or spaces. */
  indent: string;
  tabWidth: number;
  width: number;
}

export interface Style {
  json: Layout;
  yaml: Layout & { quote: string };
  /** The settings of a Biome that takes front matter for Markdown, as it does unless it is told otherwise. */
  misreadsFrontMatter?: string;
}

const BIOME = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
const PRETTIER = /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/;
const [PACKAGE, EDITORCONFIG] = ["package.json", ".editorconfig"];

/** The files whose text `styleOf` needs. */
export const styleFilesIn = (files: Files): string[] =>
  files
    .namesIn("")
    .filter((name) => [...BIOME, PACKAGE, EDITORCONFIG].includes(name) || PRETTIER.test(name))
    .filter((name) => files.kindAt(name) === "file")
    .sort();

export const readStyle = async (files: Files): Promise<Style> => styleOf(await files.read(styleFilesIn(files)));

/** Prettier's, unless the project has Biome. Of the two together, Biome is there for JSON, and Prettier for the rest. */
export function styleOf(texts: ReadonlyMap<string, string>): Style {
  const manifest = texts.get(PACKAGE) ?? "";
  const [, prettierrc] = [...texts].find(([name]) => PRETTIER.test(name)) ?? [];
  const options = withoutOverrides(/"prettier":\s*\{[^}]*/.exec(manifest)?.[0] ?? prettierrc ?? "");
  const prettier = prettierStyle(options, texts.get(EDITORCONFIG) ?? "");
  const file = BIOME.find((name) => texts.has(name));
  if (!file && !manifest.includes('"@biomejs/biome"')) return prettier;

  const settings: unknown = parseJson(texts.get(file ?? "") ?? "");
  const option = (language: string, name: string) =>
    valueAt(settings, [language, "formatter", name]) ?? valueAt(settings, ["formatter", name]);
  const formats = (language: string) => option(language, "enabled") !== false;
  const layout = (language: string, hasTabs: boolean) =>
    layoutOf(hasTabs, option(language, "indentWidth"), option(language, "lineWidth"));
  const json = formats("json") ? layout("json", option("json", "indentStyle") !== "space") : prettier.json;
  if (prettierrc !== undefined || manifest.includes('"prettier"')) return { json, yaml: prettier.yaml };
  const isMisread = formats("markdown") && valueAt(settings, ["markdown", "parser", "frontmatter"]) !== true;
  return {
    json,
    yaml: { ...layout("yaml", false), quote: option("yaml", "quoteStyle") === "single" ? "'" : '"' },
    ...(isMisread && { misreadsFrontMatter: file ?? "biome.json" }),
  };
}

/** One pattern finds an option in JSON, YAML, TOML and JavaScript alike. */
function prettierStyle(options: string, editorconfig: string): Style {
  const valueIn = (text: string, name: string) =>
    [...text.replace(/^\s*(#|;|\/\/).*/gm, "").matchAll(new RegExp(`\\b${name}["']?\\s*[:=]\\s*(\\w+)`, "g"))].at(
      -1,
    )?.[1];
  const layout = (extension: string, mayHaveTabs: boolean) => {
    const applies = new RegExp(`^(\\*+|\\*\\.(\\{(.*,)?)?${extension}(,.*\\}|\\})?)\\]`);
    const shared = editorconfig
      .split(/^\[/m)
      .filter((section) => applies.test(section))
      .join("\n");
    const option = (own: string, name: string) => valueIn(options, own) ?? valueIn(shared, name);
    const hasTabs = mayHaveTabs && ["true", "tab"].includes(option("useTabs", "indent_style") ?? "");
    return layoutOf(hasTabs, option("tabWidth", "indent_size"), option("printWidth", "max_line_length"));
  };
  const quote = valueIn(options, "singleQuote") === "true" ? "'" : '"';
  return { json: layout("json", true), yaml: { ...layout("yaml", false), quote } };
}

const withoutOverrides = (options: string): string =>
  options.replace(/^([ \t]*)["']?overrides\b.*(\n\1[ \t-].*)*|\boverrides\b.*|^\[\[overrides[\s\S]*/gm, "");

function layoutOf(hasTabs: boolean, size: unknown, width: unknown): Layout {
  const tabWidth = Number(size) >= 1 && Number(size) <= 24 ? Math.floor(Number(size)) : 2;
  return { indent: hasTabs ? "\t" : " ".repeat(tabWidth), tabWidth, width: Number(width) || 80 };
}

/** A file that is there shows what settings cannot, such as those that a package shares. */
export const asIndented = (text: string | undefined, layout: Layout): Layout => ({
  ...layout,
  indent: /^[[{]\n([ \t]+)/m.exec(text ?? "")?.[1] ?? layout.indent,
});

/** Tables are open, and a list of plain values is on one line where it fits. */
export const jsonText = (value: unknown, { indent, tabWidth, width }: Layout): string =>
  `${JSON.stringify(value, null, "\t")}\n`
    .replace(
      /^(.*\[)\n((?:\t+[^\t\n[{].*[^\n[{]\n)+?)\t*(\],?)$/gm,
      (open, start: string, items: string, end: string) => {
        const line = start + items.trim().replace(/\n\t+/g, " ") + end;
        return line.replaceAll("\t", " ".repeat(tabWidth)).length <= width ? line : open;
      },
    )
    .replaceAll("\t", indent);

/** Both parts have one value on each line. Only `settings` may nest, by two spaces. */
export function frontMatterText(head: string, settings: string, { yaml, misreadsFrontMatter }: Style): string {
  const { tabWidth, quote } = yaml;
  const isNested = /^ /m.test(settings);
  // As Markdown, it is a rule and then a heading, whose lines lose their indentation.
  if (misreadsFrontMatter) return `\n${head}${isNested ? flattened(settings) : settings}`;
  const indented =
    isNested && tabWidth !== 2 ? stringify(parse(settings), { ...ONE_LINE, indent: tabWidth }) : settings;
  return (head + indented).replace(
    /^( *(?:- )*(?:[\w-]+: )?)"((?:[^"\\\n]|\\")*)"$/gm,
    (_line, key: string, text: string) => {
      const mark = text.includes('"') ? "'" : text.includes("'") ? '"' : quote;
      return key + mark + (mark === "'" ? text.replaceAll('\\"', '"').replaceAll("'", "''") : text) + mark;
    },
  );
}

/** Options for `stringify` that keep each value on one line. */
export const ONE_LINE = { lineWidth: 0, blockQuote: false, singleQuote: false, doubleQuotedAsJSON: true };

const flattened = (yaml: string): string =>
  Object.entries(parse(yaml))
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join("");
