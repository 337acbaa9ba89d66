import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { filesIn, next } from "./support.ts";

const holding = (amounts) =>
  Object.assign(
    {},
    ...Object.entries(amounts).map(([dir, amount]) => {
      const [folder, prefix = "000"] = dir.split(":");
      return filesIn(folder, ...Array.from({ length: amount }, (_, index) => `${prefix}${index + 1}-x.md`));
    }),
  );

/** What `adr next`, `adr list` and `adr check` take for the ADR folder. They have to agree. */
async function chosen(repo, cwd = "") {
  const [first, list, check] = await Promise.all(
    ["next --offline", "list", "check"].map((each) => repo.json(`adr ${each}`, { cwd })),
  );
  expect([list.data.dir, check.data.sequences?.[0]]).toEqual([first.data.dir, first.data.dir]);
  return first.data.dir ?? `${first.exit}: ${first.failing}`;
}

test.each([
  ["a hidden folder", { ".decisions": 2 }, ".decisions"],
  ["files that say ADR", { "docs/architecture:ADR-00": 2 }, "docs/architecture"],
  [
    "the one that holds the most",
    { "docs/knowledge/decisions": 3, "docs/adr": 1, "docs/design/billing:ADR-00": 1 },
    "docs/knowledge/decisions",
  ],
  [
    "no fixture and no skill",
    { "a/b/adr": 1, "test-fixtures/adr": 5, "plugin/skills/adr": 5, "examples/adr": 5 },
    "a/b/adr",
  ],
  ["the root's own before a package's", { "docs/adr": 1, "apps/web/docs/adr": 4 }, "docs/adr"],
  [
    "the largest package's, where the root has none",
    { "apps/api/adr": 1, "apps/web/docs/adr": 4 },
    "apps/web/docs/adr",
  ],
  ["a close call", { "docs/decisions": 3, "api/adr": 2 }, "12: api/adr, docs/decisions"],
  ["the default, beside a skill", { "skills/adr": 2 }, "docs/adr"],
])("the ADR folder is %s, before init and after", async (_name, amounts, dir) => {
  const repo = await repository({ ...holding(amounts), "src/adr/index.ts": "" });
  expect(await chosen(repo)).toBe(dir);
  expect((await repo.run("init --no-wire")).exit).toBe(0);
  expect(await chosen(repo)).toBe(dir);
});

test("in a monorepo it is the nearest above the current directory, unless one is named", async () => {
  const repo = await repository({
    ...holding({ "docs/adr": 4, "apps/web/docs/adr": 1 }),
    "apps/web/src/a.ts": "",
    "apps/api/a.ts": "",
  });
  const everywhere = () => Promise.all(["", "apps/web", "apps/web/src", "apps/api"].map((cwd) => chosen(repo, cwd)));
  const expected = ["docs/adr", "apps/web/docs/adr", "apps/web/docs/adr", "docs/adr"];
  expect(await everywhere()).toEqual(expected);
  await repo.run("init --no-wire");
  expect(await everywhere()).toEqual(expected);
  expect((await repo.json("adr new Route --offline", { cwd: "apps/web/src" })).data.path).toBe(
    "apps/web/docs/adr/0002-route.md",
  );
  repo.write({ ".adr-dir": "docs/adr" });
  expect(await chosen(repo, "apps/web")).toBe("docs/adr");
});

test("a policy that lists several gives the one that holds the most, and its first in a close call", async () => {
  const listing = (...dirs) => `sequences:\n${dirs.map((dir) => `  - { dir: ${dir}, kind: adr }\n`).join("")}`;
  const repo = await repository({
    ...holding({ "docs/billing:ADR-00": 1, "docs/knowledge/decisions": 3, "docs/old": 3 }),
    ".ai/repo/policy.yaml": listing("docs/billing", "docs/knowledge/decisions"),
  });
  expect(await chosen(repo)).toBe("docs/knowledge/decisions");
  repo.write({ ".ai/repo/policy.yaml": listing("docs/billing", "docs/old", "docs/knowledge/decisions") });
  expect(await chosen(repo)).toBe("docs/old");
});

test("names with spaces around the dash are continued", async () => {
  const repo = await repository(
    filesIn("backlog/decisions", "decision-1 - Use-a-cache.md", "decision-2 - Use-a-queue.md"),
  );
  expect(await next(repo)).toBe("3");
  expect((await repo.json(["adr", "new", "Use a log", "--offline"])).data.path).toBe(
    "backlog/decisions/decision-3 - use-a-log.md",
  );
});

test("a refusal in a package names that package's next number", async () => {
  const repo = await repository(holding({ "docs/adr": 4, "apps/web/adr": 1 }));
  await repo.start("mine", filesIn("apps/web/adr", "0002-mine.md"));
  await repo.commitOn("main", filesIn("apps/web/adr", "0002-theirs.md"));
  expect((await repo.run("gate adr-collision")).stdout).toContain("majordomus adr next --dir apps/web/adr");
});
