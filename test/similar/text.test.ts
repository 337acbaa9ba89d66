import fc from "fast-check";
import { expect, test } from "vitest";
import { functionAround, namesDeclaredIn } from "../../src/similar/text/declarations.ts";
import { hunksBetween, wordyLines } from "../../src/similar/text/hunks.ts";
import { issuesIn, issuesInBranch } from "../../src/similar/text/issues.ts";
import { wordsIn } from "../../src/similar/text/words.ts";

test.each([
  ["parseHTTPDate", "parse_http_dates"],
  ["rate limiting", "RateLimiter"],
  ["retries", "retried"],
  ["výsledků", "vysledky"],
  ["obnovení zapomenutého hesla", "obnova zapomenutých hesel"],
  ["ＡＰＩ", "api"],
  ["캐시를", "캐시"],
  ["검색결과".normalize("NFD"), "검색 결과"],
  ["検索の結果", "検索と結果を"],
])("%s and %s are the same words", (one, other) => {
  expect(wordsIn(one)).toEqual(wordsIn(other));
  expect(wordsIn(one)).not.toEqual([]);
});

test.each([
  ["Fix #1200, and GH-7", ["#1200", "#7"]],
  ["https://example.invalid/acme/shop/-/issues/12", ["#12"]],
  ["PROJ-1200: retry", ["PROJ-1200"]],
  ["port of nodejs/node#12", ["nodejs/node#12"]],
  ["UTF-8, SHA-256, ADR-0007, &#39;, #1a2b3c, issue 1.2, pull 3 items, set it to #333", []],
])("%s names %j", (text, issues) => expect(issuesIn(text)).toEqual(issues));

test.each([
  ["issue-1200-x", ["#1200"]],
  ["fix/1200-retry", ["#1200"]],
  ["jane/proj-1200-retry", ["PROJ-1200"]],
  ["release/2.10", []],
  ["2026-03-01-notes", []],
  ["agent-12-retry", []],
  ["001-retry", []],
  ["chore/2026-copyright", []],
])("the branch %s names %j", (name, issues) => expect(issuesInBranch(name)).toEqual(issues));

test.each([
  ["class Cart:\n    def total_of(self):\n        if self.x:\n            OLD", "total_of"],
  ["func (c *Cart) TotalOf() int {\n\tOLD\n}", "TotalOf"],
  ["impl Cart {\n    pub fn total_of(&self) -> u32 {\n        OLD\n    }\n}", "total_of"],
  [
    "class Cart {\n  public int totalOf(List<Item> items) throws Error {\n    for (Item i : items) {\n      OLD",
    "totalOf",
  ],
  ["static int total_of(struct cart *cart)\n{\n\tOLD\n}", "total_of"],
  ["export const totalOf = async (cart) => {\n  OLD\n};", "totalOf"],
  ["def total_of(\n    cart,\n) -> int:\n    OLD", "total_of"],
  ["function totalOf(cart) { return OLD; }", "totalOf"],
  ['describe("cart", () => {\n  it("adds up", () => {\n    OLD', "adds up"],
  ["function one() {\n  return 1;\n}\nOLD", undefined],
])("a change in %j lies in %s", (text, name) => {
  const lines = wordyLines(text);
  expect(functionAround(lines, hunksBetween(lines, wordyLines(text.replace("OLD", "NEW")))[0])).toBe(name);
});

test.each([
  ["type Bucket struct {", ["Bucket"]],
  ["def refill(bucket):", ["refill"]],
  ["ALTER TABLE users ADD COLUMN deleted_at timestamp;", ["deleted_at"]],
  ["max_retries: 3", ["max_retries"]],
  ['app.get("/api/quota", process.env.QUOTA_URL)', ["/api/quota", "QUOTA_URL"]],
  ["const result = readFileSync(path);", []],
  ["// class Bucket {", []],
])("%s declares %j", (line, names) => expect(namesDeclaredIn([line])).toEqual(names));

test("a line that is built to keep a pattern searching names nothing", () => {
  const lines = Array.from({ length: 5000 }, () => ` )${"字".repeat(150)}(${" ".repeat(140)}"{`);
  expect(namesDeclaredIn(lines)).toEqual([]);
  expect(functionAround(lines, { removed: [], added: ["    x"], start: 5000, end: 5000 })).toBeUndefined();
});

test("hunks remove and add exactly the lines that one version has more of", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "d", "e", "f", "g", "h"), { maxLength: 12 });
  const edits = fc.tuple(lines, fc.array(fc.boolean(), { minLength: 12 }), fc.nat(12));
  const removesAndInserts = ([before, isKept, at]) => {
    const unique = [...new Set(before)];
    const after = unique.filter((_, index) => isKept[index]).toSpliced(at, 0, "new");
    const hunks = hunksBetween(unique, after);
    expect(hunks.flatMap(({ added }) => added)).toEqual(["new"]);
    expect(hunks.flatMap(({ start, end }) => unique.slice(start, end))).toEqual(
      unique.filter((_, index) => !isKept[index]),
    );
  };
  fc.assert(fc.property(edits, removesAndInserts), { seed: 1, numRuns: 300 });
  const balances = (before, after) => {
    const hunks = hunksBetween(before, after);
    expect([...before, ...hunks.flatMap(({ added }) => added)].sort()).toEqual(
      [...after, ...hunks.flatMap(({ removed }) => removed)].sort(),
    );
  };
  fc.assert(fc.property(lines, lines, balances), { seed: 1, numRuns: 500 });
});
