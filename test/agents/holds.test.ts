import { readdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { policy } from "../support/policy.ts";
import { agentIn, twoWorktrees } from "../telling/support.ts";
import { eventFrom, patchOf, SILENT, send, THROUGH, write } from "./clients.ts";

const PATH = "src/queue.ts";

test("a path that was let through is held for its checkout, in any letter case, for five minutes", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  for (const _try of [1, 2]) expect(await write("claude", theirs, PATH)).toMatchObject(SILENT);
  expect((await write("claude", mine, "src/Queue.ts")).blocked).toMatch(/theirs .* is about to create/);
  const holds = repo.path(".git/majordomus/holds");
  const then = new Date(Date.now() - 301_000);
  for (const name of readdirSync(holds)) utimesSync(`${holds}/${name}`, then, then);
  expect(await write("claude", mine, PATH)).toMatchObject(SILENT);
  expect((await write("claude", theirs, PATH)).blocked).toContain("mine");
});

test("of several that ask for the same files at once, exactly one gets through", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  const asking = (checkout, ...paths) =>
    checkout.run("hook codex", {
      input: JSON.stringify(
        eventFrom("codex", checkout, "before", {
          tool_name: "apply_patch",
          tool_input: { command: patchOf(...paths.flatMap((path) => [`*** Add File: ${path}`, "+text"])) },
        }),
      ),
    });
  const outcomes = await Promise.all([asking(mine, "a", "b"), asking(theirs, "b", "a"), asking(repo, "a", "b")]);
  expect(outcomes.map(({ exit }) => exit).sort()).toEqual([0, 2, 2]);
});

test("a write that is blocked, one that is undone and a checkout that is gone hold nothing", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await repo.branch("rival", { [PATH]: "rival\n" });
  expect(await write("claude", theirs, PATH)).toMatchObject({ exit: 2 });
  await repo.git("branch -qD rival");
  await agentIn(theirs).write("undone.ts");
  theirs.write({ "undone.ts": null });
  const gone = await repo.worktree("gone");
  await write("claude", gone, "left.ts");
  await repo.git(["worktree", "remove", gone.root]);
  for (const path of [PATH, "undone.ts", "left.ts"])
    expect(await write("claude", mine, path), path).toMatchObject(SILENT);
});

test("what would not collide once written is not held either", async () => {
  const { mine, theirs } = await twoWorktrees({
    ".gitignore": "*.log\n",
    ".gitattributes": "*.gen merge=derived\n",
    ...policy("collisions: { ignore_paths: [notes.md] }"),
  });
  for (const path of ["run.log", "api.gen", "notes.md"]) {
    for (const checkout of [theirs, mine]) expect(await write("claude", checkout, path), path).toMatchObject(THROUGH);
  }
});

test("a path that is everybody's does not keep the others of its patch from being held", async () => {
  const { mine, theirs } = await twoWorktrees(policy('collisions: { ignore_paths: ["**/__init__.py"] }'));
  const tool_input = { command: patchOf("*** Add File: src/__init__.py", "+", "*** Add File: src/retry.py", "+") };
  const asking = (checkout) =>
    send("codex", checkout, eventFrom("codex", checkout, "before", { tool_name: "apply_patch", tool_input }));
  expect([(await asking(theirs)).blocked, (await asking(mine)).blocked]).toEqual([
    null,
    expect.stringContaining("retry.py"),
  ]);
});

test("where nothing can be noted down, a collision still blocks and the briefing still comes", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await theirs.commit({ [PATH]: "theirs\n" });
  repo.write({ ".git/majordomus/holds": "", ".git/worktrees/mine/majordomus/agents": "" });
  mine.write({ ".ai/local/.gitignore": "*", ".ai/local/state/sessions/open/huge.json": " ".repeat(9 * 1024 * 1024) });
  expect((await write("claude", mine, PATH)).blocked).toContain("theirs");
  expect(await agentIn(mine).start()).toContain("Git: mine");
});
