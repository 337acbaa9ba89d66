import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { done, FILES, LINES, startIn } from "./support.ts";

const UNGUARDED = "git add -A && git commit -qm unguarded --no-verify";

/** An adopted repository on `feature`, and a teammate's clone without hooks. */
async function adopted() {
  const repo = await repository({ ...FILES, "docs/adr/0001-first.md": "# 1. First\n" });
  await done(repo, "init");
  await repo.commit();
  const teammate = await (await repo.publish()).clone("teammate");
  await repo.start("feature");
  return { repo, teammate };
}

test("a commit that takes a used number is refused, however it is made", async () => {
  const { repo } = await adopted();
  await repo.branch("rival", { "docs/adr/0002-queues.md": "# 2. Queues\n" });
  repo.write({ "docs/adr/0002-caches.md": "# 2. Caches\n" });
  for (const script of ["git add -N . && git commit -am x", "git commit -m x docs", "git add -A && git commit -m x"]) {
    const refusal = await repo.sh(script);
    expect(refusal.exit, script).toBe(1);
    expect(refusal.output).toMatch(/FAIL adr .*0002-caches.*rival.*adr next/s);
  }
  expect((await repo.sh("git mv docs/adr/0002-caches.md docs/adr/0003-caches.md && git commit -m x")).exit).toBe(0);
  expect(
    (await repo.sh("git mv docs/adr/0003-caches.md docs/adr/0002-caches.md && git commit --amend -m x")).exit,
  ).toBe(1);
});

test("an older collision stops no commit or merge, and no push until the branch has both documents", async () => {
  const { repo, teammate } = await adopted();
  repo.write({ "docs/adr/0002-caches.md": "# 2. Caches\n" });
  await repo.sh(UNGUARDED);
  await teammate.commit({ "docs/adr/0002-queues.md": "# 2. Queues\n" });
  await teammate.git("push -q");
  await repo.git("fetch -q");
  expect((await repo.run("doctor")).exit).toBe(10);
  await repo.commit({ "docs/adr/0003-logs.md": "# 3. Logs\n" });
  expect(await repo.sh("git push origin feature && git merge --no-edit origin/main")).toMatchObject({ exit: 0 });
  expect(await repo.sh("git push origin feature")).toMatchObject({
    exit: 1,
    output: expect.stringContaining("adr renumber docs/adr/0002-caches.md"),
  });
});

test("a push outside the scope is refused, and what is uncommitted only warns", async () => {
  const { repo } = await adopted();
  await startIn(repo);
  repo.write({ "src/app.ts": "changed" });
  expect(await repo.sh("git push origin feature")).toMatchObject({
    exit: 0,
    output: expect.stringContaining("WARN scope"),
  });
  await repo.git("commit -qam stray");
  expect(await repo.sh("git push origin feature")).toMatchObject({
    exit: 1,
    output: expect.stringContaining("FAIL scope"),
  });
  expect((await repo.sh("majordomus scope add src/app.ts && git push origin feature")).exit).toBe(0);
});

test.each([
  "merge --no-edit origin/main",
  "rebase origin/main",
  "pull --no-rebase origin main",
  "pull --rebase origin main",
])("neither git %s nor a file that was dirty before the start blocks anything", async (command) => {
  const { repo, teammate } = await adopted();
  repo.write({ "draft.txt": "text" });
  await startIn(repo, "docs/guide.md");
  await repo.commit({ "docs/guide.md": `${LINES}eight\n` });
  await teammate.commit({ "src/app.ts": "theirs", "docs/adr/0002-queues.md": "# 2. Queues\n" });
  await teammate.git("push -q");
  const result = await repo.sh(`git fetch && git ${command} && git push origin feature`);
  expect(result).toMatchObject({ exit: 0, output: expect.not.stringMatching(/FAIL|WARN/) });
});

test("a linked worktree is guarded, and a neighbour's task does not bind it", async () => {
  const { repo } = await adopted();
  await startIn(repo);
  repo.write({ "docs/adr/0002-queues.md": "# 2. Queues\n" });
  await repo.commit();
  const other = await repo.worktree("other");
  await other.commit({ "src/app.ts": "changed" });
  await other.git("push -q origin other");
  other.write({ "docs/adr/0002-caches.md": "# 2. Caches\n" });
  expect((await other.sh("git add -A && git commit -m x")).exit).toBe(1);
});

test("a merge into the base that doubles a number is refused, and renumbering lets it through", async () => {
  const { repo } = await adopted();
  for (const name of ["queues", "caches", "unrelated"]) {
    await repo.git(`switch -qc ${name} main`);
    repo.write({ [`docs/adr/${name === "unrelated" ? "0007" : "0002"}-${name}.md`]: `# ${name}\n` });
    await repo.sh(UNGUARDED);
  }
  expect(await repo.sh("git switch -q main && git merge --no-ff queues")).toMatchObject({ exit: 0 });
  expect(await repo.sh("git merge caches")).toMatchObject({ exit: 1, output: expect.stringContaining("FAIL adr") });
  const mend = "majordomus adr renumber docs/adr/0002-caches.md --offline && git add -A && git commit --no-edit";
  expect(await repo.sh(mend)).toMatchObject({ exit: 0 });
  expect(await repo.sh("git merge unrelated")).toMatchObject({ exit: 0 });
});

test("an invalid policy stops no push from a checkout that has no task", async () => {
  const { repo } = await adopted();
  repo.write({ ".ai/repo/policy.yaml": "version: 7\n" });
  await repo.sh(UNGUARDED);
  expect(await repo.sh("git push origin feature")).toMatchObject({
    exit: 0,
    output: expect.stringContaining("WARN policy"),
  });
});

test("the merge driver keeps our side of generated text, and never drops a person's", async () => {
  const { repo } = await adopted();
  const onBoth = async (script) => {
    for (const name of ["feature", "main"])
      await repo.sh(`git switch -q ${name}; ${script.replaceAll("NAME", name)}; ${UNGUARDED}`);
    return repo.sh("git merge --no-verify feature");
  };
  expect(
    await onBoth("mkdir -p .ai/repo/rules; echo '# NAME' > .ai/repo/rules/NAME.md; majordomus generate"),
  ).toMatchObject({ exit: 0 });
  expect(await onBoth("echo 'Written on NAME.' >> CLAUDE.md")).toMatchObject({ exit: 1 });
  expect(repo.read("CLAUDE.md")).toMatch(/Written on main.*Written on feature/s);
});
