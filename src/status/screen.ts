import { groupBy } from "../core/collections.ts";
import { clipped, padded, table, widthOf, wrapped } from "../core/columns.ts";
import type { Finding } from "../core/report.ts";
import { count, oneLine } from "../core/text.ts";
import { span } from "../core/time.ts";
import { type CheckoutRow, type Concern, doingOf, type Picture } from "./picture.ts";

const WIDTH = 80;
const LABEL = 11;
const MOST_ALIKE = 3;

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
      return [
        ...(widthOf(statement) <= room
          ? wrapped(statement, room)
          : [...wrapped(subject, room), ...wrapped(message, room)]),
        ...(remedy && !isRepeated ? remedyLines(remedy, room) : []),
      ];
    });
    if (shown.length < alike.length) blocks.push([`${alike.length - shown.length} more — --verbose lists them`]);
    return blocks.flatMap((lines) =>
      lines.map(
        (line, index) => `  ${padded(index === 0 ? label : "", LABEL)}${verbose ? line : clipped(line, room, 40)}`,
      ),
    );
  });
}

/** In a remedy, a command stands first, after a colon, or in brackets. */
const COMMAND = /(?<=^Next: |: )(majordomus|git|cd) .*|\([^()]*\)/g;

/** A command that is broken over several lines can still be pasted. */
function remedyLines(remedy: string, room: number): string[] {
  const text = oneLine(`Next: ${remedy.replace(/ {2}# .*/, "")}`);
  const commands = [...text.matchAll(COMMAND)];
  let end = -1;
  return wrapped(text, commands.length > 0 && widthOf(text) > room ? room - 2 : room).map((line) => {
    end += line.length + 1;
    return commands.some(({ index, 0: { length } }) => index < end && end < index + length) ? `${line} \\` : line;
  });
}

const age = (time: string | null): string => (time ? span(Date.now() - Date.parse(time)) : "-");

function checkoutLines(checkouts: readonly CheckoutRow[], marked: ReadonlySet<string>): string[] {
  if (checkouts.length === 0) return ["no checkouts: git worktree add PATH makes one"];
  const rows = checkouts.map((row) => [
    `${marked.has(row.name) ? "!" : " "}${row.here ? "*" : " "}${clipped(row.name, 26, 10)}`,
    row.ahead === null ? "-" : `+${row.ahead} -${row.behind}`,
    row.uncommitted ? String(row.uncommitted) : row.uncommitted === 0 ? "-" : "?",
    age(row.active_at),
    doingOf(row),
  ]);
  return columns([["  CHECKOUT", "BASE", "DIRTY", "ACTIVE", "DOING"], ...rows]);
}

const columns = (rows: readonly string[][]): string[] => [table(rows, WIDTH)];
