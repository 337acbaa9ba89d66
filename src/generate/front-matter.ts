import { isMap, isScalar, Lexer, parseDocument, stringify } from "yaml";
import { errorMessage } from "../core/problem.ts";
import { excerpt, withLineFeeds } from "../core/text.ts";
import { CacheTable } from "../system/cache.ts";
import { ONE_LINE } from "./style.ts";

export interface FrontMatter {
  /** The keys that hold text, in lower case. */
  fields: Record<string, string>;
  /** Those of `SETTINGS` that it has, as lines of YAML. */
  settings?: string;
  /** Why the front matter could not be read. */
  fault?: string;
  /** What was read as text, and may have been meant as a comment. */
  doubt?: string;
}

export type FrontMatterOf = (text: string) => FrontMatter & { body: string };

/** What the products read in a skill's front matter to decide when and how it runs. */
const SETTINGS = [
  "agent",
  "allowed-tools",
  "argument-hint",
  "arguments",
  "background",
  "context",
  "disable-model-invocation",
  "disallowed-tools",
  "effort",
  "hooks",
  "model",
  "paths",
  "shell",
  "user-invocable",
  "when_to_use",
];

const FENCED = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/;
/** What Biome makes of one line of front matter, when it takes that for a rule and an underlined heading. */
const AS_HEADING = /^---\n\n## ((?:description|title|status): .*\n)/i;
const PLAIN_VALUE =
  /^([\w-]+):(?:[ \t]+|[ \t]*\n[ \t]+(?![\w-]+:\s|- ))((?:[^\s"'|>[{&*!#]|\[.*\] +\[).*(?:\n[ \t]+\S.*)*)/gm;

/** In a sentence, "#12" and "#general" are words, though YAML would end it there. */
const isSentence = (key: string): boolean => /^(description|title|when_to_use)$/i.test(key);
const withoutComments = (key: string, value: string): string =>
  value
    .replace(isSentence(key) ? /[ \t]#(?![^\s#]| \d).*/g : /[ \t]#.*/g, "")
    .replace(/\s*\n\s*/g, " ")
    .trim();

/** Lends `work` a reader that parses only what no earlier run has: parsing takes longer than all the rest of a run. */
export function withFrontMatter<Result>(repo: { commonDir: string }, work: (read: FrontMatterOf) => Result): Result {
  const table = new CacheTable<FrontMatter>(repo, "front-matter");
  const result = work((saved) => {
    if (saved.includes("\0")) return { fields: {}, body: "", fault: "is not saved as UTF-8" };
    const { yaml, body } = splitFrontMatter(saved);
    return { ...(table.get(yaml) ?? table.set(yaml, parseFrontMatter(yaml))), body };
  });
  table.save();
  return result;
}

export function splitFrontMatter(saved: string): { yaml: string; body: string } {
  const text = withLineFeeds(saved);
  const [fenced = "", yaml = ""] = AS_HEADING.exec(text) ?? FENCED.exec(text) ?? [];
  return { yaml, body: text.slice(fenced.length) };
}

/** All that it says, comments too, in a form that does not depend on its layout. */
export function plainYaml(yaml: string): string {
  if (!yaml) return "";
  const { document, fault } = documentOf(yaml);
  const comments = yaml.includes("#") ? [...new Lexer().lex(yaml)].filter((token) => token.startsWith("#")) : [];
  try {
    return fault ? yaml : JSON.stringify([document.toJS(), comments.map((comment) => comment.trim())]);
  } catch {
    return yaml;
  }
}

function documentOf(yaml: string) {
  let doubt: string | undefined;
  const withSentences = quoting(yaml, (key, value) => {
    doubt ??= / (#[^\s\d]\S*)/.exec(value)?.[1];
    return isSentence(key) && value.includes(" #");
  });
  let document = parse(withSentences);
  const [error] = document.errors;
  // Agents accept `description: Use when: …`, so people write it, though YAML wants quotes there.
  if (error) document = parse(quoting(yaml, (_key, value) => !/^[\w.-]+$/.test(value)));
  if (!error || document.errors.length === 0) return { document, doubt };
  const line = withSentences.slice(0, error.pos[0]).split("\n").length + 1;
  return { document, fault: `has front matter that is not valid YAML at line ${line}: ${excerpt(error.message)}` };
}

function parseFrontMatter(yaml: string): FrontMatter {
  const { document, doubt, fault } = documentOf(yaml);
  if (fault) return { fields: {}, fault };
  const fields: Record<string, string> = {};
  const settings: Record<string, unknown> = {};
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    const name = String(key).toLowerCase();
    const written = isScalar(value) ? String(value.source ?? "").trim() : "";
    if (written) fields[name] = written;
    try {
      if (SETTINGS.includes(name) && value && (written || !isScalar(value))) settings[name] = value.toJS(document);
    } catch (cause) {
      return { fields, fault: `has a value for ${name} that is not valid YAML: ${excerpt(errorMessage(cause))}` };
    }
  }
  const lines = Object.keys(settings).length > 0 ? stringify(settings, ONE_LINE) : "";
  return { fields, settings: lines, ...(doubt && { doubt }) };
}

const parse = (yaml: string) => parseDocument(yaml, { prettyErrors: false, uniqueKeys: false });

/** Puts quotes around each bare value that `needsQuotes`, less its comments. */
const quoting = (yaml: string, needsQuotes: (key: string, value: string) => boolean): string =>
  yaml.replace(PLAIN_VALUE, (line, key: string, written: string) => {
    const value = withoutComments(key, written);
    return needsQuotes(key, value) ? `${key}: ${JSON.stringify(value)}` : line;
  });
