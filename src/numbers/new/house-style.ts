// Where a folder has no template: a new decision in the form that most of its latest neighbours have, with none of their words.

import { groupBy } from "../../core/collections.ts";
import type { NumberedName } from "../../core/numbered-name.ts";
import { withLineFeeds } from "../../core/text.ts";
import { columnsOn, type Field, fieldOn, IS_DATE, IS_STATUS, isTableRule, stated } from "../decision-fields.ts";
import { isUnderlined, type Outline, outlineOf, type Section, sectionsOf, withHeading } from "../decision-text.ts";
import { type Draft, dateLike, leadOf, statusLike, titledLike } from "./draft.ts";
import { defaultTemplate, filled, SECTIONS } from "./template.ts";

export interface Neighbour {
  name: NumberedName;
  text: string;
}

/** A decision's parts. In front matter, a field's value goes on in its `more` lines. */
interface Form {
  name: NumberedName;
  outline: Outline;
  frontMatter: (Field & { more: string[] })[];
  /** The lines between the title and the first section. */
  preamble: string[];
  sections: Section[];
}

function formOf({ name, text }: Neighbour): Form {
  const outline = outlineOf(withLineFeeds(text));
  const { lines, bodyStart, heading } = outline;
  const frontMatter: Form["frontMatter"] = [];
  for (const line of lines.slice(1, Math.max(1, bodyStart - 1))) {
    const [, before, label, value = ""] = /^(([\w-]+) *[:=]\s*)(.*)/.exec(line) ?? [];
    if (before && label) frontMatter.push({ label, before, value: value.trim(), after: "", more: [] });
    // A table of TOML holds the rest.
    else if (line.startsWith("[")) break;
    else if (/^[\s\]-]/.test(line)) frontMatter.at(-1)?.more.push(line);
  }
  const headings = sectionsOf(outline);
  const start = heading === -1 ? bodyStart : heading + (isUnderlined(lines, heading) ? 2 : 1);
  const sections = headings.filter(({ mark }) => mark === headings[0]?.mark);
  return { name, outline, frontMatter, preamble: lines.slice(start, headings[0]?.index).slice(0, 30), sections };
}

/** How it begins, without what is its own. */
function styleOf({ outline: { lines, heading, bodyStart }, name }: Form): string {
  const title = (lines[heading] ?? "").replace(/^[#=]+ +/, "");
  const lead = leadOf(title, name)?.renumbered({ number: "1", title: "", date: "" });
  return `${bodyStart > 0} ${heading !== -1} ${lead}`;
}

const IS_COMMON =
  /^(status|date|summary|context|problem|background|decision|rationale|considered|options|alternatives|consequences|references|links)\b/i;

/** `neighbours` come newest first. Undefined where none of them has a title to go by. */
export function inHouseStyle(neighbours: readonly Neighbour[], draft: Draft, extension: string): string | undefined {
  const titled = neighbours
    .map(formOf)
    .filter(
      ({ outline, frontMatter }) => outline.heading !== -1 || frontMatter.some(({ label }) => /^title$/i.test(label)),
    );
  const [forms = []] = [...groupBy(titled, styleOf).values()].sort((one, other) => other.length - one.length);
  const [model] = forms;
  if (!model) return undefined;
  const isUsual = (has: (form: Form) => boolean) => forms.filter(has).length * 2 > forms.length;

  const frontMatter = frontMatterLike(model, forms, draft, isUsual);
  const preamble = preambleLike(model, draft, (label) =>
    isUsual((form) => form.preamble.some((line) => fieldOn(line)?.label === label)),
  );
  // One decision alone does not show which of its sections are its own.
  const shared = model.sections.filter(
    ({ name }) =>
      (forms.length > 1 || IS_COMMON.test(name)) &&
      isUsual(({ sections }) => sections.some((each) => each.name === name)),
  );
  const opening = [frontMatter, headingLike(model, draft), preamble].filter((lines) => lines.length > 0);
  const hasStatus = stated(outlineOf(opening.flat().join("\n")), IS_STATUS).length > 0;
  // Decisions that are a title and some prose show no parts to follow.
  const body =
    shared.length > 0
      ? shared.map((section) => sectionLike(model, section, draft))
      : usualParts(draft, extension, hasStatus, preamble.length + frontMatter.length > 0);
  // AsciiDoc's attributes have to touch the title.
  const isTight = preamble.length > 0 && model.outline.heading !== -1 && Boolean(model.preamble[0]?.trim());
  const blocks = isTight ? [...opening.slice(0, -2), opening.slice(-2).flat(), ...body] : [...opening, ...body];
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function headingLike({ outline: { lines, heading }, name }: Form, draft: Draft): string[] {
  const line = lines[heading];
  if (line === undefined) return [];
  const mark = /^[#=]+ +/.exec(line)?.[0] ?? "";
  const title = mark + titledLike(line.slice(mark.length), draft, name);
  if (!isUnderlined(lines, heading)) return [title];
  const rule = lines[heading + 1] ?? "";
  return lines[heading - 1] === rule ? withHeading([rule, title, rule], 1) : withHeading([title, rule], 0);
}

/** The new decision's own value for a field, where it has one. */
function valueFor({ label, value }: Field, { name, outline }: Form, draft: Draft): string | undefined {
  if (IS_STATUS.test(label)) return statusLike(value);
  // In another language, the first day that it names is the day on which it was written.
  const day = /\b\d{4}-\d\d-\d\d\b/;
  const isFirstDay = /^\W*[\d-]{10}\W*$/.test(value) && outline.lines.find((line) => day.test(line))?.includes(label);
  if (IS_DATE.test(label) || isFirstDay) return dateLike(value, draft);
  const [, quote = "", bare = value] = /^(["'])(.*)\1$/.exec(value) ?? [];
  const lead = /^(id|number|num|no|adr|slug|.*(order|position)|weight)$/i.test(label) ? leadOf(bare, name) : undefined;
  return lead?.rest === "" ? quote + lead.renumbered(draft) + quote : undefined;
}

const IS_TITLE = /^(title|sidebar_label|link_?title|name)$/i;
/** These say who, or what came before, however often they have said the same. */
const IS_PERSONAL = /author|decid|decision.maker|owner|consult|inform|review|approv|by$|supersed|issue|ticket/i;
/** A site refuses one of these that is empty, and does without. */
const IS_ADDRESS = /^(id|slug|permalink|url|alias(es)?)$/i;

function frontMatterLike(
  model: Form,
  forms: readonly Form[],
  draft: Draft,
  isUsual: (has: (form: Form) => boolean) => boolean,
): string[] {
  const lines = model.frontMatter.flatMap((field) => {
    const { label, value, more } = field;
    const key = field.before.replace(/\s*$/, " ");
    const inOther = (form: Form) => form.frontMatter.find((each) => each.label === label);
    if (!isUsual((form) => inOther(form) !== undefined)) return [];
    if (IS_TITLE.test(label)) {
      const title = titledLike(value.replace(/^["']/, ""), draft, model.name);
      const isPlain = !/^["']/.test(value) && /^\p{L}[^:#]* [^:#]*$/u.test(title);
      return key + (isPlain ? title : JSON.stringify(title));
    }
    const own = valueFor(field, model, draft);
    if (own !== undefined) return key + own;
    const isConstant =
      forms.length > 1 &&
      forms.every((form) => [inOther(form)?.value, inOther(form)?.more].join() === [value, more].join());
    if (isConstant && !IS_PERSONAL.test(label)) return [field.before + value, ...more];
    if (IS_ADDRESS.test(label)) return [];
    return key + (value.startsWith("[") || /^\s*- /.test(more[0] ?? "") ? "[]" : '""');
  });
  const fence = model.outline.lines[0]?.trim() ?? "";
  return lines.length > 0 ? [fence, ...lines, fence] : [];
}

/** Its usual fields, and the frame of a table that holds them. */
function preambleLike(model: Form, draft: Draft, isUsual: (label: string) => boolean): string[] {
  const lines = model.preamble.flatMap((line, index, all) => {
    if (line.trim() === "") return "";
    const columns = columnsOn(all, index);
    if (columns.length > 0) return `| ${columns.map((column) => valueFor(column, model, draft) ?? "").join(" | ")} |`;
    const isHeader =
      columnsOn(all, index + 2).length > 0 ||
      (isTableRule(all[index + 1]) && !IS_STATUS.test(fieldOn(line)?.label ?? ""));
    if (isTableRule(line) || isHeader) return line;
    const field = fieldOn(line);
    if (!field || !isUsual(field.label)) return [];
    const { label, before, value, after } = field;
    const isSetting = before.startsWith(":") && !IS_PERSONAL.test(label) && !/\s/.test(value);
    const own = valueFor(field, model, draft) ?? (IS_TITLE.test(label) ? draft.title : isSetting ? value : "");
    return own || after.trim() ? before + own + after : before.trimEnd();
  });
  const text = lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
  return lines.some((line) => !isTableRule(line) && fieldOn(line)) ? text.split("\n") : [];
}

function sectionLike(model: Form, { index, start, name }: Section, draft: Draft): string[] {
  const heading = model.outline.lines.slice(index, start);
  const example = stated(model.outline, IS_STATUS).find((each) => each.index >= start)?.value ?? "";
  const hint = SECTIONS.find(([usual = ""]) => name.toLowerCase() === usual.toLowerCase())?.[1];
  const text = IS_STATUS.test(name) ? statusLike(example) : IS_DATE.test(name) ? draft.date : hint;
  return text ? [...heading, "", text] : heading;
}

/** The default's parts below its title, less what is said already. */
function usualParts(draft: Draft, extension: string, hasStatus: boolean, hasFields: boolean): string[][] {
  const [, date = "", ...rest] = filled(defaultTemplate(extension), draft).trimEnd().split("\n\n");
  return [...(hasFields ? [] : [date]), ...rest.slice(hasStatus ? 2 : 0)].map((block) => block.split("\n"));
}
