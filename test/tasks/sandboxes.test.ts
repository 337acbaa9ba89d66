import { expect } from "vitest";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";

/** Runs `script` after `mounts`, in a mount namespace of its own. */
const sandboxed = (repo, mounts, script) => repo.exec("unshare", ["-rm", "sh", "-ec", `${mounts}; ${script}`]);

testWith("unshare")("on a read-only mount of .git, a board whose folders are missing stops no command", async () => {
  const repo = await repository({ "docs/adr/0001-start.md": "# 1. Start\n" });
  await repo.run("session start");
  const commands = "majordomus start work --scope docs; majordomus announce work; majordomus adr new Csv --offline";
  const { exit, stdout } = await sandboxed(repo, "mount --bind .git .git; mount -o remount,bind,ro .git", commands);
  expect([exit, stdout.match(/is read-only here/g)?.length]).toEqual([0, 3]);
});

testWith("unshare")("the names that a sandbox hides are nobody's work, inside it or outside", async () => {
  const repo = await repository();
  await repo.run("start work --scope src");
  const mounts = "touch .bashrc; chmod 444 .bashrc; mount --bind /dev/null .bashrc";
  expect(await sandboxed(repo, mounts, "majordomus check")).toMatchObject({ exit: 0 });
  repo.write({ "empty.ts": "" });
  expect((await repo.json("check")).failing).toEqual(["empty.ts"]);
});
