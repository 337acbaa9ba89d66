import { expect, test } from "vitest";
import { CLIENTS } from "./drivers/index.ts";
import { play, untilConnected } from "./support/play.ts";
import { arrange, peer, project } from "./support/project.ts";

/** Codex logs every block, however it is given, as "error=Command blocked by … hook"; that is not one of these. */
const BROKEN_HOOK = /hook.*\b(failed|failure|error|crashed)\b|\b(failed|crashed)\b.*\bhook/i;

for (const client of CLIENTS) {
  test(`${client.name}: each block stops its write and tells the model why`, async () => {
    const repo = await project(client);
    await peer(
      repo,
      "queueing",
      { "src/queue.js": "theirs\n", "docs/adr/0002-retry.md": "# 2. Retry\n" },
      "Add a queue",
    );
    const edit = client.edit(repo.path("lib/limits.txt"), "retries = 3", "retries = 5");
    let afterBlock = "";

    const { agent, output } = await play(client, repo, {
      takenPath: client.create(repo.path("src/queue.js"), "ours\n"),
      takenNumber: client.create(repo.path("docs/adr/0002-csv.md"), "# 2. CSV\n"),
      startTask: () => arrange(repo, "start Ports --scope src/app"),
      outOfScope: edit,
      look: () => {
        afterBlock = repo.read("lib/limits.txt");
      },
      connect: untilConnected(client),
      widen: client.mcp("scope", { add: ["lib/limits.txt"] }),
      inScope: edit,
    });

    expect.soft(repo.exists("src/queue.js"), "a path that a peer has is not written").toBe(false);
    expect.soft(agent.after("takenPath"), "the model hears who has the path").toContain("queueing");
    expect.soft(repo.exists("docs/adr/0002-csv.md"), "a number that a peer has is not written").toBe(false);
    expect.soft(agent.after("takenNumber"), "the model hears who has the number").toContain("queueing");
    expect.soft(agent.after("takenNumber"), "the model hears the next free number").toMatch(/\b0003\b/);
    expect.soft(afterBlock, "a file outside the scope is not edited").toContain("retries = 3");
    expect.soft(agent.after("outOfScope"), "the model hears how to widen the scope").toContain("scope add");
    expect
      .soft(repo.read("lib/limits.txt"), `majordomus_scope lifts the block; it said: ${agent.after("widen")}`)
      .toContain("retries = 5");
    expect.soft(output, "the user is not told of a broken hook").not.toMatch(BROKEN_HOOK);
  });
}
