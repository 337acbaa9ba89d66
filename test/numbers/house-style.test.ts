import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { decisions, undated } from "./support.ts";

const add = (repo, ...flags) => repo.json(["adr", "new", "Use a|b", "--offline", ...flags]);

const [CONTEXT, DECISION] = ["What forces this decision?", "What will be done?"];

test.each([
  [
    "a numbered heading, and a section for the status",
    "md",
    (n, word) =>
      `# ${n}. ${word}\n\nDate: 2020-01-0${n}\n\n## Status\n\nAccepted\n\n## Context\n\n${word}\n\n## Why ${word}\n`,
    `# 3. Use a|b\n\nDate: TODAY\n\n## Status\n\nProposed\n\n## Context\n\n${CONTEXT}\n`,
  ],
  [
    "front matter alone, with CRLF and a BOM",
    "md",
    (n, word) =>
      `\uFEFF---\nnumber: 000${n}\ntitle: ${word}\nstatus: accepted\ndate: "2020-01-0${n}"\nlayout: adr\nauthor: someone\nslug: ${word}\ntags:\n  - ${word}\n---\n\n## Decision\n`.replaceAll(
        "\n",
        "\r\n",
      ),
    `---\nnumber: 0003\ntitle: Use a|b\nstatus: proposed\ndate: "TODAY"\nlayout: adr\nauthor: ""\ntags: []\n---\n\n## Decision\n\n${DECISION}\n`,
  ],
  [
    "a list of fields",
    "md",
    (n, word) =>
      `# ADR-000${n} — ${word}\n\n- **Status:** ACCEPTED (see ${word})\n- **Deciders:** ${word}\n\nAbout ${word}.\n\n## Options\n`,
    "# ADR-0003 — Use a|b\n\n- **Status:** PROPOSED\n- **Deciders:**\n\n## Options\n",
  ],
  [
    "a table of fields",
    "md",
    (n, word) =>
      `# ${word}\n\n| Field | Value |\n| --- | --- |\n| Number | 000${n} |\n| Status | Accepted |\n| Team | ${word} |\n\n## Options\n`,
    "# Use a|b\n\n| Field | Value |\n| --- | --- |\n| Number | 0003 |\n| Status | Proposed |\n| Team |  |\n\n## Options\n",
  ],
  [
    "AsciiDoc",
    "adoc",
    (n, word) => `= ADR ${n}: ${word}\n:status: accepted\n:toc: left\n\n== Context\n\n${word}\n`,
    `= ADR 3: Use a|b\n:status: proposed\n:toc: left\n\n== Context\n\n${CONTEXT}\n`,
  ],
  [
    "reStructuredText",
    "rst",
    (n, word) => `${n}. ${word}\n########\n\nStatus\n******\n\nAccepted\n\nDecision\n********\n`,
    `3. Use a|b\n##########\n\nStatus\n******\n\nProposed\n\nDecision\n********\n\n${DECISION}\n`,
  ],
])("without a template, a decision follows its neighbours: %s", async (_name, extension, neighbour, expected) => {
  const repo = await repository({
    [`docs/adr/0001-a.${extension}`]: neighbour(1, "Alpha"),
    [`docs/adr/0002-b.${extension}`]: neighbour(2, "Beta"),
  });
  expect(undated(repo.read((await add(repo)).data.path))).toBe(expected);
  expect((await repo.json("adr list")).data.decisions.at(-1)).toMatchObject({ title: "Use a|b", status: "proposed" });
});

test("one odd neighbour does not set the style, and the first decision gets the default", async () => {
  const repo = await repository({
    "docs/adr/0001-a.md": "# 1. A\n",
    "docs/adr/0002-b.md": "# 2. B\n",
    "docs/adr/0003-c.md": "# HTTP 3\n",
  });
  expect(repo.read((await add(repo)).data.path)).toMatch(/^# 4\. Use a\|b\n\nDate: .*\n\n## Status\n\nProposed\n/);
  expect(repo.read((await add(repo, "--dir", "other")).data.path)).toMatch(/^# 0001\. Use a\|b\n/);
});

const withIndex = (text, path = "docs/adr/README.md") => repository({ ...decisions("0001-a", "0002-b"), [path]: text });

test.each([
  [
    "a table",
    (n, s, t) => `| 000${n} | [${t}](./000${n}-${s}.md) | Accepted | 2020-01-0${n} | ${t}'s team |`,
    "| 0003 | [Use a\\|b](./0003-use-a-b.md) | Proposed | TODAY |  |",
  ],
  [
    "a table whose numbers are links",
    (n, s, t) => `| [ADR-${n}](000${n}-${s}.html) | ✅ accepted | ${t} |`,
    "| [ADR-3](0003-use-a-b.html) | proposed | Use a\\|b |",
  ],
  [
    "a table without links",
    (n, _, t) => `| 000${n} | ${t.padEnd(10)} | Accepted |`,
    "| 0003 | Use a\\|b   | Proposed |",
  ],
  ["a list", (n, s, t) => `* [${n}. ${t}](000${n}-${s}.md)`, "* [3. Use a\\|b](0003-use-a-b.md)"],
  [
    "a list with the title after the link",
    (n, s, t) => `- [ADR-000${n}](000${n}-${s}.md) - ${t} (accepted)`,
    "- [ADR-0003](0003-use-a-b.md) - Use a\\|b (proposed)",
  ],
  ["a list with summaries", (n, s, t) => `${n}. [${t}](000${n}-${s}.md): why ${t}`, "3. [Use a\\|b](0003-use-a-b.md)"],
  ["AsciiDoc", (n, s, t) => `* xref:000${n}-${s}.md[${t}]`, "* xref:0003-use-a-b.md[Use a\\|b]"],
  ["a toctree", (n, s) => `   000${n}-${s}`, "   0003-use-a-b"],
])("the index gains a row like its last: %s", async (_name, row, expected) => {
  const text = (...rows) =>
    `\uFEFF# Decisions\n\nRead [this](0002-b.md) first.\n\n${rows.join("\n")}\n\nThe end.`.replaceAll("\n", "\r\n");
  const rows = [row(1, "a", "Alpha"), row(2, "b", "Beta")];
  const repo = await withIndex(text(...rows));
  expect((await add(repo)).data.index).toBe("docs/adr/README.md");
  expect(undated(repo.read("docs/adr/README.md"))).toBe(text(...rows, expected));
});

test("the row goes first where the newest is, in the longest list, and above the folder too", async () => {
  const text = (row) => `- [B](adr/0002-b.md)\n\nAll:\n\n${row}- [B](adr/0002-b.md)\n- [A](adr/0001-a.md)`;
  const repo = await withIndex(text(""), "docs/index.md");
  await add(repo);
  expect(repo.read("docs/index.md")).toBe(text("- [Use a\\|b](adr/0003-use-a-b.md)\n"));
});

test("a page that only mentions a decision stays, and an index that cannot be edited is named", async () => {
  const repo = await withIndex("- See [the first](0001-a.md)\n");
  expect((await add(repo)).data.index).toBeNull();
  const bytes = Buffer.from("- [\xe9](0001-a.md)\n- [B](0002-b.md)\n", "latin1");
  await repo.commit({ "docs/adr/README.md": bytes });
  expect(await add(repo)).toMatchObject({ exit: 0, warning: ["docs/adr/README.md"] });
  expect(await repo.git("diff --name-only")).toBe("");
});

const TABLE =
  "| No | Title | Status |\n| - | - | - |\n| 1 | [A](0001-a.md) | Accepted |\n| 2 | [B](0002-b.md) | Accepted |\n";

test("a superseded decision's row says so, and callers at once lose no row", async () => {
  const repo = await withIndex(TABLE);
  await add(repo, "--supersedes", "1");
  await Promise.all([1, 2, 3, 4].map(() => add(repo)));
  const index = repo.read("docs/adr/README.md");
  expect(index).toContain("| 1 | [A](0001-a.md) | Superseded |");
  expect(
    index
      .match(/\(\d{4}-/g)
      .sort()
      .join(""),
  ).toBe("(0001-(0002-(0003-(0004-(0005-(0006-(0007-");
});

test("rows that will conflict are named, with what mends it", async () => {
  const repo = await withIndex(TABLE);
  const [one, other] = [await repo.worktree("one"), await repo.worktree("other")];
  const advice = async (checkout) =>
    (await add(checkout)).findings.find(({ subject }) => subject === "docs/adr/README.md");
  expect(await advice(one)).toBeUndefined();
  await one.commit();
  const { message, remedy } = await advice(other);
  expect(message).toMatch(/0003 in .*one/);
  await other.commit();
  expect((await repo.json("status")).data.concerns).toContainEqual(
    expect.objectContaining({ kind: "conflict", message: expect.stringContaining("keep both rows") }),
  );
  await other.sh(`${remedy.slice(remedy.indexOf("echo"))}; git add -A; git commit -qm union; git merge -q one`);
  expect(other.read("docs/adr/README.md")).toMatch(/0004-.*\n.*0003-/);
  await one.commit(decisions("0009-ahead"));
  expect(await advice(other)).toBeUndefined();
});
