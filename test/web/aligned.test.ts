import fc from "fast-check";
import { expect, test } from "vitest";
import { aligned } from "../../src/web/page/aligned.ts";

test("each side keeps all its lines in order, and unmarked rows are equal, whatever the line endings", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", ""));
  fc.assert(
    fc.property(lines, lines, (left, right) => {
      const rows = aligned(left.map((line) => `${line}\n`).join(""), right.map((line) => `${line}\r\n`).join(""));
      expect(rows.flatMap((row) => row.left ?? [])).toEqual(
        left.map((bytes, index) => ({ bytes, number: index + 1, end: "LF" })),
      );
      expect(rows.flatMap((row) => row.right?.bytes ?? [])).toEqual(right);
      for (const row of rows) expect(row.left?.bytes === row.right?.bytes).toBe(!row.differs);
    }),
    { seed: 7 },
  );
});
