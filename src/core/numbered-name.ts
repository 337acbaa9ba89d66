import { byText } from "./collections.ts";

/** A file or folder name such as `ADR-044-use-queues.md`, in its parts. Joined in order, they are the name again. */
export interface NumberedName {
  prefix: string;
  /** As written: "044", "002a", "1_2". */
  written: string;
  /** All that follows: "-use-queues.md". */
  rest: string;
  /** The number without padding, which is what two documents can share: "44", "2a", "1.2". */
  number: string;
  /** Its whole part. */
  value: number;
  /** How many digits that part is written with. */
  width: number;
  /** For a migration that is not counted: it has a timestamp, or only its name, in place of a number. */
  form?: "timestamp" | "name";
}

export const FLYWAY = /^([VU])((\d+)(?:[._]\d+)*)(__.*)$/s;
const GENERAL = /^([A-Za-z][A-Za-z_ -]{0,63})?((\d+)[a-z]?)((?:[-_. ].*)?)$/s;
const DATE = /^(?:[1-9]\d{7,}|(?:19|20)\d\d[-_.](?:0[1-9]|1[0-2])(?!\d))/;

/** The parts of any name that could be numbered. Whether it belongs to a sequence depends on its folder. */
export function parseNumberedName(name: string): NumberedName | undefined {
  if (!/\d/.test(name)) return undefined;
  const [, prefix = "", written = "", digits = "", rest = ""] = FLYWAY.exec(name) ?? GENERAL.exec(name) ?? [];
  if (digits === "" || isDated(name) || Number(digits) > 99_999_999) return undefined;
  return { prefix, written, rest, number: unpadded(written), value: Number(digits), width: digits.length };
}

export const unpadded = (written: string): string =>
  written
    .split(/[._]/)
    .map((part) => part.replace(/^0+(?=\d)/, ""))
    .join(".");

/** Dates and timestamps order documents too, but nobody can take one from another. */
export const isDated = (name: string): boolean => DATE.test(name.replace(/^[A-Za-z][A-Za-z_ -]{0,63}/, ""));

/** Orders "2" before "2a", "2.9", "2.10" and "10". Setting up a collator would cost more than a whole survey's sorting. */
export function compareNumbers(one: string, other: string): number {
  const widened = (number: string) => number.replace(/\d+/g, (digits) => digits.padStart(20, "0")).replaceAll(".", "~");
  return one === other ? 0 : byText(widened(one), widened(other));
}
