// Each test pastes what a FAIL prints into a shell, in the scene that caused it.

import { describe, expect, test } from "vitest";
import { THROUGH, write } from "../agents/clients.ts";
import { commandsIn, pasted, remedyOf } from "../support/remedies.ts";
import { repository } from "../support/repository.ts";
import { withTask } from "./support.ts";

const NAMES = ["src/app.ts", "src/a, b.ts", "app/[id]/it's.ts", "-x.ts"];

describe.each([
  ["finishing", 0],
  ["widening the scope", 1],
])("%s", (_name, choice) => {
  test.each(NAMES)("lets %s pass the check, from a subfolder", async (name) => {
    const { repo } = await withTask();
    await repo.commit({ [name]: "needed" });
    await pasted(repo, commandsIn(await remedyOf(repo, "check", { cwd: "docs" }))[choice], { cwd: "docs" });
    expect([(await repo.json("finish --check")).exit, repo.read(name)]).toEqual([0, "needed"]);
  });

  test.each(NAMES)("lets an agent write %s, wherever it stands", async (name) => {
    const { repo } = await withTask();
    await pasted(repo, commandsIn((await write("claude", repo, name)).blocked)[choice], { cwd: ".." });
    expect(await write("claude", repo, name)).toMatchObject(THROUGH);
  });
});

test("a file that was deleted can be added to the scope", async () => {
  const { repo } = await withTask({ "a,b.ts": "old" });
  repo.write({ "a,b.ts": null });
  await pasted(repo, commandsIn(await remedyOf(repo, "check")).at(-1));
  expect((await repo.json("check")).exit).toBe(0);
});

test("under --repo, the command is for that checkout", async () => {
  const { repo } = await withTask();
  const other = await repo.worktree("other");
  repo.write({ "src/app.ts": "needed" });
  await pasted(other, commandsIn(await remedyOf(other, "check --repo ../repo")).at(-1));
  expect((await repo.json("check")).exit).toBe(0);
});

test("a scope that names a document follows it to another number, and to no other title", async () => {
  const repo = await repository({ "docs/adr/0001-start.md": "# 1. Start\n" });
  await repo.branch("theirs", { "docs/adr/0002-retry.md": "# 2. Retry\n" });
  await repo.start("mine");
  await repo.run("start work --scope docs/adr/0002-csv.md,docs/adr/0001-start.md");
  const blocked = async (path) => (await write("claude", repo, path)).blocked;
  const refusal = await blocked("docs/adr/0002-csv.md");
  expect((await repo.sh(/read it \((.*?)\)/.exec(refusal)[1])).stdout).toBe("# 2. Retry\n");
  expect(await blocked(/write this as (\S+),/.exec(refusal)[1])).toBeFalsy();

  await repo.commit({ "docs/adr/0002-csv.md": "# 2. CSV\n" });
  await repo.run("adr renumber docs/adr/0002-csv.md");
  expect((await repo.json("check")).exit).toBe(0);
  repo.write({ "docs/adr/0007-start.md": "again\n", "docs/adr/0008-other.md": "other\n" });
  expect((await repo.json("check")).data.outside).toEqual(["docs/adr/0007-start.md", "docs/adr/0008-other.md"]);
});
