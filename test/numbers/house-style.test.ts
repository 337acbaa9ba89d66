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
    "a table with its labels on top",
    "md",
    (n, word) =>
      `# ${word}\n\n| Status | Date | Team |\n|---|---|---|\n| Accepted | 2020-01-0${n} | ${word} |\n\n## Options\n`,
    "# Use a|b\n\n| Status | Date | Team |\n|---|---|---|\n| Proposed | TODAY |  |\n\n## Options\n",
  ],
  [
    "front matter in TOML",
    "md",
    (n, word) =>
      `+++\ntitle = "${n}. ${word}"\nstatus = "accepted"\nweight = ${n}\ntags = ["${word}"]\n+++\n\n## Options\n`,
    '+++\ntitle = "3. Use a|b"\nstatus = "proposed"\nweight = 3\ntags = []\n+++\n\n## Options\n',
  ],
  [
    "another language",
    "md",
    (n, word) => `# ADR-000${n}：${word}\n\nDatum: 2020-01-0${n}\nStatus: Angenommen\n\n## Kontext\n`,
    "# ADR-0003：Use a|b\n\nDatum: TODAY\nStatus: Proposed\n\n## Kontext\n",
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
  ["a list that strikes out", (n, s, t) => `- ~~[${t}](000${n}-${s}.md)~~ (gone)`, "- [Use a\\|b](0003-use-a-b.md)"],
  ["a table with days in words", (n, _, t) => `| ${n} | ${n} Jan 2020 | ${t} |`, "| 3 | TODAY | Use a\\|b |"],
  ["a toctree with titles", (n, s, t) => `   ${t} <000${n}-${s}>`, "   Use a\\|b <0003-use-a-b>"],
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

test("a decision that has no row conflicts with none, and one whose row is not committed does", async () => {
  const repo = await withIndex(TABLE);
  const [bare, one, other] = [await repo.worktree("bare"), await repo.worktree("one"), await repo.worktree("other")];
  const advice = async (checkout) =>
    (await add(checkout)).findings.find(({ subject }) => subject === "docs/adr/README.md")?.message;
  await bare.commit({
    ...decisions("0003-unlisted"),
    "docs/adr/README.md": `Read these.\n${bare.read("docs/adr/README.md")}`,
  });
  expect(await advice(one)).toBeUndefined();
  expect(await advice(other)).toMatch(/^will conflict with the row for 0004 in one \(checked out at [^,]*\)$/);
});

test("a row has a link of its own where the others have references, and stays out of what was rejected", async () => {
  const text = (row) => `## Accepted\n\n- [A][1]\n${row}\n## Rejected\n\n- [B][2]\n\n[1]: 0001-a.md\n[2]: 0002-b.md\n`;
  const repo = await withIndex(text(""));
  await add(repo);
  expect(repo.read("docs/adr/README.md")).toBe(text("- [Use a\\|b](0003-use-a-b.md)\n"));
});

test("an index whose rows cannot be followed is named, and stays", async () => {
  const repo = await withIndex("|===\n|1\n|link:0001-a.md[A]\n\n|2\n|link:0002-b.md[B]\n|===\n", "docs/adr/index.adoc");
  expect([(await add(repo)).warning, await repo.git("diff --name-only")]).toEqual([["docs/adr/index.adoc"], ""]);
});

test("where each decision is a folder, so is the new one", async () => {
  const repo = await repository({
    "docs/adr/0001-a/README.md": "# 1. A\n\nStatus: Accepted\n",
    "docs/adr/README.md": "- [A](0001-a/)\n",
  });
  const { path } = (await add(repo, "--supersedes", "1")).data;
  expect([path, repo.read("docs/adr/README.md")]).toEqual([
    "docs/adr/0002-use-a-b/README.md",
    "- [A](0001-a/)\n- [Use a\\|b](0002-use-a-b/)\n",
  ]);
  expect(repo.read(path)).toContain("(../0001-a/README.md)");
  expect(repo.read("docs/adr/0001-a/README.md")).toContain("(../0002-use-a-b/README.md)");
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, warning: [] });
});

test.each([
  [
    "md",
    "# A\n\n| Status | Date | Team |\n|-|-|-|\n| Accepted | then | x |\n",
    "# A\n\n| Status | Date | Team |\n|-|-|-|\n| Superseded by LINK | then | x |\n",
  ],
  [
    "md",
    '+++\ntitle = "A"\nstatus = "accepted"\n+++\n\nText\n',
    '+++\ntitle = "A"\nstatus = "superseded"\n+++\n\nSuperseded by LINK\n\nText\n',
  ],
  ["md", "# A\n\n```\nstatus: 200\n```\n", "# A\n\nSuperseded by LINK\n\n```\nstatus: 200\n```\n"],
  [
    "adoc",
    "= A\n:status: accepted\n:toc:\n\nText\n",
    "= A\n:status: superseded\n:toc:\n\nSuperseded by LINK\n\nText\n",
  ],
])("superseding keeps the form of a %s file: %j", async (extension, before, after) => {
  const path = `docs/adr/0001-a.${extension}`;
  const repo = await repository({ [path]: before });
  await add(repo, "--supersedes", "1");
  expect(repo.read(path).replace(/\[ADR 0002\]\(\S+\)|link:\S+\[ADR 0002\]/, "LINK")).toBe(after);
});

test("a template's code, comments and other days stay", async () => {
  const rest =
    "\n<!-- days are YYYY-MM-DD -->\nReview by: YYYY-MM-DD\n\n```sql\ncreate table x (d DATE, n NUMBER)\n```\n";
  const repo = await repository({ "docs/adr/template.md": `# TITLE\n\nDate: YYYY-MM-DD${rest}` });
  expect(undated(repo.read((await add(repo)).data.path))).toBe(`# Use a|b\n\nDate: TODAY${rest}`);
});
