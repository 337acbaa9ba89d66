import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";

test.each(["commit --allow-empty -m mine", "cherry-pick other", "merge --no-ff other"])(
  "git %s is activity in status, and another checkout's commit is not, also in a reftable",
  async (command) => {
    const repo = await repository(null);
    // From git 2.45 on.
    await repo.sh("rm -rf .git && { git init -q --ref-format=reftable || git init -q; }");
    await repo.commit({ a: "a" });
    const other = await repo.worktree("other");
    await repo.sh("find . -type f -exec touch -d '5 hours ago' {} +");
    const hoursIdle = async () => {
      const { active_at } = (await done(repo, "status")).checkouts.find(({ here }) => here);
      return Math.round((Date.now() - Date.parse(active_at)) / 3_600_000);
    };
    await other.commit({ b: "b" });
    expect(await hoursIdle()).toBe(5);
    await repo.git(command);
    expect(await hoursIdle()).toBe(0);
  },
);
