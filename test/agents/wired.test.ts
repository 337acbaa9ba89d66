import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { policy } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { uninstall } from "../wiring/support.ts";
import { CLIENTS, eventFrom, SILENT, sendAsWired, THROUGH, writeFrom } from "./clients.ts";

// opencode has a plugin in place of commands, and only the real client runs that.
for (const client of CLIENTS.filter((name) => name !== "opencode")) {
  test(`${client} is briefed, blocked and told through the very commands that wire wrote`, async () => {
    const repo = await repository({ "src/a.ts": "a\n", ...policy(`tools: [${client}]`) });
    await repo.branch("theirs", { "src/release/plan.ts": "theirs\n" });
    await repo.run("wire");
    const at = (moment) => sendAsWired(client, repo, moment, eventFrom(client, repo, moment));
    const writing = (moment, path) => sendAsWired(client, repo, moment, writeFrom(client, repo, path, moment));

    expect((await at("start")).told).toContain("Git: main");
    const refused = await writing("before", "src/release/plan.ts");
    expect(refused).toMatchObject({
      exit: ["claude", "codex", "vscode"].includes(client) ? 2 : 0,
      blocked: expect.stringContaining("theirs"),
    });

    const before = await writing("before", "src/release/run.ts");
    repo.write({ "src/release/run.ts": "mine\n" });
    const after = await writing("after", "src/release/run.ts");
    const [told, silent] = ["codex", "gemini", "cursor"].includes(client) ? [after, before] : [before, after];
    expect(told).toMatchObject({ ...THROUGH, told: expect.stringContaining("new folder on both sides") });
    expect(silent).toMatchObject(SILENT);
    expect(await writing("after", "src/release/run.ts")).toMatchObject(SILENT);

    // VS Code has no event for the end.
    if (client !== "vscode") {
      expect(await at("end")).toMatchObject(SILENT);
      expect((await repo.run("handover --resolve")).stdout).toContain("src/release/run.ts");
    }

    uninstall(repo);
    rmSync(repo.path(".git/majordomus/bin"), { recursive: true });
    expect(await writing("before", "src/release/plan.ts")).toMatchObject(SILENT);
  });
}
