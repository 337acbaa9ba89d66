import { mkdirSync, renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { Checkout, repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";

const FIRST = { "docs/adr/0001-first.md": "# 1. First\n" };
const work = (who) => ({ "src/queue.ts": `${who}\n`, [`docs/adr/0002-${who}.md`]: `# 2. ${who}\n` });

function moved(checkout, to) {
  const root = `${checkout.box.folder}/${to}`;
  mkdirSync(root, { recursive: true });
  renameSync(checkout.root, root);
  return new Checkout(root, checkout.box);
}

async function expectRefused(checkout) {
  expect(await checkout.json("collision-check")).toMatchObject({ exit: 11, failing: ["src/queue.ts"] });
  expect(await checkout.json("adr check")).toMatchObject({ exit: 10 });
}

describe("a worktree that was moved by hand", () => {
  test("has its own files judged, by the commit guard too", async () => {
    const repo = await repository(FIRST);
    await repo.branch("rival", work("theirs"));
    const mine = moved(await repo.worktree("old"), "far/away");
    mine.write(work("mine"));
    await mine.git("add -A");
    await expectRefused(mine);
    expect(await mine.json("doctor --staged")).toMatchObject({ exit: 10, failing: ["docs/adr/0002-mine.md"] });
  });

  test("still holds its uncommitted files beside its old place, and is a named gap anywhere else", async () => {
    const repo = await repository(FIRST);
    const old = await repo.worktree("old");
    old.write(work("theirs"));
    repo.write(work("mine"));
    const near = moved(old, "near");
    await expectRefused(repo);

    const far = moved(near, "far/away");
    for (const command of [
      "collision-check",
      "adr check",
      "adr next --offline",
      "adr list",
      "announce x --scope src",
    ]) {
      expect((await repo.json(command)).warning, command).toEqual([old.root]);
    }
    expect((await repo.run("collision-check")).stdout).not.toContain("clear");
    await repo.git(["worktree", "repair", far.root]);
    await expectRefused(repo);
  });
});

test("a submodule's own checkout holds its files against the submodule's worktrees", async () => {
  const library = await repository(FIRST);
  await library.sh(`git init -q ../app && cd ../app && git -c protocol.file.allow=always submodule -q add ../repo lib`);
  const inApp = new Checkout(library.path("../app/lib"), library.box);
  const linked = await inApp.worktree("feature");
  inApp.write(work("theirs"));
  linked.write(work("mine"));
  await expectRefused(linked);
  await expectRefused(inApp);
});

test("a checkout with a separate git directory is found, or else is not measured until it is named", async () => {
  const repo = await repository(FIRST);
  await repo.sh("mkdir ../store && git init -q --separate-git-dir ../store/app.git");
  const linked = await repo.worktree("feature");
  repo.write(work("theirs"));
  linked.write(work("mine"));
  await expectRefused(linked);

  const far = moved(repo, "far/away");
  const { exit, findings } = await linked.json("collision-check");
  expect(exit).toBe(12);
  expect((await linked.json("status")).data.unmeasured).toMatchObject([{ subject: "the main checkout" }]);
  await far.sh(findings[0].remedy.replace(/^.*?: /, ""));
  await expectRefused(linked);
});

test.each(["main", "linked"])(
  "a commit keeps the %s checkout's entry alive where git writes no log file",
  async (which) => {
    const repo = await repository(null);
    // A reftable, from git 2.45 on.
    const hasTables = (await repo.exec("sh", ["-c", "rm -rf .git && git init -q --ref-format=reftable"])).exit === 0;
    if (!hasTables) await repo.sh("git init -q && git config core.logAllRefUpdates false");
    await repo.commit(FIRST);
    const [linked, other] = [await repo.worktree("linked"), await repo.worktree("other")];
    const busy = which === "main" ? repo : linked;
    await done(busy, "announce busy");
    await repo.sh("find .git -type f -exec touch -d '5 hours ago' {} +");
    await other.commit({ b: "b" });
    expect((await done(other, "peers")).peers).toMatchObject([{ lapsed: true }]);
    await busy.commit({ a: "a" });
    expect((await done(other, "peers")).peers).toMatchObject([{ lapsed: false }]);
  },
);

describe("my branch on the remote", () => {
  async function shared() {
    const repo = await repository(FIRST);
    await repo.start("feature", { "src/own.ts": "first try\n", "docs/adr/0009-own.md": "# 9\n" });
    const origin = await repo.publish();
    await repo.git("branch -u origin/feature");
    return { repo, other: await origin.clone("other", "-b feature") };
  }

  test("holds what someone else pushed to it", async () => {
    const { repo, other } = await shared();
    await other.commit(work("theirs"));
    await other.git("push -q");
    await repo.git("fetch -q");
    for (const path of Object.keys(work("mine"))) {
      expect((await write("claude", repo, path)).blocked).toContain("origin/feature");
    }
    repo.write(work("mine"));
    await expectRefused(repo);
    await repo.commit();
    expect(await repo.json("collision-check --all")).toMatchObject({ exit: 11, failing: ["src/queue.ts"] });
    expect((await done(repo, "status")).concerns.map(({ kind }) => kind)).toEqual(["collision", "number"]);
  });

  test("holds what someone added while they rewrote it, and not the files that they only amended", async () => {
    const { repo, other } = await shared();
    await other.sh("echo amended > src/own.ts && git commit -qa --amend --no-edit");
    await other.commit({ "src/queue.ts": "theirs\n" });
    await other.git("push -qf");
    await repo.git("fetch -q");
    await repo.commit({ "src/queue.ts": "mine\n" });
    for (const command of ["collision-check", "collision-check --all"]) {
      expect(await repo.json(command)).toMatchObject({ exit: 11, failing: ["src/queue.ts"] });
    }
  });

  test("holds nothing that I pushed and have since rewritten", async () => {
    const { repo, other } = await shared();
    repo.write({ "src/own.ts": "second try\n", "docs/adr/0009-own.md": null, "docs/adr/0009-new.md": "# Nine\n" });
    await repo.sh("git add -A && git commit -q --amend -m rewritten");
    for (const command of ["collision-check", "collision-check --all", "adr check"]) await done(repo, command);
    await other.commit({ "src/unrelated.ts": "" });
    await other.git("push -q");
    for (const command of ["collision-check --fetch", "collision-check --all", "adr check"]) await done(repo, command);
  });
});

test("a submodule's clone in another worktree of the superproject is named as not compared", async () => {
  const library = await repository();
  const submodule = "git -c protocol.file.allow=always submodule -q";
  await library.sh(`git init -q ../app && cd ../app && ${submodule} add ../repo lib && git commit -qm lib`);
  const here = new Checkout(`${library.box.folder}/app/lib`, library.box);
  await here.start("mine");
  expect(await here.json("collision-check --new a")).toMatchObject({ exit: 0, warning: [] });
  await here.sh(`git -C .. worktree add -q ../other && cd ../../other && ${submodule} update --init`);
  expect(await here.json("collision-check --new a")).toMatchObject({ exit: 0, warning: ["this submodule"] });
});
