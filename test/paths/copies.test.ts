import { describe, expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { linesOf, on, story, verdicts } from "./support.ts";

const after = async (...commits) => story(await repository(), ...commits);
const NOON = Date.parse("2024-01-01T12:00:00Z");
const original = { message: "Add the parser", authored: NOON, time: NOON };
const rewritten = { ...original, time: NOON + 60_000 };

describe("a near copy", () => {
  const sharing = (shared, ours, theirs) => [
    on("theirs", { "a.ts": linesOf("both", shared) + linesOf("theirs", theirs) }),
    on("mine", { "a.ts": linesOf("both", shared) + linesOf("mine", ours) }),
  ];

  test.each([
    [20, 1, 1, 0],
    [19, 1, 1, 11],
    [30, 10, 200, 0],
    [30, 11, 200, 11],
  ])("%i shared lines beside %i and %i of their own exit %i", async (shared, ours, theirs, exit) => {
    const repo = await after(...sharing(shared, ours, theirs));
    const expected = exit ? { exit, failing: ["a.ts"] } : { exit, warning: ["a.ts"] };
    for (const mode of ["--added", "--all", "a.ts"])
      expect(await repo.json(`collision-check ${mode}`)).toMatchObject(expected);
  });

  test("is a copy to programs, and its warning gives the measure", async () => {
    const repo = await after(...sharing(24, 1, 2));
    expect(await verdicts(repo)).toEqual(["copy a.ts theirs"]);
    expect((await repo.run("collision-check")).stdout).toMatch(
      /^WARN collision {2}a.ts — is a near copy, with 24 of 25 lines.*theirs/,
    );
  });

  test("is not made of repeated or blank lines", async () => {
    const filler = "}\n\n".repeat(40);
    const repo = await after(on("theirs", { "a.ts": `${filler}theirs` }), on("mine", { "a.ts": `${filler}mine` }));
    expect(await verdicts(repo)).toEqual(["collision a.ts theirs"]);
  });

  test("stays one after it has grown apart, and excuses no other file or holder", async () => {
    const repo = await after(
      ...sharing(24, 1, 1),
      on("mine", { "a.ts": linesOf("both", 12) + linesOf("new", 30), "b.ts": "mine" }),
      on("theirs", { "b.ts": "theirs" }),
      on("stranger", { "a.ts": linesOf("other", 25) }),
    );
    expect(await verdicts(repo)).toEqual(["collision a.ts stranger", "collision b.ts theirs", "copy a.ts theirs"]);
  });

  test("is read from disk on both sides, however it was saved", async () => {
    const repo = await after();
    (await repo.worktree("theirs")).write({ "a.ts": `${linesOf("both", 24)}theirs`, "b.ts": "one\ntwo\n" });
    repo.write({ "a.ts": `\ufeff${linesOf("  both", 24).replaceAll("\n", "\r\n")}mine`, "b.ts": "\ufeffone\r\ntwo" });
    expect(await verdicts(repo)).toEqual(["copy a.ts theirs", "same b.ts theirs"]);
  });

  test("whose other side a partial clone lacks keeps the failure, and nothing is fetched", async () => {
    const repo = await after(...sharing(24, 1, 1));
    await repo.git("config uploadpack.allowFilter true");
    const clone = await repo.clone("partial", "--filter=blob:none");
    const objects = () => clone.git("count-objects -v");
    const before = await objects();
    for (const mode of ["--added", "--all"]) {
      expect(await clone.json(`collision-check ${mode} --base origin/main`)).toMatchObject({
        exit: 11,
        failing: ["a.ts"],
      });
    }
    expect(await objects()).toBe(before);
    await clone.git("show origin/theirs:a.ts");
    expect(await verdicts(clone, "--base origin/main")).toEqual(["copy a.ts origin/theirs"]);
  });
});

describe("copies of a commit", () => {
  test("are stacked once either was rewritten", async () => {
    const repo = await after(on("theirs", { "a.ts": "1" }, rewritten), on("mine", { "a.ts": "2" }, original));
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([["stacked a.ts theirs"], []]);
  });

  test.each([
    ["one second and one subject", original],
    ["another subject", { ...rewritten, message: "Add a lexer" }],
    ["another date", { ...rewritten, authored: NOON - 1000 }],
  ])("are not two commits with %s", async (_name, theirs) => {
    const repo = await after(on("theirs", { "a.ts": "1" }, theirs), on("mine", { "a.ts": "2" }, original));
    expect(await verdicts(repo)).toEqual(["collision a.ts theirs"]);
  });

  test("of the base's are not the head's work, so a draft of that commit does not stop it", async () => {
    const repo = await after(
      on("draft", { "a.ts": "0" }),
      on("mine", { "a.ts": "2" }, rewritten),
      on("main", { "a.ts": "1" }, original),
    );
    expect(await verdicts(repo)).toEqual(["stacked a.ts draft", "stacked a.ts main"]);
  });

  test("nor is a file of the base's that a merge kept", async () => {
    const repo = await after(
      on("main", { "a.ts": "1" }),
      on("mine", { "b.ts": "1" }),
      on("main", { "a.ts": null }),
      on("mine", {}, { merge: "main" }),
      on("theirs", { "a.ts": "2" }),
    );
    expect(await verdicts(repo)).toEqual(["stacked a.ts theirs"]);
  });

  test("a local parent that was amended under a new subject is still the parent", async () => {
    const repo = await repository();
    await repo.start("parent", { "a.ts": "1" });
    await repo.start("mine", { "b.ts": "1" });
    await repo.sh("git switch -q parent; echo 2 > a.ts; git commit -qa --amend -m reworded; git switch -q mine");
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([["stacked a.ts parent"], []]);
  });
});

describe("a file that both sides moved", () => {
  const OLD = linesOf("old", 6);
  const moving = (branch, to = "new.ts") => on(branch, { "old.ts": null, [to]: OLD + branch });
  const from = async (...commits) => story(await repository({ "old.ts": OLD }), ...commits);

  test("is a copy, however short, against a branch and against the base", async () => {
    const repo = await from(moving("theirs"), moving("mine"), moving("main"));
    expect(await repo.json("collision-check")).toMatchObject({ exit: 0, warning: [] });
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([
      ["copy new.ts main", "copy new.ts theirs"],
      [],
    ]);
  });

  test("is one before either has committed", async () => {
    const repo = await from();
    (await repo.worktree("theirs")).write(moving("theirs").files);
    repo.write(moving("mine").files);
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([["copy new.ts theirs"], []]);
  });

  test("is found in a whole tree that was moved", async () => {
    const tree = (root, text) =>
      Object.fromEntries(
        Array.from({ length: 30 }, (_, n) => [
          `${root}/m${n}/index.ts`,
          text === null ? null : linesOf(`m${n}`, 6) + text,
        ]),
      );
    const move = (branch) => on(branch, { ...tree("old", null), ...tree("new", branch) });
    const repo = await story(await repository(tree("old", "")), move("theirs"), move("mine"));
    expect(await repo.json("collision-check")).toMatchObject({ exit: 0 });
  });

  test.each([
    ["only copied", on("theirs", { "new.ts": `${OLD}theirs` })],
    ["replaced", on("theirs", { "old.ts": null, "new.ts": linesOf("fresh", 7) })],
  ])("is not one that the holder %s", async (_name, theirs) => {
    const repo = await from(theirs, moving("mine"));
    expect(await verdicts(repo)).toEqual(["collision new.ts theirs"]);
  });
});

describe("one's own copy", () => {
  async function pushedAs(remote, name) {
    const repo = await repository();
    await repo.start("mine", { "a.ts": "1", "docs/adr/0001-draft.md": "# 1. Draft" });
    await repo.publish();
    await repo.sh(`git branch -qu origin/mine; git init -q --bare ../second.git; git remote add second ../second.git
      git push -q ${remote} mine:${name}; git reset -q --hard main`);
    await repo.commit({ "a.ts": "2", "docs/adr/0001-final.md": "# 1. Final" });
    return repo;
  }

  test.each(["second mine", "origin review"])("pushed to %s is no rival for a path or a number", async (where) => {
    const repo = await pushedAs(...where.split(" "));
    expect(await verdicts(repo)).toEqual([`own a.ts ${where.replace(" ", "/")}`]);
    for (const command of ["adr check", "collision-check --all"])
      expect((await repo.json(command)).failing).toEqual([]);
  });

  test("is one for what somebody else has pushed to it", async () => {
    const repo = await pushedAs("origin", "review");
    await repo.sh(
      `git clone -q -b review ../origin.git ../peer; cd ../peer; echo peer > b.ts; git add -A; git commit -qm peer; git push -q`,
    );
    await repo.git("fetch -q");
    await repo.commit({ "b.ts": "mine" });
    expect(await verdicts(repo)).toEqual(["collision b.ts origin/review", "own a.ts origin/review"]);
  });

  test("is a backup from before an amendment, and not work that was moved to a branch", async () => {
    const repo = await repository();
    await repo.start("mine", { "b.ts": "1" });
    await repo.sh("git branch moved; git reset -q --hard main");
    await repo.commit({ "a.ts": "1" });
    await repo.sh("git branch backup; echo 2 > a.ts; echo 2 > b.ts; git add -A; git commit -q --amend -m reworded");
    expect(await verdicts(repo)).toEqual(["collision b.ts moved", "own a.ts backup"]);
  });
});

test("a lock file is derived, wherever it lies", async () => {
  const locks = (text) => ({ "bun.lock": text, "web/package-lock.json": text, "go.sum": text, "src/lock.ts": text });
  const repo = await after(on("theirs", locks("1")), on("mine", locks("2")));
  for (const mode of ["--added", "--all"])
    expect((await repo.json(`collision-check ${mode}`)).failing).toEqual(["src/lock.ts"]);
});
