import { describe, expect, test } from "vitest";
import { keptInGit } from "../support/cache.ts";
import { repository } from "../support/repository.ts";
import { load, on, story, verdicts } from "./support.ts";

const after = async (...commits) => story(await repository(), ...commits);
const policy = (text) => on("main", { ".ai/repo/policy.yaml": text });

describe("accept", () => {
  test("a path is accepted for this branch and today's holders, and is still printed", async () => {
    const repo = await after(on("theirs", { a: "1", b: "2" }), on("mine", { a: "3", b: "4" }));
    expect((await repo.json("accept a --why 'two attempts'")).data.holders).toEqual(["theirs"]);
    const { failing, warning, findings } = await repo.json("collision-check");
    expect({ failing, warning }).toEqual({ failing: ["b"], warning: ["a"] });
    expect(findings[0].message).toContain('[accepted: "two attempts"]');
    expect((await repo.json("collision-check --all")).failing).toEqual(["b"]);
    expect((await repo.json("collision-check --head theirs")).failing).toEqual(["a", "b"]);
    await load(repo, [on("newcomer", { a: "5" })]);
    expect((await repo.json("collision-check")).failing).toEqual(["a", "b"]);
  });

  test("a holder is accepted in every checkout, under any of its names, and git sees no new file", async () => {
    const repo = await after(on("spike", { a: "1", b: "2" }));
    await repo.publish();
    expect((await repo.run("accept --holder origin/spike --why abandoned")).exit).toBe(0);
    const other = await repo.worktree("other");
    expect(await other.json("collision-check --new a b")).toMatchObject({ exit: 0, warning: ["a", "b"] });
    expect(await repo.git("status --porcelain")).toBe("");
  });

  test("a detached checkout is accepted by its folder", async () => {
    const repo = await after();
    await repo.sh("git worktree add -q --detach ../loose; echo 1 > ../loose/a");
    await repo.run("accept --holder ../loose --why scratch");
    expect(await repo.json("collision-check --new a")).toMatchObject({ exit: 0, warning: ["a"] });
  });

  test("records nothing without a collision, a reason, or a holder that exists", async () => {
    const repo = await after();
    await repo.publish();
    expect((await repo.run("accept a --why x")).stdout).toContain("nothing was recorded");
    for (const flags of ["a", "a --why ' '", "--why x", "--holder nobody --why x", "--holder origin/main --why x"]) {
      expect((await repo.json(`accept ${flags}`)).exit).toBe(2);
    }
    expect(keptInGit(repo)).toEqual([]);
  });
});

describe("the policy", () => {
  test("ignores branches and paths, and lets stale holders only warn", async () => {
    const repo = await after(
      policy('collisions: { ignore_branches: ["bot/**"], ignore_paths: [notes, "*.log"], stale_after: 90d }'),
      on("bot/a/b", { a: "1" }),
      on("old", { b: "2" }, { time: 1e12 }),
      on("live", { c: "3", "notes/x": "4", "x.log": "5" }),
    );
    await repo.publish();
    await repo.git("branch -qD bot/a/b");
    expect(await repo.json("collision-check --new a b c notes x.log")).toMatchObject({
      failing: ["c"],
      warning: ["b"],
    });
  });

  test("warns of an unknown key, and refuses a wrong value", async () => {
    const repo = await after(policy("colisions: {}"));
    expect(await repo.json("collision-check")).toMatchObject({ exit: 0, warning: [".ai/repo/policy.yaml:1"] });
    repo.write({ ".ai/repo/policy.yaml": "collisions:\n  stale_after: soon" });
    expect(await repo.json("collision-check")).toMatchObject({ exit: 10, failing: [".ai/repo/policy.yaml:2"] });
  });
});

describe("migrations", () => {
  test.each([
    ["Drizzle's snapshot", "drizzle/meta/0114_snapshot.json"],
    ["Django's", "app/migrations/0002_initial.py"],
    ["one in the policy's folder", "schema/0007_users/change.xml"],
  ])("%s only warns until the base has it", async (_name, path) => {
    const rules = policy("sequences: [{ dir: schema, kind: migrations }]");
    const repo = await after(
      rules,
      on("main", { [path.replace(/\d+.*/, "keep")]: "" }),
      on("theirs", { [path]: "1" }),
      on("mine", { [path]: "2" }),
    );
    for (const mode of ["--added", "--all"]) {
      expect(await repo.json(`collision-check ${mode}`)).toMatchObject({ exit: 0, warning: [path] });
    }
    await load(repo, [on("main", { [path]: "3" })]);
    expect((await repo.json("collision-check")).findings[0].remedy).toContain("generate it again");
    const { data } = await repo.json("collision-check --all");
    expect(data.collisions.map(({ excuse }) => excuse)).toEqual([null, null, null]);
  });
});

test("another agent's board entry warns, and leaves the exit code alone", async () => {
  const repo = await after();
  const other = await repo.worktree("other");
  const entry = { version: 1, checkout: other.root, branch: "other", agent: "x", name: null, task: null, numbers: [] };
  const announced = { ...entry, intent: "releases", scope: ["src/release"], announced_at: new Date().toISOString() };
  repo.write({ ".git/majordomus/entries/one.json": JSON.stringify(announced) });
  expect(await repo.json("collision-check --new src/release/a.ts")).toMatchObject({
    exit: 0,
    warning: ["src/release/a.ts"],
  });
  expect(await verdicts(repo, "--new src/release/a.ts")).toEqual([]);
});
