import { expect, test } from "vitest";
import { codex } from "./drivers/codex.ts";
import { CLIENTS } from "./drivers/index.ts";
import { play, untilConnected } from "./support/play.ts";
import { INSTRUCTION, peer, project } from "./support/project.ts";

for (const client of CLIENTS) {
  test(`${client.name}: a session starts with a briefing and ends with a handover`, async () => {
    const repo = await project(client);
    await peer(repo, "queueing", { "src/queue.js": "theirs\n" }, "Put exports in a queue");

    const { agent } = await play(client, repo, { work: client.create(repo.path("src/report.js"), "ours\n") });

    const opens = (text) => agent.opening.includes(text);
    expect.soft(opens("queueing"), "the briefing names the branch of a peer that never announced").toBe(true);
    expect.soft(opens("Put exports in a queue"), "the briefing has that peer's last subject").toBe(true);
    expect.soft(opens(INSTRUCTION), "AGENTS.md is loaded").toBe(true);
    expect
      .soft((await repo.run("handover --resolve")).output, "the handover names the work")
      .toContain("src/report.js");
  });
}

// Codex's shell cannot write to the board, which is under .git.
for (const client of CLIENTS.filter((client) => client !== codex)) {
  test(`${client.name}: its shell withdraws what it announced through MCP`, async () => {
    const repo = await project(client);
    const boards = [];
    // While the client runs, so that its end cannot be what clears the board.
    const look = async () => {
      boards.push((await repo.run("peers")).output);
    };

    const { agent } = await play(client, repo, {
      connect: untilConnected(client),
      announce: [client.mcp("announce", { intent: "Raise the limits", scope: ["lib"] }), look],
      withdraw: [client.shell("majordomus withdraw"), look],
    });

    expect(boards[0], agent.after("announce")).toContain("Raise the limits");
    expect(boards[1], agent.after("withdraw")).not.toContain("Raise the limits");
  });
}
