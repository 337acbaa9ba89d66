import { describe, expect, test } from "vitest";
import { eventFrom, send } from "../agents/clients.ts";
import { Checkout, repository } from "../support/repository.ts";
import { done, FILES, NOTES } from "./support.ts";

const resolved = async (checkout) => (await done(checkout, "handover --resolve")).handover?.body ?? null;

async function sitting(checkout, work) {
  await send("claude", checkout, eventFrom("claude", checkout, "start"));
  await work();
  await send("claude", checkout, eventFrom("claude", checkout, "end"));
}

describe("a handover", () => {
  test.each(["", "--share"])("written with '%s' follows a rename, and no later namesake has it", async (flag) => {
    const repo = await repository(FILES);
    await repo.start("first");
    await done(repo, `handover ${flag}`, { input: NOTES });
    await repo.git("branch -m second");
    await repo.git("branch -m third");
    expect(await resolved(repo)).toContain("Half done.");
    for (const command of ["switch -qc first main", "switch -qc second main"]) {
      await repo.git(command);
      expect(await resolved(repo)).toBeNull();
    }
    await repo.git("branch -c third copy");
    await repo.git("switch -q copy");
    expect(await resolved(repo)).toBeNull();
  });

  test.each(["git branch -qD feature && git switch -qc feature", "git switch -qC feature main"])(
    "is not inherited after its work has merged and %s",
    async (again) => {
      const repo = await repository(FILES);
      await repo.start("feature", { a: "a" });
      await done(repo, "handover --share", { input: NOTES });
      await repo.sh(`git switch -q main && git merge -q --no-ff feature && ${again}`);
      expect(await resolved(repo)).toBeNull();
    },
  );

  test("is not inherited in a bare repository, which logs no branch's creation", async () => {
    const origin = await repository(FILES);
    const bare = await origin.clone("bare.git", "--bare");
    const first = await bare.worktree("feature");
    await first.commit({ a: "a" });
    await done(first, "handover --share", { input: NOTES });
    await first.commit({ b: "b" });
    expect(await resolved(first)).toContain("Half done.");
    await bare.sh("git worktree remove ../feature && git branch -qD feature");
    expect(await resolved(await bare.worktree("feature"))).toBeNull();
  });

  test("from before a bare repository's branch had a commit stays with that branch, as an acceptance does", async () => {
    const bare = await (await repository(FILES)).clone("bare.git", "--bare");
    const [mine, first] = [await bare.worktree("mine"), await bare.worktree("feature")];
    await done(first, "handover --share", { input: NOTES });
    await done(mine, "accept --holder feature --why abandoned");
    await first.commit({ a: "a" });
    await bare.sh("git worktree remove ../feature && git worktree add -q ../feature feature");
    expect(await resolved(first)).toContain("Half done.");
    await done(mine, "collision-check --new a");

    await bare.sh("git worktree remove ../feature && git branch -qD feature");
    const second = await bare.worktree("feature");
    await second.commit({ a: "another" });
    expect(await resolved(second)).toBeNull();
    expect((await mine.run("collision-check --new a")).exit).toBe(11);
  });

  test("stays with its branch through a rebase, an expired reflog and a new checkout of its remote copy", async () => {
    const repo = await repository(FILES);
    await repo.start("feature", { a: "a" });
    await done(repo, "handover --share", { input: NOTES });
    await repo.commitOn("main", { b: "b" });
    await repo.sh("git rebase -q main && git reflog expire --expire=now --all");
    expect(await resolved(repo)).toContain("Half done.");
    await repo.publish();
    await repo.sh("git switch -q main && git branch -qD feature && git switch -q feature");
    expect(await resolved(repo)).toContain("Half done.");
  });

  test("of a renamed branch is not overwritten by its namesake's", async () => {
    const repo = await repository(FILES);
    const first = await repo.worktree("feature");
    await done(first, "handover --share", { input: NOTES });
    await repo.sh("git worktree remove ../feature && git branch -m feature renamed && git switch -qc feature");
    await done(repo, "handover --share", { input: NOTES.replace("Half done", "Other work") });
    await repo.git("switch -q renamed");
    expect(await resolved(repo)).toContain("Half done.");
  });

  test.each(["", "--share"])("written with '%s' is shown above what a later sitting derives", async (flag) => {
    const repo = await repository(FILES);
    const work = await repo.worktree("feature");
    await done(work, `handover ${flag}`, { input: NOTES });
    await sitting(work, () => work.commit({ a: "a" }, "Mend a typo"));
    expect((await work.run("context")).stdout).toMatch(/Half done\.[\s\S]*Mend a typo/);
    await repo.sh("git worktree remove ../feature && git switch -q feature");
    expect((await repo.run("handover --resolve")).stdout).toMatch(/Half done\.[\s\S]*Since then[\s\S]*Mend a typo/);
    await done(repo, "handover --derive --share");
    expect(await resolved(repo)).toContain("Half done.");
  });
});

describe("an acceptance", () => {
  const exitOf = async (checkout, flags = "") => (await checkout.run(`collision-check ${flags}`)).exit;

  async function accepted(command) {
    const repo = await repository();
    await repo.branch("rival", { "a.ts": "theirs\n" });
    await repo.start("mine", { "a.ts": "mine\n" });
    await done(repo, `accept ${command} --why both`);
    return repo;
  }

  test.each(["a.ts", "--holder rival"])("of %s follows both branches, and a later rival fails", async (command) => {
    const repo = await accepted(command);
    await repo.sh("git branch -m rival renamed && git branch -m mine ours");
    expect([await exitOf(repo), await exitOf(repo, "--all")]).toEqual([0, 0]);
    await repo.sh("git branch -qD renamed && git switch -q main");
    await repo.branch("rival", { "a.ts": "something else\n" });
    await repo.git("switch -q ours");
    expect([await exitOf(repo), await exitOf(repo, "--all")]).toEqual([11, 11]);
  });

  test("is not inherited by a later branch of the accepting one's name", async () => {
    const repo = await accepted("a.ts");
    await repo.sh("git switch -q main && git branch -qD mine");
    await repo.start("mine", { "a.ts": "again\n" });
    expect(await exitOf(repo)).toBe(11);
  });

  test("of a remote branch holds as that grows, and ends when other work takes its name", async () => {
    const origin = await repository();
    await origin.branch("rival", { "a.ts": "theirs\n" });
    const repo = await origin.clone("clone");
    await repo.start("mine", { "a.ts": "mine\n" });
    await done(repo, "accept --holder origin/rival --why abandoned");
    await origin.commitOn("rival", { "a.ts": "more\n" });
    expect(await exitOf(repo, "--fetch")).toBe(0);
    await origin.git("branch -qD rival");
    await origin.branch("rival", { "a.ts": "other work\n" });
    expect(await exitOf(repo, "--fetch")).toBe(11);
  });

  test("of a detached checkout follows its move, and not its folder", async () => {
    const repo = await repository();
    const detachedAt = async (name) => {
      await repo.git(`worktree add -q --detach ../${name}`);
      new Checkout(repo.path(`../${name}`), repo.box).write({ "a.ts": `${++repo.box.commits}\n` });
    };
    await detachedAt("slot");
    await repo.start("mine", { "a.ts": "mine\n" });
    await done(repo, "accept --holder ../slot --why spike");
    await repo.git("worktree move ../slot ../moved");
    expect(await exitOf(repo)).toBe(0);
    await repo.git("switch -q main");
    await detachedAt("slot");
    await repo.git("switch -q mine");
    expect(await exitOf(repo)).toBe(11);
  });
});
