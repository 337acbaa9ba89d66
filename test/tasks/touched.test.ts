import { expect, test } from "vitest";
import { Checkout, repository } from "../support/repository.ts";
import { FILES, LINES, startIn, touched, withTask } from "./support.ts";

const [TOP, BOTTOM] = [LINES.replace("one", "1"), LINES.replace("seven", "7")];

test("committed, staged, unstaged and untracked files are touched, and both sides of a rename", async () => {
  const { repo } = await withTask({ "a.txt": "a", "b.txt": "b" });
  await repo.git("mv a.txt docs/a.txt");
  await repo.commit();
  await repo.git("mv b.txt docs/b.txt");
  repo.write({ "src/app.ts": TOP, "new.txt": "" });
  expect(await repo.json("check")).toMatchObject({ exit: 10, failing: ["a.txt", "b.txt", "new.txt", "src/app.ts"] });
  expect(await repo.json("finish --check --committed")).toMatchObject({
    failing: ["a.txt"],
    warning: ["b.txt", "new.txt", "src/app.ts"],
  });
});

test("a file that was dirty at the start counts only once it changes", async () => {
  const repo = await repository({ ...FILES, "gone.txt": "text" });
  repo.write({ "src/app.ts": TOP, "draft.txt": "one", "gone.txt": null });
  await startIn(repo);
  expect(await touched(repo)).toEqual([]);
  await repo.commit();
  repo.write({ "draft.txt": "two" });
  expect(await touched(repo)).toEqual(["draft.txt"]);
});

test.each([
  ["merge --no-edit main", "true"],
  ["rebase main", "true"],
  ["merge --no-edit main", "false"],
  ["rebase main", "false"],
])("git %s brings nothing that counts (reflog: %s)", async (command, hasReflog) => {
  const repo = await repository(null);
  await repo.git(`config core.logAllRefUpdates ${hasReflog}`);
  await repo.commit(FILES);
  await repo.start("feature", { "src/app.ts": TOP, "earlier.txt": "text" });
  await startIn(repo);
  await repo.commit({ "own.txt": "text" });
  await repo.git("switch -q main");
  await repo.commit({ "src/app.ts": BOTTOM, "theirs.txt": "text" });
  await repo.git("switch -q feature");
  await repo.git(command);
  expect(await touched(repo)).toEqual(["own.txt"]);
});

test("rebased work still counts once another branch has it", async () => {
  const { repo } = await withTask();
  await repo.commit({ "own.txt": "text" });
  await repo.commitOn("main", { "theirs.txt": "text" });
  await repo.sh("git rebase -q main && git branch backup && git branch -f main");
  expect(await touched(repo)).toEqual(["own.txt"]);
});

test.each(["merge --no-edit main", "rebase main"])(
  "a task that left main does not own what git %s brings",
  async (command) => {
    const repo = await repository(FILES);
    await startIn(repo);
    await repo.commit({ "first.txt": "text" });
    await repo.start("one", { "second.txt": "text" });
    await repo.start("two", { "third.txt": "text" });
    await repo.commitOn("main", { "theirs.txt": "text" });
    await repo.git(command);
    expect(await touched(repo)).toEqual(["first.txt", "second.txt", "third.txt"]);
  },
);

test("a task's commits still count after it is merged into main here, until that is pushed", async () => {
  const { repo } = await withTask();
  await repo.publish();
  await repo.commit({ "own.txt": "text" });
  await repo.sh("git switch -q main && git merge -q feature");
  expect(await touched(repo)).toEqual(["own.txt"]);
});

test.each([
  ["git pull --no-rebase --no-edit", ["own.txt"]],
  ["git pull --rebase && git push", ["own.txt"]],
  ["git fetch && git reset --hard origin/main", []],
  ["git reset --hard HEAD~ && git pull --ff-only", []],
])("working directly on main: %s", async (script, expected) => {
  const upstream = await repository(FILES);
  const repo = await (await upstream.publish()).clone("clone");
  await startIn(repo);
  await repo.commit({ "own.txt": "text" });
  await upstream.commit({ "theirs.txt": "text" });
  await upstream.git("push -q origin main");
  expect((await repo.sh(script)).exit).toBe(0);
  expect(await touched(repo)).toEqual(expected);
});

test.each(["merge", "rebase"])("in a %s that stopped at a conflict, the base's files do not count", async (command) => {
  const { repo } = await withTask();
  await repo.commit({ "docs/guide.md": "ours" });
  await repo.commitOn("main", { "docs/guide.md": "theirs", "src/app.ts": TOP, "theirs.txt": "text" });
  expect((await repo.exec("git", [command, "main"])).exit).toBe(1);
  // A commit that is being replayed counts again once it is made.
  expect(await touched(repo)).toEqual(command === "merge" ? ["docs/guide.md"] : []);
  await repo.sh(`echo both > docs/guide.md && git add -A && git ${command} --continue`);
  expect(await touched(repo)).toEqual(["docs/guide.md"]);
});

test("in a merge commit, a change to a file that neither side had changed counts", async () => {
  const { repo } = await withTask({ "edited.txt": "one", "gone.txt": "one" });
  await repo.commit({ "docs/guide.md": "ours" });
  await repo.commitOn("main", { "src/app.ts": TOP });
  await repo.git("merge --no-commit main");
  await repo.commit({ "edited.txt": "two", "gone.txt": null, "new.txt": "one" });
  expect(await repo.git("rev-list --count --merges HEAD")).toBe("1");
  expect(await touched(repo)).toEqual(["docs/guide.md", "edited.txt", "gone.txt", "new.txt"]);
});

test("amending or reopening an earlier commit counts only what changed since the start", async () => {
  const repo = await repository(FILES);
  await repo.start("feature", { "kept.txt": "one", "edited.txt": "one" });
  await startIn(repo);
  await repo.sh("echo two > edited.txt && git commit -qa --amend --no-edit");
  expect(await touched(repo)).toEqual(["edited.txt"]);
  await repo.git("reset -q HEAD~");
  expect(await touched(repo)).toEqual(["edited.txt"]);
});

test.each([false, true])("a change that was reverted no longer counts (base merged between: %s)", async (isMerged) => {
  const { repo } = await withTask();
  await repo.commit({ "src/app.ts": TOP });
  const stray = await repo.git("rev-parse HEAD");
  await repo.commitOn("main", { "src/app.ts": BOTTOM });
  if (isMerged) await repo.git("merge -q --no-edit main");
  expect(await touched(repo)).toEqual(["src/app.ts"]);
  await repo.git(`revert --no-edit ${stray}`);
  expect(await touched(repo)).toEqual([]);
});

test("a nested worktree is not this task's work, and has no task of its own", async () => {
  const { repo } = await withTask();
  const nested = await repo.worktree("nested", { path: "trees/nested" });
  nested.write({ "stray.txt": "text" });
  expect(await touched(repo)).toEqual([]);
  expect(await nested.json("check")).toMatchObject({ exit: 0, data: { task: null } });
});

const PLACES = {
  "a detached head": async () => {
    const repo = await repository();
    await repo.git("switch -q --detach");
    return repo;
  },
  "an unborn branch": () => repository(null),
  "a SHA-256 repository": () => repository(undefined, "--object-format=sha256"),
  "a worktree of a bare repository": async () => {
    const bare = await (await repository()).clone("bare.git", "--bare");
    await bare.git("worktree add -q ../work main");
    return new Checkout(bare.path("../work"), bare.box);
  },
};

test.each(Object.keys(PLACES))("a task is held to its scope on %s", async (place) => {
  const repo = await PLACES[place]();
  await startIn(repo);
  await repo.commit({ "docs/a.md": "text", "stray.txt": "text", HEAD: "a file" });
  expect(await repo.json("finish --check --committed")).toMatchObject({ exit: 10, failing: ["HEAD", "stray.txt"] });
  expect((await repo.run("handover --derive --close")).exit).toBe(0);
});

test("a committed change of mode counts, until it is undone", async () => {
  const { repo } = await withTask();
  await repo.sh("chmod +x src/app.ts && git commit -qam mode");
  expect(await touched(repo)).toEqual(["src/app.ts"]);
  await repo.sh("chmod -x src/app.ts && git commit -qam back");
  expect(await touched(repo)).toEqual([]);
});
