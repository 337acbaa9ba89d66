import { expect, test } from "vitest";
import { commandsIn, pasted } from "../support/remedies.ts";
import { asReleased } from "../wiring/released.ts";
import { decisions, withOneDecision } from "./support.ts";

async function overtaken() {
  const repo = await withOneDecision();
  await repo.start("mine", decisions("0002-mine"));
  await repo.commitOn("main", decisions("0002-theirs"));
  await repo.publish();
  await repo.run("wire");
  await repo.sh("git clean -fdq; git commit -qnm more --allow-empty");
  return repo;
}

const push = (repo, args) => repo.exec("git", `push -qf origin ${args}`);

test.each([
  ["now", () => {}],
  ["by 0.1.0", asReleased],
])("a push that carries a number twice is stopped, in a clone that was wired %s", async (_name, age) => {
  const repo = await overtaken();
  await age(repo);
  expect(await push(repo, "mine")).toMatchObject({ exit: 0, output: expect.stringContaining("WARN adr") });
  await repo.git("rebase -q main");
  const { exit, output } = await push(repo, "mine");
  expect([exit, output]).toEqual([1, expect.stringMatching(/FAIL adr.*0002-mine.md.*0002-theirs.md/)]);
  await pasted(repo, commandsIn(output).at(-1));
  expect((await push(repo, "mine")).exit).toBe(1);
  await repo.commit();
  expect(await push(repo, "mine")).toMatchObject({ exit: 0, output: expect.not.stringContaining("0002") });
});

test("it is the pushed branch that is judged, wherever HEAD is", async () => {
  const repo = await overtaken();
  await repo.sh("git rebase -q main; git branch sound main; git tag saved");
  for (const args of ["sound", "saved", ":sound"]) expect(await push(repo, args), args).toMatchObject({ exit: 0 });
  await repo.git("switch -q main");
  for (const args of ["mine", "mine~0:refs/heads/other", "--all"]) expect((await push(repo, args)).exit, args).toBe(1);
});

test("a duplicate that the base already has stops no push", async () => {
  const repo = await withOneDecision(decisions("0001-again"));
  await repo.publish();
  await repo.start("mine", decisions("0002-mine"));
  await repo.run("wire");
  expect((await push(repo, "mine")).exit).toBe(0);
});
