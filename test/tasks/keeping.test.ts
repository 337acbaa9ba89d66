import { cpSync, existsSync, readdirSync, renameSync, utimesSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { write } from "../agents/clients.ts";
import { preloading } from "../support/preloading.ts";
import { Checkout, repository } from "../support/repository.ts";
import { done, FILES, NOTES, RECORD, STATE, startIn, withTask } from "./support.ts";

async function atWork(checkout) {
  const id = await startIn(checkout);
  await checkout.sh("majordomus decision add 'keep it' --why small && majordomus question add 'how many'");
  await done(checkout, "session start");
  await done(checkout, "handover", { input: NOTES });
  return id;
}

async function expectAllOfIt(checkout, id) {
  expect((await write("claude", checkout, "src/app.ts")).blocked).toContain(id);
  checkout.write({ "src/app.ts": "changed" });
  expect(await checkout.json("check")).toMatchObject({ exit: 10, failing: ["src/app.ts"] });
  expect((await done(checkout, "decision list")).decisions).toMatchObject([{ text: "keep it" }]);
  expect((await done(checkout, "question list")).questions).toMatchObject([{ text: "how many" }]);
  expect((await done(checkout, "session list")).sessions).toHaveLength(1);
  expect((await done(checkout, "handover --resolve")).handover.body).toContain("Half done.");
  expect((await done(checkout, "status")).checkouts.find(({ here }) => here).task).toMatchObject({ id });
}

test.each(["clean -xdfq", "clean -Xdfq", "sparse-checkout set src docs", "stash -q --all"])(
  "the task and its notes outlive git %s, and the next write brings their files back",
  async (command) => {
    const main = await repository({ ...FILES, ".ai/repo/policy.yaml": "version: 1\n" });
    for (const checkout of [await main.worktree("linked"), main]) {
      const id = await atWork(checkout);
      await checkout.git(command);
      expect(checkout.exists(RECORD)).toBe(false);
      await expectAllOfIt(checkout, id);
      expect(checkout.exists(RECORD)).toBe(false);
      expect(await done(checkout, "question add again")).toEqual({ number: 2, task: id });
      expect(checkout.read(RECORD)).toContain(id);
      expect(await checkout.git("status --porcelain")).toBe("M src/app.ts");
      await done(checkout, "finish --outcome partial");
    }
  },
);

test("a task that was finished, or whose record was deleted by hand, does not come back", async () => {
  const { repo } = await withTask();
  await done(repo, "finish --outcome partial");
  await repo.git("clean -xdfq");
  expect(await done(repo, "check")).toMatchObject({ task: null });
  await startIn(repo);
  repo.write({ [RECORD]: null });
  expect(await done(repo, "check")).toMatchObject({ task: null });
});

test("state that has no spare yet gets one at an agent's first edit", async () => {
  const { repo, id } = await withTask();
  repo.write({ ".git/majordomus/spare": null, [`${STATE}/spare.txt`]: null });
  await write("claude", repo, "docs/guide.md");
  await repo.git("clean -xdfq");
  expect(await done(repo, "check")).toMatchObject({ task: id });
});

test("the spare is a copy where the git directory is on another disk", async () => {
  const repo = await repository(FILES);
  const apart = `const fs = require("node:fs"), { linkSync } = fs;
    fs.linkSync = (from, to) => {
      if (from.includes("/.git/") !== to.includes("/.git/")) throw Object.assign(new Error("apart"), { code: "EXDEV" });
      linkSync(from, to);
    };`;
  Object.assign(repo.env, preloading(repo, apart).env);
  const id = await atWork(repo);
  await repo.git("clean -xdfq");
  await done(repo, "checkpoint back");
  await repo.git("clean -xdfq");
  await expectAllOfIt(repo, id);
});

test.each(["git worktree move", "mv"])("a task, its notes and its entry follow %s", async (how) => {
  const repo = await repository(FILES);
  const before = await repo.worktree("feature");
  const id = await atWork(before);
  await done(before, "announce more --name second");
  const moved = new Checkout(repo.path("../moved"), repo.box);
  if (how === "mv") renameSync(before.root, moved.root);
  else await repo.git(["worktree", "move", before.root, moved.root]);

  await expectAllOfIt(moved, id);
  await done(moved, "announce 'still more' --name second");
  expect((await done(repo, "peers")).peers).toMatchObject([
    { task: id, checkout: moved.root, lapsed: false },
    { intent: "still more", checkout: moved.root },
  ]);
  await done(moved, "finish --outcome partial");
  expect((await done(repo, "peers")).peers).toHaveLength(1);
});

test("a copy of a worktree has no task, and leaves its original's spare alone", async () => {
  const repo = await repository(FILES);
  const original = await repo.worktree("feature");
  const id = await startIn(original);
  const copy = new Checkout(repo.path("../copy"), repo.box);
  cpSync(original.root, copy.root, { recursive: true });
  expect(await done(copy, "check")).toMatchObject({ state: "foreign" });
  await startIn(copy, "src");
  await original.git("clean -xdfq");
  expect(await done(original, "check")).toMatchObject({ task: id });
});

test.each(["with", "without"])("a new worktree in an old folder inherits no entry %s an id", async (id) => {
  const repo = await repository(FILES);
  const old = await repo.worktree("slot");
  await startIn(old);
  if (id === "without") await repo.sh(`sed -i 's/,"checkout_id":"[0-9a-f]*"//' .git/majordomus/entries/*`);
  await repo.git(["worktree", "remove", "--force", old.root]);
  const fresh = await repo.worktree("next", { path: old.root });
  await write("claude", fresh, "docs/guide.md");
  expect(await done(repo, "announce mine --scope docs")).toMatchObject({ overlaps: [] });
  expect(JSON.stringify(await done(repo, "status"))).not.toContain("the guide");
});

test("a renamed branch is no drift, and its entry has the new name", async () => {
  const { repo } = await withTask();
  await repo.git("branch -m renamed");
  await done(repo, "watch");
  expect((await done(repo, "peers")).peers).toMatchObject([{ branch: "renamed" }]);
});

/** Stops the command just before it first changes `file`. */
const pauseAt = (file) => `const fs = require("node:fs"), { renameSync } = fs; let isDue = true;
  fs.renameSync = (...paths) => {
    if (isDue && paths.some((path) => path.endsWith("/state/${file}"))) {
      isDue = false;
      fs.writeFileSync(process.env.HOME + "/paused", "");
      process.kill(process.pid, "SIGSTOP");
    }
    renameSync(...paths);
  };`;

/** Runs `second` while `first` is paused, with its lock looking an hour old. */
async function overtaken(repo, file, first, second) {
  const started = vi.fn();
  const paused = repo.run(first, { ...preloading(repo, pauseAt(file)), started });
  await vi.waitUntil(() => existsSync(`${repo.env.HOME}/paused`), { timeout: 60_000 });
  const hourAgo = new Date(Date.now() - 3_600_000);
  const locks = readdirSync(repo.path(STATE)).filter((name) => name.includes(".lock"));
  expect(locks).toHaveLength(1);
  utimesSync(repo.path(`${STATE}/${locks[0]}`), hourAgo, hourAgo);
  const overtaking = await repo.run(second);
  started.mock.calls[0][0].kill("SIGCONT");
  return [(await paused).exit, overtaking.exit];
}

test("a scope change that was paused under the lock loses neither update", async () => {
  const { repo } = await withTask();
  expect(await overtaken(repo, "current.yaml", "scope add one", "scope add two")).toEqual([0, 0]);
  expect((await done(repo, "check")).scope).toEqual(["docs", "two", "one"]);
  expect((await done(repo, "peers")).peers).toMatchObject([{ scope: ["docs", "two", "one"] }]);
});

test("a finish that was paused does not remove the task that replaced its own", async () => {
  const { repo } = await withTask();
  const next = "start next --scope src --replace";
  expect(await overtaken(repo, "current.yaml", "finish --outcome partial", next)).toEqual([15, 0]);
  expect((await done(repo, "check")).scope).toEqual(["src"]);
});

test("an answer that was paused does not overwrite the one given meanwhile", async () => {
  const { repo } = await withTask();
  await done(repo, "question add why");
  const answer = (text) => `question resolve 1 --answer ${text}`;
  expect(await overtaken(repo, "questions/1.json", answer("late"), answer("first"))).toEqual([15, 0]);
  expect((await done(repo, "question list")).questions).toMatchObject([{ answer: "first" }]);
});

test("an earlier state that git stash brings back does not displace what came after it", async () => {
  const { repo } = await withTask();
  await repo.git("stash -q --all");
  await done(repo, "finish --outcome partial");
  await done(repo, "question add later");
  await repo.sh("git clean -xdfq && git stash pop -q");
  expect(repo.exists(RECORD)).toBe(true);
  for (const command of ["history", "checkpoint again"]) {
    await done(repo, command);
    expect(await done(repo, "check")).toMatchObject({ task: null });
    expect((await done(repo, "question list")).questions).toMatchObject([{ text: "later" }]);
  }
  expect(repo.exists(RECORD)).toBe(false);
});

test("a clean that leaves only the note loses nothing", async () => {
  const repo = await repository(FILES);
  const id = await atWork(repo);
  await repo.git("clean -xdfq -e *.txt");
  await done(repo, "checkpoint again");
  await expectAllOfIt(repo, id);
});

test("a line that was cut from the ledger stays cut", async () => {
  const { repo } = await withTask();
  await done(repo, "decision add secret --why oops");
  await repo.sh(`sed -i /secret/d ${STATE}/ledger.jsonl`);
  await done(repo, "checkpoint again");
  expect((await repo.exec("grep", "-r secret .ai .git/majordomus")).stdout).toBe("");
});

test.each([
  ["wire in another checkout", (main) => done(main, "wire")],
  ["a commit", (_main, linked) => linked.commit()],
])("doctor names state that has no spare, and %s makes one", async (_, step) => {
  const main = await repository(FILES);
  await done(main, "wire");
  const linked = await main.worktree("linked");
  const id = await startIn(linked);
  main.write({ ".git/worktrees/linked/majordomus": null });
  linked.write({ [`${STATE}/spare.txt`]: null });
  expect((await linked.run("doctor")).stdout).toContain("has no spare");
  await step(main, linked);
  await linked.git("clean -xdfq");
  expect(await done(linked, "check")).toMatchObject({ task: id });
});
