import { describe, expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { on, story, verdicts } from "./support.ts";

const after = async (...commits) => story(await repository({ "src/old.ts": "old" }), ...commits);

describe("--new", () => {
  test("takes files, folders and globs, by whole components", async () => {
    const repo = await after(on("theirs", { "src/release/notes.ts": "1" }));
    const { failing } = await repo.json("collision-check --new src/release src/rel src/release/plan.ts");
    expect(failing).toEqual(["src/release"]);
    expect(await verdicts(repo, "--new src/**/*.ts *.md")).toEqual(["collision src/release/notes.ts theirs"]);
    expect(await verdicts(repo, "--new src/*.{js,ts}")).toEqual([]);
  });

  test("a path that the merge base has is an INFO, whoever changes it", async () => {
    const repo = await after(on("theirs", { "src/old.ts": "new", "src/b.ts": "1" }));
    const { exit, findings } = await repo.json("collision-check --new src/old.ts src");
    expect([exit, ...findings.map(({ level }) => level)]).toEqual([0, "INFO", "INFO", "OK"]);
  });

  test("the base holds what it gained after the head forked", async () => {
    const repo = await after(on("mine"), on("main", { "src/a.ts": "1" }));
    expect(await verdicts(repo, "--new src/a.ts")).toEqual(["collision src/a.ts main"]);
  });

  test("a folder that the head began with its parent branch stays its own", async () => {
    const repo = await after(
      on("parent", { "lib/a": "1" }),
      on("mine", {}, { from: "parent" }),
      on("parent", { "lib/b": "2" }),
    );
    expect(await verdicts(repo, "--new lib")).toEqual(["same lib parent"]);
    expect((await repo.json("collision-check")).warning).toEqual([]);
    expect(await verdicts(repo, "--new lib/b")).toEqual(["collision lib/b parent"]);
  });
});

describe("paths without --new", () => {
  test("an existing path collides with each holder that changed or deleted it and has not landed", async () => {
    const repo = await after(
      on("mine"),
      on("editor", { "src/old.ts": "1" }),
      on("remover", { "src/old.ts": null }),
      on("squashed", { "src/old.ts": "2" }),
      on("bystander", { "b.ts": "2" }),
      on("main", { "src/old.ts": "2" }),
    );
    const expected = ["collision src/old.ts editor", "collision src/old.ts remover", "landed src/old.ts squashed"];
    expect(await verdicts(repo, "src/old.ts")).toEqual(expected);
  });

  test("a parent branch's change collides only while the head lacks it", async () => {
    const repo = await after(
      on("parent", { "src/old.ts": "1" }),
      on("mine", { "src/old.ts": "2" }, { from: "parent" }),
    );
    expect(await verdicts(repo, "src/old.ts")).toEqual(["stacked src/old.ts parent"]);
    await repo.commitOn("parent", { "src/old.ts": "3" });
    expect(await verdicts(repo, "src/old.ts")).toEqual(["collision src/old.ts parent"]);
  });

  test("in an existing folder, the base collides only on a file that the head adds too", async () => {
    const repo = await after(on("mine"), on("main", { "src/a.ts": "1" }));
    expect(await verdicts(repo, "src")).toEqual([]);
    repo.write({ "src/a.ts": "2" });
    expect(await verdicts(repo, "src")).toEqual(["collision src main"]);
  });
});

describe("--added", () => {
  test("is the default, and covers committed, staged and untracked files but not ignored ones", async () => {
    const theirs = on("theirs", { committed: "1", staged: "2", untracked: "3", ignored: "4" });
    const repo = await after(theirs, on("mine", { committed: "5", ".gitignore": "ignored" }));
    repo.write({ staged: "6", untracked: "7", ignored: "8" });
    await repo.git("add staged");
    expect((await repo.json("collision-check")).failing).toEqual(["committed", "staged", "untracked"]);
    expect((await repo.json("collision-check --added --head HEAD")).failing).toEqual(["committed"]);
  });

  test("a new folder that both sides fill with different files only warns; an old one says nothing", async () => {
    const repo = await after(
      on("theirs", { "lib/x/a": "1", "src/a": "2" }),
      on("mine", { "lib/y/b": "3", "src/b": "4" }),
    );
    expect(await repo.json("collision-check")).toMatchObject({ exit: 0, warning: ["lib"] });
    repo.write({ "lib/x/a": "5" });
    expect(await repo.json("collision-check")).toMatchObject({ failing: ["lib/x/a"], warning: [] });
  });

  test("success is one line, and many collisions fold until --verbose", async () => {
    const files = (text) => Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`src/f${n}`, text + n]));
    const repo = await after(on("theirs", files("a")), on("mine", files("b")));
    expect((await repo.run("collision-check --exclude theirs")).stdout).toMatch(
      /^OK collision {2}70 paths added by mine — clear \(base main, .*\)\n$/,
    );
    expect((await repo.run("collision-check")).stdout).toContain("FAIL collision  60 more — --verbose lists them");
    expect((await repo.run("collision-check --verbose")).stdout.match(/^FAIL/gm)).toHaveLength(70);
  });
});

describe("--all", () => {
  test("reports per path, against each other and the base, and tells an onlooker who must move", async () => {
    const repo = await after(
      on("a", { x: "1", y: "2" }),
      on("b", { x: "3" }),
      on("c", { x: "3" }),
      on("main", { y: "4" }),
    );
    const { exit, findings } = await repo.json("collision-check --all");
    expect(exit).toBe(11);
    expect(await verdicts(repo, "--all")).toEqual(
      ["x a", "x b", "x c", "y a", "y main"].map((each) => `collision ${each}`),
    );
    expect(findings[0].remedy).toContain(
      "read both (git show a:x; git show b:x), then get the commands for b to build on a",
    );
    expect(findings[1].remedy).toContain("for a to build on main");
  });

  test("finds the one pair that blocks among many that are excused", async () => {
    const old = Array.from({ length: 30 }, (_, n) => on(`old${n}`, { x: `${n}` }, { time: 1e12 }));
    const policy = on("main", { ".ai/repo/policy.yaml": "collisions: { stale_after: 90d }" });
    const repo = await after(policy, ...old, on("y", { x: "y" }), on("z", { x: "z" }));
    const { failing, data } = await repo.json("collision-check --all");
    expect(failing).toEqual(["x"]);
    expect(data.collisions.filter(({ excuse }) => !excuse).map(({ holder }) => holder)).toEqual(["y", "z"]);
    expect(data.collisions).toHaveLength(32);
  });
});

describe("options", () => {
  test("--head judges another branch, and makes this checkout a holder", async () => {
    const repo = await after(on("theirs", { a: "1" }));
    repo.write({ a: "2" });
    expect(await verdicts(repo, "--head theirs")).toEqual(["collision a mine"]);
  });

  test("--exclude takes a name, a glob or the remote copy's name, and may be repeated", async () => {
    const repo = await after(on("bot/a", { x: "1" }), on("b", { x: "2" }), on("c", { x: "3" }));
    await repo.publish();
    expect(await verdicts(repo, "--new x --exclude bot/* --exclude origin/b")).toEqual(["collision x c"]);
  });

  test("a verdict says what --exclude left out of it", async () => {
    const repo = await after(on("bot/a", { x: "1" }), on("b", { x: "2" }));
    expect((await repo.run("collision-check --new x --exclude bot/* --exclude b")).stdout).toMatch(
      /— clear \(.*; leaving out bot\/\*, b\)\n$/,
    );
    expect((await repo.run("collision-check --new y")).stdout).not.toContain("leaving out");
  });

  test("--fetch brings new branches and prunes deleted ones; a failed one is 12 and counts as no fetch", async () => {
    const origin = await after(on("gone", { x: "1" }));
    await origin.git("switch -q main");
    const repo = await origin.clone("clone");
    await origin.git("branch -qD gone");
    await origin.branch("fresh", { x: "2" });
    expect((await repo.run("collision-check --new x")).stdout).toMatch(/origin\/gone added it.*fetched \d+s ago/s);
    expect(await verdicts(repo, "--new x --fetch")).toEqual(["collision x origin/fresh"]);
    await repo.sh("git remote set-url origin ../nowhere; git remote set-head origin -d");
    expect(await repo.json("collision-check --new x --fetch")).toMatchObject({ exit: 12, failing: ["git fetch"] });
    expect((await repo.json("collision-check --new x")).data.compared.fetched_at).toBeNull();
  });

  test("a path is relative to the current folder or to --repo, or absolute, and so is the remedy's", async () => {
    const repo = await after(on("theirs", { "src/lib/a": "1" }));
    const { failing, findings } = await repo.json(["collision-check", "--new", "./lib/", repo.path("src/lib")], {
      cwd: "src",
    });
    expect(failing).toEqual(["src/lib"]);
    expect(findings[0].remedy).toMatch(/git diff main\.\.\.theirs -- lib\).*majordomus accept lib /);
    expect(await verdicts(repo, "--new lib --repo repo/src", { cwd: ".." })).toEqual(["collision src/lib theirs"]);
  });

  test.each(["--new ../outside", "--new", "--all x", "--new --added x"])("%s is wrong usage", async (flags) => {
    expect((await (await repository()).json(`collision-check ${flags}`)).exit).toBe(2);
  });
});

test("paths that are joined by a comma are not passed without a word, nor a glob past the limit", async () => {
  const repo = await after(on("rival", { "src/a.ts": "theirs" }));
  expect((await repo.json("collision-check --new src/a.ts,src/b.ts")).warning).toEqual(["src/a.ts,src/b.ts"]);
  expect((await repo.run(`collision-check --new ${"*a".repeat(7)}`)).stderr).toContain("limit of 6 wildcards");
});
