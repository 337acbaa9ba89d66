import { fieldOn, IS_DATE, IS_STATUS, stated } from "../decision-fields.ts";
import { codeIn, isUnderlined, outlineOf, TITLE_KEY, withHeading } from "../decision-text.ts";
import { type Draft, dateLike, statusLike, titledLike } from "./draft.ts";

/** Latin letters lose their accents; other scripts stay readable as they are. */
export function slugOf(title: string, separator = "-"): string {
  const plain = title
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .normalize("NFC")
    .toLowerCase();
  const words = plain.replace(/['’]/g, "").match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  let slug = [...(words.shift() ?? "decision")].slice(0, 40).join("");
  for (const word of words) {
    if (Buffer.byteLength(slug + word) >= 80) break;
    slug += separator + word;
  }
  return slug;
}

export const SECTIONS = [
  ["Status", "Proposed"],
  ["Context", "What forces this decision?"],
  ["Decision", "What will be done?"],
  ["Consequences", "What becomes easier, and what harder?"],
];

export function defaultTemplate(extension: string): string {
  const heading = (level: number, text: string) =>
    extension === ".rst"
      ? `${text}\n${(level === 1 ? "=" : "-").repeat(text.length)}`
      : `${(extension === ".adoc" ? "=" : "#").repeat(level)} ${text}`;
  const sections = SECTIONS.flatMap(([name = "", text]) => [heading(2, name), text]);
  return `${[heading(1, "NNNN. TITLE"), "Date: DATE", ...sections].join("\n\n")}\n`;
}

const NUMBER =
  /\{\{? *(?:number|id|N{3,4}) *\}?\}|[<[](?:number|N{3,4})[>\]]|(?:(?<![A-Za-z\d])|(?<=ADR|adr))(?:NUMBER|N{3,4}|X{3,4}|0{3,4})(?![A-Za-z\d])/;
const TITLE = /\{\{? *title *\}?\}|\bTITLE\b/;
const DATE = /\{\{? *(?:date|YYYY-MM-DD[^{}]{0,80}) *\}?\}|\[YYYY-MM-DD[^\]]{0,80}\]|\bYYYY-MM-DD\b|\bDATE\b/;
const PLACEHOLDER = new RegExp(
  `(${TITLE.source})|(${DATE.source})|\\bSTATUS\\b|\\bNUMBER\\b|\\{\\{? *number *\\}?\\}`,
  "g",
);

/** Fills a folder's template in one pass, so that a title which looks like a placeholder stays as it is. */
export function filled(template: string, draft: Draft): string {
  const { number, title, date } = draft;
  const { lines, bodyStart, heading, join } = outlineOf(renewed(template, draft));
  const headingOf = (line: string) => {
    const mark = /^(#+|=) +/.exec(line)?.[0] ?? "";
    const placeholder = NUMBER.exec(line);
    if (!placeholder) return mark + titledLike(line.slice(mark.length), draft);
    const after = /^\]?[\s.:—–-]*/.exec(line.slice(placeholder.index + placeholder[0].length))?.[0] || " ";
    // adr-tools, whose placeholder this is, does not pad the number in a heading.
    return line.slice(0, placeholder.index) + (placeholder[0] === "NUMBER" ? Number(number) : number) + after + title;
  };
  const code = codeIn(lines);
  const result = lines.map((line, index) => {
    if (index === heading) return headingOf(line);
    const key = index < bodyStart ? TITLE_KEY.exec(line)?.[0] : undefined;
    if (key) return key.replace(/:$/, ": ") + JSON.stringify(headingOf(line.slice(key.length).replace(/^["']/, "")));
    if (index < bodyStart && /^(id|number|adr) *[:=]/i.test(line))
      return line.replace(NUMBER.test(line) ? NUMBER : /\d+/, number);
    if (code.has(index) || /^\s*<!--/.test(line)) return line;
    // "Review by: YYYY-MM-DD" asks for another day.
    const isAnotherDay =
      /\b(by|until|due|deadline|expir\w*|review\w*)\b/i.test(fieldOn(line)?.label ?? "") && !/DATE|\{date/.test(line);
    return line.replace(PLACEHOLDER, (text, isTitle, isDate) => {
      if (isDate) return isAnotherDay ? text : date;
      return isTitle ? title : text === "STATUS" ? "Proposed" : number;
    });
  });
  const hasTitle = heading !== -1 || lines.slice(0, bodyStart).some((line) => TITLE_KEY.test(line));
  return join(hasTitle ? withHeading(result, heading) : result.toSpliced(bodyStart, 0, `# ${title}`, ""));
}

/** A template's own status and date are not the new decision's. Where it offers proposed or draft, its word is taken. */
function renewed(template: string, draft: Draft): string {
  const outline = outlineOf(template);
  const lines = [...outline.lines];
  for (const { index, before, value, after } of stated(outline, IS_STATUS)) {
    const offered = /\b(proposed|draft)\b/i.exec(value)?.[0];
    const isPlaceholder = /^\W*status\W*$/i.test(value);
    const isData = index < outline.bodyStart;
    const quote = /^["']/.exec(before.includes("=") ? value : "")?.[0] ?? "";
    const example = isPlaceholder ? quote + (isData ? "a" : "A") : value;
    if (!offered || /[|/,]|\d/.test(value))
      lines[index] = before + (offered ? quote + offered + quote : statusLike(example)) + after;
  }
  for (const { index, before, value, after } of stated({ ...outline, lines }, IS_DATE)) {
    if (/\d{4}/.test(value)) lines[index] = before + dateLike(value, draft) + after;
  }
  return outline.join(lines);
}

export function linkTo(name: string, label: string): string {
  const target = name.replace(/[ ()<>]/g, (letter) => `%${letter.charCodeAt(0).toString(16)}`);
  if (name.endsWith(".rst")) return `\`${label} <${target}>\`_`;
  return name.endsWith(".adoc") ? `link:${target}[${label}]` : `[${label}](${target})`;
}

/** Adds a paragraph under the heading. */
export function withNote(text: string, note: string): string {
  const { lines, bodyStart, heading, join } = outlineOf(text);
  const next = heading === -1 ? bodyStart : heading + (isUnderlined(lines, heading) ? 2 : 1);
  // AsciiDoc's header goes on to the first blank line.
  const blank = [...lines, ""].findIndex((line, index) => index >= next && line.trim() === "");
  const below = lines[heading]?.startsWith("= ") ? blank : next;
  return join(lines.toSpliced(below, 0, ...(below > 0 ? [""] : []), note, ...(lines[below]?.trim() ? [""] : [])));
}

/** Changes the status to superseded, and links to what took its place. */
export function superseded(text: string, link: string): string {
  const outline = outlineOf(text);
  const [line, again] = stated(outline, IS_STATUS);
  const note = `Superseded by ${link}`;
  if (!line) return withNote(text, note);
  const isData = line.index < outline.bodyStart || line.before.startsWith(":");
  const lines = isData
    ? outline.lines.with(line.index, line.before + statusLike(line.value, "superseded"))
    : outline.lines;
  const prose = isData ? again : line;
  if (!prose) return withNote(outline.join(lines), note);
  const { index, before, value: status, after } = prose;
  // A status that says more than one word is someone's prose, and stays.
  const kept = /^[*_]*\p{L}+[*_.]*$/u.test(status) ? "" : ` (was: ${status})`;
  return outline.join(lines.with(index, before + note + kept + after));
}
