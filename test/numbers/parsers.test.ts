import fc from "fast-check";
import { expect, test } from "vitest";
import { compareNumbers, parseNumberedName } from "../../src/core/numbered-name.ts";
import { outlineOf } from "../../src/numbers/decision-text.ts";
import { isTemplate, numberIn } from "../../src/numbers/documents.ts";
import { slugOf } from "../../src/numbers/new/template.ts";
import { numbersCitedIn } from "../../src/numbers/proposals.ts";
import { rewriterFor } from "../../src/numbers/renumber/rewrite.ts";

const holds = (...property) => fc.assert(fc.property(...property), { seed: 44, numRuns: 500 });
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
const value = fc.integer({ min: 1, max: 1899 });
const width = fc.integer({ min: 1, max: 6 });

test("a name's parts, joined, are the name", () => {
  holds(madeOf("V", "ADR", "-", "_", "__", ".", "0", "44", "a", "x.md", " ", "é"), (name) => {
    const parts = parseNumberedName(name);
    if (parts) expect(parts.prefix + parts.written + parts.rest).toBe(name);
  });
});

test("a number is decimal, under any prefix and padding", () => {
  const prefix = fc.constantFrom("", "ADR-", "adr", "ODH-ADR-Operator-");
  holds(prefix, value, width, fc.constantFrom("-x.md", "_x.up.sql", "-12-factor.rst"), (lead, number, digits, rest) => {
    const name = lead + `${number}`.padStart(digits, "0") + rest;
    expect(parseNumberedName(name)).toMatchObject({ value: number, number: `${number}` });
  });
});

test("no date or timestamp is a number", () => {
  holds(fc.date({ min: new Date("1990"), max: new Date("2099"), noInvalidDate: true }), (date) => {
    const [day, stamp] = [date.toISOString().slice(0, 10), date.toISOString().replace(/\D/g, "").slice(0, 14)];
    for (const name of [`${day}-x.md`, `${stamp}_x.sql`, `V${stamp}__x.sql`, `adr-${stamp.slice(0, 8)}-x.md`]) {
      expect(parseNumberedName(name)).toBeUndefined();
    }
  });
});

test("numbers are ordered by value, part by part", () => {
  const ordered = ["2", "2a", "2.9", "2.10", "10"];
  expect(ordered.toReversed().sort(compareNumbers)).toEqual(ordered);
});

test("a citation is its whole number, however it is spelled", () => {
  const form = fc.constantFrom("ADR @", "Add ADR-@: x", "adr#@", "x-adr-@-y", "feat/adr_@");
  holds(form, value, width, (text, number, digits) => {
    expect(numbersCitedIn(text.replace("@", `${number}`.padStart(digits, "0")))).toEqual([number]);
  });
  expect(numbersCitedIn("quadr 5, #63, ADR 2024-01-05")).toEqual([]);
});

test("any title makes a name that is one short path part, and claims its number", () => {
  holds(fc.string({ unit: "binary", maxLength: 200 }), (title) => {
    const slug = slugOf(title);
    expect(slug).toMatch(/^[^\s/\\:*?"<>|.]+$/);
    expect(Buffer.byteLength(slug)).toBeLessThanOrEqual(160);
    const entry = { name: `0044-${slug}.md`, isFolder: false };
    expect(numberIn({ dir: "adr", prefix: "" }, entry)?.value).toBe(isTemplate(slug) ? undefined : 44);
  });
});

test("an outline, joined, is its text", () => {
  holds(madeOf("\uFEFF", "---", "\n", "\r\n", "# a", "===", "b"), (text) => {
    const { lines, join } = outlineOf(text);
    expect(join(lines)).toBe(text);
  });
});

const names = new Map([
  ["0044-queue", "0057-queue"],
  ["0044", "0057"],
  ["0044-队列", "0057-队列"],
]);
const rewriter = rewriterFor({
  from: "44",
  to: "57",
  written: "0044",
  words: ["adr", "decision"],
  names,
  leadsHere: () => true,
});
const PIECES = ["ADR", " ", "-", "[", "](", ")", "|", "# ", ".md", "id: ", "0", "-queue", "-cache", "x", "\r"];
const everyWay = (line) => [
  ...["prose", "index", "code"].map((place) => rewriter.own(line, place)),
  rewriter.foreign(line),
  rewriter.document(line, () => true),
];

test("the rewriter never changes a line without the number", () => {
  holds(madeOf(...PIECES, "144", "445", "0045"), (line) => {
    for (const result of everyWay(line)) expect(result).toBe(line);
  });
});

test("the rewriter changes only the number's digits, and a second pass nothing", () => {
  holds(madeOf(...PIECES, "44", "0044", "0044-queue.md", "ADR-0044"), (line) => {
    for (const result of everyWay(line)) expect(result.replaceAll("57", "44")).toBe(line);
    expect(rewriter.foreign(rewriter.foreign(line))).toBe(rewriter.foreign(line));
  });
});

test("the rewriter never touches a link to the rival", () => {
  const link = "[ADR-0044](../adr/0044-queue-two.md)";
  holds(madeOf(...PIECES, "0044-queue.md"), madeOf(...PIECES), (before, after) => {
    for (const result of everyWay(`${before} ${link} ${after}`)) expect(result).toContain(link);
  });
});

test.each([
  ["ADR-44, adr044 and ADR 0044.", "ADR-57, adr057 and ADR 0057."],
  ["44 ms, v1.44, ADR 440, ADR 44a, ADR 44.1, RFC 0044", undefined],
  ["[44. Allow 44 tries](0044-queue.md#why)", "[57. Allow 44 tries](0057-queue.md#why)"],
  ["Decision 0044, but not Decision 44 of the plan", "Decision 0057, but not Decision 44 of the plan"],
  ["[ADR-0044]: 0044-queue", "[ADR-0057]: 0057-queue"],
  ["| ADR-0044 | [Cache](0044-cache.md) |", undefined],
  ["![](0044/a.png) ![](0044-%E9%98%9F%E5%88%97.png)", "![](0057/a.png) ![](0057-%E9%98%9F%E5%88%97.png)"],
])("on this branch's line: %s", (line, expected = line) => {
  expect(rewriter.own(line, "prose")).toBe(expected);
});
