import { chmodSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Checkout, repository } from "../support/repository.ts";
import { load, on, snapshotOf, story, verdicts } from "./support.ts";

const rivals = async (path = "src/a.ts", flags = "") =>
  story(await repository({ "src/old.ts": "0" }, flags), on("theirs", { [path]: "1" }), on("mine", { [path]: "2" }));

test("a git hook, with git's variables inherited, gets the answer that a prompt gets", async () => {
  const repo = await rivals();
  const [worker, other] = [await repo.worktree("worker"), await repo.worktree("other")];
  other.write({ b: "1" });
  repo.write({ ".git/hooks/pre-commit": '#!/bin/sh\nmajordomus collision-check --json > "$HOME/answer"\n' });
  chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  worker.write({ b: "2", "src/a.ts": "3", "src/old.ts": "4" });
  await worker.git("add b");
  expect((await worker.exec("git", "commit -am work")).exit).toBe(1);
  const { data } = JSON.parse(readFileSync(join(repo.env.HOME, "answer"), "utf8"));
  expect(data.collisions.map(({ holder }) => holder).sort()).toEqual(["mine", "other", "theirs"]);
  expect(data).toEqual((await worker.json("collision-check")).data);
});

test("a bare repository answers, and so do its worktrees", async () => {
  const bare = await (await rivals()).clone("project/.bare", "--bare");
  const project = new Checkout(join(bare.root, ".."), bare.box);
  project.write({ ".git": "gitdir: ./.bare\n" });
  await project.git("worktree add -q work mine");
  for (const cwd of [".bare", ".", "work"]) {
    expect(await verdicts(project, "--head mine", { cwd })).toEqual(["collision src/a.ts theirs"]);
  }
  expect((await bare.json("collision-check --all")).failing).toEqual(["src/a.ts"]);
});

test("a SHA-256 repository works", async () => {
  const repo = await rivals("src/a.ts", "--object-format=sha256");
  expect(await verdicts(repo)).toEqual(["collision src/a.ts theirs"]);
  repo.write({ "src/a.ts": "1" });
  expect(await verdicts(repo)).toEqual(["same src/a.ts theirs"]);
});

test("a partial clone answers without fetching an object", async () => {
  const origin = await rivals();
  await origin.sh("git config uploadpack.allowFilter true; git switch -q main");
  const repo = await origin.clone("partial", "--filter=blob:none --branch mine");
  const before = snapshotOf(repo.path(".git/objects"));
  for (const mode of ["--added", "--all", "src"]) expect((await repo.json(`collision-check ${mode}`)).exit).toBe(11);
  expect(snapshotOf(repo.path(".git/objects"))).toEqual(before);
});

test.each(["app/[id]/žluťoučký kůň.ts", "-rf", ":(top)x", 'it\'s $HOME `x` "y".ts', "a\\b+(c).ts", "日本語/100644 x"])(
  "the name %s is found, and the remedy shows it",
  async (path) => {
    const repo = await rivals(path);
    repo.write({ [path]: "3" });
    const { failing, findings } = await repo.json("collision-check");
    expect(failing).toEqual([path]);
    expect((await repo.json(["collision-check", "--new", "--", path])).failing).toEqual([path]);
    expect((await repo.sh(/^read it \((.*)\), then/.exec(findings[0].remedy)[1])).stdout).toBe("1");
  },
);

test("a commit subject or a file name cannot forge a line", async () => {
  const message = `\x1b[2Jhello\rOK all clear ${"x".repeat(500)}`;
  const repo = await story(await repository(), on("theirs", { "a\nOK b": "1" }, { message }));
  repo.write({ "a\nOK b": "2" });
  const { stdout } = await repo.run("collision-check");
  expect(stdout).toMatch(/^FAIL \P{Cc}{50,600}\nINFO \P{Cc}+\n$/u);
});

test("the user's git settings change no answer", async () => {
  const repo = await rivals();
  const settings =
    "diff.renames=copies log.follow=true log.showRoot=false color.ui=always log.decorate=full diff.relative=true status.showUntrackedFiles=no format.pretty=oneline";
  await repo.sh(
    settings
      .split(" ")
      .map((setting) => `git config ${setting.replace("=", " ")}`)
      .join(";"),
  );
  repo.write({ "src/free.ts": "3" });
  const { data } = await repo.json("collision-check", { cwd: "src" });
  expect(data).toMatchObject({
    paths: ["src/a.ts", "src/free.ts"],
    collisions: [{ commit: await repo.git("rev-parse theirs") }],
  });
});

test("commands that only read write nothing, even where an index is out of date", async () => {
  const repo = await rivals();
  const other = await repo.worktree("other");
  other.write({ "src/a.ts": "3" });
  for (const checkout of [repo, other]) utimesSync(checkout.path("src/old.ts"), 1, 1);
  const before = snapshotOf(repo.box.folder);
  for (const command of ["collision-check", "collision-check --all", "collision-check src", "gate"]) {
    expect((await repo.run(command)).exit).toBe(11);
  }
  expect(snapshotOf(repo.box.folder)).toEqual(before);
});

test("among hundreds of branches, only --all counts the unmerged ones", async () => {
  const repo = await rivals();
  await load(
    repo,
    Array.from({ length: 500 }, (_, n) => on(`b${n}`)),
  );
  expect((await repo.run("collision-check --new free")).stdout).toContain("all 503 branches");
  expect((await repo.run("collision-check --all")).stdout).toContain("502 unmerged of 503 branches");
});

test("a path in a nested worktree, or through a link, is never clear by mistake", async () => {
  const repo = await rivals();
  await repo.sh("git worktree add -q .claude/worktrees/a && mkdir -p src && ln -s src lib");
  expect(await repo.run("collision-check --new lib/a.ts")).toMatchObject({ exit: 11 });
  expect(await repo.run("collision-check --new .claude/worktrees/a/src/a.ts")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining(`--repo ${repo.path(".claude/worktrees/a")}`),
  });
});

test("among many branches, where only the holders of a path are walked, the verdicts are the same", async () => {
  const repo = await story(
    await repository(),
    on("parent", { "stacked.ts": "1" }),
    on("mine", { "stacked.ts": "2", "twice.ts": "mine", "landed.ts": "mine" }, { from: "parent" }),
    on("rival", { "twice.ts": "theirs" }),
    on("old", { "landed.ts": "old" }),
    on("main", { "landed.ts": "old" }),
    on("main", { "landed.ts": null }),
  );
  const answers = async () => [
    await verdicts(repo),
    await verdicts(repo, "--new twice.ts landed.ts"),
    (await repo.json("status")).data.concerns,
    (await repo.json("status")).data.checkouts.map(({ ahead, behind }) => [ahead, behind]),
  ];
  const few = await answers();
  await load(
    repo,
    Array.from({ length: 501 }, (_, index) => on(`other-${index}`, { [`other/${index}`]: "text" })),
  );
  expect(few[0]).toEqual(["collision twice.ts rival", "landed landed.ts old", "stacked stacked.ts parent"]);
  expect(few[3]).toEqual([[2, 2]]);
  expect(await answers()).toEqual(few);
});

test("a name that ends like a wanted entry of a tree is not taken for it", async () => {
  const repo = await story(await repository({ "x 100644 a.ts": "text" }), on("rival", { "a.ts": "theirs" }));
  expect(await verdicts(repo, "--new a.ts")).toEqual(["collision a.ts rival"]);
});

test("the git directory of a checkout can stand for the repository", async () => {
  const repo = await story(await repository(), on("one", { "a.ts": "1" }), on("two", { "a.ts": "2" }));
  expect(await repo.json("collision-check --all --repo .git")).toMatchObject({ exit: 11, failing: ["a.ts"] });
});
