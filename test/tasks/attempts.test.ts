import { expect, test } from "vitest";
import { commandsIn } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { agentIn } from "../telling/support.ts";
import { done } from "./support.ts";

const TITLE = "Cache the exchange rates in Redis";
const NOTES = "# Objective\nCache.\n\n# Current State\nRedis evicts them too early.\n\n# Next Action\nTry a table.\n";

/** A task that failed in a worktree, which is gone. `steps` are run in it after the start. */
async function failed(...steps) {
  const repo = await repository();
  const first = await repo.worktree("first");
  await done(first, ["start", TITLE, "--scope", "src"]);
  for (const step of steps) await done(first, step, { input: NOTES });
  await repo.git("worktree remove --force ../first");
  return { repo, retry: await repo.worktree("retry") };
}

const FAIL = "finish --outcome failed";
const told = async (checkout, title, scope = "src") =>
  (await checkout.json(["start", title, "--scope", scope, "--replace"])).findings.filter(
    ({ category }) => category === "attempt",
  );

test.each([
  ["before", ["handover", FAIL]],
  ["after", [FAIL, "handover"]],
])("a retry is told of the attempt, and can read a handover that was written %s it failed", async (_name, steps) => {
  const { retry } = await failed(...steps);
  const [{ message, remedy }] = await told(retry, "Exchange rates: cache them", "lib");
  expect(message).toMatch(/was tried on first and failed .*"Redis evicts them too early."/);
  expect((await retry.sh(commandsIn(remedy)[0])).stdout).toContain("Try a table.");
  expect((await retry.run("context")).stdout).toContain("was tried on first");
});

test("with no handover written, the task's notes stand for one", async () => {
  const { retry } = await failed(["checkpoint", "the client cannot reconnect"], FAIL);
  expect((await told(retry, TITLE))[0].message).toContain("the client cannot reconnect");
});

test("an agent that never asks hears it once, on its prompt", async () => {
  const agent = agentIn((await failed("handover", FAIL)).retry);
  expect(await agent.prompt("Please cache the exchange rates, they are slow.")).toContain("Redis evicts");
  expect(await agent.prompt("Cache the exchange rates now.")).toBeNull();
});

test("other work is told nothing, and nor is anyone once a retry has succeeded", async () => {
  const { retry } = await failed(FAIL);
  expect(await told(retry, "Export orders as CSV")).toEqual([]);
  expect(await told(retry, "Cache avatars", "web")).toEqual([]);
  expect(await told(retry, TITLE)).toHaveLength(1);
  await done(retry, "finish --outcome completed");
  expect(await told(retry, TITLE)).toEqual([]);
});

test("a retry that has landed ends the telling too, though nobody finished it", async () => {
  const { repo, retry } = await failed(FAIL);
  expect(await told(retry, TITLE)).toHaveLength(1);
  await retry.commit({ "src/rates.ts": "cached" });
  await repo.squash("retry");
  await retry.git("switch -qc next main");
  expect(await told(retry, TITLE)).toEqual([]);
});

test("a task that ended otherwise is no failed attempt", async () => {
  expect(await told((await failed("handover", "finish --outcome partial")).retry, TITLE)).toEqual([]);
});
