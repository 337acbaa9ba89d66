import { describe, expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { on, story, verdicts } from "./support.ts";

const after = async (...commits) => story(await repository(), ...commits);

describe("the verdict table", () => {
  test("collision: a path added on both sides, by the same author, with different content", async () => {
    const repo = await after(
      on("theirs", { "a.ts": "1" }, { message: "Add a" }),
      on("mine", { "a.ts": "2", "b.ts": "3" }),
    );
    const commit = await repo.git("rev-parse --short=8 theirs");
    const { exit, findings, failing } = await repo.json("collision-check");
    expect({ exit, failing }).toEqual({ exit: 11, failing: ["a.ts"] });
    expect(findings[0].category).toBe("collision");
    expect(findings[0].message).toMatch(new RegExp(`^theirs added it \\(last commit ${commit} "Add a", \\d+s ago\\)$`));
    expect(findings[0].remedy).toContain("git show theirs:a.ts");
    expect(findings[1].message).toBe("1 collision (base main, 2 unmerged of 3 branches, 1 checkout)");
  });

  test("own: the branch's remote copy is no holder, even after the work was rewritten", async () => {
    const repo = await after(on("mine", { "a.ts": "1" }));
    await repo.publish();
    await repo.sh("echo 2 > a.ts; git commit -qa --amend -m again");
    expect(await verdicts(repo)).toEqual([]);
  });

  test("own: never a branch that this one merely tracks", async () => {
    const repo = await after(on("theirs", { "a.ts": "1" }), on("mine", { "a.ts": "2" }));
    await repo.publish();
    await repo.sh("git branch -qD theirs; git branch -qu origin/theirs");
    expect(await verdicts(repo)).toEqual(["collision a.ts origin/theirs"]);
  });

  test("own: never the base, even on the local branch of its name", async () => {
    const repo = await after(on("mine", { "a.ts": "2" }), on("main", { "a.ts": "1" }));
    await repo.publish();
    await repo.sh("git branch -M main; git branch -qrd origin/mine");
    expect(await verdicts(repo)).toEqual(["collision a.ts origin/main"]);
  });

  test("derived: a path with merge=derived is counted and not judged", async () => {
    const attributes = on("main", { ".gitattributes": "*.gen merge=derived\n" });
    const repo = await after(attributes, on("theirs", { "a.gen": "1" }), on("mine", { "a.gen": "2" }));
    expect(await repo.run("collision-check")).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining("1 derived (theirs)"),
    });
    expect(await verdicts(repo, "--all")).toEqual([]);
  });

  test("landed: a squashed branch holds nothing, though the base has since changed and deleted the path", async () => {
    const squashed = ["1", "2", null].map((text) => on("main", { "a.ts": text }));
    const repo = await after(on("old", { "a.ts": "1" }), ...squashed);
    expect(await verdicts(repo, "--new a.ts")).toEqual(["landed a.ts old"]);
  });

  test("landed: never the base itself, which collides once the rival has merged first", async () => {
    const repo = await after(on("mine", { "a.ts": "2" }), on("theirs", { "a.ts": "1" }), on("main", { "a.ts": "1" }));
    expect(await verdicts(repo)).toEqual(["collision a.ts main", "landed a.ts theirs"]);
    expect((await repo.json("collision-check")).findings[0].remedy).toMatch(
      /^read it \(git show main:a.ts\), then build on it \(.*git merge main/,
    );
  });

  test("same, stacked and copy all pass, and --verbose says why", async () => {
    const repo = await after(
      on("parent", { "a.ts": "1" }),
      on("mine", { "a.ts": "2", "b.ts": "1" }, { from: "parent" }),
      on("mine", { "b.ts": "2" }),
      on("parent", { "a.ts": "3" }),
      on("rescue", { "b.ts": "2" }),
      on("diverged", { "b.ts": "1" }),
      on("diverged", { "b.ts": "9" }),
    );
    expect(await verdicts(repo)).toEqual(["copy b.ts diverged", "same b.ts rescue", "stacked a.ts parent"]);
    expect((await repo.run("collision-check --verbose")).stdout).toContain(
      "INFO same  b.ts — rescue has the same bytes",
    );
  });

  test("copy: one identical file makes the other a copy, even when only that other is asked about", async () => {
    const repo = await after(on("theirs", { "a.ts": "1", "b.ts": "x" }), on("mine", { "a.ts": "2", "b.ts": "x" }));
    expect(await verdicts(repo)).toEqual(["copy a.ts theirs", "same b.ts theirs"]);
    expect(await verdicts(repo, "--new a.ts")).toEqual(["copy a.ts theirs"]);
    expect(await verdicts(repo, "--all")).toEqual([]);
  });

  test("a merged branch and one that merely lags hold nothing; an ancient one still does", async () => {
    const repo = await after(
      on("ancient", { "b.ts": "1" }, { time: Date.parse("2001-01-01") }),
      on("merged", { "a.ts": "1" }),
      on("main", { "a.ts": "1" }, { merge: "merged" }),
      on("lagging", { "other.ts": "1" }),
      on("main", { "a.ts": null }),
    );
    expect(await verdicts(repo, "--new a.ts b.ts")).toEqual(["collision b.ts ancient"]);
  });

  test("a file written inside a merge commit is held", async () => {
    const repo = await after(
      on("theirs"),
      on("main", { x: "1" }),
      on("theirs", { x: "1", "a.ts": "1" }, { merge: "main" }),
    );
    const { data } = await repo.json("collision-check --new a.ts");
    expect(data.collisions).toMatchObject([{ holder: "theirs", commit: await repo.git("rev-parse theirs") }]);
  });
});

describe("an identical file is no evidence of a copy when it is", () => {
  const sharing = (files) => [on("theirs", { "a.ts": "1", ...files }), on("mine", { "a.ts": "2", ...files })];
  const scaffolding =
    "p/__init__.py p/index.ts p/mod.rs .npmrc LICENSE p/LICENCE.md yarn.lock package-lock.json p/tsconfig.json";
  test.each([
    ["empty", sharing({ "b.ts": "" })],
    ["derived", [on("main", { ".gitattributes": "b.ts merge=derived" }), ...sharing({ "b.ts": "x" })]],
    ["inherited", [on("parent", { "b.ts": "x" }), ...sharing({}).map((commit) => ({ ...commit, from: "parent" }))]],
    ["in the base under another name", sharing({ "b.md": "# Example\n" })],
    ["scaffolding", sharing(Object.fromEntries(scaffolding.split(" ").map((path) => [path, path])))],
    ["an empty first version", [on("theirs", { "a.ts": "" }), on("mine", { "a.ts": "" }), ...sharing({})]],
  ])("%s", async (_name, commits) => {
    const repo = await after(...commits);
    expect((await repo.json("collision-check")).failing).toEqual(["a.ts"]);
  });
});

describe("paths that cannot both exist", () => {
  test.each([
    ["letter case", "src/Parser.ts", "src/parser.ts"],
    ["the letter case of a folder", "SRC/a.ts", "src/a.ts"],
    ["letter case beyond ASCII", "Žluť.ts", "žluť.ts"],
    ["their file, our folder", "release", "release/a.ts"],
    ["their folder, our file", "release/a.ts", "release"],
  ])("%s", async (_name, theirs, ours) => {
    const repo = await after(on("theirs", { [theirs]: "1" }), on("mine", { [ours]: "1" }));
    expect(await verdicts(repo)).toEqual([`collision ${ours} theirs`]);
    expect(await verdicts(repo, `--head main --exclude mine --new ${ours}`)).toEqual([`collision ${ours} theirs`]);
    const all = await repo.json("collision-check --all");
    expect(all.failing).toHaveLength(1);
    expect(all.data.collisions.map(({ holder }) => holder).sort()).toEqual(["mine", "theirs"]);
  });

  test("a branch that respells a file of the base's is no rival of the base", async () => {
    const repo = await after(on("mine", { "README.md": null, "Readme.md": "new" }));
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([[], []]);
  });

  test("a new name that the base has in another case is not called clear", async () => {
    const { exit, warning, findings } = await (await after()).json("collision-check --new readme.md");
    expect({ exit, warning }).toEqual({ exit: 0, warning: ["readme.md"] });
    expect(findings[0].message).toContain("as README.md");
  });
});
