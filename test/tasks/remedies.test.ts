// Each test pastes what a FAIL prints into a shell, in the scene that caused it.

import { describe, expect, test } from "vitest";
import { THROUGH, write } from "../agents/clients.ts";
import { commandsIn, pasted, remedyOf } from "../support/remedies.ts";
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
