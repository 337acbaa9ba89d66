// The words in which an agent hears of facts: a block, which stops a write, and a note, which stops nothing.

import { groupBy, unique } from "../core/collections.ts";
import { type Fact, keysOf } from "../core/fact.ts";
import { type Finding, foldFindings, isFailure, isNotable, lineOf } from "../core/report.ts";
import { excerpt, listed, oneLine } from "../core/text.ts";
import type { Visit } from "./visit.ts";

/** Claude Code cuts what a hook hands it at 10,000 characters. */
export const MOST_CHARACTERS = 9000;

const LEAD = "majordomus note: ";
const NOTE_BYTES = 500;
/** More wait for the agent's next step. */
const NOTES_AT_ONCE = 3;
const MOST_NOTES = 9;

export const blockText = (findings: readonly Finding[]): string =>
  textOf("majordomus stopped this write:", findings.filter(isFailure));

/** `heading`, and a line for each finding that fits. */
export function textOf(heading: string, findings: readonly Finding[]): string {
  const lines = foldFindings(findings, "of the same kind").map(lineOf);
  let room = MOST_CHARACTERS - heading.length;
  const shown = lines.filter((line, index) => {
    room -= line.length + 1;
    return index === 0 || room >= 0;
  });
  const rest = lines.length - shown.length;
  return [heading, ...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
}

/** Whether the agent has yet to hear any of a fact. From now on it counts as heard. */
export const isNews = ({ memory }: Visit, fact: Fact): boolean =>
  keysOf(fact).filter((key) => memory.learn(key)).length > 0;

/** A note for each group of facts that the agent has not heard. */
export function notesFor(visit: Visit, facts: readonly Fact[]): string[] {
  const news = facts.filter((fact) => isNotable(fact) && isNews(visit, fact));
  const groups = [...groupBy(news, ({ group, category, message }) => group ?? `${category} ${message}`).values()];
  const rest = groups.splice(MOST_NOTES).flat();
  const more = { subject: subjectOf(rest), message: "others meet your work here too", remedy: "majordomus context" };
  return [
    ...groups.map((alike) => noteOf({ ...(alike[0] as Fact), subject: subjectOf(alike) })),
    ...(rest.length > 0 ? [noteOf(more)] : []),
  ];
}

function subjectOf(facts: readonly Fact[]): string {
  const [first = "", ...others] = unique(facts.map(({ subject }) => subject));
  return others.length > 0 ? `${first} (like ${listed(others, 2)})` : first;
}

/** A note that is too long loses its folders first, then its advice, and only then some of the fact. A command is never cut. */
function noteOf({ subject, message, remedy = "" }: Pick<Finding, "subject" | "message" | "remedy">): string {
  const placeless = (text: string) => text.replace(/ \(checked out at [^()"]*\)/g, "");
  const whole = `${LEAD}${subject} — ${message}`;
  const short = `${LEAD}${excerpt(placeless(subject).replace(/[^ ]{30,}\//g, "…/"), 60)} — ${placeless(message)}`;
  const ending = (next: string) => (next ? oneLine(`. Next: ${next}`) : "");
  const fitting = [whole, placeless(whole), short].map((text) => oneLine(text) + ending(remedy));
  const command = remedy.replace(/\), then .*/, ")");
  const last = ending(Buffer.byteLength(command) <= NOTE_BYTES * 0.6 ? command : "majordomus status");
  return (
    fitting.find((note) => Buffer.byteLength(note) <= NOTE_BYTES) ??
    within(NOTE_BYTES - Buffer.byteLength(last), oneLine(short)) + last
  );
}

/** Cut inside somebody's quoted words, a text closes the quotes, so that what follows is not taken for theirs. */
function within(bytes: number, text: string): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const start = new TextDecoder()
    .decode(Buffer.from(text).subarray(0, bytes - 4), { stream: true })
    .replace(/\\+$/, "");
  const isInQuotes = (start.replace(/\\./g, "").split('"').length - 1) % 2 === 1;
  return `${start}…${isInQuotes ? '"' : ""}`;
}

/** Keeps notes for the next moment at which the agent can hear them. */
export function holdNotes({ memory }: Visit, notes: readonly string[]): void {
  for (const [index, note] of notes.entries()) memory.write(`notes/${Date.now()}-${process.pid}-${index}`, note);
}

/** The notes to say now: those that have waited, and then `fresh` ones. */
export function takeNotes(visit: Visit, fresh: readonly string[]): string[] {
  const notes = [...visit.memory.take("notes", NOTES_AT_ONCE), ...fresh];
  holdNotes(visit, notes.splice(NOTES_AT_ONCE));
  return notes;
}
