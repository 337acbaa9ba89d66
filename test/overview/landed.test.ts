import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { agent, apart, concernsOf, lines } from "./fleet.ts";

const FILES = { "a.ts": lines("a"), "b.ts": lines("b"), ".gitignore": "node_modules\n.env\nnotes/\ninner/\n" };
const WORK = { "a.ts": lines("a", { 0: "done" }), "new.ts": "new\n" };

const removals = async (repo) =>
  (await concernsOf(repo, "landed")).map(({ remedy }) => remedy).filter((remedy) => remedy.includes("worktree remove"));

const LANDINGS = {
  "a fast-forward": (repo) => repo.git("merge -q done"),
  "a merge commit": (repo) => repo.git("merge -q --no-ff done"),
  "a squash": (repo) => repo.squash("done"),
  "a pick": (repo) => repo.git("cherry-pick -x done"),
  "a squash beside another's edit, whose lines changed again": async (repo) => {
    await repo.commit({ "a.ts": lines("a", { 29: "other" }) });
    await repo.squash("done");
    await repo.commit({ "a.ts": lines("a", { 0: "later", 29: "other" }) });
  },
  "a rebase of several commits, one of them undone": async (repo, done) => {
    for (const files of [{ "b.ts": "b", "tmp.ts": "" }, { "c.ts": "c" }, { "tmp.ts": null }]) await done.commit(files);
    await repo.git("cherry-pick -x main..done");
    await repo.commit({ "c.ts": "later" });
  },
  "a squash that it has since merged back": async (repo, done) => {
    await repo.squash("done");
    await done.git("merge -q main");
  },
  "a merge of its detached commit": async (repo, done) => {
    await done.git("switch -q --detach");
    await repo.git("merge -q --no-ff done");
  },
};

test.for(Object.keys(LANDINGS))("a checkout that landed by %s comes with the command that removes it", async (name) => {
  const repo = await apart(FILES);
  const done = await repo.worktree("done", { path: "../it's done" });
  await done.run("start 'Do it' --scope .");
  await done.commit(WORK);
  repo.write({ ".env": "KEY=1\n" });
  done.write({ ".env": "KEY=1\n", "node_modules/x/index.js": "" });
  await LANDINGS[name](repo, done);
  const commands = await removals(repo);
  expect(commands).toHaveLength(1);
  expect(await repo.sh(commands[0])).toMatchObject({ exit: 0 });
  expect([done.exists(""), (await repo.json("status")).data.concerns]).toEqual([false, []]);
});

/** Each with what is said of it, if anything. */
const HOLDINGS = {
  "an uncommitted file": [(done) => done.write({ "more.ts": "" })],
  "a later commit": [(done) => done.commit({ "more.ts": "" })],
  "a change of mode": [(done) => done.sh("chmod +x b.ts && git commit -qam mode")],
  "a change of mode to a file that landed": [(done) => done.sh("chmod +x a.ts && git commit -qam mode")],
  "the deletion of a file that landed": [(done) => done.commit({ "new.ts": null })],
  "an edit undone after it landed": [(done) => done.commit({ "a.ts": lines("a") })],
  "what the base has reverted": [(done) => done.git("-C ../repo revert --no-edit HEAD"), "reverted"],
  "a repository among its built files": [(done) => done.git("init -q node_modules/pages"), "holds node_modules"],
  "its next task": [(done) => done.run("start Next --scope src")],
  "its next intent": [(done) => done.run("announce Next")],
  "an open question": [(done) => done.run("question add 'Is it right?'")],
  "an open session": [(done) => done.run("session start"), "session is open"],
  "an ignored file of its own": [(done) => done.write({ ".env": "KEY=2\n" }), "holds .env"],
  "an ignored folder": [(done) => done.write({ "notes/plan.md": "plan" }), "holds notes"],
  "an edit that git overlooks": [
    (done) => done.sh("git update-index --assume-unchanged b.ts && echo edit >>b.ts"),
    "holds b.ts",
  ],
  "another worktree": [(done) => done.worktree("nested", { path: "node_modules/w" }), "holds node_modules/w"],
  "another repository": [
    (done) => {
      mkdirSync(done.path("tool"));
      return done.git("init -q tool");
    },
    "holds tool",
  ],
  "a lock": [(done) => done.git("worktree lock ."), "locked"],
};

test.for(Object.keys(HOLDINGS))("no removal is offered for a checkout that has landed and holds %s", async (name) => {
  const [hold, said] = HOLDINGS[name];
  const repo = await apart(FILES);
  const done = await agent(repo, "done", WORK);
  await repo.squash("done");
  repo.write({ ".env": "KEY=1\n" });
  await hold(done);
  expect(await concernsOf(repo, "landed")).toMatchObject(
    said ? [{ message: expect.stringContaining(said), remedy: expect.not.stringContaining("worktree remove") }] : [],
  );
});

test("a new checkout, one that only kept up, one whose commits were thrown away, and a revert have not landed", async () => {
  const repo = await apart(FILES);
  const [following, dropped] = [await repo.worktree("following"), await agent(repo, "dropped", { "x.ts": "x" })];
  await repo.commit({ "b.ts": lines("b", { 0: "second" }) });
  await agent(repo, "revert", { "b.ts": lines("b") });
  await repo.commit({ "b.ts": lines("b", { 0: "second", 29: "third" }) });
  await following.git("rebase -q main");
  await dropped.git("reset -q --hard main");
  await repo.worktree("new");
  expect(await concernsOf(repo, "landed")).toEqual([]);
});

test("a checkout that was started on top of work that then lands has its own still to do", async () => {
  const repo = await apart(FILES);
  await agent(repo, "done", WORK);
  await repo.worktree("next", { from: "done" });
  await repo.squash("done");
  expect(await concernsOf(repo, "landed")).toMatchObject([{ subject: "done" }]);
});

test("a removal on the screen can be pasted, however long its path, and the checkout's own agent hears that it landed", async () => {
  const repo = await apart(FILES);
  const done = await repo.worktree("done", { path: `../${"it's a folder with a long name ".repeat(4)}` });
  await done.commit(WORK);
  await repo.git("merge -q done");
  expect((await done.run("context")).stdout).toContain("has landed in main");
  await repo.sh(/Next: (git worktree.*)/s.exec((await repo.run("status")).stdout)[1]);
  expect(done.exists("")).toBe(false);
});

test("the main checkout is never offered for removal", async () => {
  const repo = await apart(FILES);
  await repo.start("done", WORK);
  await repo.git("branch -f main");
  expect(await concernsOf(repo, "landed")).toEqual([]);
});
