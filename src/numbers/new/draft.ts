// A new decision's number, title and status, written as an older one writes its own.

import type { NumberedName } from "../../core/numbered-name.ts";

export interface Draft {
  /** As the file name has it: "0044". */
  number: string;
  title: string;
  date: string;
}

/** "ADR-0044: " before a title. Of a `model`, only its own number counts. */
export function leadOf(text: string, model?: NumberedName) {
  const [lead, before = "", digits = "", after = ""] =
    /^([[*_`\s]*(?:[\p{L} -]{0,40}?(?:adr|decision|record)[\p{L} -]{0,20}?[-_ #:]*|#)?)(\d+)(?!\d)[a-z]?\b([\]*_`]*[\s.:：—–)-]*)/iu.exec(
      text,
    ) ?? [];
  if (lead === undefined || (model && Number(digits) !== model.value)) return undefined;
  return {
    rest: text.slice(lead.length),
    renumbered({ number }: Draft): string {
      const width = digits.length > 1 && digits.startsWith("0") ? digits.length : 0;
      return before + (digits === model?.written ? number : String(Number(number)).padStart(width, "0")) + after;
    },
  };
}

export function titledLike(text: string, draft: Draft, model?: NumberedName): string {
  const lead = leadOf(text, model)?.renumbered(draft) ?? /^(adr|decision)\s*[:—–-]\s+/i.exec(text)?.[0] ?? "";
  return lead + (/[\d\]]$/.test(lead) ? ": " : /[^\s：]$/.test(lead) ? " " : "") + draft.title;
}

/** `status` in the letter case, the quotes and the emphasis of `example`. */
export function statusLike(example: string, status = "proposed"): string {
  const [, wrap = "", word = ""] = /^(["'`]|\*{1,2}|_{1,2})?\P{L}*(\p{L}*)/u.exec(example) ?? [];
  const capital = status.charAt(0).toUpperCase() + status.slice(1);
  const cased =
    word && word === word.toLowerCase()
      ? status
      : word.length > 1 && word === word.toUpperCase()
        ? status.toUpperCase()
        : capital;
  return wrap + cased + wrap;
}

export function dateLike(example: string, { date }: Draft): string {
  const quote = /^["']/.exec(example)?.[0] ?? "";
  return quote + date + quote;
}
