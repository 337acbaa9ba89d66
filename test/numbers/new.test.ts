import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { decisions, next, undated, withOneDecision } from "./support.ts";

async function write(repo, title, ...flags) {
  const { data } = await repo.json(["adr", "new", "--offline", ...flags, "--", title]);
  return { path: data.path, text: undated(repo.read(data.path)) };
}

test("any title gives a readable name and an exact heading", async () => {
  const repo = await repository({ "docs/adr/0001-start.md": "# 0001. Start\n" });
  for (const [title, name] of [
    ["R&D | plan", "0002-r-d-plan"],
    ["Příliš žluťoučký kůň", "0003-prilis-zlutoucky-kun"],
    ["번호 충돌", "0004-번호-충돌"],
    ["../$& `DATE` {title}", "0005-date-title"],
    ["???", "0006-decision"],
    ["Template", "0007-template-choice"],
  ]) {
    const { path, text } = await write(repo, title);
    expect([path, text.split("\n")[0]]).toEqual([`docs/adr/${name}.md`, `# ${name.slice(0, 4)}. ${title}`]);
  }
  for (const title of [" ", "x".repeat(5000)]) expect((await repo.run(["adr", "new", title])).exit).toBe(2);
  expect(await next(repo)).toBe("0008");
});

test.each([
  [
    "adr-tools",
    "templates/template.md",
    "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n",
    "# 2. Use: queues\n\nDate: TODAY\n\n## Status\n\nProposed\n",
  ],
  [
    "MADR",
    "adr-template.md",
    '---\n# optional\nstatus: "{proposed | accepted | superseded by ADR-0123}"\ndate: {YYYY-MM-DD of the last change}\n---\n\n# {short title}\n\n* {title of option 1}\n',
    "---\n# optional\nstatus: proposed\ndate: TODAY\n---\n\n# Use: queues\n\n* {title of option 1}\n",
  ],
  [
    "a hand-made one, with CRLF and a BOM",
    "_template.md",
    "\uFEFF# ADR-XXXX: [Name it]\r\n\r\n- **Status:** Proposed / Accepted\r\n- **Date:** YYYY-MM-DD\r\n",
    "# ADR-0002: Use: queues\r\n\r\n- **Status:** Proposed\r\n- **Date:** TODAY\r\n",
  ],
  [
    "a title in front matter",
    "0000-template.md",
    "---\nid: adr-0000\ntitle: 'ADR0000: [TITLE]'\n---\n\n## Context\n",
    '---\nid: adr-0002\ntitle: "ADR0002: Use: queues"\n---\n\n## Context\n',
  ],
  [
    "one with a date and a status of its own",
    "0000-adr-template.md",
    '---\ntitle: "0. Record decisions"\nstatus: Implemented\n---\n\n# 0. Record decisions\n\nDate: 2022-06-17\n\n## Status\n\nImplemented\n\nSince 2021-01-01.\n',
    '---\ntitle: "2. Use: queues"\nstatus: Proposed\n---\n\n# 2. Use: queues\n\nDate: TODAY\n\n## Status\n\nProposed\n\nSince 2021-01-01.\n',
  ],
  [
    "reStructuredText",
    "template.rst",
    "=====\nTitle\n=====\n\nText\n",
    "===========\nUse: queues\n===========\n\nText\n",
  ],
])("the folder's template is filled in: %s", async (_, name, template, text) => {
  const repo = await withOneDecision({ [`docs/adr/${name}`]: template });
  const path = `docs/adr/0002-use-queues.${name.split(".").at(-1)}`;
  expect(await write(repo, "Use: queues")).toEqual({ path, text });
});

test("a new decision is named like the folder's others, and passes the check", async () => {
  const repo = await repository({ "adr/ADR_007_use_x.adoc": "No title\n" });
  expect(await write(repo, "Use y")).toEqual({ path: "adr/ADR_008_use_y.adoc", text: expect.stringMatching(/^= 008/) });
  await repo.start("named-later");
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, warning: [] });
});

test("--supersedes links both ways, and keeps every other byte", async () => {
  const link = (number) => `Superseded by [ADR 000${number}](000${number}-new.md)`;
  const cases = [
    ["\uFEFF# 1. A\r\n\r\n## Status\r\n\r\nAccepted\r\n", `\uFEFF# 1. A\r\n\r\n## Status\r\n\r\n${link(4)}\r\n`],
    ["---\nstatus: accepted\n---\n# B\n\nText\n", `---\nstatus: superseded\n---\n# B\n\n${link(5)}\n\nText\n`],
    ["# C\n| Status | Accepted in May |\n", `# C\n| Status | ${link(6)} (was: Accepted in May) |\n`],
  ];
  const pathOf = (index) => `docs/adr/000${index + 1}-old.md`;
  const repo = await repository(Object.fromEntries(cases.map(([before], index) => [pathOf(index), before])));
  for (const [index, [, after]] of cases.entries()) {
    const { text } = await write(repo, "New", "--supersedes", `${index + 1}`);
    expect(text).toContain(`Supersedes [ADR 000${index + 1}](000${index + 1}-old.md)`);
    expect(repo.read(pathOf(index))).toBe(after);
  }
  const statuses = (await repo.json("adr list")).data.decisions.map(({ status }) => status);
  expect(statuses).toEqual([...Array(3).fill("superseded"), ...Array(3).fill("proposed")]);
});

test("--supersedes refuses what it cannot link, before a number is spent", async () => {
  const repo = await repository({ ...decisions("0001-a", "0001-b"), "docs/adr/0002-c.md": Buffer.from([0xe9, 10]) });
  const exits = [];
  for (const number of [1, 2, 3]) exits.push((await repo.run(`adr new X --offline --supersedes ${number}`)).exit);
  expect([exits, await next(repo)]).toEqual([[2, 15, 2], "0003"]);
});

test("adr list keeps its columns straight under wide and combining letters", async () => {
  const repo = await repository({ "docs/adr/0001-a.md": "# 번호 충돌\n", "docs/adr/0002-b.md": "# Cafe\u0301\n" });
  expect((await repo.run("adr list")).stdout.split("\n")).toEqual([
    "NUMBER  STATUS  TITLE      HOLDER",
    "0001    -       번호 충돌  main",
    "0002    -       Cafe\u0301       main",
    "",
  ]);
});

test("adr list gives number, status, title and holder, of unmerged decisions too", async () => {
  const repo = await repository({ "docs/adr/0001-a.md": "# ADR-0001: Use X\n\n* Status: Accepted\n" });
  await repo.branch("other", { "docs/adr/0002-b.md": '---\ntitle: "Use Y"\nstatus: draft\n---\n## Context\n' });
  await repo.branch("landed", { "docs/adr/0003-c/README.md": "# 3. In a folder\n" });
  await repo.squash("landed");
  (await repo.worktree("sibling")).write({
    "docs/adr/0002-d.rst": "Use\x1b[1mZ\n=====\n\nStatus\n------\nRejected\n",
  });
  await repo.start("mine", { "docs/adr/0004-no-heading.md": "Text\n" });
  expect((await repo.run("adr list")).stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["NUMBER", "STATUS", "TITLE", "HOLDER"],
    ["0001", "accepted", "Use X", "main"],
    ["0002", "draft", "Use Y", "other"],
    ["0002", "rejected", "Use [1mZ", "sibling"],
    ["0003", "-", "In a folder", "main"],
    ["0004", "-", "no-heading", "mine"],
    [""],
  ]);
});

test("adr list shows each holder of one file name, and each branch that shares a decision", async () => {
  const repo = await withOneDecision();
  await repo.branch("memory", { "docs/adr/0002-cache.md": "# 2. In memory\n" });
  await repo.git("branch stacked memory");
  await repo.commitOn("stacked", { "docs/adr/0002-cache.md": "# 2. In memory\n\nMore.\n" });
  await repo.branch("disk", { "docs/adr/0002-cache.md": "# 2. On disk\n" });
  const rows = async () =>
    (await repo.json("adr list")).data.decisions.slice(1).map(({ title, holders }) => `${title}: ${holders.sort()}`);
  expect((await rows()).sort()).toEqual(["In memory: memory,stacked", "On disk: disk"]);
  await repo.squash("disk");
  await repo.git("branch -D stacked");
  expect(await rows()).toEqual(["On disk: main", "In memory: memory"]);
});

test.each([
  "= ADR-1: Use X\n:status: accepted\n",
  "// Licence\n[[adr-1]]\n= 1. Use X\n\n== Status\n\n[.green]#Accepted#\n",
  "////\n= Old\n////\n== ADR 1: Use X\n\n=== Status\n\n// one of three\nAccepted\n",
  "\uFEFF= Use X\r\n\r\nStatus:: Accepted\r\n",
  "= Use X\r\r== Status\r\rAccepted\r",
  "= Use X\n\n|===\n|Status\n|Accepted\n|===\n",
  ":doctitle: Use X\n\n*Status:* Accepted +\n\n== Context\n",
])("adr list reads AsciiDoc: %j", async (text) => {
  const repo = await repository({ "docs/adr/0001-x.adoc": text });
  expect((await repo.json("adr list")).data.decisions).toMatchObject([{ title: "Use X", status: "accepted" }]);
});
