import { isMap, isScalar, parseDocument } from "yaml";
import { errorMessage } from "../core/problem.ts";
import { excerpt, withLineFeeds } from "../core/text.ts";

export interface FrontMatter {
  /** The keys that hold text, in lower case. */
  fields: Map<string, string>;
  /** Those of `SETTINGS` that it has, as a product would read them. */
  settings: Record<string, unknown>;
  body: string;
  /** Why the front matter could not be read. */
  fault?: string;
  /** What was read as text, and may have been meant as a comment. */
  doubt?: string | undefined;
}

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
const PLAIN_LINE = /^(\w[\w-]*): +(?:(\w[^#\n]*)|"(\w[^"\\\n]*)" *)$/gm;
const PLAIN_VALUE =
  /^([\w-]+):(?:[ \t]+|[ \t]*\n[ \t]+(?![\w-]+:\s|- ))((?:[^\s"'|>[{&*!#]|\[.*\] +\[).*(?:\n[ \t]+\S.*)*)/gm;

/** In a sentence, "#12" and "#general" are words, though YAML would end it there. */
const isSentence = (key: string): boolean => /^(description|title|when_to_use)$/i.test(key);
const withoutComments = (key: string, value: string): string =>
  value
    .replace(isSentence(key) ? /[ \t]#(?![^\s#]| \d).*/g : /[ \t]#.*/g, "")
    .replace(/\s*\n\s*/g, " ")
    .trim();

export function frontMatterOf(saved: string): FrontMatter {
  const text = withLineFeeds(saved);
  const fields = new Map<string, string>();
  const [fenced = "", yaml = ""] = FENCED.exec(text) ?? [];
  const read = { fields, settings: {}, body: text.slice(fenced.length) };
  if (text.includes("\0")) return { ...read, body: "", fault: "is not saved as UTF-8" };

  // Most front matter is a few plain lines, and the parser would take longer over them than all the rest of a run.
  const plain = [...yaml.matchAll(PLAIN_LINE)];
  if (
    plain.length === yaml.split("\n").length - 1 &&
    !plain.some(([, key = ""]) => SETTINGS.includes(key.toLowerCase()))
  ) {
    for (const [, key = "", bare, quoted] of plain) fields.set(key.toLowerCase(), (bare ?? quoted ?? "").trim());
    return read;
  }

  let doubt: string | undefined;
  const withSentences = quoting(yaml, (key, value) => {
    doubt ??= / (#[^\s\d]\S*)/.exec(value)?.[1];
    return isSentence(key) && value.includes(" #");
  });
  let document = parse(withSentences);
  const [error] = document.errors;
  // Agents accept `description: Use when: …`, so people write it, though YAML wants quotes there.
  if (error) document = parse(quoting(yaml, (_key, value) => !/^[\w.-]+$/.test(value)));
  if (error && document.errors.length > 0) {
    const line = withSentences.slice(0, error.pos[0]).split("\n").length + 1;
    return { ...read, fault: `has front matter that is not valid YAML at line ${line}: ${excerpt(error.message)}` };
  }
  const settings: Record<string, unknown> = {};
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    const name = String(key).toLowerCase();
    const written = isScalar(value) ? String(value.source ?? "").trim() : "";
    if (written) fields.set(name, written);
    try {
      if (SETTINGS.includes(name) && value && (written || !isScalar(value))) settings[name] = value.toJS(document);
    } catch (cause) {
      return { ...read, fault: `has a value for ${name} that is not valid YAML: ${excerpt(errorMessage(cause))}` };
    }
  }
  return { ...read, settings, doubt };
}

const parse = (yaml: string) => parseDocument(yaml, { prettyErrors: false, uniqueKeys: false });

/** Puts quotes around each bare value that `needsQuotes`, less its comments. */
const quoting = (yaml: string, needsQuotes: (key: string, value: string) => boolean): string =>
  yaml.replace(PLAIN_VALUE, (line, key: string, written: string) => {
    const value = withoutComments(key, written);
    return needsQuotes(key, value) ? `${key}: ${JSON.stringify(value)}` : line;
  });
