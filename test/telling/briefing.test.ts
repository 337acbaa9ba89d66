import { readdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { eventFrom, send } from "../agents/clients.ts";
import { policy } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { agentIn, lines, twoWorktrees } from "./support.ts";

test("a checkout with recent changes or an open session is a peer, and an idle one is not", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/other.ts": "theirs\n" }, "Cache results");
  (await repo.worktree("drafting")).write({ "draft.ts": "draft\n" });
  await agentIn(await repo.worktree("thinking"), "two").start();
  const old = await repo.worktree("old");
  await old.commit({ "old.ts": "old\n" });
  utimesSync(repo.path(".git/worktrees/old/logs/HEAD"), 1000, 1000);
  const briefing = await agentIn(mine).start();
  expect(briefing).toContain("Peers: 3");
  for (const line of [
    /theirs .*last commit "Cache results"/,
    /drafting .*1 uncommitted file/,
    /thinking .*1 open session/,
  ])
    expect(briefing).toMatch(line);

  await theirs.run("announce caching");
  const { peers, unannounced } = (await mine.json("peers")).data;
  expect([peers, unannounced].map((each) => each.map(({ branch }) => branch).sort())).toEqual([
    ["theirs"],
    ["drafting", "thinking"],
  ]);
});

test("the briefing has the checkout's collisions, numbers and conflicts, and no note repeats them", async () => {
  const { mine, theirs } = await twoWorktrees();
  for (const [checkout, name] of [
    [mine, "mine"],
    [theirs, "theirs"],
  ])
    await checkout.commit({
      "src/cache.ts": name,
      [`docs/adr/0002-${name}.md`]: "# 2\n",
      "src/core.ts": lines([3, name]),
    });
  const agent = agentIn(mine);
  const briefing = await agent.start();
  for (const fact of [/src\/cache.ts — theirs/, /shares 0002 with/, /src\/core.ts — mine and theirs would conflict/])
    expect(briefing).toMatch(fact);
  expect(await agent.shell("true")).toBeNull();
  expect((await mine.json("context")).findings.flatMap(Object.keys)).not.toContain("keys");
});

test.each(["rebase", "merge", "cherry-pick"])("a %s that has stopped is in the briefing", async (command) => {
  const { repo, mine } = await twoWorktrees();
  await mine.commit({ "src/other.ts": "mine\n" });
  await repo.commit({ "src/other.ts": "the base's\n" });
  await mine.exec("git", [command, "main"]);
  expect(await agentIn(mine).start()).toMatch(new RegExp(`a git ${command} has stopped.*git ${command} --continue`));
});

test("two sessions in one checkout each hear of the other, unless it has ended or is long silent", async () => {
  const repo = await repository();
  const [first, second] = [agentIn(repo), agentIn(repo, "two")];
  const SHARED = "session is open in this checkout";
  expect(await first.start()).not.toContain(SHARED);
  expect(await second.start()).toContain(SHARED);
  expect(await first.shell("true")).toContain(SHARED);
  expect(await second.shell("true")).toBeNull();
  await second.at("end");
  const open = repo.path(".ai/local/state/sessions/open");
  for (const name of readdirSync(open)) utimesSync(`${open}/${name}`, 1000, 1000);
  expect(await agentIn(repo, "three").start()).not.toContain(SHARED);
  await first.shell("true");
  expect((await repo.run("context", { env: { MAJORDOMUS_AGENT: "three" } })).stdout).toContain(SHARED);
});

test("a sub-agent is briefed on its own checkout, once, and its parent is no stranger to it", async () => {
  const { repo, mine } = await twoWorktrees();
  await agentIn(repo).start();
  expect(await agentIn(repo, "one", { agent_id: "helper" }).at("delegate")).not.toContain("session is open");
  const kid = agentIn(mine, "one", { agent_id: "kid" });
  expect(await kid.at("delegate")).toContain("Git: mine");
  expect(await kid.prompt("go on")).toBeNull();
  expect((await mine.json("session list")).data.sessions).toEqual([]);
});

test("an agent that starts hears of another machine's announcement", async () => {
  const repo = await repository(policy("board: { remote: origin }"));
  const far = await (await repo.publish()).clone("far");
  await far.run('announce "far search"');
  // A start waits only two seconds, which a busy machine may miss.
  await expect.poll(() => agentIn(repo).start(), { timeout: 60_000 }).toContain('"far search"');
});

test("a remote that never answers does not keep an agent from its briefing", async () => {
  const repo = await repository(policy("board: { remote: origin }"));
  await repo.publish();
  await repo.git(["config", "remote.origin.uploadpack", "sleep 600; true"]);
  expect(await agentIn(repo).start()).toMatch(/Git: main[\s\S]*did not answer in time/);
});

test("from a subfolder, Claude Code is handed the instructions that it does not import there", async () => {
  const repo = await repository({ "src/a.ts": "a\n", "AGENTS.md": "Use tabs.\n", "CLAUDE.md": "@AGENTS.md\n" });
  const inSubfolder = agentIn(repo, "one", { cwd: repo.path("src") });
  expect(await agentIn(repo).start()).not.toContain("Use tabs.");
  expect(await inSubfolder.start()).toContain("Use tabs.");
  repo.write({ "AGENTS.md": "Long.\n".repeat(2000) });
  expect(await inSubfolder.start()).toMatch(/Read the repository's instructions .*AGENTS.md$/);
});

test("Copilot CLI, which runs the hooks of several files, is briefed once", async () => {
  const repo = await repository();
  const event = eventFrom("copilot", repo, "start", { timestamp: "2026-01-01T00:00:00.000Z" });
  const outcomes = await Promise.all(
    ["claude", "claude", "vscode"].map((as) => send(as, repo, event, { env: { COPILOT_CLI: "1" } })),
  );
  expect(outcomes.flatMap(({ stdout }) => (stdout ? Object.keys(JSON.parse(stdout)) : []))).toEqual([
    "additionalContext",
  ]);
});

test("what the briefing has no room for comes as a note", async () => {
  const { mine, theirs } = await twoWorktrees();
  const files = (text) =>
    Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`src/f${index + 10}.ts`, `${text} ${index}`]));
  await theirs.commit(files("theirs"));
  await mine.commit(files("mine"));
  const agent = agentIn(mine);
  expect(await agent.start()).toContain("5 more");
  expect(await agent.shell("true")).toMatch(/^majordomus note: src\/f20.ts \(like .* and 2 more\) — theirs/);
});

test("an agent can close the session of one that is gone, with the command that it is given", async () => {
  const { mine } = await twoWorktrees();
  await agentIn(mine, "crashed").start();
  const agent = agentIn(mine);
  expect((await mine.sh(/majordomus session close \S+/.exec(await agent.start())[0])).exit).toBe(0);
  expect(await agent.start()).not.toContain("another agent's session");
});
