import { expect, test } from "vitest";
import { CLIENTS } from "./drivers/index.ts";
import { play } from "./support/play.ts";
import { project } from "./support/project.ts";

const PRIVATE_WORD = "quokkaberry";

for (const client of CLIENTS) {
  test(`${client.name}: the second agent on an issue hears of the first before it acts`, async () => {
    const repo = await project(client);
    const [first, second] = [await repo.worktree("early-bird"), await repo.worktree("latecomer")];

    const work = client.create(first.path("src/rounding.js"), "half up\n");
    await play(client, first, { work }, { prompt: `Fix #4711: the ${PRIVATE_WORD} total is a cent off` });
    const { agent } = await play(client, second, {}, { prompt: `Fix #4711: ${PRIVATE_WORD} invoices do not add up` });

    expect(first.exists("src/rounding.js"), "the first agent did its work").toBe(true);
    // On one line, since the prompt has the issue anyway, and the briefing the branch.
    const aboutFirst = agent.opening.split("\n").filter((line) => line.includes("early-bird"));
    expect.soft(aboutFirst.join("\n"), "the first request ties the first agent to the issue").toContain("#4711");

    const stores = [repo.path(".git"), ...[repo, first, second].map((checkout) => checkout.path(".ai"))];
    const search = await repo.exec("grep", ["-rli", PRIVATE_WORD, ...stores]);
    expect.soft(search, "no word of a prompt is stored").toMatchObject({ exit: 1, output: "" });
  });
}
