import { expect, test } from "vitest";
import { SILENT, write } from "../agents/clients.ts";
import { repository } from "../support/repository.ts";
import { done, FILES, startIn, touched } from "./support.ts";

async function withLibrary() {
  const repo = await repository(FILES);
  await repo.sh(`
    git init -q ../lib && cd ../lib && mkdir api && echo api > api/a.ts && echo lib > README.md && echo out > .gitignore
    git add -A && git commit -qm lib && cd ../repo
    git -c protocol.file.allow=always submodule -q add ../lib vendor/lib && git commit -qm vendor`);
  await repo.start("feature");
  return repo;
}

test.each(["README.md", "new.ts"])("writing %s inside a submodule touches it, for the hook too", async (file) => {
  const repo = await withLibrary();
  await repo.git("config submodule.vendor/lib.ignore all");
  await startIn(repo);
  expect((await write("claude", repo, `vendor/lib/${file}`)).blocked).toContain(`scope add vendor/lib/${file}`);
  expect(await write("claude", repo, "vendor/lib/out")).toMatchObject(SILENT);
  repo.write({ [`vendor/lib/${file}`]: "patched\n" });
  expect(await repo.json("finish --outcome completed")).toMatchObject({ exit: 10, failing: ["vendor/lib"] });
  await done(repo, `scope add vendor/lib/${file}`);
  await done(repo, "check");
  repo.write({ "vendor/lib/api/a.ts": "patched\n" });
  expect(await repo.json("check")).toMatchObject({ exit: 10, failing: ["vendor/lib"] });
});

test("a submodule that was dirty at the start is touched only when it changes again", async () => {
  const repo = await withLibrary();
  repo.write({ "vendor/lib/README.md": "before\n" });
  await startIn(repo);
  expect(await touched(repo)).toEqual([]);
  repo.write({ "vendor/lib/README.md": "during\n" });
  expect(await touched(repo)).toEqual(["vendor/lib"]);
});

test("a bump that a merge brings does not touch a submodule, and a commit in it does", async () => {
  const repo = await withLibrary();
  await repo.sh(`git switch -q main && git -C vendor/lib commit -q --allow-empty -m next && git commit -qam bump
    git switch -q feature && git submodule -q update`);
  await startIn(repo);
  await repo.git("merge -q main");
  expect(await touched(repo)).toEqual([]);
  await repo.git("-C vendor/lib commit -q --allow-empty -m mine");
  expect(await touched(repo)).toEqual(["vendor/lib"]);
});

test("nor does one that the submodule has followed for a while, for the task or for another checkout", async () => {
  const repo = await withLibrary();
  await startIn(repo);
  const other = await repo.worktree("other");
  const bump = `git -C ../lib commit -q --allow-empty -m next; git -C vendor/lib fetch -q
    git switch -q main; git update-index --cacheinfo 160000,$(git -C ../lib rev-parse HEAD),vendor/lib; git commit -qm bump
    git switch -q feature; git merge -q main`;
  await repo.sh(`${bump}; git submodule -q update; ${bump}`);
  expect([await repo.git("status -s"), await touched(repo)]).toEqual(["M vendor/lib", []]);
  expect(await other.json("collision-check vendor/lib")).toMatchObject({ exit: 0 });
});

test("a path or a folder inside a submodule is asked about there", async () => {
  const repo = await withLibrary();
  for (const command of ["collision-check --new vendor/lib/api/b.ts", "number next vendor/lib/api --offline"]) {
    expect(await repo.run(command)).toMatchObject({ exit: 12, stdout: expect.stringContaining("--repo") });
  }
  await done(repo, "collision-check vendor/lib");
});
