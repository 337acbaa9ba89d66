import { expect, test } from "vitest";
import { issuesGivenIn } from "../../src/similar/text/given.ts";
import { eventFrom, send } from "../agents/clients.ts";
import { policy } from "../support/policy.ts";
import { agentIn, limiter, twoWorktrees } from "./support.ts";

test("of two agents with one issue, the second hears of the first at once, and the first at its next step", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  const [first, second] = [agentIn(theirs), agentIn(mine, "two")];
  expect(await first.prompt("Fix #4711, please")).toBeNull();
  expect(await second.prompt("see https://example.invalid/shop/issues/4711")).toMatch(
    /^majordomus note: theirs .*#4711[^\n]*$/,
  );
  expect(await first.shell("true")).toMatch(/^majordomus note: mine .*#4711/);
  await theirs.commit({ "src/other.ts": "fixed\n" }, "Fix #4711");
  expect(await second.prompt("go on with #4711")).toBeNull();
  expect(await agentIn(await repo.worktree("third"), "three").prompt("Fix #47110 and #471")).toBeNull();
});

test("a prompt finds a branch on the same work, and no word of it is stored, or published", async () => {
  const { repo, mine } = await twoWorktrees(policy("board: { remote: origin }"));
  const remote = await repo.publish();
  await repo.start("limits");
  await repo.commit({ "src/limiter.ts": limiter("take") }, "Add a token bucket rate limiter");
  await repo.git("switch -q main");
  const agent = agentIn(mine);
  await agent.start();
  expect(await agent.prompt("Add a token bucket rate limiter, a `TokenBucket`, for zanzibar (PROJ-88)")).toMatch(
    /limits .*likely the same work/,
  );
  await agent.shell("majordomus announce work");
  const holding = async (word) =>
    (await repo.exec("grep", ["-rli", word, repo.box.folder])).stdout.split("\n").filter(Boolean);
  expect(await holding("zanzibar")).toEqual([]);
  expect(await holding("PROJ-88")).toEqual([expect.stringContaining(".git/majordomus/assignments/")]);
  expect(await remote.git("log --all --format=%B")).toSatisfy(
    (text) => text.includes('"work"') && !text.includes("PROJ-88"),
  );
});

test("an issue follows its agent into a worktree, and its sub-agent is no rival", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await agentIn(repo).prompt("Fix #4711");
  expect(await agentIn(mine).write("src/fix.ts")).toBeNull();
  expect(await agentIn(mine, "one", { agent_id: "kid" }).prompt("Look into #4711")).not.toContain("majordomus note");
  expect(await agentIn(theirs, "two").prompt("Fix #4711")).toMatch(/^majordomus note: mine /);
});

test("an agent that only read about an issue, and has left, is not on it", async () => {
  const { mine, theirs } = await twoWorktrees();
  for (const [session, isWorking] of [
    ["reader", false],
    ["worker", true],
  ]) {
    const first = agentIn(theirs, session);
    await first.start();
    await first.prompt("What is #4711 about?");
    if (isWorking) await first.write("src/fix.ts");
    await first.at("end");
    expect((await agentIn(mine, "two").prompt("Fix #4711")) !== null, session).toBe(isWorking);
  }
});

test("the briefing that Gemini CLI puts before a prompt is not the agent's job", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await agentIn(theirs).prompt("Fix #4711");
  const prompt = `<hook_context>${await agentIn(repo, "two").start()}</hook_context>\n\nTidy the changelog`;
  expect(prompt).toContain("#4711");
  expect(await send("gemini", mine, eventFrom("gemini", mine, "prompt", { prompt }))).toMatchObject({
    exit: 0,
    output: "",
  });
});

test("with guard.similar off, nothing of a prompt is kept", async () => {
  const { repo, mine, theirs } = await twoWorktrees(policy("guard: { similar: off }"));
  await agentIn(theirs).prompt("Fix #4711");
  expect(await agentIn(mine, "two").prompt("Fix #4711")).toBeNull();
  expect(repo.exists(".git/majordomus/assignments")).toBe(false);
});

test.each([
  ["Fix #7", ["#7"]],
  ["#1200 the export fails", ["#1200"]],
  ["Add rate limiting (#1200), as in PROJ-88.", ["#1200", "PROJ-88"]],
  ["PROJ-88: add a limiter", ["PROJ-88"]],
  ["You are careful.\r\nPlease work on issue 4711.", ["#4711"]],
  ["Context first.\nhttps://forge.invalid/acme/Shop/issues/9 and acme/shop#10", ["#9", "#10"]],
  ["as in https://forge.invalid/other/lib/issues/9 or billing/plan.md#12", []],
  ["go with option #2, then step #14; it is our #1 concern", []],
  ["#1 add tests\n#2 fix lint\n#12 0x4005 in main\n1a2b3c4 Retry (#811)", []],
  ["my password is HUNTER-42, the colour #123456, error #418 and error TS-2345", []],
  ["Do not touch #900", []],
])("the prompt %j gives %j", (prompt, issues) => {
  expect(issuesGivenIn(prompt, ["shop"])).toEqual(issues);
});

test("the commands that take an intent know of a prompted agent too", async () => {
  const { mine, theirs } = await twoWorktrees();
  await agentIn(theirs).prompt("Fix #4711");
  for (const command of ["similar --offline", "announce"])
    expect((await mine.json(`${command} "mend #4711"`)).warning, command).toEqual([expect.stringContaining("theirs")]);
});

test("an issue stays with the branch that was written on", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  const first = agentIn(repo);
  await first.prompt("Fix #4711");
  await agentIn(theirs).write("src/fix.ts");
  await first.prompt("go on");
  expect(await agentIn(mine, "two").prompt("Fix #4711")).toMatch(/^majordomus note: theirs /);
  await theirs.git("switch -qc unrelated");
  await agentIn(theirs).write("src/unrelated.ts");
  expect(await agentIn(mine, "three").prompt("Fix #4711")).toBeNull();
});
