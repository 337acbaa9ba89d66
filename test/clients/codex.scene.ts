import { expect, test } from "vitest";
import { codex } from "./drivers/codex.ts";
import { ERRAND } from "./support/model.ts";
import { play, untilConnected } from "./support/play.ts";
import { peer, project } from "./support/project.ts";

const exitOf = (command) => codex.shell(`${command}; echo "exit $?."`);

test("codex: headless, it announces through MCP with no approval written", async () => {
  const repo = await project(codex);
  let board = "";

  const { agent } = await play(codex, repo, {
    connect: untilConnected(codex),
    announce: codex.mcp("announce", { intent: "Raise the limits", scope: ["lib"] }),
    look: async () => {
      board = (await repo.run("peers")).output;
    },
  });

  expect.soft(repo.read(".codex/config.toml"), "init approves nothing for the user").not.toContain("approval");
  expect.soft(board, agent.after("announce")).toContain("Raise the limits");
});

test("codex: start and adr new work in its sandbox, where .git is read-only", async () => {
  const repo = await project(codex);

  const { agent } = await play(codex, repo, {
    probe: exitOf("test -w .git"),
    start: exitOf("majordomus start Limits --scope lib"),
    adr: exitOf("majordomus adr new CSV"),
  });

  expect(agent.after("probe"), "the sandbox is on").toContain("exit 1.");
  expect.soft(agent.after("start"), "start").toContain("exit 0.");
  expect.soft(agent.after("adr"), "adr new").toContain("exit 0.");
  expect.soft(repo.exists("docs/adr/0002-csv.md"), "the record is written").toBe(true);
});

test("codex: a sub-agent is briefed", async () => {
  const repo = await project(codex);
  await peer(repo, "queueing", { "src/queue.js": "theirs\n" }, "Add a queue");

  const { subAgent } = await play(codex, repo, { delegate: codex.delegate(ERRAND) }, { subAgent: { report: "done" } });

  expect(subAgent.opening.includes("queueing"), "the sub-agent's briefing names the peer").toBe(true);
});
