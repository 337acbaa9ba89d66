// Each test pastes what a FAIL prints into a shell, in the scene that caused it.

import { describe, expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { commandsIn, pasted, remedyOf, textsKeptBy } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { linesOf, on, story } from "./support.ts";

const after = async (...commits) => story(await repository({ "old.ts": linesOf("old", 9) }), ...commits);

/** Pastes the way to build on the holder, and expects the check to pass with each of `texts` still to be had. */
async function buildsOn(repo, check, texts, options = {}) {
  const [, building] = commandsIn(await remedyOf(repo, `collision-check ${check}`, options));
  await pasted(repo, building, options);
  expect(await repo.json(`collision-check ${check}`, options)).toMatchObject({ exit: 0 });
  expect(await textsKeptBy(repo)).toEqual(expect.arrayContaining(texts));
  return building;
}

describe.each(["theirs", "main"])("against a file that %s has", (holder) => {
  const scene = (files = { "src/a.ts": "their a" }) => after(on("mine", { "own.ts": "my own" }), on(holder, files));

  test("before it is written, with other work under way", async () => {
    const repo = await scene();
    await repo.sh("echo staged >> own.ts; git add own.ts; echo edited > old.ts");
    const command = await buildsOn(repo, "--new src/a.ts", ["their a"]);
    expect(command).toBe(`git ${holder === "main" ? "rebase" : "merge"} ${holder} --autostash`);
    expect([repo.read("own.ts"), repo.read("old.ts")]).toEqual(["my ownstaged\n", "edited\n"]);
  });

  test.each([
    ["untracked", "true"],
    ["staged", "git add -A"],
    ["committed", "git add -A; git commit -qm mine"],
    ["committed and edited", "echo first > src/a.ts; git add -A; git commit -qm mine; printf 'my a' > src/a.ts"],
  ])("when mine is %s, from a subfolder", async (_name, script) => {
    const repo = await scene();
    repo.write({ "src/a.ts": "my a", "src/keep.ts": "kept" });
    await repo.sh(script);
    await buildsOn(repo, "--added", ["my a", "their a", "my own"], { cwd: "src" });
    expect([repo.read("src/a.ts"), repo.read("src/keep.ts")]).toEqual(["their a", "kept"]);
  });

  test.each([
    ["another letter case", "src/A.ts", "src/a.ts"],
    ["a file for my folder", "src", "src/a.ts"],
    ["a folder for my file", "src/a.ts", "src"],
    ["a name that a shell or git would read", "app/[id]/it's $HOME.ts", "app/[id]/it's $HOME.ts"],
  ])("with %s", async (_name, theirs, ours) => {
    const repo = await scene({ [theirs]: "theirs" });
    await repo.commit({ [ours]: "ours", "app/i/it's $HOME.ts": "bystander" });
    await buildsOn(repo, "--added", ["ours", "theirs"]);
    expect(repo.read("app/i/it's $HOME.ts")).toBe("bystander");
  });

  test("one command settles many files, and is printed once", async () => {
    const files = (text) => Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`f${n}.ts`, `${text} ${n}`]));
    const repo = await scene(files("their"));
    await repo.commit(files("my"));
    expect((await repo.run("collision-check")).stdout.match(/git rm/g)).toHaveLength(1);
    await buildsOn(repo, "--added", [...Object.values(files("my")), ...Object.values(files("their"))]);
  });

  test("accepting keeps both", async () => {
    const repo = await scene();
    await repo.commit({ "src/a.ts": "my a" });
    await pasted(repo, commandsIn(await remedyOf(repo, "collision-check")).at(-1));
    expect(await repo.json("collision-check")).toMatchObject({ exit: 0, warning: ["src/a.ts"] });
  });
});

test.each([
  ["--new src/deep/a.ts", {}],
  ["--new src/deep", {}],
  ["--added", { "src/deep/a.ts": "my a" }],
])("%s, against a file that a checkout has not committed", async (check, ours) => {
  const repo = await after();
  const theirs = await repo.worktree("theirs");
  theirs.write({ "src/deep/a.ts": "their a" });
  repo.write(ours);
  await buildsOn(repo, check, Object.values(ours));
  expect([repo.read("src/deep/a.ts"), await theirs.git("status -s")]).toEqual(["their a", "?? src/"]);
});

test("a change to a file that exists is merged, once it is committed", async () => {
  const repo = await after();
  const theirs = await repo.worktree("theirs");
  theirs.write({ "old.ts": `theirs\n${linesOf("old", 9)}` });
  repo.write({ "old.ts": `${linesOf("old", 9)}mine\n` });
  const early = await remedyOf(repo, "collision-check old.ts");
  expect(early).toContain("once it is committed there, build on it (git merge theirs");
  await theirs.commit();
  await buildsOn(repo, "old.ts", [`theirs\n${linesOf("old", 9)}mine\n`]);
});

test("what someone else pushed to this branch is merged", async () => {
  const repo = await after(on("mine", { "own.ts": "my own" }));
  await repo.publish();
  await repo.sh(
    "git clone -q -b mine ../origin.git ../peer; cd ../peer; printf peer > a.ts; git add -A; git commit -qm a; git push -q",
  );
  await repo.git("fetch -q");
  await repo.commit({ "a.ts": "my a" });
  await buildsOn(repo, "--added", ["peer", "my a"]);
});

test("of two holders that differ, one is built on and the other accepted", async () => {
  const repo = await after(on("one", { "a.ts": "1" }), on("two", { "a.ts": "2" }), on("mine", { "a.ts": "3" }));
  const remedy = await remedyOf(repo, "collision-check");
  expect(remedy).toContain("the other holders' versions");
  for (const command of commandsIn(remedy)) await pasted(repo, command);
  expect((await repo.json("collision-check")).exit).toBe(0);
});

describe("a rival in the base is not taken for a squash", () => {
  test.each([
    ["of the head's own commit, by its subject", "true", "Add the parser (#3)", {}],
    [
      "of the branch that the head was cut from",
      "git branch -m parent; git switch -qc mine",
      "Parse",
      { "old.ts": `my fix\n${linesOf("old", 9)}` },
    ],
  ])("%s", async (_name, script, subject, more) => {
    const repo = await repository({ "old.ts": linesOf("old", 9) });
    await repo.start("mine");
    await repo.commit({ "parser.ts": "my parser", ...more }, "Add the parser");
    await repo.sh(`${script}; git switch -q main`);
    await repo.commit({ "parser.ts": "their parser", "old.ts": `${linesOf("old", 9)}their fix\n` }, subject);
    await repo.git("switch -q mine");
    expect(await buildsOn(repo, "--added", ["my parser", "their parser"])).toContain("git merge main");
    expect(repo.read("old.ts")).toContain(more["old.ts"] ?? "their fix");
  });
});

test("a branch with a merge commit is merged, since a rebase would drop what was written there", async () => {
  const repo = await after(
    on("mine", { "own.ts": "own" }),
    on("main", { "x.ts": "x" }),
    on("mine", { "x.ts": "x", "fix.ts": "my fix" }, { merge: "main" }),
    on("main", { "a.ts": "their a" }),
  );
  await buildsOn(repo, "--new a.ts", []);
  expect(repo.read("fix.ts")).toBe("my fix");
});

test("a file that the head only moved there goes back", async () => {
  const moved = `${linesOf("old", 9)}my edit`;
  const repo = await after(on("theirs", { "new.ts": "their file" }), on("mine", { "old.ts": null, "new.ts": moved }));
  await buildsOn(repo, "--added", []);
  expect([repo.read("old.ts"), repo.read("new.ts")]).toEqual([moved, "their file"]);
});

test("a copy that was taken earlier is no obstacle to the merge", async () => {
  const repo = await after(on("theirs", { "a.ts": "their a", "b.ts": "their b" }));
  repo.write({ "b.ts": "their b" });
  await buildsOn(repo, "--new a.ts", ["their a", "their b"]);
});

test("of a stack, the branch that brings the least is merged, and never into the base's own", async () => {
  const repo = await after(
    on("parent", { "a.ts": "a" }, { time: Date.now() - 9000 }),
    on("child", { "b.ts": "b" }, { from: "parent" }),
  );
  await repo.git("switch -q main");
  await buildsOn(repo, "--new a.ts", []);
  expect([repo.exists("a.ts"), repo.exists("b.ts"), await repo.git("ls-tree main a.ts")]).toEqual([true, false, ""]);
});

test.each(["merge", "rebase"])("while a %s has stopped, that comes first", async (operation) => {
  const repo = await after(
    on("theirs", { "a.ts": "1" }),
    on("mine", { "a.ts": "2" }),
    on("mine", { "old.ts": "mine" }),
    on("main", { "old.ts": "main" }),
  );
  await repo.exec("git", `${operation} main`);
  const remedy = await remedyOf(repo, "collision-check");
  expect([remedy.includes(`first git ${operation} --continue`), remedy.includes("git rm")]).toEqual([true, false]);
});

describe("under a parent that was changed and squashed", () => {
  async function stacked(message, script) {
    const repo = await repository({ "old.ts": linesOf("old", 9) });
    await repo.start("parent");
    await repo.commit({ "parser.ts": linesOf("draft", 9) }, "Add the parser");
    await repo.commit({ "lexer.ts": "draft", "old.ts": `parse\n${linesOf("old", 9)}` }, "wip");
    await repo.start("mine");
    await repo.commit({ "printer.ts": "my printer" }, "wip");
    await repo.commitOn("parent", {
      "parser.ts": "final parser",
      "lexer.ts": "final lexer",
      "old.ts": `parse\n${linesOf("old", 9)}more\n`,
    });
    await repo.sh(
      `git switch -q main; git merge -q --squash parent; git commit -q ${message}; git switch -q mine; ${script}`,
    );
    return repo;
  }
  const FORGET = "git branch -qD parent; git reflog expire --expire=now --all";

  test.each([
    ["its branch", "-m Parse", "git reflog expire --expire=now --all"],
    ["the reflog", "-m Parse", "git branch -qD parent"],
    ["a forge's message", `-m 'Parse (#7)' -m '* Add the parser' -m '* wip'`, FORGET],
    ["git's own message", "--no-edit", FORGET],
  ])("%s tells the commit for --onto", async (_name, message, script) => {
    const repo = await stacked(message, script);
    const last = await repo.git("rev-parse --short=12 HEAD~");
    const command = await buildsOn(repo, "--added", ["my printer", "final parser", "final lexer"]);
    expect(command).toBe(`git rebase --onto main ${last} --autostash`);
    expect(await repo.git("log --format=%s main..")).toBe("wip");
  });

  test("with nothing to tell, no commit is dropped", async () => {
    const repo = await stacked("-m Parse", FORGET);
    expect(await buildsOn(repo, "--added", ["my printer", "final parser", "draft"])).toContain("git merge main");
  });

  test("nor where the squash left a part of the parent out", async () => {
    const repo = await stacked(
      "-m Parse",
      "git switch -q main; git rm -q lexer.ts; git commit -q --amend -m Parse; git switch -q mine",
    );
    expect(await buildsOn(repo, "--added", ["my printer", "final parser", "draft"])).toContain("git merge main");
    expect(repo.read("lexer.ts")).toBe("draft");
  });

  test("an agent that writes another file of the base's is sent the same way", async () => {
    const repo = await stacked("-m Parse", "true");
    await repo.commitOn("main", { "later.ts": "later" });
    const [, command] = commandsIn((await write("claude", repo, "later.ts")).blocked);
    await pasted(repo, command);
    expect([command.includes("--onto"), repo.read("later.ts"), repo.read("printer.ts")]).toEqual([
      true,
      "later",
      "my printer",
    ]);
  });
});

describe("a command acts on the work that was judged", () => {
  const scene = () => after(on("theirs", { "a.ts": "their a" }), on("other", { "a.ts": "other a" }));

  test("under --repo", async () => {
    const repo = await scene();
    await repo.git("worktree add -q ../other other");
    await buildsOn(repo, "--repo ../other", ["other a", "their a"]);
    expect(repo.exists("a.ts")).toBe(false);
  });

  test.each(["git worktree add -q ../other other", "true"])("under --head, after %s", async (script) => {
    const repo = await scene();
    await repo.sh(script);
    await buildsOn(repo, "--head other", ["other a", "their a"]);
    expect(await repo.git("ls-tree mine a.ts")).toBe("");
  });

  test("for an agent that writes in another checkout", async () => {
    const repo = await scene();
    const other = await repo.worktree("elsewhere");
    const [, command] = commandsIn((await write("claude", repo, "../elsewhere/a.ts")).blocked);
    await pasted(repo, command);
    expect([repo.exists("a.ts"), other.exists("a.ts")]).toEqual([false, true]);
  });

  test("and brings nothing of the default branch into a release branch", async () => {
    const repo = await after(
      on("release"),
      on("main", { "next.ts": "unreleased" }),
      on("theirs", { "a.ts": "their a" }),
      on("mine", { "a.ts": "my a" }, { from: "release" }),
    );
    await buildsOn(repo, "--base release", ["my a", "their a"]);
    expect([repo.read("a.ts"), repo.exists("next.ts")]).toEqual(["their a", false]);
  });

  test("under --base", async () => {
    const repo = await after(on("epic", { "a.ts": "epic a" }), on("mine", { "a.ts": "my a" }));
    await pasted(repo, commandsIn(await remedyOf(repo, "collision-check --base epic")).at(-1));
    expect((await repo.json("collision-check --base epic")).exit).toBe(0);
  });

  test("for an onlooker, either way", async () => {
    const repo = await scene();
    const [, ask, accept] = commandsIn(await remedyOf(repo, "collision-check --all"));
    await pasted(repo, accept);
    const { exit, data } = await repo.json("accept --list");
    expect([exit, (await repo.json("collision-check --all")).exit]).toEqual([0, 0]);
    await repo.run(`accept --undo ${data.acceptances[0].id}`);
    await buildsOn(repo, ask.replace("majordomus collision-check", ""), ["other a", "their a"]);
    expect((await repo.json("collision-check --all")).exit).toBe(0);
  });
});
