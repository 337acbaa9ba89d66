import { expect, test } from "vitest";
import { THROUGH, write } from "../agents/clients.ts";
import { agentIn, lines, twoWorktrees } from "../telling/support.ts";
import { done } from "./support.ts";

const RECORD = ".ai/local/state/current.yaml";

async function withWork() {
  const { repo, mine } = await twoWorktrees();
  await done(mine, 'start "Add a cache" --scope src/core.ts');
  await mine.commit({ "src/core.ts": lines([1, "cached"]) });
  return { repo, mine };
}

const NEXT_JOB = "git switch -qc planner main";

test.each([
  ["merged", "git merge -q --no-ff -m merge mine"],
  ["squashed", "git merge -q --squash mine && git commit -qm cache"],
  [
    "squashed beside another change",
    "sed -i.bak 's/step 9/nine/' src/core.ts && git commit -qam nine && git merge -q --squash mine && git commit -qm cache",
  ],
])("a task that was %s ends once its checkout has left the branch", async (_, landing) => {
  const { repo, mine } = await withWork();
  await repo.sh(landing);
  expect((await write("claude", mine, "planner.ts")).blocked).toMatch(/outside the scope.* finish /);
  await mine.sh(`${NEXT_JOB} && git branch -qD mine && echo plan > plan.ts`);
  expect(await mine.run("check")).toMatchObject({ exit: 0, stdout: expect.stringContaining("has landed") });
  expect([(await mine.run("watch")).stdout, (await mine.run("context")).stdout]).toEqual([
    expect.stringContaining("has landed"),
    expect.stringContaining("Task: none"),
  ]);
  expect(mine.exists(RECORD)).toBe(true);
  expect(await write("claude", mine, "planner.ts")).toMatchObject({
    ...THROUGH,
    told: expect.stringContaining("has landed"),
  });
  expect([mine.exists(RECORD), (await repo.json("peers")).data.peers]).toEqual([false, []]);
  expect((await mine.run("history")).stdout).toContain("landed: Add a cache");
});

test.each([
  ["start", (mine) => done(mine, "start planner --scope docs")],
  ["an agent's start", (mine) => agentIn(mine).start()],
])("%s archives it", async (_, next) => {
  const { repo, mine } = await withWork();
  await repo.squash("mine");
  await mine.sh(NEXT_JOB);
  await next(mine);
  expect((await mine.sh("cat .ai/local/state/tasks/*")).stdout).toMatch(/Add a cache[\s\S]*outcome: landed/);
});

test.each([
  ["has not landed", "true", NEXT_JOB],
  ["has landed only in part", "git merge -q mine", `echo more >> src/core.ts && git commit -qam more && ${NEXT_JOB}`],
  [
    "goes on from its squashed commits",
    "git merge -q --squash mine && git commit -qm cache",
    "git switch -qc second-part",
  ],
  ["is back on its branch", "git merge -q mine", `${NEXT_JOB} && git switch -q mine`],
])("a task that %s still binds", async (_, onMain, inCheckout) => {
  const { repo, mine } = await withWork();
  await repo.sh(onMain);
  await mine.sh(inCheckout);
  expect(await write("claude", mine, "planner.ts")).toMatchObject({ exit: 2 });
});

test("a task that is given its branch after it started has not landed", async () => {
  const { repo } = await twoWorktrees();
  await repo.sh("git commit -q --allow-empty -m before && majordomus start work --scope src && git switch -qc feature");
  expect(await write("claude", repo, "planner.ts")).toMatchObject({ exit: 2 });
});

test.each([
  ["commits on", "git switch -qc second && echo more >> src/core.ts && git commit -qam more"],
  [
    "commits on and then leaves",
    "git switch -qc second && echo more >> src/core.ts && git commit -qam more && git switch -qc planner main",
  ],
  ["has uncommitted work on", "echo more >> src/core.ts && git switch -qc second"],
])("a task whose first branch has landed binds while it %s a second", async (_, script) => {
  const { repo, mine } = await withWork();
  await mine.sh(script);
  await repo.git("merge -q mine");
  expect(await write("claude", mine, "planner.ts")).toMatchObject({ exit: 2 });
});

test("a task ends with its second attempt, and after a fast-forward", async () => {
  const { repo, mine } = await withWork();
  await mine.sh("git switch -qc again main && echo more >> src/core.ts && git commit -qam again");
  await repo.git("merge -q --ff-only again");
  await mine.sh(NEXT_JOB);
  expect(await write("claude", mine, "planner.ts")).toMatchObject(THROUGH);
});
