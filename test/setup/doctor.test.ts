import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { done, POLICY, RECORD } from "../tasks/support.ts";

async function adopted() {
  const repo = await repository({ "docs/adr/0001-first.md": "# 1. First\n" });
  await done(repo, "init");
  await repo.sh("git add -A && git commit -qnm adopt && git switch -qc feature");
  return repo;
}

test.each([
  ["an invalid policy", { [POLICY]: "guard: { scope: never }\n" }, [`${POLICY}:1`]],
  ["tracked local state", { [RECORD]: "id: t-1\n" }, [RECORD]],
  ["a number taken twice", { "docs/adr/0001-second.md": "# 1. Second\n" }, ["docs/adr/0001-second.md"]],
  ["a stale generated file", { ".ai/repo/instructions.md": "New.\n" }, ["AGENTS.md", ".ai/repo/generated.json"]],
])("%s fails doctor, and under --staged only the commit that introduces it", async (_fault, files, failing) => {
  const repo = await adopted();
  repo.write(files);
  await done(repo, "doctor --staged");
  await repo.git("add -Af");
  expect(await repo.json("doctor --staged")).toMatchObject({ exit: 10, failing });
  await repo.sh("git commit -qnm fault && echo text > unrelated.txt && git add unrelated.txt");
  expect(await repo.json("doctor")).toMatchObject({ exit: 10, failing });
  await done(repo, "doctor --staged");
});

test("--staged judges the index, not a working file that was mended since", async () => {
  const repo = await adopted();
  const policy = repo.read(POLICY);
  await repo.sh(`echo "version: 2" > ${POLICY} && git add -A`);
  repo.write({ [POLICY]: policy });
  expect((await repo.run("doctor --staged")).exit).toBe(10);
});

test("a staged path that collides warns, and fails under --strict", async () => {
  const repo = await adopted();
  await repo.branch("rival", { "src/release.ts": "theirs" });
  repo.write({ "src/release.ts": "ours" });
  await repo.git("add -A");
  expect(await repo.json("doctor --staged")).toMatchObject({ exit: 0, warning: ["src/release.ts"] });
  expect((await repo.run("doctor --staged --strict")).exit).toBe(10);
});

test("a guard that nothing calls, or whose verdict is swallowed, warns", async () => {
  const repo = await adopted();
  repo.write({
    ".git/hooks/pre-push": null,
    ".git/hooks/pre-commit": "#!/bin/sh\nmajordomus doctor --staged || true\n",
  });
  expect(await repo.json("doctor")).toMatchObject({
    exit: 0,
    warning: [".git/hooks/pre-commit", ".git/hooks/pre-push"],
  });
});

test("what cannot be measured warns, and blocks no commit", async () => {
  const shallow = await (await adopted()).clone("shallow", "--depth 1");
  await done(shallow, "wire");
  await shallow.sh("echo two > docs/adr/0002-second.md && git add -A");
  expect(await shallow.json("doctor --staged")).toMatchObject({ exit: 0, warning: ["shallow clone"] });
});

test("numbers are judged in a checkout that has no local branch", async () => {
  const repo = await adopted();
  await repo.branch("rival", { "docs/adr/0002-queues.md": "# 2. Queues\n" });
  const clone = await repo.clone("clone");
  await clone.sh("git switch -q --detach && git branch -qD feature && echo two > docs/adr/0002-caches.md");
  expect(await clone.json("doctor")).toMatchObject({ exit: 10, failing: ["docs/adr/0002-caches.md"] });
});

test("watch and the generated gate notice a stale file", async () => {
  const repo = await adopted();
  await done(repo, "gate generated");
  repo.write({ ".ai/repo/instructions.md": "New.\n" });
  expect(await repo.json("watch")).toMatchObject({ exit: 11, failing: ["AGENTS.md", ".ai/repo/generated.json"] });
  expect(await repo.json("gate generated")).toMatchObject({
    exit: 10,
    failing: ["AGENTS.md", ".ai/repo/generated.json"],
  });
  await repo
    .sh("majordomus generate && majordomus watch && majordomus gate generated")
    .then(({ exit }) => expect(exit).toBe(0));
});

test("a squash that lands a file which a branch has too is not told to give way", async () => {
  const repo = await repository();
  await repo.branch("spike", { "limit.ts": "spike\n" });
  await repo.branch("real", { "limit.ts": "real\n" });
  await repo.git("merge -q --squash real");
  const { findings } = await repo.json("doctor --staged");
  expect(findings.filter(({ category }) => category === "collision")).toMatchObject([
    { message: expect.stringContaining("spike"), remedy: expect.stringMatching(/^once this has landed/) },
  ]);
});
