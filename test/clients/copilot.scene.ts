import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { copilot } from "./drivers/copilot.ts";
import { play } from "./support/play.ts";
import { peer, project } from "./support/project.ts";

test("copilot: a teammate without majordomus is not blocked", async () => {
  const repo = await project(copilot);
  await peer(repo, "queueing", { "src/queue.js": "theirs\n" }, "Add a queue");
  repo.write({ ".git/majordomus/bin": null, "../home/.profile": null });
  repo.env.PATH = repo.env.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, "majordomus")))
    .join(delimiter);

  const { agent } = await play(copilot, repo, {
    // A guard that could still be found would stop this one.
    write: copilot.create(repo.path("src/queue.js"), "ours\n"),
    command: copilot.shell("echo ours > src/report.js"),
  });

  expect.soft(repo.exists("src/queue.js"), `the write goes through: ${agent.after("write")}`).toBe(true);
  expect.soft(repo.exists("src/report.js"), `the command runs: ${agent.after("command")}`).toBe(true);
});
