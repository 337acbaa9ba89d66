import { statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { isCache } from "../support/cache.ts";
import { repository } from "../support/repository.ts";
import { decisions, filesIn, next, sabotaged, snapshot, withOneDecision } from "./support.ts";

const RENUMBER = "adr renumber docs/adr/0002-queue.md --offline";
const START = "| 0001 | [Start](0001-start.md) |\n";
const RIVAL_ROW = "| ADR-0002 | [Cache](0002-cache.md) |\n";
const RIVAL = {
  "docs/adr/0002-cache.md": "# ADR-0002: Cache\n",
  "docs/adr/0002-cache.png": "theirs",
  "docs/adr/README.md": START + RIVAL_ROW,
  "src/cache.js": "// See ADR-0002\n",
};

/** This branch's work, as it reads under the number `n`. */
const ours = (n) => ({
  [`docs/adr/000${n}-queue.md`]: `---\r\nid: adr-000${n}\r\nnumber: ${n}\r\ndate: 2024-02-02\r\n---\r\n# ${n}. Run 2 queues\r\n\r\n![](000${n}-flow.png) ![](img/000${n}-a.png), unlike [ADR 0002](0002-cache.md)\r\n`,
  [`docs/adr/000${n}-queue.zh-CN.md`]: `\uFEFF# ADR-000${n}: 队列\n`,
  [`docs/adr/000${n}-flow.png`]: "flow",
  [`docs/adr/000${n}-evidence/load test.txt`]: "2 runs",
  [`docs/adr/img/000${n}-a.png`]: "a",
  "docs/adr/README.md": `${START}| 000${n} | [Run 2 queues](000${n}-queue.md) |\n`,
  "src/queue.js": `// ADR ${n}, adr#${n}; not ADR 20\nconst workers = 2; // docs/adr/000${n}-queue.md\n`,
});

async function collided() {
  const repo = await withOneDecision({ "docs/adr/README.md": START });
  await repo.start("mine", ours(2));
  await repo.commitOn("main", RIVAL);
  return repo;
}

test("the file, its companions, heading, front matter, links, index row and citations move together", async () => {
  const repo = await collided();
  expect(await repo.json(RENUMBER)).toMatchObject({
    exit: 0,
    data: { number: "0003", path: "docs/adr/0003-queue.md" },
  });
  expect(await snapshot(repo)).toEqual({ ...decisions("0001-start"), ...ours(3) });
  expect(repo.exists("docs/adr/0002-evidence")).toBe(false);
  expect((await repo.run("adr check")).exit).toBe(0);
  expect((await repo.json("adr next --offline")).data.sources[3]).toMatchObject({ highest: "0003" });
});

test.each(["during", "after"])("%s a merge of the base, the rival's citations are only listed", async (when) => {
  const repo = await collided();
  await repo.exec("git", "merge main");
  const index = (n) => `${START}${RIVAL_ROW.replace(" |", "   |")}| 000${n} | [Run 2 queues](000${n}-queue.md) |\n`;
  const cache = (n) => `// See ADR-0002\n// And see ADR-000${n}\n`;
  repo.write({ "docs/adr/README.md": index(2), "src/cache.js": cache(2) });
  if (when === "after") await repo.commit();
  const { data } = await repo.json(RENUMBER);
  const shared = { "docs/adr/README.md": index(3), "src/cache.js": cache(3) };
  expect(await snapshot(repo)).toEqual({ ...decisions("0001-start"), ...RIVAL, ...ours(3), ...shared });
  expect(data.mentions.sort()).toEqual(["docs/adr/0003-queue.md:8", "docs/adr/README.md:2", "src/cache.js:1"]);
});

test("a file that this branch only renamed keeps the rival's citation, and a script keeps its mode", async () => {
  const repo = await repository({ ...decisions("0002-cache"), "old.js": "// ADR 2\n" });
  await repo.start("mine", {
    ...decisions("0002-queue"),
    "old.js": null,
    "new.js": "// ADR 2\n",
    run: "# ADR 2 too\n",
  });
  await repo.sh("chmod 777 run");
  await repo.run(RENUMBER);
  expect([repo.read("new.js"), repo.read("run")]).toEqual(["// ADR 2\n", "# ADR 3 too\n"]);
  expect(statSync(repo.path("run")).mode & 0o777).toBe(0o777);
});

test("a numbered folder moves whole, named by itself or by a file in it", async () => {
  const folder = (n) => ({
    [`specs/00${n}-search/spec.md`]: `# Spec 00${n}: Search\n`,
    [`specs/00${n}-search/api/a.yaml`]: `# specs/00${n}-search/spec.md\n`,
  });
  const base = filesIn("specs", "002-other/spec.md");
  const repo = await repository(base);
  await repo.start("mine", folder(2));
  await repo.run("number renumber specs/002-search/ --offline");
  await repo.run("number renumber 003-search/api/a.yaml --to 7 --offline", { cwd: "specs" });
  expect(await snapshot(repo)).toEqual({ ...base, ...folder(7) });
});

test("a placeholder gets its number in the folder's padding, and the template stays", async () => {
  const repo = await repository(decisions("009-old"));
  await repo.start("mine", { "docs/adr/0000-new.rst": "0. New\n======\n", ...decisions("0000-template") });
  await repo.run("adr renumber docs/adr/0000-new.rst --offline");
  const moved = { "docs/adr/010-new.rst": "10. New\n=======\n" };
  expect(await snapshot(repo)).toEqual({ ...decisions("009-old", "0000-template"), ...moved });
});

test("it never lands on a number that is taken, withdrawn or reserved by another", async () => {
  const repo = await collided();
  const other = await repo.worktree("other");
  await other.commit(decisions("0003-withdrawn"));
  await other.commit({ "docs/adr/0003-withdrawn.md": null });
  await next(other, "adr next --reserve");
  const before = await snapshot(repo);
  for (const to of ["1", "0003", "4", "4 --dry-run"]) expect((await repo.run(`${RENUMBER} --to ${to}`)).exit).toBe(10);
  for (const to of ["0", "9999", "five"]) expect((await repo.run(`${RENUMBER} --to ${to}`)).exit).toBe(2);
  expect(await snapshot(repo)).toEqual(before);
  const own = await next(repo, "adr next --reserve");
  expect((await repo.json(`${RENUMBER} --to ${own}`)).data.number).toBe("0005");
});

test("--dry-run says what would move, and writes and reserves nothing", async () => {
  const repo = await collided();
  const inGit = async () => (await repo.sh("find .git | sort")).stdout.split("\n").filter((path) => !isCache(path));
  const everything = async () => [await snapshot(repo), await inGit()];
  const before = await everything();
  const { data } = await repo.json(`${RENUMBER} --dry-run`);
  expect([data.number, data.moves.length, data.edited.length]).toEqual(["0003", 5, 4]);
  expect(await everything()).toEqual(before);
});

test("the base's document, an unnumbered file and a text that is not UTF-8 are refused", async () => {
  const repo = await withOneDecision({ "README.md": "" });
  await repo.start("mine", { "docs/adr/0002-queue.md": Buffer.from("# 2. Queue", "utf16le") });
  expect((await repo.run("adr renumber docs/adr/0001-start.md --offline")).exit).toBe(15);
  expect((await repo.run("adr renumber README.md --offline")).exit).toBe(2);
  expect(await repo.json(RENUMBER)).toMatchObject({ exit: 15, failing: ["docs/adr/0002-queue.md"] });
  expect(await next(repo)).toBe("0003");
});

async function withTwoEditsAndTwoMoves() {
  const files = (n) => ({
    [`docs/adr/000${n}-queue.md`]: `# ${n}. Queue\n`,
    [`docs/adr/000${n}-img/a.png`]: "a",
    "notes.md": `ADR ${n}\n`,
  });
  const repo = await withOneDecision();
  await repo.start("mine", files(2));
  await next(repo, "adr next --reserve");
  const [before, after] = [2, 3].map((n) => ({ ...decisions("0001-start"), ...files(n) }));
  return { repo, before, after, command: `${RENUMBER} --to 3` };
}

test("whichever write fails, nothing has changed", async () => {
  const { repo, before, after, command } = await withTwoEditsAndTwoMoves();
  let at = 1;
  for (; (await repo.run(command, sabotaged(repo, "ENOSPC", { at }))).exit !== 0; at++) {
    expect([await snapshot(repo), repo.exists("docs/adr/0003-img")]).toEqual([before, false]);
  }
  expect([at > 6, await snapshot(repo)]).toEqual([true, after]);
});

test("wherever it is killed, running it again ends with the whole change and no litter", async () => {
  const { repo, after, command } = await withTwoEditsAndTwoMoves();
  let at = 3;
  for (; (await repo.run(command, sabotaged(repo, "kill", { at }))).exit !== 0; at++) {
    expect([(await repo.run(command)).exit, await snapshot(repo)]).toEqual([0, after]);
    await repo.sh("git reset -q --hard; git clean -qfd");
  }
  expect(at).toBeGreaterThan(6);
});

test("an edit that was made after a kill is not overwritten", async () => {
  const { repo, command } = await withTwoEditsAndTwoMoves();
  await repo.run(command, sabotaged(repo, "kill", { at: 2, where: "notes.md" }));
  repo.write({ "notes.md": "Rewritten since\n" });
  expect((await repo.run(command)).exit).toBe(15);
  repo.write({ "notes.md.majordomus-draft": null });
  expect((await repo.run(command)).exit).toBe(0);
  expect([repo.read("notes.md"), repo.read("docs/adr/0003-queue.md")]).toEqual(["Rewritten since\n", "# 3. Queue\n"]);
});

test("a name in code that looks like a citation is listed, and stays", async () => {
  const repo = await withOneDecision();
  const code = 'import { adr2, ADR_2 } from "./old.ts";\n// See ADR-2.\n';
  await repo.start("mine", { ...decisions("0002-queue"), "src/new.ts": code });
  expect((await repo.json(RENUMBER)).data.mentions).toEqual(["src/new.ts:1"]);
  expect(repo.read("src/new.ts")).toBe(code.replace("ADR-2", "ADR-3"));
});

test("every file that names the document and cannot be edited is named", async () => {
  const link = "caf\u00e9: docs/adr/0002-queue.md\n";
  const repo = await collided();
  symlinkSync("docs/adr/0002-queue.md", repo.path("latest.md"));
  await repo.commit({
    "latin1.cfg": Buffer.from(link, "latin1"),
    "utf16.rc": Buffer.from(`\uFEFF${link}`, "utf16le"),
    "marked.lock": link,
    ".gitattributes": "*.lock -diff\n",
    "elsewhere/notes.md": link,
    "unrelated.bin": Buffer.from([0, 48, 48, 48, 50, 0]),
  });
  await repo.git("sparse-checkout set docs src");
  const { exit, warning } = await repo.json(RENUMBER);
  expect([exit, warning.sort()]).toEqual([0, ["elsewhere/notes.md", "latest.md", "latin1.cfg", "utf16.rc"]]);
  expect(repo.read("marked.lock")).toContain("0003-queue.md");
});
