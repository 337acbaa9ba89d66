import { expect } from "vitest";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";
import { asReleased } from "./released.ts";

const test = testWith("git-lfs");
const LARGE = { "model.bin": "large\n".repeat(1000) };

async function published() {
  const repo = await repository();
  await repo.git("lfs install --skip-repo");
  const origin = await repo.publish();
  const uploads = async () => (await origin.sh("find . -path './lfs/objects/*' -type f | wc -l")).stdout.trim();
  return { repo, uploads };
}

const STEPS = {
  lfs: (repo) => repo.git("lfs track *.bin"),
  wire: (repo) => done(repo, "wire"),
  "0.1.0": asReleased,
};

for (const order of [
  ["wire", "lfs"],
  ["lfs", "wire"],
  ["0.1.0", "lfs"],
]) {
  test(`after ${order.join(" and then ")}, a push uploads large files, and is still guarded`, async () => {
    const { repo, uploads } = await published();
    for (const step of order) await STEPS[step](repo);
    await done(repo, "start docs --scope docs");
    await repo.commit(LARGE);
    expect((await repo.exec("git", "push origin main")).exit).toBe(1);
    expect(await uploads()).toBe("0");
    await done(repo, "finish --outcome partial");
    await repo.git("push -q origin main");
    expect(await uploads()).toBe("1");
  });
}

test("a push through the hook of 0.1.0 is stopped once, rather than sent without its large files", async () => {
  const { repo, uploads } = await published();
  await asReleased(repo);
  await repo.git("lfs track *.bin");
  repo.write(LARGE);
  await repo.sh("git add -A && git commit -q --no-verify -m large");
  expect(await repo.exec("git", "push origin main")).toMatchObject({
    exit: 1,
    output: expect.stringContaining("push again"),
  });
  await repo.git("push -q origin main");
  expect(await uploads()).toBe("1");
});

test("unwire hands the upload back to Git LFS", async () => {
  const { repo, uploads } = await published();
  await done(repo, "wire");
  await repo.git("lfs track *.bin");
  await repo.commit(LARGE);
  await done(repo, "unwire");
  await repo.git("push -q origin main");
  expect(await uploads()).toBe("1");
});

test("an upload that fails stops the push", async () => {
  const { repo } = await published();
  await done(repo, "wire");
  await repo.git("lfs track *.bin");
  await repo.commit(LARGE);
  await repo.commit({ "other.bin": "other\n" });
  await repo.sh("rm -r .git/lfs/objects/$(git lfs ls-files -I other.bin | cut -c1-2)");
  expect((await repo.exec("git", "push origin main")).exit).toBe(1);
});

test("no command copies a large file into the git directory, and each knows it once it is committed", async () => {
  const { repo } = await published();
  await repo.git("lfs track *.bin");
  await repo.commit();
  await repo.start("mine");
  repo.write(LARGE);
  const other = await repo.worktree("other");
  other.write(LARGE);
  await done(repo, "start docs --scope docs");
  await done(repo, "check");
  expect((await done(repo, "collision-check")).passed).toContainEqual(
    expect.objectContaining({ path: "model.bin", verdict: "same" }),
  );
  expect((await repo.sh("find .git -size +4k -path '*lfs*' -type f")).stdout).toBe("");
  await repo.commit();
  expect(await done(repo, "check")).toMatchObject({ touched: [] });
});
