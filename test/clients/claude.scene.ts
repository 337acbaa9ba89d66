import { expect, test } from "vitest";
import { testWith } from "../support/programs.ts";
import { claude } from "./drivers/claude.ts";
import { ERRAND } from "./support/model.ts";
import { play, untilConnected } from "./support/play.ts";
import { arrange, INSTRUCTION, peer, project } from "./support/project.ts";

async function projectWithPeer(files) {
  const repo = await project(claude, files);
  await peer(repo, "queueing", { "src/queue.js": "theirs\n" }, "Add a queue");
  return repo;
}

async function expectGuarded(checkout, options) {
  const takenPath = claude.create(checkout.path("src/queue.js"), "ours\n");
  const { agent } = await play(claude, checkout, { takenPath }, options);
  expect.soft(checkout.exists("src/queue.js"), "a path that a peer has is not written").toBe(false);
  expect.soft(agent.after("takenPath"), "the model hears who has the path").toContain("queueing");
  return agent;
}

test("claude: started in a subfolder, it is guarded and has the instructions", async () => {
  const agent = await expectGuarded(await projectWithPeer(), { cwd: "src" });
  expect(agent.opening.includes(INSTRUCTION), "AGENTS.md is loaded").toBe(true);
});

test("claude: a new worktree is guarded where git ignores .claude/", async () => {
  const repo = await projectWithPeer({ ".gitignore": ".claude/\n" });
  await expectGuarded(await repo.worktree("fresh"));
});

test("claude: a sub-agent in a worktree is briefed, and its task does not bind the parent", async () => {
  const repo = await projectWithPeer();

  const { agent, subAgent } = await play(
    claude,
    repo,
    {
      connect: untilConnected(claude),
      delegate: claude.delegateToWorktree(ERRAND),
      write: claude.create(repo.path("src/report.js"), "ours\n"),
    },
    { subAgent: { start: claude.mcp("start", { title: "Raise the limits", scope: ["lib"] }) } },
  );

  expect.soft(subAgent.opening.includes("queueing"), "the sub-agent's briefing names the peer").toBe(true);
  expect.soft(subAgent.after("start"), "the sub-agent's task starts").toContain("Raise the limits");
  expect.soft(repo.exists("src/report.js"), `the parent writes elsewhere: ${agent.after("write")}`).toBe(true);
});

testWith("bwrap", "socat")("claude: check passes in its sandbox", async () => {
  const repo = await project(claude);
  repo.write({
    "../home/.claude/settings.json": JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } }),
  });
  await arrange(repo, "start Limits --scope lib");

  const { agent } = await play(claude, repo, { check: claude.shell('majordomus check; echo "exit $?."') });

  expect(agent.after("check")).toContain("exit 0.");
});
