// Two documents at one number, once both are in one tree.

import { expect, test } from "vitest";
import { pasted } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { decisions, filesIn, withOneDecision } from "./support.ts";

const [CACHE, QUEUE] = ["docs/adr/0002-cache.md", "docs/adr/0002-queue.md"];
const on = (day) => ({
  env: { GIT_AUTHOR_DATE: `2024-01-${day}T12:00:00Z`, GIT_COMMITTER_DATE: `2024-01-${day}T12:00:00Z` },
});

async function bothLanded(how) {
  const repo = await withOneDecision({ "old.md": "A plan, ADR-0002\n" });
  await repo.git("switch -qc queue");
  await repo.commit({ "early.ts": "// ADR-0002 is coming\n" }, "early", on(10));
  await repo.commit({ [QUEUE]: "# 2. Queue\n\nADR-0002 says so.\n", "docs/adr/0002-flow.png": "png" }, "queue", on(11));
  await repo.commit({ "queue.ts": "// ADR-0002\n" }, "use", on(12));
  await repo.git("switch -q main");
  await repo.commit(
    { [CACHE]: "# 2. Cache\n", "docs/adr/0002-hits.png": "other png", "cache.ts": "// ADR-0002\n" },
    "cache",
    on(13),
  );
  await repo.commit({ "between.ts": "// ADR-0002\n", "plan.md": "ADR-02 of this plan\n" }, "between", on(14));
  await repo.sh(how, on(20));
  await repo.commit(
    {
      "late.ts": "// ADR-0002\n",
      "docs/adr/README.md": `| 0002 | [Cache](0002-cache.md) |\n| 0002 | [Queue](0002-queue.md) |\n`,
    },
    "late",
    on(21),
  );
  return repo;
}

const LANDINGS = [
  ["a merge", "git merge -q queue"],
  ["a squash", "git merge -q --squash queue; git commit -qm queue"],
  ["a rebase", "git rebase -q main queue; git switch -q main; git merge -q queue"],
];

test.each(LANDINGS)("the later of two that landed by %s takes its own citations along", async (_name, how) => {
  const repo = await bothLanded(how);
  await repo.start("repair");
  const { exit, data } = await repo.json(`adr renumber ${QUEUE} --offline`);
  expect([exit, data.moves.map(({ to }) => to).sort()]).toEqual([
    0,
    ["docs/adr/0003-flow.png", "docs/adr/0003-queue.md"],
  ]);
  expect(repo.read("docs/adr/0003-queue.md")).toBe("# 3. Queue\n\nADR-0003 says so.\n");
  expect(repo.read("docs/adr/README.md")).toBe(
    "| 0002 | [Cache](0002-cache.md) |\n| 0003 | [Queue](0003-queue.md) |\n",
  );
  expect(repo.read("queue.ts")).toBe("// ADR-0003\n");
  expect(data.mentions).toEqual(expect.arrayContaining(["between.ts:1", "cache.ts:1", "late.ts:1", "old.md:1"]));
  expect(await repo.json("adr check")).toMatchObject({ exit: 0, warning: [] });
  expect((await repo.run(`adr renumber ${CACHE} --offline`)).exit).toBe(15);
});

test("the earlier one takes what was written while it was alone", async () => {
  const repo = await bothLanded(LANDINGS[0][1]);
  const { data } = await repo.json(`adr renumber ${CACHE} --offline`);
  expect(data.edited.sort()).toEqual(["between.ts", "cache.ts", "docs/adr/0003-cache.md", "docs/adr/README.md"]);
  expect(repo.exists("docs/adr/0003-hits.png")).toBe(true);
});

test("a citation that the later one only reworded stays", async () => {
  const repo = await withOneDecision({
    [CACHE]: "# 2. Cache\n",
    "a.md": "Cached, see ADR-0002\n",
    "b.md": "Version 2\n",
  });
  await repo.commit({
    [QUEUE]: "# 2. Queue\n",
    "a.md": "It is cached, see ADR-0002\n",
    "b.md": "Queued, see ADR-0002\n",
  });
  expect((await repo.json(`adr renumber ${QUEUE} --offline`)).data).toMatchObject({ mentions: ["a.md:1"] });
  expect(repo.read("b.md")).toBe("Queued, see ADR-0003\n");
});

test("of a branch's own two, each keeps its citations", async () => {
  const repo = await withOneDecision();
  await repo.start("mine", { [CACHE]: "# 2. Cache\n", "cache.ts": "// ADR-0002\n" });
  repo.write({ [QUEUE]: "# 2. Queue\n", "queue.ts": "// ADR-0002\n" });
  await repo.run(`adr renumber ${QUEUE} --offline`);
  expect([repo.read("cache.ts"), repo.read("queue.ts")]).toEqual(["// ADR-0002\n", "// ADR-0003\n"]);
});

test("another folder's citations and namesake are left alone", async () => {
  const repo = await repository({ ...decisions("0001-a", "0002-tests"), ...filesIn("apps/web/docs/adr", "0001-w.md") });
  const links = (number) => `[root](docs/adr/0002-tests.md) [web](apps/web/docs/adr/000${number}-tests.md)\n`;
  const fromWeb = (number) =>
    `ADR-000${number}\n[web](docs/adr/000${number}-tests.md) [root](../../docs/adr/0002-tests.md)\n`;
  await repo.start("mine", {
    "apps/web/docs/adr/0002-tests.md": "# 2. Tests\n",
    "GUIDE.md": `ADR-0002\n${links(2)}`,
    "apps/web/README.md": fromWeb(2),
  });
  const { data } = await repo.json("adr renumber apps/web/docs/adr/0002-tests.md --offline");
  expect([repo.read("GUIDE.md"), repo.read("apps/web/README.md")]).toEqual([`ADR-0002\n${links(3)}`, fromWeb(3)]);
  expect(data.mentions).toContain("GUIDE.md:1");
});

test("on the base, gate and status name a duplicate that has just landed, and its remedy mends it", async () => {
  const repo = await withOneDecision();
  await repo.commit(decisions("0002-z-first"));
  await repo.commit(decisions("0002-a-second"));
  await repo.commit({ "later.ts": "" });
  const remedy = "majordomus adr renumber docs/adr/0002-a-second.md";
  const { exit, findings } = await repo.json("gate adr-collision");
  expect([exit, findings[0]]).toMatchObject([0, { level: "WARN", subject: "docs/adr", remedy }]);
  expect((await repo.json("status")).data.concerns).toMatchObject([
    { kind: "number", subject: "docs/adr 0002", remedy },
  ]);
  await repo.start("unrelated", { "work.ts": "" });
  expect((await repo.json("gate adr-collision")).warning).toEqual([]);
  await pasted(repo, `git switch -q main; ${remedy}; git add -A; git commit -qm move`);
  expect([(await repo.json("gate adr-collision")).warning, (await repo.json("status")).data.concerns]).toEqual([
    [],
    [],
  ]);
});

test.each([
  ["landed long ago", "git commit -q --allow-empty -m x; echo > x; git add x; git commit -qm x"],
  ["was only moved", "git mv docs/adr docs/decisions; git commit -qm move"],
])("one that %s is no news", async (_name, script) => {
  const repo = await repository(null);
  for (const name of ["0001-a", "0002-b", "0002-c"]) await repo.commit(decisions(name), name, on(10));
  await repo.sh(script);
  expect([(await repo.json("gate adr-collision")).warning, (await repo.json("status")).data.concerns]).toEqual([
    [],
    [],
  ]);
  expect((await repo.json("adr check")).data.duplicates).toEqual(["0002"]);
});
