import { groupBy } from "../core/collections.ts";
import { clipped, padded, table, widthOf, wrapped } from "../core/columns.ts";
import type { Finding } from "../core/report.ts";
import { count } from "../core/text.ts";
import { span } from "../core/time.ts";
import { type CheckoutRow, type Concern, doingOf, type Picture, partsOfRemedy } from "./picture.ts";

const WIDTH = 80;
const LABEL = 11;
const MOST_ALIKE = 3;
const NAME = 26;

/** The picture for a terminal of 80 columns: what needs attention, then everyone, then what is only worth knowing. */
export function screenOf(picture: Picture, compared: string | undefined, verbose = false): string {
  const { concerns, unmeasured, warnings, peers } = picture;
  const urgent = concerns.filter((concern) => concern.urgent);
  const section = (heading: string, items: readonly Item[]) =>
    items.length > 0 ? [heading, ...itemLines(items, verbose)] : [];
  const isCalm = urgent.length + unmeasured.length === 0;
  return [
    [
      ...wrapped(compared ?? `${count(picture.checkouts.length, "checkout")}, not compared`, WIDTH),
      ...(isCalm ? ["no collision, conflict or overlap"] : []),
    ],
    section("NEEDS ATTENTION", urgent.map(itemOfConcern)),
    section("COULD NOT MEASURE", unmeasured.map(itemOfFinding)),
    checkoutLines(picture.checkouts, new Set(urgent.flatMap(({ holders }) => holders))),
    peers.length === 0
      ? []
      : columns([
          ["  ELSEWHERE", "ACTIVE", "DOING"],
          ...peers.map(({ name, active_at, intent }) => [`  ${clipped(name, 34, 12)}`, age(active_at), intent]),
        ]),
    section("WORTH KNOWING", [
      ...warnings.map(itemOfFinding),
      ...concerns.filter((concern) => !concern.urgent).map(itemOfConcern),
    ]),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

interface Item {
  label: string;
  subject: string;
  message: string;
  remedy: string | null | undefined;
}

const itemOfConcern = ({ kind, subject, message, remedy }: Concern): Item => ({
  label: kind,
  subject,
  message,
  remedy,
});

const itemOfFinding = ({ category, subject, message, remedy }: Finding): Item => ({
  label: category,
  subject,
  message,
  remedy,
});

function itemLines(items: readonly Item[], verbose: boolean): string[] {
  const room = WIDTH - LABEL - 2;
  return [...groupBy(items, ({ label }) => label)].flatMap(([label, alike]) => {
    const shown = verbose || alike.length <= MOST_ALIKE + 1 ? alike : alike.slice(0, MOST_ALIKE);
    const blocks = shown.map(({ subject, message, remedy }, index) => {
      const statement = `${subject} — ${message}`;
      const isRepeated = shown[index + 1]?.remedy === remedy;
      const said = widthOf(statement) <= room ? [statement] : [subject, message];
      return [
        ...said.flatMap((text) => wrapped(text, room)).map((line) => (verbose ? line : clipped(line, room, 40))),
        ...(remedy && !isRepeated ? remedyLines(remedy, room) : []),
      ];
    });
    if (shown.length < alike.length) blocks.push([`${alike.length - shown.length} more — --verbose lists them`]);
    return blocks.flatMap((lines) => lines.map((line, index) => `  ${padded(index === 0 ? label : "", LABEL)}${line}`));
  });
}

/** A command that is broken over several lines can still be pasted: it is never cut, nor broken within quotes. */
function remedyLines(remedy: string, room: number): string[] {
  const parts = partsOfRemedy(remedy).map((part, index) => (index === 0 ? `Next: ${part}` : part));
  const text = parts.join("");
  const eachPart = (words: (part: string) => string, command: (part: string) => string) =>
    parts.map((part, index) => (index % 2 === 0 ? words : command)(part)).join("");
  const breakable = eachPart(String, (part) => part.replace(/\\.|'[^']*'/g, (quoted) => quoted.replaceAll(" ", "_")));
  const isCommand = eachPart(
    (part) => " ".repeat(part.length),
    (part) => "x".repeat(part.length),
  );
  let end = -1;
  return wrapped(breakable, parts.length > 1 && widthOf(text) > room ? room - 2 : room).map(({ length }) => {
    end += length + 1;
    return text.slice(end - length, end) + (isCommand[end] === "x" ? " \\" : "");
  });
}

const age = (time: string | null): string => (time ? span(Date.now() - Date.parse(time)) : "-");

function checkoutLines(checkouts: readonly CheckoutRow[], marked: ReadonlySet<string>): string[] {
  if (checkouts.length === 0) return ["no checkouts: git worktree add PATH makes one"];
  const names = toldApart(checkouts.map(({ name }) => name));
  const rows = checkouts.map((row) => [
    `${marked.has(row.name) ? "!" : " "}${row.here ? "*" : " "}${names.get(row.name)}`,
    row.ahead === null ? "-" : `+${row.ahead} -${row.behind}`,
    row.uncommitted ? String(row.uncommitted) : row.uncommitted === 0 ? "-" : "?",
    age(row.active_at),
    [row.agents.join(", "), doingOf(row)].filter(Boolean).join(": "),
  ]);
  return columns([["  CHECKOUT", "BASE", "DIRTY", "ACTIVE", "DOING"], ...rows]);
}

/** Each name within its column. Those that would read the same there lose the start that they share. */
function toldApart(names: readonly string[], start = 0): Map<string, string> {
  const shown = (name: string) => (start > 0 ? clipped(`…${name.slice(start)}`, NAME) : clipped(name, NAME, 10));
  return new Map(
    [...groupBy(names, shown)].flatMap(([text, [first = "", ...others]]): [string, string][] => {
      const parting = first.split("").findIndex((letter, index) => others.some((other) => other[index] !== letter));
      const word = first.slice(0, parting === -1 ? undefined : parting).search(/[^-_/.]{0,8}$/u);
      return others.length > 0 && word > start
        ? [...toldApart([first, ...others], word)]
        : [first, ...others].map((name) => [name, text]);
    }),
  );
}

const columns = (rows: readonly string[][]): string[] => [table(rows, WIDTH)];
