import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "./support/repository.ts";
import { PROJECT } from "./support/sandbox.ts";

async function check(files) {
  const repo = await repository(null);
  repo.write({ "core/text.ts": "", "git/run.ts": "", "cli/main.ts": "", ...files });
  return repo.exec(process.execPath, [join(PROJECT, "scripts/check-floors.js"), repo.root]);
}

test("imports that go downward or stay in their folder pass", async () => {
  const files = {
    "bin.ts": 'import("./cli/main.ts");',
    "cli/commands/a.ts": 'import "../main.ts";\nimport { type Place, linesOf } from "../../git/run.ts";',
    "git/refs.ts": 'import { git } from "./run.ts";\nrun("git", []);',
  };
  expect(await check(files)).toMatchObject({ exit: 0, stderr: "" });
});

test.each([
  ["core/a.ts: imports upward from git/run.ts", { "core/a.ts": 'import type { Place } from "../git/run.ts";' }],
  ["core/a.ts: imports upward from cli/main.ts", { "core/a.ts": 'await import(\n  "../cli/main.js"\n);' }],
  ["forge/a.ts: imports sideways from git/run.ts", { "forge/a.ts": 'export { linesOf } from "../git/run";' }],
  ["misc/a.ts: misc has no floor", { "misc/a.ts": "" }],
  ["tasks/a.ts: loads code on demand", { "tasks/a.ts": 'await import("../core/text.ts");' }],
  ["tasks/a.ts: runs git", { "tasks/a.ts": 'execFileSync(\n  "git", ["status"]);' }],
  ["tasks/b.ts: runs git", { "tasks/b.ts": 'import { linesOf, tryGit } from "../git/run.ts";' }],
])("the check fails with: %s", async (message, files) => {
  expect(await check(files)).toMatchObject({ exit: 1, stderr: expect.stringContaining(message) });
});
